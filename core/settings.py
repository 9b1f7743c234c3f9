"""A setting is declared once, as an annotated field. Forms and the file reader both read that."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, get_args, get_type_hints

import msgspec

LARGEST_SEED = 2**31 - 1


class Frozen(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An immutable value that is checked against its annotations when it is read from a file."""


@dataclass(frozen=True)
class Setting:
    label: str
    help: str
    low: float = 0
    high: float = 0
    # How far an arrow key moves the value; 0 walks through 1, 2, 5, 10, 20…
    step: float = 1
    choices: Mapping[str, str] = field(default_factory=dict)
    # What 0 means, where it is not a plain number.
    zero: str = ""
    share: bool = False
    advanced: bool = False
    # Filled in from the field's type.
    whole: bool = False


def setting(label: str, help: str, **details: Any) -> msgspec.Meta:
    declared = Setting(label, help, **details)
    extra = {"setting": declared}
    if declared.choices:
        return msgspec.Meta(pattern=rf"^({'|'.join(map(re.escape, declared.choices))})\Z", extra=extra)
    if declared.high:
        return msgspec.Meta(ge=declared.low, le=declared.high, extra=extra)
    return msgspec.Meta(extra=extra)


def settings_of(kind: type) -> dict[str, Setting]:
    return _declared(kind)


@cache
def _declared(kind: type) -> dict[str, Setting]:
    return {
        name: replace(meta.extra["setting"], whole=get_args(hint)[0] is int)
        for name, hint in get_type_hints(kind, include_extras=True).items()
        for meta in get_args(hint)
        if isinstance(meta, msgspec.Meta) and meta.extra
    }
