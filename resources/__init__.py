"""The one loader for the files that ship with LayerLab."""

from pathlib import Path


def path(*parts: str) -> Path:
    return Path(__file__).parent.joinpath(*parts)
