"""Pictures: decoding them, and reading a folder with a sub-folder for each class."""
