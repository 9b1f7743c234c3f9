"""A table of texts and their classes, as a project's network reads it."""

from pathlib import Path

import numpy as np

from core.data.identity import Identity
from core.data.sequences.messages import Messages, texts_in
from core.data.sequences.text_copies import key_fingerprints, near_copy_groups, text_key
from core.data.sources.messages import MessageSource
from core.data.tables.spelling import name_key
from core.i18n import _
from core.problems import Problem
from core.project.project import Project
from core.samples.labelled import Labelled, class_numbers, of_known_classes
from core.samples.new_messages import encode_messages, read_message_file


def labelled_messages(project: Project, path: Path) -> Labelled:
    source = project.source
    assert isinstance(source, MessageSource)
    table, texts, notes = read_message_file(project, path)
    named = [column for column in table.columns if name_key(column.name) == name_key(source.target)]
    others = [column for column in table.columns if texts_in(column) != texts]
    if not named and len(others) != 1:
        headline = _("The column “{name}” is missing.").format(name=source.target)
        raise Problem(
            headline,
            _("The network needs these columns: {names}.").format(
                names=f"{source.meaning.text_column}, {source.target}"
            ),
        )
    answers = texts_in((named or others)[0])
    names, places = np.unique(np.array(answers, object), return_inverse=True)
    labels = class_numbers(project, names.tolist())[places]
    found = Labelled(
        encode_messages(project, texts), labels, _identity(source.messages, texts), tuple(notes), tuple(texts)
    )
    is_whole = np.array([bool(text and answer) for text, answer in zip(texts, answers, strict=True)])
    if not is_whole.all():
        found = found.only(
            is_whole, _("Left out, because they have no answer: {count}.").format(count=(~is_whole).sum())
        )
    return of_known_classes(project, found)


def _identity(own: Messages, texts: list[str]) -> Identity:
    """A near copy of one of the project's texts takes that text's fingerprint too."""
    keys = [text_key(text) for text in texts]
    fingerprints = key_fingerprints(keys)
    own_groups, groups = np.split(near_copy_groups([*own.keys, *keys]), [len(own.keys)])
    twins = np.zeros(len(own_groups) + len(groups), np.uint64)
    twins[own_groups] = own.identity.fingerprints[:, 0]
    return Identity(np.column_stack([fingerprints, twins[groups]]), groups)
