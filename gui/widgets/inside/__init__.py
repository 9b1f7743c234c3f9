"""The hand-painted pictures of the Inside tab."""
