"""Everything LayerLab knows and does, with no Qt in it."""

VERSION = "0.1.0"
