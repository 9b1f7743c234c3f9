"""The Results and Runs tabs."""
