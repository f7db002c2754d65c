"""Where an agent is, and how it gets somewhere else."""
