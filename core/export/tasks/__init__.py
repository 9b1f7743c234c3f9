"""How each task is written: its targets, its scores and its answer."""
