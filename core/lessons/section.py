"""One table of a lesson file. It knows where it is, so that every mistake can be given its place."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import msgspec

from core.i18n import LANGUAGES, _, language

# One text, by language.
Words = dict[str, str]
_LONGEST_QUOTE = 60
T = TypeVar("T")


def say(words: Mapping[str, T]) -> T | str:
    """In the user's language if the lesson has it, and otherwise as it was written."""
    return words.get(language()) or next(iter(words.values()), "")


class LessonError(Exception):
    """A sentence that names a place in the file, and what is wrong there."""


class Section:
    def __init__(self, fields: dict[str, Any], step: int = 0, path: str = "") -> None:
        self.fields, self._step, self._path = fields, step, path

    def mistake(self, key: str, what: str) -> LessonError:
        name = f"{self._path}{key[:_LONGEST_QUOTE]}".rstrip(".")
        if self._step:
            return LessonError(
                _("Step {step}, “{name}”: {what}").format(step=self._step, name=name, what=what)
            )
        return LessonError(f"“{name}”: {what}")

    def allow(self, known: Iterable[str]) -> None:
        names = list(known)
        for key in self.fields:
            if key not in names:
                text = _("This name is not known here. The names are: {names}.")
                raise self.mistake(key, text.format(names=", ".join(names)))

    def require(self, *keys: str) -> None:
        for key in keys:
            if not self.fields.get(key):
                raise self.mistake(key, _("This is missing or empty."))

    def value(self, key: str, kind: Any, expected: str, default: Any = None) -> Any:
        """The field as the type `kind`. `expected` is the sentence for when it is something else."""
        try:
            return msgspec.convert(self.fields[key], kind) if key in self.fields else default
        except msgspec.ValidationError:
            raise self.mistake(key, expected) from None

    def flag(self, key: str) -> bool:
        return bool(self.value(key, bool, _("Write true or false, without quotes.")))

    def option(self, key: str, options: Iterable[str], default: str = "") -> str:
        return self._known(key, self.fields[key], options) if key in self.fields else default

    def options(self, key: str, options: Iterable[str]) -> frozenset[str]:
        names = self.value(key, list[str], _('Write a list of names, such as ["a", "b"].'), [])
        return frozenset(self._known(key, name, options) for name in names)

    def _known(self, key: str, name: object, options: Iterable[str]) -> str:
        if name not in list(options):
            text = _("“{value}” is not one of: {names}.")
            raise self.mistake(key, text.format(value=str(name)[:_LONGEST_QUOTE], names=", ".join(options)))
        return str(name)

    def inside(self, key: str) -> "Section":
        expected = _("Give names and values under it, such as {key}.name = 1.").format(key=key)
        return Section(self.value(key, dict[str, Any], expected, {}), self._step, f"{self._path}{key}.")

    def listed(self, key: str) -> "Section":
        """A list, as a table whose names are the places in it, from 1."""
        items = self.value(key, list[Any], _("Write a list, in square brackets."), [])
        numbered = {str(place): item for place, item in enumerate(items, 1)}
        return Section(numbered, self._step, f"{self._path}{key}.")

    def words(self, key: str) -> Words:
        expected = _("Write text in quotes, or one text for each language, such as {key}.en.")
        written = self.value(key, str | dict[str, str], expected.format(key=key), {})
        if isinstance(written, str):
            written = {"en": written}
        elif written:
            self.inside(key).allow(LANGUAGES)
        return {code: _flowing(text) for code, text in written.items() if text.strip()}


def _flowing(text: str) -> str:
    """Lines are wrapped to suit the file and not the panel, so only an empty one ends a paragraph."""
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text.strip()))
