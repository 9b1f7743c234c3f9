"""The custom-painted pictures of the Inside tab."""
