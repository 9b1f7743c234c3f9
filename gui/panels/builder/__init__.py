"""Building a network: its stack of cards, the palette, and the overview of the whole."""
