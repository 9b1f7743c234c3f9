"""Train, pressed while another thread is still working out an edit, trains what the user asked for."""

import threading
from contextlib import contextmanager

import numpy as np
import pytest

from core.problems import Problem
from core.samples.collecting import empty_project
from tests.core.samples.test_messages import reviews
from tests.gui.test_own_data import drop
from tests.gui.test_writing import paste
from tests.texts import names


@contextmanager
def held_up(app, thread):
    """The thread is busy with something else meanwhile, as on a slow machine."""
    released = threading.Event()
    thread.run(app.lab, released.wait, bool, bool)
    try:
        yield
    finally:
        released.set()


@pytest.fixture
def begun(app, monkeypatch):
    """The projects that runs begin with. Nothing is trained."""
    projects = []
    monkeypatch.setattr(app.lab.training._recorder, "begin", lambda run, *rest: projects.append(run.project))
    return projects


def assert_waits(app, begun, edit, thread=None, press=None):
    before = app.document.project
    with held_up(app, thread or app.lab.loader):
        edit()
        press() if press else app.click("train")
    app.settle()
    assert app.document.project != before and begun == [app.document.project.for_training]
    begun.clear()
    app.tab("data")


def test_every_edit_of_a_table_of_texts_comes_before_training(app, begun, tmp_path):
    table = reviews(60).assign(weight=np.random.default_rng(0).random(60))
    table[["weight", "texto", "nota"]].to_csv(tmp_path / "reviews.csv", index=False)
    drop(app, tmp_path / "reviews.csv")
    for name, value in [
        ("setting-validation", 30),
        ("setting-test", 15),
        ("setting-split_seed", 3),
        ("setting-limit", 20),
        ("setting-tokens", "words"),
        ("table-job", "table"),
        ("table-job", "messages"),
    ]:
        assert_waits(app, begun, lambda name=name, value=value: app.set(name, value))
    assert_waits(app, begun, lambda: app.click("suggest-GRU"), press=lambda: app.lab.training.step("batch"))
    assert_waits(app, begun, lambda: [app.set("setting-test", 25), app.set("setting-split_seed", 4)])
    assert (app.document.project.data.test, app.document.project.data.split_seed) == (0.25, 4)


def test_so_do_another_reading_of_a_text_and_a_take_of_the_camera(app, begun):
    paste(app, "\n".join(names(100)))
    assert_waits(app, begun, lambda: app.click("text-form"))

    app.window.files.opening.open_built_in(empty_project(), None, "data")
    source, rng = app.document.project.source, np.random.default_rng(0)
    first, second = (rng.integers(256, size=(3, *source.shape), dtype=np.uint8) for _class in range(2))
    app.lab.photos.add_take(source.classes[0], first)
    app.settle()
    assert_waits(
        app, begun, lambda: app.lab.photos.add_take(source.classes[1], second), app.lab.photos.comparer
    )


def test_nothing_trains_after_an_edit_that_is_refused_or_on_other_work(app, begun):
    def refuse(project):
        raise Problem("No.", "")

    with held_up(app, app.lab.loader):
        app.lab.data.edit("job", refuse, bool, is_slow=True)
        app.lab.training.start()
    app.settle()
    assert not begun and app.lab.notices.current.headline == "No."
    with held_up(app, app.lab.loader):
        app.lab.data.edit("job", lambda project: project, bool, is_slow=True)
        app.lab.training.start()
        app.window.files.opening.open_example("iris")
    app.settle()
    assert not begun
    app.lab.training.start()
    assert len(begun) == 1
