"""The large drawing of the whole network."""
