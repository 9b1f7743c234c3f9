"""The languages of a training script. They differ in spelling alone: the writers decide what it does."""

from core.export.languages.language import Language as Language
from core.export.languages.python import PYTHON as PYTHON
from core.export.languages.r import R as R

LANGUAGES: dict[str, Language] = {"python": PYTHON, "r": R}
