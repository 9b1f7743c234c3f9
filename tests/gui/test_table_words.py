"""The built-in tables are translated on screen, and nowhere else."""

import numpy as np
import pytest
from PySide6.QtWidgets import QComboBox, QLabel

import resources
from core import i18n
from core.data.sources.tables import TABLES
from core.export.script import script
from core.project.examples import example
from core.project.project import Project
from core.samples import importing

# Latin, islands, and words that Portuguese shares.
SAME = {"setosa", "versicolor", "virginica", "Biscoe", "Dream", "Torgersen", "Gentoo", "mitoses"}


@pytest.mark.parametrize("name", TABLES)
def test_every_column_and_category_is_translated(name):
    source = Project().with_source(name).source
    words = {word for column in source.table.columns for word in (column.name, *column.categories)}
    i18n.set_language("pt_BR")
    assert {word for word in words if source.shown(word) == word} <= SAME
    assert len(set(map(source.shown, words))) == len(words)


def test_output_and_a_users_own_table_keep_their_names():
    i18n.set_language("pt_BR")
    project, answer = example("breast-cancer").project, np.array([0.1, 0.9])
    assert project.task.label_text(1) == "maligno"
    assert project.task.answer_fields(answer)["label"] == project.task.answer_cells(answer)[0] == "malignant"
    assert "malignant" in script(project).text and "maligno" not in script(project).text
    data = importing.read_data(resources.path("datasets", "breast_cancer.csv"))
    own = importing.with_imported(Project(), data).source
    assert own.class_names == ["benign", "malignant"] and own.shown("cell_size") == "cell_size"


def test_the_columns_that_mattered_are_named_in_the_users_language(app):
    app.window.prefer("language", "pt_BR")
    app.pause(0.01)
    app.open("iris", epochs=1)
    app.train()
    app.tab("results")
    app.settle()
    app.find("result-tabs").setCurrentIndex(4)
    app.settle()
    model = app.find("importance").model()
    assert "pétala: largura" in [model.index(row, 0).data() for row in range(model.rowCount())]


def test_a_translated_category_is_understood_in_the_form(app):
    app.window.prefer("language", "pt_BR")
    app.pause(0.01)
    app.open("penguins")
    app.tab("try")
    app.settle()
    page = app.find("page-try")
    assert "massa (g)" in [each.text() for each in page.findChildren(QLabel)]
    choice = next(each for each in page.findChildren(QComboBox) if each.accessibleName() == "sexo")
    for shown, stored in (("fêmea", "sex = female"), ("macho", "sex = male")):
        choice.setCurrentIndex(choice.findText(shown))
        choice.activated.emit(choice.currentIndex())
        assert app.lab.focus.current[0][app.document.project.source.features.index(stored)] == 1
