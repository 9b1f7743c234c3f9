"""The report that a student hands in: what it says, and how that is set on pages."""
