"""The Portuguese keeps to the terms of Brazilian textbooks, with one name for each thing."""

import re
import tomllib

import polib
import pytest

from tools.translations import FOLDER, ROOT

# Each pattern, and what to write in its place.
BANNED = {
    r"descida (estocástica )?d[oe] gradiente": "gradiente descendente (estocástico)",
    r"(passo|passagem|fase) de (ida|volta)": "propagação, retropropagação",
    r"certeza": "confiança",
    r"chances?": "probabilidade, since in statistics a chance is the odds",
    r"precisão numérica": "tipo numérico, since precisão is the metric",
    r"(sua|minha|própria) letra|letra de (gente|qualquer|outras?)|caligrafia": "dígitos, escrita à mão",
    r"chut(e|es|ar|a|ando)": "palpite às cegas, prever",
    r"de 0 para cima": "maior ou igual a 0",
    r"quase cópias?": "cópias quase iguais",
    r"gradientes? (que |pode )?(some|somem|sumir)": "o gradiente desaparece",
    r"unidade de limiar": "unidade com degrau",
    r"alarmes? falsos?": "falsos positivos",
    r"refinar|refinada": "ajuste fino",
    r"igual ao anterior": "previsão ingênua",
    r"tomadas?": "gravação",
    r"autocodificador(es)?": "autoencoder",
}


def catalogue():
    for entry in polib.pofile(str(FOLDER / "pt_BR.po")):
        for text in entry.msgstr_plural.values() or [entry.msgstr]:
            yield re.sub(r"\{\w+\}", "…", text)


def translated_texts(value):
    if isinstance(value, dict) and "pt_BR" in value:
        yield " ".join(value["en"].split()), " ".join(value["pt_BR"].split())
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from translated_texts(each)


def lesson_texts():
    for lesson in (ROOT / "resources" / "lessons").glob("*.toml"):
        yield from translated_texts(tomllib.loads(lesson.read_text("utf-8")))


def lessons():
    return [portuguese for _english, portuguese in lesson_texts()]


def pages():
    for page in (ROOT / "docs").glob("*.pt_BR.md"):
        yield from page.read_text("utf-8").split("\n\n")


@pytest.mark.parametrize("source", [catalogue, lessons, pages])
def test_no_banned_term_is_used(source):
    texts = [" ".join(text.split()) for text in source()]
    found = [
        f"“{match[0]}” in “{text[:60]}”: write {better}"
        for pattern, better in BANNED.items()
        for text in texts
        if (match := re.search(rf"\b({pattern})\b", text, re.IGNORECASE))
    ]
    assert texts and not found, "\n".join(found)


def bold_names(page):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return [name for bold in re.findall(r"\*\*(.+?)\*\*", text) for name in bold.split(" ▸ ")]


def names_in_the_window():
    def plain(text):
        return text.replace("&", "").removesuffix("…")

    entries = polib.pofile(str(FOLDER / "pt_BR.po"))
    return {plain(entry.msgid): plain(entry.msgstr) for entry in entries}


def test_the_teachers_pages_name_the_same_controls_as_the_window():
    names = names_in_the_window() | {"Hand in": "Entrega:"}
    expected = [names[name] for name in bold_names("teachers.md")]
    assert sorted(bold_names("teachers.pt_BR.md")) == sorted(expected)


def test_a_control_that_a_lesson_quotes_has_its_name_in_the_window():
    names = names_in_the_window()
    quoted = [
        (names[name], portuguese)
        for english, portuguese in lesson_texts()
        for name in re.findall(r"“([A-Z].+?)”", english)
        if name in names
    ]
    assert quoted and not [(name, text) for name, text in quoted if name not in text]
