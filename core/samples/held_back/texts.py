"""Another text or list of names, as a project's next-character network reads it."""

from pathlib import Path

from core.data.sequences.text_reader import read_text
from core.data.sources.text_samples import book_rows, name_rows
from core.project.project import Project
from core.samples.labelled import Labelled


def labelled_book(project: Project, path: Path) -> Labelled:
    source = project.source
    found = book_rows(read_text(path, as_list=False).text, source.vocabulary, source.shape[0])
    return Labelled(found.inputs, found.labels, found.identity)


def labelled_names(project: Project, path: Path) -> Labelled:
    source = project.source
    found = name_rows(read_text(path, as_list=True).text, source.vocabulary, source.shape[0])
    return Labelled(found.inputs, found.labels, found.identity)
