"""The services that a world shares among its agents. None of them knows what an agent is."""
