"""How each kind of input is written: its data file, the code that loads it, and its predict function."""
