"""The “Try it” tab, with one way of asking for each kind of data."""
