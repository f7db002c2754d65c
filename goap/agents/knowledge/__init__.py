"""What an agent believes, carries, senses and remembers."""
