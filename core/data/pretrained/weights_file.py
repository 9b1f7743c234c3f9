"""Finding, checking and installing the pretrained network's weights. Any thread may call this."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import resources
from core.atomic_write import replacing
from core.i18n import _
from core.paths import home
from core.problems import Problem, reading

REPOSITORY = "timm/mobilenetv3_large_100.ra_in1k"
SHA256 = "f425af34cc1cead2b5d6211f789a1f30b94835dc32f9c0fcc5a916e4fd2dde85"
BYTES = 22_058_321
MEGABYTES = round(BYTES / 10**6)
# The side of the photos that it learned from.
SIDE = 224
FILE_NAME = "mobilenetv3_large_100.ra_in1k.safetensors"
# A chosen folder may be a whole disk.
_MOST_FILES_SEARCHED = 20_000


def own_path() -> Path:
    return home() / "models" / FILE_NAME


def _places() -> list[Path]:
    """The second is where a bundle carries it."""
    return [path for path in (own_path(), resources.path("models", FILE_NAME)) if _has_the_size(path)]


def _has_the_size(path: Path) -> bool:
    with suppress(OSError):
        return path.stat().st_size == BYTES
    return False


def is_present() -> bool:
    """Quick enough for the window. The hash is checked when the file is read."""
    return bool(_places())


def _is_genuine(contents: bytes) -> bool:
    return hashlib.sha256(contents).hexdigest() == SHA256


def _genuine_contents(path: Path) -> bytes | None:
    with reading(path):
        contents = path.read_bytes()
    return contents if _is_genuine(contents) else None


def whole_copy() -> Path | None:
    """The file in use, if it has the right hash."""
    return next((path for path in _places() if _genuine_contents(path)), None)


def read() -> bytes:
    require_present()
    for path in _places():
        if contents := _genuine_contents(path):
            return contents
    raise _to_be_fetched(_("The pretrained network’s file is damaged."))


def require_present() -> None:
    if not is_present():
        raise _to_be_fetched(_("The pretrained network is not on this computer."))


def _to_be_fetched(headline: str) -> Problem:
    cause = _("Get it in the window, or with “layerlab download”. It takes {size} MB.")
    return Problem(headline, cause.format(size=MEGABYTES), remedy="get-pretrained")


def install(contents: bytes) -> Path:
    """Puts the file in LayerLab's folder, whole or not at all."""
    if not _is_genuine(contents):
        cause = _("The file that arrived is not the expected one, so it was not kept. Try again.")
        raise Problem(_("The pretrained network could not be downloaded."), cause)
    # If the folder cannot be made, writing into it says why.
    with suppress(OSError):
        own_path().parent.mkdir(parents=True, exist_ok=True)
    with replacing(own_path()) as file:
        file.write(contents)
    return own_path()


def install_from(place: Path) -> Path:
    """From a file, or a folder that has it at any depth and under any name."""
    for path in filter(_has_the_size, islice(_files_in(place), _MOST_FILES_SEARCHED)):
        if contents := _genuine_contents(path):
            return install(contents)
    cause = _("Copy “{file}” from a computer that has it, or “model.safetensors” from {repository}.")
    raise Problem(
        _("The pretrained network is not in “{name}”.").format(name=place.name or place),
        cause.format(file=FILE_NAME, repository=REPOSITORY),
    )


def _files_in(place: Path) -> Iterator[Path]:
    yield place
    for folder, _folders, names in os.walk(place):
        yield from (Path(folder, name) for name in names)
