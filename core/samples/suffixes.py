"""The endings by which a user's file is known."""

from pathlib import Path

from core.data.tables.records import starts_with_records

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


def is_strokes_file(path: Path) -> bool:
    """A table can be JSON lines too."""
    return path.suffix.lower() in STROKES_SUFFIXES and not starts_with_records(path)


def is_model_file(path: Path) -> bool:
    """A table can be JSON too."""
    return path.suffix.lower() in MODEL_SUFFIXES and not starts_with_records(path)
