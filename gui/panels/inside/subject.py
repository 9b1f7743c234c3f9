"""The network that the Inside tab looks at: the trained one or, until there is one, the untrained one."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from core.arrays import Array
from core.i18n import _
from core.inside.look import Look, is_small
from core.jobs.transfer import starting_checkpoint
from core.jobs.weights import Model, Weights
from core.problems import Problem
from core.project.checks import blocking
from core.project.project import Project
from core.samples.dataset import Dataset
from gui.state.lab import Lab

T = TypeVar("T")


class Subject(QObject):
    # There are other weights, or other data.
    changed = Signal()

    def __init__(self, lab: Lab, parent: QObject) -> None:
        super().__init__(parent)
        self.lab, self._document = lab, lab.document
        self._untrained: Weights | None = None
        self._building: Project | None = None
        self._problem: Problem | None = None
        self._turn = 0

    def refresh(self) -> None:
        """The page calls this, while it can be seen, after every change."""
        project, dataset = self._document.project.for_training, self.dataset
        is_needed = not (self._document.weights or self.lab.reader.is_shipped_on_show)
        if is_needed and dataset and project != self._building:
            self._building, self._problem = project, None
            if blocking(project):
                self._untrained = None
            else:
                self._build(project, dataset)
        self.changed.emit()

    def _build(self, project: Project, dataset: Dataset) -> None:
        def job() -> Weights:
            from core.engine.predictor import initial_checkpoint

            fresh, kept = initial_checkpoint(project, dataset), starting_checkpoint(project, dataset)
            return Weights(
                project, replace(kept, variables=fresh.variables | kept.variables) if kept else fresh
            )

        def keep(weights: Weights) -> None:
            if project == self._building:
                self._untrained = weights
                self.changed.emit()

        def fail(problem: Problem | None) -> None:
            self._untrained, self._problem = None, problem
            if problem is None:  # It was cancelled to make way for training.
                self._building = None
            self.changed.emit()

        self.lab.worker.submit(self, "untrained", job, keep, fail, aside=True)

    @property
    def dataset(self) -> Dataset | None:
        return self.lab.data.dataset

    @property
    def weights(self) -> Weights | None:
        if self.lab.reader.is_shipped_on_show:
            return self.lab.reader.shipped if self.dataset else None
        untrained = self._untrained
        fits = untrained and untrained.project.source.meaning == self._document.project.source.meaning
        return (self._document.weights or (untrained if fits else None)) if self.dataset else None

    @property
    def project(self) -> Project:
        return weights.project if (weights := self.weights) else self._document.project

    @property
    def excuse(self) -> str:
        """Why there are no weights to show."""
        if problem := self.lab.data.problem or self._problem:
            return str(problem)
        if mistake := blocking(self._document.project):
            return _("{mistake} Put that right on the left, and the network appears here.").format(
                mistake=mistake.headline
            )
        return _("Loading…")

    def choose_another(self) -> None:
        """Send the next of the data's samples through the network."""
        if dataset := self.dataset:
            self._turn += 1
            order = np.random.default_rng(0).permutation(dataset.previewed)
            self.lab.focus.choose_row(order[self._turn % len(order)])

    def ask(
        self,
        owner: QObject,
        question: Callable[[Model], T],
        then: Callable[[T], object],
        urgent: bool = False,
    ) -> None:
        """An answer about a network that is no longer the one on show is dropped."""
        weights, dataset = self.weights, self.dataset

        def quietly(model: Model) -> T:
            # Weights that have exploded are shown as they are.
            with np.errstate(all="ignore"):
                return question(model)

        def deliver(answer: T) -> None:
            now = self.weights
            if now and weights and now.project.layers == weights.project.layers and self.dataset is dataset:
                with np.errstate(all="ignore"):
                    then(answer)

        if weights:
            self.lab.worker.ask(owner, "inside", weights, quietly, deliver, urgent)

    # Changing weights by hand

    @property
    def editable(self) -> bool:
        weights, active = self.weights, self.lab.training.active
        return bool(weights and is_small(weights.project) and not (active and active.state == "running"))

    def set_weight(self, look: Look, depth: int, unit: int, place: int | None, value: float) -> None:
        """`place` is the input that the weight belongs to, or None for the bias."""
        weights = self.weights
        if weights and weights.checkpoint and weights.project.layers == look.project.layers:
            name = look.name(depth, "bias" if place is None else "kernel")
            changed = np.array(weights.checkpoint.variables[name])
            changed[unit if place is None else (place, unit)] = value
            self.adopt({name: changed})

    def adopt(self, variables: dict[str, Array]) -> None:
        """Keep changed weights as a run of their own, so that the trained ones are never lost."""
        weights = self.weights
        if not (self.editable and weights and weights.checkpoint):
            return
        if self.lab.training.active:
            self.lab.training.stop(lambda: self.adopt(variables))
            return
        checkpoint = replace(weights.checkpoint, variables=weights.checkpoint.variables | variables)
        self.lab.hand_edits.keep(weights.project, checkpoint)
