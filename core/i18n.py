"""The user's language: translated text, and numbers written the local way."""

import gettext
import io
import math
import os

import resources

LANGUAGES = {"en": "English", "pt_BR": "Português (Brasil)"}

_language = "en"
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


def set_language(code: str) -> None:
    global _language, _catalog
    _language = code
    _catalog = gettext.NullTranslations()
    if code != "en":
        import polib

        compiled = polib.pofile(str(resources.path("translations", f"{code}.po"))).to_binary()
        _catalog = gettext.GNUTranslations(io.BytesIO(compiled))


def system_language(*preferred: str) -> str:
    """The first language we speak in gettext's environment variables, then in `preferred`."""
    variables = (os.environ.get(name, "") for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    wanted = [*":".join(variables).split(":"), *preferred]
    return next((code for name in wanted for code in LANGUAGES if name[:2].lower() == code[:2]), "en")


def number(value: float, spec: str = ",") -> str:
    """Format `value` with a `format` spec, using the language's separators."""
    text = format(value, spec).replace("-", "−")
    return text.translate(str.maketrans(",.", ".,")) if _language == "pt_BR" else text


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
