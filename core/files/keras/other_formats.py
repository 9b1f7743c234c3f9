"""Naming a model that was saved by something other than Keras. None is ever loaded."""

import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from core.i18n import _

_BY_SUFFIX = {
    ".tflite": "TensorFlow Lite",
    ".onnx": "ONNX",
    ".pt": "PyTorch",
    ".pth": "PyTorch",
    ".safetensors": "Safetensors",
    ".pb": "TensorFlow SavedModel",
    ".pkl": "Python pickle",
    ".pickle": "Python pickle",
    ".joblib": "Python pickle",
}
# By the name of a file inside a zip or a folder.
_BY_MEMBER = {
    "data.pkl": "PyTorch",
    "saved_model.pb": "TensorFlow SavedModel",
    "weights.bin": "TensorFlow.js",
}
# PyTorch's older files are pickles that begin with this number.
_OLD_PYTORCH = b"\x80\x02\x8a\x0al\xfc\x9cF\xf9 j\xa8P\x19"


def is_other_model(path: Path) -> bool:
    """Whether it is a model for `other_format` to name, and so no table or folder of pictures."""
    with suppress(OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        if path.is_dir() or path.suffix.lower() == ".zip":
            return other_format(path).startswith("TensorFlow")
    return path.suffix.lower() in _BY_SUFFIX


def other_format(path: Path) -> str:
    """The file's format, or nothing if it may be Keras's."""
    if path.is_dir():
        return next((name for member, name in _BY_MEMBER.items() if (path / member).exists()), "")
    with path.open("rb") as file:
        start = file.read(len(_OLD_PYTORCH))
    if start[4:8] == b"TFL3":
        return "TensorFlow Lite"
    if start.startswith(_OLD_PYTORCH):
        return "PyTorch"
    if start[:1] == b"\x80" and start[1:2] in (b"\x02", b"\x03", b"\x04", b"\x05"):
        return "Python pickle"
    if start.startswith(b"PK") and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            members = {name.rpartition("/")[2] for name in archive.namelist()}
        return next((name for member, name in _BY_MEMBER.items() if member in members), "")
    return "" if start.startswith(b"\x89HDF") else _BY_SUFFIX.get(path.suffix.lower(), "")


def is_tensorflow_js(config: dict[str, Any]) -> bool:
    return "modelTopology" in config or "weightsManifest" in config


def why_not_opened(name: str) -> str:
    cause = _(
        "Its format is {format}. The models that LayerLab opens are Keras’s: .keras, .h5 and .json files."
    )
    return cause.format(format=name)
