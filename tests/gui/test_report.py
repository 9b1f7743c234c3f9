"""The report, read back from its PDF."""

import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace
from PySide6.QtWidgets import QFileDialog

from core import i18n
from core.cli import arguments
from core.files import project_file
from core.files.work import Work
from core.jobs.marking import mark
from core.jobs.training import scores, train
from core.project.examples import example
from core.runs.hand_in import HandIn, LessonAnswer, LessonResult
from core.runs.run import Run
from core.samples.dataset import load
from core.samples.input_kinds import suggested
from gui.report.blocks import Manuscript, Paragraph, PrintedTable, SectionHeading
from gui.report.pdf import Printing
from gui.report.strips import HEIGHT, Strip, paginated
from gui.shell.launch import write_report
from gui.style import theme
from tests.core.samples.test_collecting import recorded
from tests.gui.clipping import cut_off

pytestmark = pytest.mark.skipif(not shutil.which("pdftotext"), reason="it needs Poppler to read PDFs")


def poppler(*command):
    return subprocess.run(command, capture_output=True, check=True).stdout


def pages_of(path):
    pages = poppler("pdftotext", "-layout", "-enc", "UTF-8", path, "-").decode().split("\f")[:-1]
    return [" ".join(page.split()) for page in pages]


def text_of(path):
    return " ".join(pages_of(path))


def trained(project, number=1):
    return train(Run(project=project, number=number), load(project), "CPU", lambda share: None)


def saved(path, *runs, **hand_in):
    project_file.save(path, Work(runs[-1].project, runs, runs[-1], HandIn(**hand_in)))
    return path


def export(file):
    out = file.with_suffix(".pdf")
    return arguments.run(["export", str(file), "--to", "report", "--out", str(out)], None, write_report), out


def save_report(app, answer, path):
    answer(file=path)
    app.click("save-report")
    app.wait(lambda: not app.all("save-report"))
    app.settle()


def test_the_window_prints_its_own_numbers_in_any_theme_and_records_the_look(app, answer, tmp_path):
    app.open("iris", epochs=3)
    for rate in (0.01, 0.02, 0.03):
        app.document.edit(app.document.project.with_training(learning_rate=rate), "rate")
        app.train()
    app.document.mark_final(app.document.runs.numbered(3))
    app.document.runs.overlay([app.document.runs.numbered(1)])
    app.tab("runs")
    app.click("open-report")
    app.find("report-text").setPlainText("a <b>c</b> &amp; é")
    app.find("report-student").insert("João")
    assert "ticked runs: 1." in app.find("report-about").text() and not cut_off(app.find("report"))
    save_report(app, answer, tmp_path / "light.pdf")
    hand_in, text = app.document.hand_in, text_of(tmp_path / "light.pdf")
    assert (hand_in.student, hand_in.text, len(hand_in.looks)) == ("João", "a <b>c</b> &amp; é", 1)
    assert hand_in.text in text and "this report included: at least 1." in text
    assert "0.03 → 0.01" in text and "0.03 → 0.02" not in text
    app.tab("results")
    for split in ("test", "validation", "train"):
        app.train(f"score-{split}")
        shown = [app.find("score-facts").text(), *app.find("score-doubt").text().split(" · ")]
        shown += [app.find("score-linear").text()] if split != "train" else []
        assert [line for line in shown if line not in text] == []
    assert len(app.document.hand_in.looks) == 1

    app.window.presenting = True
    app.window.prefer("theme", "dark")
    app.wait(lambda: theme.now.dark)
    app.lab.report_wanted.emit()
    save_report(app, answer, tmp_path / "dark.pdf")
    light, dark = (poppler("pdftoppm", "-r", "50", tmp_path / name) for name in ("light.pdf", "dark.pdf"))
    assert len({light, dark}) == 1 and b"(A4)" in poppler("pdfinfo", tmp_path / "dark.pdf")
    assert b"image" not in poppler("pdfimages", "-list", tmp_path / "dark.pdf") and "ﬁ" not in text
    assert theme.now.dark and theme.now.scale > 1


def test_no_look_is_recorded_without_a_report(app, monkeypatch, tmp_path):
    app.open("xor", epochs=2)
    app.lab.report_wanted.emit()
    assert "no trained run" in app.find("report-about").text() and not app.find("save-report").isEnabled()
    app.click("close-report")
    app.train()
    app.lab.report_wanted.emit()
    for path in (tmp_path / "missing" / "a.pdf", tmp_path / "a.pdf"):
        app.settle()
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *given, path=path: (str(path), ""))
        app.find("save-report").click()
    assert app.find("report").isVisible()
    app.find("report").reject()
    app.settle()
    assert not app.document.hand_in.looks and not list(tmp_path.iterdir())


def test_the_command_counts_its_look_and_leaves_the_project_alone(qapp, tmp_path, capsys):
    project = example("moons").project.with_training(epochs=2)
    runs = [trained(project.with_training(seed=seed), seed) for seed in (1, 2)]
    other = trained(example("xor").project.with_training(epochs=2), 3)
    answers = (LessonAnswer(question="Why?", answer="Because", is_right=True),)
    lessons = (LessonResult(name="a", title="Lines", questions=2, answers=answers),)
    looks = HandIn().with_look(project, runs[0].checkpoint).looks
    file = saved(tmp_path / "a.layerlab", *runs, other, final=2, looks=looks, lessons=lessons)
    before, (status, out) = file.read_bytes(), export(file)
    text = text_of(out)
    assert status == 0 and file.read_bytes() == before
    assert "this report included: at least 2." in text and "Seed 2 → 1" in text and "XOR" not in text
    assert "Lines: 1 of 2" in text and "Why? Because" in text and "−" in text
    project_file.save(tmp_path / "new.layerlab", Work(project))
    assert export(tmp_path / "new.layerlab")[0] == 2 and "no trained run" in capsys.readouterr().err
    assert not (tmp_path / "new.pdf").exists()


def test_every_test_score_in_a_report_or_a_file_is_among_its_looks(qapp, tmp_path):
    project = example("moons").project.with_training(epochs=2)
    first, second, final = (trained(project.with_training(seed=seed), seed) for seed in (1, 2, 3))
    tested = replace(first, scores=scores(first, load(first.project), ["test"]))
    file = saved(
        tmp_path / "a.layerlab", tested, replace(second, scores={}), replace(final, scores={}), final=3
    )
    before = file.read_bytes()
    assert "this report included: at least 2." in text_of(export(file)[1])
    assert mark(file, None).looks == 1 and file.read_bytes() == before


def test_a_failed_run_says_so_and_does_not_pass_for_an_import(app, answer, tmp_path):
    app.open("mpg-network", optimizer="SGD", learning_rate=1000, epochs=3)
    app.train()
    app.lab.report_wanted.emit()
    save_report(app, answer, tmp_path / "a.pdf")
    text = text_of(tmp_path / "a.pdf")
    assert "The training failed" in text and "imported" not in text


def test_long_text_and_tables_lose_nothing_and_no_heading_ends_a_page(qapp, tmp_path):
    chance, blocks, count = random.Random(0), [], 0

    def words(most):
        nonlocal count
        first, count = count, count + chance.randint(1, most)
        return " ".join(f"ação{place}." for place in range(first, count))

    for _section in range(12):
        rows = [[words(3), words(40)] for _row in range(chance.randint(1, 20))]
        blocks += [
            SectionHeading("Heading"),
            Paragraph(words(400)),
            SectionHeading("Heading"),
            PrintedTable(["A", "B"], rows),
        ]
    blocks.append(PrintedTable(["A"], [[words(2) + "".join(f"\n{words(1)}" for _line in range(100))]]))
    printing = Printing(Manuscript("Title", "", blocks))
    while (contents := printing.advance()) is None:
        pass
    (tmp_path / "a.pdf").write_bytes(contents)
    pages = pages_of(tmp_path / "a.pdf")
    printed = [word for page in pages for word in page.split() if word.startswith("ação")]
    assert sorted(printed) == sorted(f"ação{place}." for place in range(count))
    for number, page in enumerate(pages, 1):
        assert page.endswith(f". Title Page {number} of {len(pages)}")


def test_pages_never_overflow_and_part_no_group_that_fits():
    chance = random.Random(0)
    strips = [
        Strip(chance.choice([16, 20, 300]), print, chance.choice([0, 30]), keeps_next=place % 3 < 1)
        for place in range(600)
    ]
    pages = paginated(strips)
    assert [strip for page in pages for _top, strip in page] == strips
    for top, last in (page[-1] for page in pages):
        assert top + last.height <= HEIGHT and not last.keeps_next


def _little(name):
    return example(name).project.with_training(epochs=1).with_data(limit=200)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "breast-cancer",
        "mpg-network",
        "mnist-dense",
        "digit-map",
        "towns-invent",
        "tiny-gpt",
        "co2",
        "towns-country",
    ],
)
def test_each_kind_of_data_has_a_report_in_portuguese(qapp, tmp_path, name):
    run = trained(_little(name))
    i18n.set_language("pt_BR")
    write_report(Work(run.project, (run,), run), tmp_path / "a.pdf")
    text = text_of(tmp_path / "a.pdf")
    assert all(i18n._(each) in text for each in ("Results", "Mistakes")) and "Página 1 de" in text
    assert run.project.source.title in text and "{" not in text


@pytest.mark.slow
def test_the_command_needs_no_display(tmp_path):
    project = suggested(example("xor").project).with_training(epochs=2)
    file = saved(tmp_path / "a.layerlab", replace(trained(project), name="Ótima"))
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "QT_QPA_FONTDIR")
    variables = {name: value for name, value in os.environ.items() if name not in hidden}
    main = Path(__file__).parents[2] / "main.py"
    command = [sys.executable, main, "export", file, "--to", "report", "--out", tmp_path / "a.pdf"]
    subprocess.run(command, env=variables, check=True)
    assert "Ótima" in text_of(tmp_path / "a.pdf")


@pytest.mark.slow
def test_photos_with_no_score_have_a_report_that_says_why_and_takes_no_look(qapp, pretrained, tmp_path):
    run = trained(recorded(1, 1).with_training(epochs=1))
    write_report(Work(run.project, (run,), run), tmp_path / "a.pdf")
    text = text_of(tmp_path / "a.pdf")
    assert run.project.source.why_no_score in text and "this report included" not in text
