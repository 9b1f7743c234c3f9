"""Everything LayerLab knows and does, with no Qt in it."""
