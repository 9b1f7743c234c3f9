"""The threads that keep slow work away from the window."""
