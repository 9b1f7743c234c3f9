"""The user's language: translated text, and numbers written the local way."""

import gettext
import io
import locale
import math
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import resources


@dataclass(frozen=True)
class SpokenLanguage:
    name: str
    decimal_mark: str
    thousands_mark: str
    # What a spreadsheet program in this language expects between the cells of a CSV file.
    cell_separator: str


LANGUAGES = {
    "en": SpokenLanguage("English", decimal_mark=".", thousands_mark=",", cell_separator=","),
    "pt_BR": SpokenLanguage("Português (Brasil)", decimal_mark=",", thousands_mark=".", cell_separator=";"),
}

_language = "en"
_minus = "−"
_catalog = gettext.NullTranslations()


def _(text: str) -> str:
    return _catalog.gettext(text) if text else ""


def N_(text: str) -> str:
    """Mark text for translation where it is declared; `_` translates it where it is shown."""
    return text


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalog.ngettext(singular, plural, count)


def language() -> str:
    return _language


def current_language() -> SpokenLanguage:
    return LANGUAGES[_language]


def set_language(code: str) -> None:
    global _language, _catalog
    _language = code
    _catalog = gettext.NullTranslations()
    if code != "en":
        import polib

        compiled = polib.pofile(str(resources.path("translations", f"{code}.po"))).to_binary()
        _catalog = gettext.GNUTranslations(io.BytesIO(compiled))


def system_language(*preferred: str) -> str:
    """The first language we speak in gettext's environment variables, in `preferred`, or set in Windows."""
    variables = (os.environ.get(name, "") for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    wanted = [*":".join(variables).split(":"), *preferred, _windows_language()]
    return next((code for name in wanted for code in LANGUAGES if name[:2].lower() == code[:2]), "en")


def _windows_language() -> str:
    """Windows sets none of gettext's variables."""
    if sys.platform == "win32":
        import ctypes

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return ""


@contextmanager
def plain_minus() -> Iterator[None]:
    """Write a hyphen for the minus sign, which many terminals lack and no other program reads as one."""
    global _minus
    earlier, _minus = _minus, "-"
    try:
        yield
    finally:
        _minus = earlier


def number(value: float, spec: str = ",") -> str:
    """Format `value` with a `format` spec, using the language's separators."""
    local = current_language()
    marks = str.maketrans({"-": _minus, ".": local.decimal_mark, ",": local.thousands_mark})
    return format(value, spec).translate(marks)


def percent(share: float, decimals: int = 1) -> str:
    return number(share, f".{decimals}%")


def value_text(value: float) -> str:
    """A measured value, to about four significant digits."""
    return number(value, ",.0f" if 1000 <= abs(value) < 1e12 else ".4g")


def parse_number(text: str) -> float | None:
    """A number as it is typed into a box, with a decimal comma or point and no thousands separator."""
    try:
        value = float(text.replace("−", "-").replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None
