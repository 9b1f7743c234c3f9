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
VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".webm", ".mkv", ".avi", ".wmv", ".mpg", ".mpeg", ".3gp", ".ogv")


def is_video_file(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES and not path.is_dir()


def is_strokes_file(path: Path) -> bool:
    """A table can be JSON lines too."""
    return path.suffix.lower() in STROKES_SUFFIXES and not starts_with_records(path)


def is_model_file(path: Path) -> bool:
    """A table can be JSON too."""
    return path.suffix.lower() in MODEL_SUFFIXES and not starts_with_records(path)
