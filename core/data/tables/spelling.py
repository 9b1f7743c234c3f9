"""How people write one cell of a table: gaps, numbers, dates and the names of things."""

import re
import unicodedata
from typing import NamedTuple

_MISSING = re.compile(r"\?*|n/?a|n/d|nan|null|<na>|\\n|#(n/[ad]|[a-zç/0]+[!?])|err:\d+", re.I)
# These can name a category, so they are gaps only among numbers.
_NO_NUMBER = re.compile(r"[-–—.*_]+|none|missing|unknown|n\.?[ad]\.?|[-+]?inf(inity)?", re.I)
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\u200b\ufeff]")

_PLAIN = re.compile(r"[-+]?\d+(?:([.,])(\d+))?", re.A)
_MONEY = r"(?:R|US)?\$|[€£¥]"
_NUMBER = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<money>{_MONEY})? ?(?P<late_sign>-?)"
    r"(?P<digits>[.,]?\d[\d.,]*(?:[ '’]\d{3}[\d.,]*)*)(?P<power>[eE][-+]?\d{1,3})?(?P<last_sign>-?)"
    rf"(?P<unit> ?(?:%|°[CF]?|{_MONEY})|[kmc]?[gm][23]?|m?[lLs]|min|h| [^\W\d]{{1,10}}[23]?(?:/\w+)?)?"
)
# As in 2.318.822(3), (1) 45, 12* and 12¹.
_FOOTNOTE = re.compile(r"^\(\d\d?\) ?(?=\d)|(?<=[\d%])( ?(\(\d\d?\)|\(\*+\)|\[\w\w?\]|[*†‡¹²³⁰⁴-⁹⁽⁾]))+$")
_GROUPED = r"[1-9]\d{{0,2}}(?:[{} '’]\d{{3}})+"
_WITH_MARK = {
    mark: re.compile(rf"(?:\d*|{_GROUPED.format(other)})(?:[{mark}]\d*)?") for mark, other in (".,", ",.")
}
_UNGROUP = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}

# How each month's name starts, in English and Portuguese.
MONTHS = (
    "jan",
    "fe[bv]",
    "mar",
    "a[pb]r",
    "ma[yi]",
    "jun",
    "jul",
    "aug|ago",
    "se[pt]",
    "o[cu]t",
    "nov",
    "de[cz]",
)
_MONTH = rf"(?:{'|'.join(MONTHS)})[a-zç]*\.?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d{4}-[01]\d|\d\d?/\d{4}"
    rf"|\d\d?(?: de |[-/ ]){_MONTH}(?:(?: de |[-/ ])\d{{2,4}})?|{_MONTH}[-/ ]\d\d?,? ?\d{{0,4}}"
)
_TIME = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|gmt)?(?:[-+][\d:]+)?)"
_DATE = re.compile(rf"(?:{_DAY})(?:(?:t|,? ){_TIME})?|{_TIME}", re.I)


class Number(NamedTuple):
    """A cell's value if the decimal mark is a point, and if it is a comma. Only 1.234 and its like differ."""

    with_point: float
    with_comma: float
    # The decimal mark that this cell proves, if it does.
    mark: str = ""
    unit: str = ""
    has_footnote: bool = False

    @property
    def ambiguous(self) -> bool:
        return self.with_point != self.with_comma


def tidy(text: str) -> str:
    """Without stray spaces and invisible characters, and with each accent stored one way."""
    if not text.isprintable():
        text = _INVISIBLE.sub("", text)
    return " ".join(unicodedata.normalize("NFC", text).split())


def category_key(text: str) -> str:
    """Equal for spellings that differ only in case, spaces or a closing full stop."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFKC", tidy(text)).replace("’", "'")
    key = text.casefold().replace(" ", "")
    return key.removesuffix(".") or key


def name_words(name: str) -> list[str]:
    """The words of a column's name, in small letters and without accents: “PreçoFinal” → preco, final."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain).casefold())


def name_key(name: str) -> str:
    return "".join(name_words(name)) or name.strip()


def is_missing(text: str) -> bool:
    return bool(_MISSING.fullmatch(text.strip()))


def is_missing_among_numbers(text: str) -> bool:
    return is_missing(text) or bool(_NO_NUMBER.fullmatch(text.strip()))


def is_date(text: str) -> bool:
    return len(text) < 50 and bool(_DATE.fullmatch(tidy(text)))


def read_number(text: str) -> Number | None:
    if len(text) > 60:
        return None
    plain = _PLAIN.fullmatch(text)
    if plain and len(plain[2] or "") != 3:  # Nearly every cell, so it is worth a short cut.
        value = float(text.replace(",", "."))
        return Number(value, value, plain[1] or "")
    text, footnotes = _FOOTNOTE.subn("", tidy(text))
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-")
    in_brackets = text.startswith("(") and text.endswith(")")
    found = _NUMBER.fullmatch(text[1:-1] if in_brackets else text)
    if not found:
        return None
    sign = "-" if in_brackets or "-" in (found["sign"], found["late_sign"], found["last_sign"]) else ""
    readings = {
        mark: float(sign + found["digits"].translate(_UNGROUP[mark]) + (found["power"] or ""))
        for mark, pattern in _WITH_MARK.items()
        if pattern.fullmatch(found["digits"])
    }
    if len(readings) == 2 and found["power"]:  # Nobody groups thousands before an exponent.
        del readings["." if "," in found["digits"] else ","]
    unit = (found["money"] or found["unit"] or "").strip().casefold()
    if len(readings) == 1:
        [(mark, value)] = readings.items()
        return Number(value, value, mark, unit, footnotes > 0)
    return Number(readings["."], readings[","], "", unit, footnotes > 0) if readings else None
