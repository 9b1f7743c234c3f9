"""What a network is asked to learn. Each task is one file."""
