"""Tables: reading them as people save them, and guessing what their columns are for."""
