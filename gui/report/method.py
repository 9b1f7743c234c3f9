"""The sections on how the work was done: the data, the network and its training."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from core.i18n import _, number
from core.jobs.experiments import can_repeat
from core.project.layers import Layer, shape_text
from core.project.stages import loss_name, parameters, stages
from core.project.training import Training
from core.runs import headline
from core.runs.differences import origin, setting_text
from core.runs.metrics import SPLIT_NAMES
from core.runs.run import Run
from core.samples.dataset import Dataset
from core.samples.wording import split_method_text
from core.settings import settings_of
from gui.panels.training_settings import can_augment, unused_settings
from gui.report import widgets
from gui.report.blocks import Block, Facts, Illustration, Paragraph, PrintedTable, SectionHeading
from gui.report.exhibits import exhibits_of
from gui.report.findings import Findings
from gui.widgets.diagram.nodes import nodes_of

# With more classes, the split is given for all of them together.
_MOST_CLASSES = 12


def _settings(value: Any, without: Iterable[str] = ()) -> list[tuple[str, str]]:
    return [
        (_(setting.label), setting_text(setting, getattr(value, name)))
        for name, setting in settings_of(type(value)).items()
        if name not in without
    ]


def data_section(findings: Findings) -> Iterator[Block]:
    project, source = findings.project, findings.project.source
    yield SectionHeading(_("Data"))
    # Data without a credit is the user's own, and its description only tells how to make it.
    if source.description.credit:
        yield Paragraph(_(source.description.about), leads=True)
        yield Paragraph(_(source.description.credit), "note", leads=True)
    yield from exhibits_of(findings).samples()
    yield Paragraph(_("The split"), "strong", leads=True)
    yield Paragraph(split_method_text(findings.dataset), "note", leads=True)
    yield _split_table(findings.dataset, source.class_names)
    unused = [*project.data.unused_settings, *(["scaling"] if project.has_encoder else [])]
    classes = [(_("Classes"), number(len(source.classes)))] if len(source.classes) > _MOST_CLASSES else []
    yield Facts([*classes, *_settings(source, unused), *_settings(project.data, unused)])
    yield Paragraph(" ".join(source.notes), "note")


def _split_table(dataset: Dataset, classes: list[str]) -> PrintedTable:
    parts = [dataset.rows(split) for split in dataset.splits]
    rows = []
    if 0 < len(classes) <= _MOST_CLASSES:
        labels = [dataset.labels[part] for part in parts]
        for label in np.unique(np.concatenate(labels)).tolist():
            counts = (number(int(np.sum(each == label))) for each in labels)
            rows.append([dataset.task.label_text(label), *counts])
    rows.append([_("All samples"), *(number(len(part)) for part in parts)])
    headers = [_("Class") if len(rows) > 1 else "", *(_(SPLIT_NAMES[split]) for split in dataset.splits)]
    return PrintedTable(headers, rows, numeric=range(1, len(headers)), strong=[len(rows) - 1])


def network_section(findings: Findings) -> Iterator[Block]:
    project, dataset = findings.project, findings.dataset
    sample = dataset.inputs[dataset.train[0]] if dataset.inputs.ndim == 4 else None
    yield SectionHeading(_("Network"))
    yield Illustration(
        _("The layers in order, each under the shape of its output."),
        [partial(widgets.diagram, nodes_of(project), sample)],
        0,
    )
    inputs = ", ".join(project.source.input_names) if project.source.derived else ""
    rows = [[_("Input"), inputs, shape_text(project.source.input_shape), ""]]
    for stage in stages(project):
        layer, count = stage.layer, stage.parameters + stage.layer.fixed_parameters
        rows.append([layer.kind, _layer_text(layer), shape_text(stage.output), number(count)])
    rows.append([_("Total"), "", "", number(parameters(project))])
    headers = [_("Layer"), _("Settings"), _("Output"), _("Parameters")]
    yield PrintedTable(headers, rows, numeric=[2, 3], strong=[len(rows) - 1])


def _layer_text(layer: Layer) -> str:
    """Its main settings, and the advanced ones that were changed."""
    usual, declared = type(layer)(), settings_of(type(layer))
    unchanged = [
        name for name in declared if declared[name].advanced and getattr(layer, name) == getattr(usual, name)
    ]
    texts = [f"{label}: {value}" for label, value in _settings(layer, unchanged)] or [layer.summary()]
    return " · ".join(filter(None, [*texts, "" if layer.trainable else _("locked")]))


def training_section(findings: Findings) -> Iterator[Block]:
    run, project = findings.run, findings.project
    yield SectionHeading(_("Training"))
    yield Paragraph(note_text(run))
    if run.state == "finished" and not can_repeat(run):
        yield Paragraph(_("These weights were imported or set by hand, so there is no training to show."))
        return
    training = project.training
    values = _settings(training, [*unused_settings(project), "loss"])
    losses = settings_of(Training)["loss"]
    name = loss_name(project).removeprefix("sparse_")
    values.append((_(losses.label), _(losses.choices.get(name, name))))
    if can_augment(project) and training.augmentation.active:
        values += _settings(training.augmentation)
    if run.epoch != training.epochs:
        values.append((_("Epochs done"), number(round(run.epoch, 1), ",g")))
    values.append((_("Seconds"), number(run.seconds, ",.1f")))
    values += [(_("Starting point"), text) for text in origin(run)]
    yield Facts(values)
    yield Paragraph(" ".join(_events(run)), "note")
    if run.latest:
        yield Illustration(
            _(
                "The learning curves. The training curve is measured while the weights change, "
                "so it can differ from the training score below."
            ),
            [partial(widgets.curves, run, [])],
            270,
        )


def _events(run: Run) -> Iterator[str]:
    if run.first_epoch:
        yield _("The settings and the time are those of the last stretch.")
    for epoch, rate in run.rate_changes:
        text = _("At epoch {epoch}, the learning rate was set to {rate}.")
        yield text.format(epoch=number(round(epoch, 1), ",g"), rate=number(rate, "g"))
    if run.state == "failed":
        text = _("The training failed, so these are the weights of epoch {epoch}.")
        yield text.format(epoch=number(round(run.checkpoint_epoch, 1), ",g"))
    elif run.state == "stopped":
        yield _("The training ended before its last epoch.")
    if run.kept:
        yield headline.kept_text(run)


def note_text(run: Run) -> str:
    return _("Note on run {number}: {note}").format(number=run.number, note=run.note) if run.note else ""
