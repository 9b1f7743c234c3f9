"""The rows of tools/bench.py, and the programs that they time."""
