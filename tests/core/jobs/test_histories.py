"""Random histories of work. After each step, no score counts a sample whose group the weights trained on.

The test keeps its own books. Each row carries its number in its first input, and what a trainer is really
fed is noted, so nothing here leans on the app's fingerprints.
"""

import random
from contextlib import suppress

import pytest
from msgspec.structs import replace

from core.data.tables.table_reader import read_pasted
from core.engine.batches import Batches
from core.export.exporting import export
from core.files import project_file
from core.files.keras.model_import import import_model
from core.files.work import Work
from core.jobs import transfer
from core.jobs.training import begin, evaluate
from core.problems import Problem
from core.project.kept_weights import keeping, kept_stages, with_locked_weights
from core.project.layers import Dense
from core.project.project import Project
from core.project.training import Training
from core.runs.run import Run
from core.samples.dataset import load
from core.samples.importing import with_imported

LAYERS = (Dense(id=1, units=3), Dense(id=2, units=3, activation="softmax"))
TRAINING = Training(epochs=2, batch_size=16)


class History:
    def __init__(self, seed, folder, fed):
        self.rng, self.folder, self.fed = random.Random(seed), folder, fed
        self.project = Project(layers=LAYERS, training=TRAINING).with_source("painted")
        self.run = None
        # The marks of the samples that the run's weights, and the project's kept weights, trained on.
        self.trained_on, self.start_trained_on = set(), set()
        self.header, self.rows, self.marks, self.checked = ["mark", "b", "class"], [], 0, 0
        self.is_table = seed % 3 != 0
        self.add_samples(45)

    def add_samples(self, count=None):
        new = []
        for _sample in range(count or self.rng.choice([1, 1, 12])):
            self.marks += 1
            # A fourth class of points comes later on.
            label = self.marks % (3 if self.is_table or count or self.rng.random() < 0.8 else 4)
            new.append((self.marks + self.rng.randrange(1, 64) / 128, round(self.rng.gauss(0, 1), 4), label))
        if self.is_table:
            self.rows += new + self.rng.sample(new, len(new) // 3)
            self.read_table()
        else:
            self.project = self.project.with_data(painted=(*self.project.source.painted, *new))

    def read_table(self):
        lines = [",".join(self.header), *(f"{mark},{b},c{label}" for mark, b, label in self.rows)]
        imported = with_imported(self.project, read_pasted("\n".join(lines)), "class")
        self.project = replace(self.project, data=imported.data)

    def reorder(self):
        if self.is_table:
            self.rng.shuffle(self.rows)
            self.read_table()

    def rename_column(self):
        if self.is_table:
            self.header[1] += "x"
            self.read_table()

    def split_anew(self):
        share = self.rng.choice([0.1, 0.2, 0.3])
        self.project = self.project.with_data(split_seed=self.rng.randrange(99), test=share)

    def train(self, resumed=None):
        earlier = (
            self.trained_on if resumed else self.start_trained_on if kept_stages(self.project) else set()
        )
        self.fed.clear()
        trainer = begin(self.project, load(self.project), "CPU", resumed)
        self.check(trainer.dataset, trainer.dataset.validation, earlier)
        # Stopping part of the way leaves what a rewind goes back to.
        last = self.rng.choice([trainer.total_steps, 1, 3])
        while trainer.step < last and not trainer.done:
            trainer.advance(last - trainer.step)
        self.run = Run(project=self.project.for_training, state="stopped", checkpoint=trainer.checkpoint())
        self.trained_on = earlier | self.fed

    def resume(self):
        if self.run and self.run.can_continue(self.project):
            self.train(self.run.checkpoint)

    def transfer(self):
        if self.run:
            self.project = transfer.adopt(self.run, self.project)
            self.start_trained_on = self.trained_on
            self.train()

    def lock_or_unlock(self):
        before, weights = (
            keeping(self.project, None),
            self.run and self.run.checkpoint.as_trained(self.run.project),
        )
        edited = before.with_layer(0, trainable=not before.layers[0].trainable)
        self.project = with_locked_weights(edited, before, weights)
        if self.project.start != before.start:
            self.start_trained_on = self.trained_on

    def export_edit_and_import(self):
        if self.run:
            path = export(self.run.project, self.run, "keras", self.folder / "model.keras")[0]
            self.rng.choice([self.reorder, self.add_samples, self.split_anew])()
            self.project, self.run = import_model(path, self.project)
            self.start_trained_on = self.trained_on

    def save_and_reopen(self):
        project_file.save(
            self.folder / "work.layerlab", Work(self.project, (self.run,) if self.run else (), self.run)
        )
        work = project_file.load(self.folder / "work.layerlab")
        self.project, self.run = work.project, work.run

    def check(self, dataset, rows, trained_on):
        assert not set(dataset.inputs[rows, 0].tolist()) & trained_on
        self.checked += 1

    def check_scores(self):
        dataset = load(self.run.project)
        for split in ("validation", "test"):
            predictions, _score = evaluate(
                self.run.project, self.run.checkpoint, dataset, split, lambda: None
            )
            self.check(dataset, predictions.rows, self.trained_on)


@pytest.mark.parametrize(
    "seed", [*range(6), *(pytest.param(n, marks=pytest.mark.slow) for n in range(6, 60))]
)
def test_no_score_counts_a_sample_that_the_weights_trained_on(seed, tmp_path, monkeypatch):
    fed, rows_of = set(), Batches.rows

    def noting(batches, *given):
        rows = rows_of(batches, *given)
        fed.update(batches._dataset.inputs[rows, 0].tolist())
        return rows

    monkeypatch.setattr(Batches, "rows", noting)
    history = History(seed, tmp_path, fed)
    history.train()
    steps = [
        *(history.add_samples, history.reorder, history.rename_column, history.split_anew),
        *(history.train, history.resume, history.transfer, history.transfer, history.lock_or_unlock),
        *(history.export_edit_and_import, history.save_and_reopen),
    ]
    for _step in range(30):
        # Refusing is honest too.
        with suppress(Problem):
            history.rng.choice(steps)()
        with suppress(Problem):
            history.check_scores()
    assert history.checked > 30
