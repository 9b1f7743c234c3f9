"""A project's samples: loaded, split, augmented, imported, or given by the user to ask about."""
