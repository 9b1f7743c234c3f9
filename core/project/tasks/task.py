"""What every task owns: its targets, its output layer and loss, its metric, and how an answer is read."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from core.arrays import Array, Floats
from core.data.preparation import Preparation
from core.data.sources import Source
from core.i18n import _, ngettext, number
from core.project.layers import Dense, Flatten, Layer, Shape
from core.project.tasks.intervals import Interval
from core.project.tasks.linear_models import LinearModel
from core.project.tasks.references import LinearReference, Reference
from core.project.tasks.score import Score


@dataclass(frozen=True)
class Metric:
    """The one figure that a run is judged by."""

    # As Keras calls it.
    name: str
    # These texts are in English; `_` translates them. The last three have a place for {value}.
    label: str
    on_validation: str
    in_cross_validation: str
    of_guessing: str
    text: Callable[[float], str]
    # A share lies from 0 to 1, and more is better. Anything else is an error, where less is.
    is_share: bool


@dataclass(frozen=True)
class Misfit:
    """Why a network's last activation and loss do not suit the task, and the change that mends it."""

    name: str
    headline: str
    cause: str
    fix_label: str
    # The activation to end in. Without one, the loss is to be chosen for the user.
    activation: str = ""


@dataclass(frozen=True)
class Task(ABC):
    metric: ClassVar[Metric]
    # In English, with a place for the {value} that `reference` scores. Empty for a task without one.
    of_linear_model: ClassVar[str] = ""
    can_weigh_classes: ClassVar[bool] = False
    answers_with_picture: ClassVar[bool] = False

    source: Source

    # The end of the network

    @abstractmethod
    def output_layer(self) -> Dense: ...

    def closing_layers(self, output: Shape) -> tuple[Layer, ...]:
        """What to add to a network that ends in this shape, so that it fits."""
        return (Flatten(), self.output_layer()) if len(output) > 1 else (self.output_layer(),)

    @abstractmethod
    def fits(self, output: Shape) -> bool: ...

    @abstractmethod
    def default_loss(self, output: Shape, activation: str) -> str: ...

    @abstractmethod
    def misfit(self, output: Shape, activation: str, loss: str, is_chosen: bool) -> Misfit | None:
        """`is_chosen` tells that the user chose the loss."""

    @abstractmethod
    def why_wrong_output(self, output: Shape) -> str: ...

    @abstractmethod
    def why_no_output(self) -> str: ...

    # From labels to targets, and from outputs to answers

    @abstractmethod
    def with_target_scaling(self, preparation: Preparation, labels: Array) -> Preparation:
        """`labels` are those of the training split."""

    @abstractmethod
    def targets(self, labels: Array, units: int, preparation: Preparation) -> Array:
        """What the output layer should say, where its last axis has `units` entries.

        They are float32 in the outputs' shape or, for a sparse cross-entropy, int32 class numbers without
        that axis, where -1 marks padding. Labels come a batch at a time, and may have any shape.
        """

    def loss_terms(self, labels: Array) -> Array:
        """For each sample, its terms in the mean loss. In a sparse one, its positions but for padding."""
        return np.ones(len(labels), int)

    @abstractmethod
    def decode(self, outputs: Floats, preparation: Preparation) -> Array:
        """One answer for each row of outputs."""

    def kept_answers(self, outputs: Floats, labels: Array, preparation: Preparation) -> Array:
        """What is kept of each answer when a whole split is scored, a chunk at a time.

        A task with large answers keeps only what `guesses`, `interval` and `worst` need.
        """
        return self.decode(outputs, preparation)

    @abstractmethod
    def guesses(self, answers: Array) -> Array:
        """What `score_guesses` takes for each kept answer: usually the label that it stands for."""

    def guesses_from(self, outputs: Floats, labels: Array, preparation: Preparation) -> Array:
        return self.guesses(self.kept_answers(outputs, labels, preparation))

    # Scores

    @abstractmethod
    def score_guesses(self, loss: float, guesses: Array, labels: Array) -> Score: ...

    @abstractmethod
    def running_score(self, loss: float, metric: float, preparation: Preparation) -> Score:
        """From the means that the training loop keeps."""

    def is_counted(self, labels: Array) -> Array:
        """For each sample, whether the metric counts it."""
        return np.ones(len(labels), bool)

    def counted(self, labels: Array) -> int:
        """How many terms the metric is a mean of: samples, or their positions."""
        return int(np.count_nonzero(self.is_counted(labels)))

    def lead_metric(self, score: Score) -> Metric:
        """What `score.lead` measures."""
        return self.metric

    @property
    def spread_metric(self) -> Metric:
        """What the scores of folds and repeats are written as."""
        return self.metric

    def interval(self, truth: Array, answers: Array, groups: Array) -> Interval | None:
        """Where the leading metric would lie on new samples, 95 times in 100."""
        return None

    def is_informative(self, labels: Array) -> Array:
        """For each sample, whether more like it would make the leading metric much surer."""
        return np.ones(len(labels), bool)

    def class_weights(self, learned: Array) -> Floats | None:
        """What each class's loss is multiplied by, so that all count equally. None without classes."""
        return None

    @abstractmethod
    def baseline(self, learned: Array, truth: Array) -> float:
        """The leading metric on the labels `truth` of ignoring the input, after seeing `learned`."""

    def linear_model(
        self, inputs: Array, labels: Array, weighs: bool, between: Callable[[], None]
    ) -> LinearModel:
        """Fitted on flat rows, with class weights if it `weighs`. `between` may raise to give up."""
        raise NotImplementedError

    @property
    def reference(self) -> Reference:
        """The simple model whose score stands beside the network's."""
        return LinearReference(self.of_linear_model, self.linear_model, max(1, len(self.source.classes)))

    @abstractmethod
    def is_guessing(self, metric: float, baseline: float) -> bool: ...

    @abstractmethod
    def worst(self, truth: Array, answers: Array) -> Array:
        """The places of the mistakes, the worst first."""

    # Wording

    @property
    def guessing_text(self) -> str:
        """For a run that ended no better than its baseline."""
        return _("No better than guessing. Try another learning rate, scaling, or a hidden layer with ReLU.")

    def uneven_classes_text(self, score: Score, weighs: bool) -> str:
        """Empty, unless classes of uneven size can explain a score that is no better than its baseline."""
        return ""

    @property
    def imbalance_text(self) -> str:
        """Empty, unless one class is nearly all of the samples."""
        return ""

    def count_text(self, count: int) -> str:
        """Of what `counted` counts."""
        return ngettext("{count} sample", "{count} samples", count).format(count=number(count))

    @abstractmethod
    def label_text(self, label: float) -> str: ...

    @abstractmethod
    def score_text(self, score: Score) -> str: ...

    @abstractmethod
    def answer_fields(self, answer: Array) -> dict[str, Any]:
        """As `predict --json` gives it."""

    @abstractmethod
    def answer_text(self, answer: Array) -> str: ...

    @abstractmethod
    def label_cell(self, label: float) -> str | float:
        """For a spreadsheet, as are the next two."""

    @abstractmethod
    def answer_headers(self) -> list[str]: ...

    @abstractmethod
    def answer_cells(self, answer: Array) -> list[str | float]: ...
