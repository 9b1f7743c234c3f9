"""What training leaves behind: runs, checkpoints and scores."""
