"""Whether edited photos get a score follows how many scenes they show."""

import numpy as np

from core.samples.dataset import load
from gui.state.document import Document
from gui.state.notices import Notices
from gui.state.photo_edits import PhotoEdits
from tests.core.samples.test_shared_groups import pans


def test_the_score_goes_and_comes_with_the_scenes(qtbot, tmp_path):
    document = Document()
    document.project = pans(tmp_path, cat=[12, 1, 1], dog=[12, 1, 1])[0]
    edits = PhotoEdits(document, Notices(document))
    cats = document.project.source.collection.classes[0].batches[0].pixels

    def parts():
        qtbot.waitUntil(lambda: edits.comparer.idle, timeout=120_000)
        dataset = load(document.project)
        assert bool(document.project.source.why_no_score) == (not len(dataset.validation))
        return sum(len(dataset.rows(split)) > 0 for split in ("train", "validation", "test"))

    edits.rename(1, "puppy")
    assert parts() == 3
    edits.delete_photos(0, [12, 13])
    assert parts() == 1
    document.undo()
    assert parts() == 3
    document.redo()
    edits.add_photos("cat", cats[12:])
    assert parts() == 3
    edits.delete_photos(0, [12, 13])
    edits.add_take("cat", np.repeat(cats[12:13], 6, axis=0))
    assert parts() == 2
    edits.close()
