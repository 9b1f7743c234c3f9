"""How a network is trained."""

from typing import Annotated

from msgspec import Meta

from core.i18n import N_
from core.settings import LARGEST_SEED, Frozen, setting


def _augmentation(label: str, help: str, high: float) -> Meta:
    return setting(label, help, high=high, step=0.05, share=True, zero=N_("off"))


class Augmentation(Frozen, frozen=True, kw_only=True):
    """The most that a training picture is changed, either way, each time it is shown."""

    shift: Annotated[
        float, _augmentation(N_("Shift"), N_("Moves it by up to this share of its size."), 0.5)
    ] = 0.0
    rotate: Annotated[
        int, setting(N_("Rotate (°)"), N_("Turns it by up to this angle."), high=180, step=5, zero=N_("off"))
    ] = 0
    zoom: Annotated[float, _augmentation(N_("Zoom"), N_("Grows or shrinks it by up to this share."), 0.5)] = (
        0.0
    )
    flip: Annotated[
        bool, setting(N_("Flip"), N_("Mirrors half of the pictures. Good for photos, bad for digits."))
    ] = False

    @property
    def active(self) -> bool:
        return self != Augmentation()


class Training(Frozen, frozen=True, kw_only=True):
    optimizer: Annotated[
        str,
        setting(
            N_("Optimizer"),
            N_("The rule that turns gradients into changes of the weights."),
            choices={name: name for name in ("SGD", "RMSprop", "Adam", "AdamW", "Perceptron")},
        ),
    ] = "Adam"
    learning_rate: Annotated[
        float,
        setting(
            N_("Learning rate"),
            N_("The size of each step. You can change it while the network trains."),
            low=1e-6,
            high=1000,
            step=0,
        ),
    ] = 0.001
    epochs: Annotated[
        int, setting(N_("Epochs"), N_("How many times it sees all the training data."), low=1, high=100_000)
    ] = 10
    batch_size: Annotated[
        int, setting(N_("Batch size"), N_("How many samples go into each step."), low=1, high=8192)
    ] = 32
    momentum: Annotated[
        float,
        setting(
            N_("Momentum"),
            N_("How much of its last step SGD keeps, like a rolling ball."),
            high=0.999,
            step=0.1,
            zero=N_("off"),
            advanced=True,
        ),
    ] = 0.0
    weight_decay: Annotated[
        float,
        setting(
            N_("Weight decay"), N_("How hard AdamW pulls weights towards 0."), high=1, step=0, advanced=True
        ),
    ] = 0.004
    schedule: Annotated[
        str,
        setting(
            N_("Schedule"),
            N_("How the learning rate changes as the run goes on."),
            choices={
                "constant": N_("constant"),
                "steps": N_("step down twice"),
                "cosine": N_("cosine decay"),
                "warm-up": N_("warm up, then decay"),
            },
            advanced=True,
        ),
    ] = "constant"
    loss: Annotated[
        str,
        setting(
            N_("Loss"),
            N_("The measure of error that training makes smaller."),
            choices={
                "auto": N_("chosen for you"),
                "categorical_crossentropy": N_("cross-entropy"),
                "binary_crossentropy": N_("binary cross-entropy"),
                "mean_squared_error": N_("squared error"),
                "mean_absolute_error": N_("absolute error"),
            },
            advanced=True,
        ),
    ] = "auto"
    patience: Annotated[
        int,
        setting(
            N_("Early stopping"),
            N_("Stop after this many epochs with no better validation loss, and keep the best weights."),
            high=1000,
            zero=N_("off"),
            advanced=True,
        ),
    ] = 0
    seed: Annotated[
        int,
        setting(
            N_("Seed"),
            N_("Fixes the starting weights and the order of the batches, so that a run can be repeated."),
            high=LARGEST_SEED,
            advanced=True,
        ),
    ] = 0
    precision: Annotated[
        str,
        setting(
            N_("Number precision"),
            N_("With float32, different computers get closely matching numbers from one seed."),
            choices={"auto": N_("fastest"), "float32": "float32"},
            advanced=True,
        ),
    ] = "auto"
    class_weights: Annotated[
        bool,
        setting(
            N_("Class weights"),
            N_("A mistake on a rare class costs more, so that each class counts equally in the loss."),
            advanced=True,
        ),
    ] = False
    augmentation: Augmentation = Augmentation()
