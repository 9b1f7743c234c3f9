"""Train the digit reader that ships with LayerLab: python -m tools.train_reader --pen FILE --symbols FILE"""

import argparse
import time
from pathlib import Path

import numpy as np
from msgspec.structs import replace

import resources
from core.data.handwriting.strokes import read_strokes
from core.data.identity import Seen
from core.data.sources.drawings import drawing_fingerprints
from core.data.sources.source import Drawings
from core.engine.predictor import Predictor
from core.engine.trainer import Trainer
from core.files import project_file
from core.jobs import digit_reader
from core.project.layers import Activation, BatchNormalization, Conv2D, Dense, Dropout, Flatten, MaxPooling2D
from core.project.project import Project
from core.project.provenance import Provenance
from core.project.training import Augmentation, Training
from core.runs.checkpoint import Checkpoint
from core.runs.recording import Recording
from core.runs.run import Run
from core.samples.dataset import Dataset, load
from tools.handwriting import hard_samples
from tools.handwriting.samples import by_writer, training_set

# Epochs and learning rate. The second round goes on from the weights of the first.
FIRST_ROUND, SECOND_ROUND = (10, 0.004), (4, 0.002)
# How much of the first round's extra pictures the second one keeps.
_KEPT = 0.6
LAYERS = (
    Conv2D(filters=32, kernel_size=5, activation="linear", use_bias=False),
    MaxPooling2D(),
    BatchNormalization(),
    Activation(),
    Conv2D(filters=64, activation="linear", use_bias=False),
    BatchNormalization(),
    Activation(),
    Conv2D(filters=96, activation="linear", use_bias=False),
    MaxPooling2D(),
    BatchNormalization(),
    Activation(),
    Flatten(),
    Dense(units=256, activation="linear", use_bias=False),
    BatchNormalization(),
    Activation(),
    Dropout(rate=0.15),
    Dense(units=10, activation="softmax"),
)


def recipe(epochs: int, learning_rate: float) -> Project:
    training = Training(
        optimizer="AdamW",
        weight_decay=0.05,
        learning_rate=learning_rate,
        schedule="warm-up",
        epochs=epochs,
        batch_size=128,
        augmentation=Augmentation(shift=0.05, rotate=8, zoom=0.1),
    )
    project = Project(training=training).with_source("mnist")
    for layer in LAYERS:
        project = project.append(layer)
    return project


def train(project: Project, samples: Dataset, drawings: Drawings, start: Checkpoint | None = None) -> Run:
    began = time.perf_counter()
    trainer, recording = Trainer(project, samples, start=start), Recording(Run(project=project))
    while not trainer.done:
        done = trainer.advance()
        recording.record(done.epoch, time.perf_counter() - began, done.ended)
        for point in done.ended:
            print(
                f"epoch {point.epoch:.0f}: {point.validation.accuracy:.2%} of MNIST's validation part",
                flush=True,
            )
    # The optimizer's memory would triple the size of the file, and the app cannot repeat this training.
    recording.set_checkpoint(
        replace(
            trainer.checkpoint(),
            slots={},
            provenance=Provenance(
                seen=load(project).seen | Seen(fingerprints=np.unique(drawing_fingerprints(drawings)))
            ),
        )
    )
    run = recording.as_run("finished")
    last = run.history[-1]
    scores = {"train": last.train, "validation": last.validation, "test": trainer.score(samples.test)}
    return replace(run, scores=scores)


def harder_set(first: Run, drawings: Drawings, characters: hard_samples.Characters, share: float) -> Dataset:
    assert first.checkpoint
    usual, rng = training_set(first.project, drawings, _KEPT * share), np.random.default_rng(2)
    mnist = load(first.project)
    hands = hard_samples.Hands(mnist.inputs[mnist.train], mnist.labels[mnist.train], drawings, rng)
    predict = Predictor(first.project, first.checkpoint).predict
    kinds = [
        hard_samples.from_paper(hands, share, rng),
        *hard_samples.near_misses(characters, hands, predict, share, rng),
    ]
    return hard_samples.added_to(usual, kinds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pen", type=Path, required=True, help="a strokes file with labels and writers")
    parser.add_argument("--symbols", type=Path, required=True, help="a strokes file of other alphabets")
    parser.add_argument("--first", type=Path, help="a reader to take as the result of the first round")
    parser.add_argument("--out", type=Path, default=resources.path(digit_reader.FILE))
    parser.add_argument("--share", type=float, default=1, help="make only this share of the extra pictures")
    options = parser.parse_args()
    drawings, _held_out = by_writer(read_strokes(options.pen))
    characters, _other_alphabets = hard_samples.characters_in(options.symbols)
    if options.first:
        first = project_file.load(options.first).runs[0]
    else:
        project = recipe(*FIRST_ROUND)
        first = train(project, training_set(project, drawings, options.share), drawings)
    project, samples = recipe(*SECOND_ROUND), harder_set(first, drawings, characters, options.share)
    taught = (*drawings, *hard_samples.as_drawings(characters))
    run = train(project, samples, taught, first.checkpoint)
    project_file.save(options.out, project_file.Work(project, (run,), run))


if __name__ == "__main__":
    main()
