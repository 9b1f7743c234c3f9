import io
import json
import math
import os
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from core.files import project_file
from core.files.work import Work
from core.jobs.training import scores, train
from core.problems import Problem
from core.project.examples import examples
from core.project.tasks.score import Score
from core.runs.spread import Spread
from core.samples.dataset import load

FROZEN = Path(__file__).parent / "frozen" / "version-1.layerlab"


def rewritten(path, change, frozen=FROZEN):
    """The frozen file with its members changed."""
    with zipfile.ZipFile(frozen) as source:
        members = {name: source.read(name) for name in source.namelist()}
    description = json.loads(members["project.json"])
    change(description, members)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as target:
        for name, stored in (members | {"project.json": json.dumps(description)}).items():
            target.writestr(name, stored)
    return path


def test_the_frozen_version_1_opens_whole_and_trains_on():
    work = project_file.load(FROZEN)
    assert work.project.source.classes == ("limão", "maçã") and len(work.project.drawings) == 1
    assert [run.project.source.kind for run in work.runs] == ["photos", "table"]
    assert work.run.project.source.contents == work.project.source.contents
    for run in work.runs:
        dataset = load(run.project)
        assert scores(run, dataset, ["validation"])["validation"].loss == pytest.approx(
            run.scores["validation"].loss, rel=1e-4
        )
    child = work.run.child(work.run.project, work.run.epoch, work.run.checkpoint)
    child = train(child, dataset, "CPU", lambda _share: None)
    assert child.checkpoint.step == 2 * work.run.checkpoint.step and work.run.checkpoint.slots


def test_every_example_comes_back_as_it_was(tmp_path):
    for example in examples():
        project_file.save(tmp_path / "a.layerlab", Work(example.project))
        assert project_file.load(tmp_path / "a.layerlab") == Work(example.project)


def test_a_score_that_is_not_a_number_does_not_make_the_file_unreadable(tmp_path):
    work = project_file.load(FROZEN)
    run, last = work.run, work.run.history[-1]
    run = replace(
        run,
        scores={"test": replace(run.scores["validation"], loss=float("nan"))},
        history=(replace(last, validation=replace(last.train, loss=float("inf"))),),
        cross_validation=Spread((float("nan"), 1.0, float("inf"))),
    )
    project_file.save(tmp_path / "a.layerlab", Work(work.project, (run,), run))
    assert project_file.load(tmp_path / "a.layerlab").run.scores["test"].loss > 1e38


def npy(array, **options):
    file = io.BytesIO()
    np.save(file, array, **options)
    return file.getvalue()


def kernel(description):
    return description["runs"][1]["run"]["checkpoint"]["variables"]["1/kernel"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda d, m: d.update(version=3, project="anything"), "newer LayerLab"),
        (lambda d, m: d["project"]["layers"][0].update(units=-3), "units"),
        (lambda d, m: d["project"]["layers"][0].update(kind="Lambda"), "Lambda"),
        (lambda d, m: d["runs"][1]["run"]["project"]["layers"][0].update(units=99), "do not fit"),
        (lambda d, m: m.update({kernel(d): npy(np.array([os.system]), allow_pickle=True)}), "not valid"),
        (
            lambda d, m: m.update(
                {kernel(d): npy(np.zeros(3)).replace(b"(3,), }         ", b"(9999999999,), }")}
            ),
            "not valid",
        ),
        (lambda d, m: m.pop(kernel(d)), "damaged"),
    ],
)
def test_an_edited_file_is_refused_with_its_reason(tmp_path, change, words):
    with pytest.raises(Problem, match=words):
        project_file.load(rewritten(tmp_path / "a.layerlab", change))


def test_a_file_that_unpacks_to_an_absurd_size_is_refused_unread(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.layerlab", "w") as archive:
        archive.writestr("project.json", "{}")
        archive.writestr("arrays/0.npy", "")
        archive.filelist[1].file_size = 10**12
    with pytest.raises(Problem, match="unpack"):
        project_file.load(tmp_path / "a.layerlab")


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("frozen", [FROZEN, FROZEN.with_stem("version-2")], ids=["version 1", "version 2"])
@pytest.mark.parametrize("rounds", [250, pytest.param(20_000, marks=pytest.mark.slow)])
def test_any_damage_gives_a_usable_project_or_a_clear_refusal(tmp_path, rounds, frozen):
    rng, whole, path = random.Random(rounds), frozen.read_bytes(), tmp_path / "a.layerlab"

    def scramble(description, members):
        holder, key = rng.choice(list(places(description)))
        holder[key] = rng.choice([None, -1, 0, 7, 1e300, "", "mnist", "arrays/1.npy", [], {}, True])

    for turn in range(rounds):
        at = rng.randrange(len(whole))
        if turn % 4:
            rewritten(path, scramble, frozen)
        else:
            path.write_bytes(whole[:at] + rng.choice([b"", rng.randbytes(1) + whole[at + 1 :]]))
        try:
            work = project_file.load(path)
            for project in (work.project, *(run.project for run in work.runs)):
                assert (
                    project.source.name == "mnist" or load(project).inputs.shape[1:] == project.source.shape
                )
        except Problem as problem:
            assert problem.cause


def test_a_failed_save_leaves_the_earlier_file_whole(tmp_path, monkeypatch):
    path = tmp_path / "a.layerlab"
    path.write_bytes(b"earlier")

    def full(_descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Problem, match="No space"):
        project_file.save(path, project_file.load(FROZEN))
    assert path.read_bytes() == b"earlier" and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("value", [math.nan, math.inf])
def test_a_score_that_overflowed_in_every_field_is_saved(tmp_path, value):
    fields = {name: value for name in Score.__struct_fields__ if name not in ("count", "groups")}
    score, work = Score(**fields | {"interval": (value, value)}), project_file.load(FROZEN)
    run = replace(work.run, scores={"validation": score}, cross_validation=Spread((value, value), score))
    project_file.save(tmp_path / "a.layerlab", Work(work.project, (run,), run))
    assert project_file.load(tmp_path / "a.layerlab").run.scores["validation"].interval is None


@pytest.mark.parametrize("fault", ["layers", "setting", "weights"])
def test_work_that_would_not_open_again_never_replaces_a_file(tmp_path, fault):
    work, path = project_file.load(FROZEN), tmp_path / "a.layerlab"
    project_file.save(path, work)
    project, run, before = work.project, work.run, path.read_bytes()
    if fault == "layers":
        project = replace(project, layers=tuple(replace(project.layers[0], id=id) for id in range(101)))
    elif fault == "setting":
        project = project.with_training(epochs=0)
    else:
        run = replace(run, checkpoint=replace(run.checkpoint, variables={}))
    with pytest.raises(Problem, match="would not open again"):
        project_file.save(path, Work(project, (run,), run))
    assert path.read_bytes() == before
