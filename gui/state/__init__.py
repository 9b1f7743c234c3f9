"""All the state behind a window. Panels draw it, and can be rebuilt from it at any time."""
