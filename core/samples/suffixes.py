"""The endings by which a user's file is known."""

MODEL_SUFFIXES = (".keras", ".h5", ".hdf5", ".json")
STROKES_SUFFIXES = (".jsonl", ".ndjson")
PICTURE_SUFFIXES = (
    ".png",
    ".jpg",
    ".jpeg",
    ".jfif",
    ".bmp",
    ".gif",
    ".tif",
    ".tiff",
    ".webp",
    ".heic",
    ".heif",
)
