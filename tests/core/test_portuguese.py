"""The Portuguese keeps to the terms of Brazilian textbooks, with one name for each thing."""

import re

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
}


def catalogue():
    for entry in polib.pofile(str(FOLDER / "pt_BR.po")):
        for text in entry.msgstr_plural.values() or [entry.msgstr]:
            yield re.sub(r"\{\w+\}", "…", text)


def pages():
    for page in (ROOT / "docs").glob("*.pt_BR.md"):
        yield from page.read_text("utf-8").split("\n\n")


@pytest.mark.parametrize("source", [catalogue, pages])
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


def test_the_teachers_pages_name_the_same_controls_as_the_window():
    def plain(text):
        return text.replace("&", "").removesuffix("…")

    names = {plain(entry.msgid): plain(entry.msgstr) for entry in polib.pofile(str(FOLDER / "pt_BR.po"))}
    names["Hand in"] = "Entrega:"
    assert sorted(names[name] for name in bold_names("teachers.md")) == sorted(
        bold_names("teachers.pt_BR.md")
    )
