"""A next-character network: its text, what it writes, what surprised it, and its hardest samples."""

from collections.abc import Iterator
from itertools import islice

from core.data.sources.texts import TextSource
from core.i18n import _, number
from core.jobs.writing import LONGEST_NAME, USUAL_TEMPERATURE, written
from gui.panels.results.evaluation import Evaluation
from gui.panels.results.text import hardest_cells, surprises, tint_text
from gui.report.blocks import Block, Paragraph
from gui.report.exhibits.usual import Exhibits, about_part, first_rows

_NAMES, _CHARACTERS, _SEED = 20, 400, 0


class WritingExhibits(Exhibits):
    @property
    def _is_list(self) -> bool:
        assert isinstance(self.source, TextSource)
        return self.source.corpus.is_list

    def _joined(self, texts: list[str]) -> str:
        return (
            " · ".join(text.strip() for text in texts) if self._is_list else " ".join("".join(texts).split())
        )

    def samples(self) -> Iterator[Block]:
        assert isinstance(self.source, TextSource)
        dataset = self.dataset
        if self._is_list:
            texts = [dataset.task.label_text(labels) for labels in dataset.labels[dataset.train[:_NAMES]]]
        else:
            # Never so much of a short text that its test part shows.
            texts = [
                self.source.corpus.text[: min(_CHARACTERS, len(dataset.train) * self.source.context)],
                "…",
            ]
        yield Paragraph(_("Some of the training samples."), "note", leads=True)
        yield Paragraph(self._joined(texts), "cell")

    def answers(self, evaluation: Evaluation) -> Iterator[Block]:
        count, length = (_NAMES, LONGEST_NAME) if self._is_list else (1, _CHARACTERS)
        model, between = self.findings.model, self.findings.between
        texts = written(model, [""] * count, length, USUAL_TEMPERATURE, _SEED, between)
        about = _("With temperature {temperature} and seed {seed}.")
        yield Paragraph(_("What it writes"), "strong", leads=True)
        yield Paragraph(
            about.format(temperature=number(USUAL_TEMPERATURE, "g"), seed=_SEED), "note", leads=True
        )
        yield Paragraph(self._joined(texts))
        text, tints = "", []
        for characters, tint in islice(surprises(evaluation), _CHARACTERS):
            text += characters.replace("\n", " ")
            tints += [tint or 0.0] * len(characters)
        yield Paragraph(_("What surprised it"), "strong", leads=True)
        yield Paragraph(about_part(evaluation, tint_text()), "note", leads=True)
        yield Paragraph(f"{text}…", tints=tints)

    def mistakes(self, evaluation: Evaluation) -> Iterator[Block]:
        about = _("The samples with the highest loss, in nats a character.")
        yield Paragraph(about_part(evaluation, about), "note", leads=True)
        yield first_rows(hardest_cells(evaluation))
