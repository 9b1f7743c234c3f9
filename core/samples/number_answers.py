"""How far to trust a number that was read, and how to put it into words and JSON."""

from typing import Any

from core.data.handwriting.whole_numbers import Digit, WholeNumber
from core.i18n import _, ngettext, number, percent
from core.project.tasks.classification import is_unsure

# Stricter than for one digit, because one wrong digit spoils the whole number.
_SURE_NUMBER = 0.75


def is_doubtful(read: WholeNumber) -> bool:
    if (
        read.may_lack_digits
        or read.is_too_long
        or any(is_unsure(digit.probabilities) for digit in read.digits)
    ):
        return True
    return read.confidence < _SURE_NUMBER if len(read.digits) > 1 else read.division < _SURE_NUMBER


def shown_label(digit: Digit) -> str:
    return "?" if is_unsure(digit.probabilities) else digit.label


def shown_text(read: WholeNumber) -> str:
    """With a question mark in place of each digit that it is not sure of."""
    return read.pattern.format(*map(shown_label, read.digits))


def ink_note(read: WholeNumber) -> str:
    """What became of any ink that is not in the answer."""
    if read.is_too_long:
        return _("There is too much here to read as a number. Show it less at a time.")
    notes = []
    if count := len(read.left_out):
        text = ngettext("{count} mark was left out.", "{count} marks were left out.", count)
        notes.append(text.format(count=number(count)))
    if read.has_background:
        notes.append(_("Lines or faint marks were left out as background."))
    return " ".join(notes)


def number_fields(read: WholeNumber) -> dict[str, Any]:
    digits = [
        {
            "label": digit.label,
            "confidence": float(digit.probabilities.max()),
            "unsure": is_unsure(digit.probabilities),
            "line": digit.line,
        }
        for digit in read.digits
    ]
    return {
        "label": read.label,
        "confidence": read.confidence,
        "unsure": is_doubtful(read),
        "text": read.text,
        "digits": digits,
        "left_out": len(read.left_out),
        "background": read.has_background,
    }


def number_line(read: WholeNumber) -> str:
    cells = [read.text.replace("\n", " "), percent(read.confidence)]
    return "\t".join(filter(None, [*cells, _("not sure") if is_doubtful(read) else "", ink_note(read)]))
