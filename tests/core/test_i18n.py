import ctypes
import string
from types import SimpleNamespace

import polib
import pytest

from core import i18n
from tools.translations import FOLDER, texts


def fields(text):
    return {name for _text, name, _spec, _conversion in string.Formatter().parse(text) if name}


@pytest.mark.parametrize("language", set(i18n.LANGUAGES) - {"en"})
def test_every_text_is_translated_with_the_same_fields(language):
    entries = {
        (e.msgid, e.msgid_plural): e
        for e in polib.pofile(str(FOLDER / f"{language}.po")).translated_entries()
    }
    assert set(texts()) == set(entries), "run tools/translations.py and translate what it lists"
    for (text, plural), entry in entries.items():
        for translated in entry.msgstr_plural.values() if plural else [entry.msgstr]:
            assert fields(translated) <= fields(text) | fields(plural) and fields(translated) >= fields(
                text
            ), text


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"LANG": "pt_BR.UTF-8"}, "pt_BR"),
        ({"LANGUAGE": "fr:pt_PT", "LANG": "en_US"}, "pt_BR"),
        ({"LANGUAGE": "en", "LANG": "pt_BR.UTF-8"}, "en"),
        ({"LANG": "C"}, "en"),
    ],
)
def test_the_language_follows_the_environment(monkeypatch, variables, expected):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert i18n.system_language() == expected


def test_numbers_are_written_the_local_way():
    assert (i18n.number(1234.5, ",.1f"), i18n.percent(0.989)) == ("1,234.5", "98.9%")
    i18n.set_language("pt_BR")
    assert (i18n.number(1234.5, ",.1f"), i18n.percent(0.989)) == ("1.234,5", "98,9%")


def test_a_new_language_brings_its_own_separators(monkeypatch):
    monkeypatch.setitem(i18n.LANGUAGES, "de_CH", i18n.SpokenLanguage("Deutsch", ".", "’", ";"))
    monkeypatch.setattr(i18n, "_language", "de_CH")
    assert i18n.number(-1234567.5, ",.1f") == "−1’234’567.5"


@pytest.mark.parametrize(("identifier", "expected"), [(0x416, "pt_BR"), (0x409, "en"), (0x1000, "en")])
def test_windows_is_asked_for_its_language(monkeypatch, identifier, expected):
    windll = SimpleNamespace(kernel32=SimpleNamespace(GetUserDefaultUILanguage=lambda: identifier))
    monkeypatch.setattr(ctypes, "windll", windll, raising=False)
    monkeypatch.setattr(i18n, "sys", SimpleNamespace(platform="win32"))
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)
    assert i18n.system_language() == expected
