"""Attention: the lines of every head, or one head's query, keys, softmax and sum."""

import math

import numpy as np
from PySide6.QtWidgets import QStackedWidget

from core.arrays import Array
from core.i18n import _
from core.inside.attention import Attention, Head, attention_in
from core.inside.sequence import Places
from core.project.layers import Transformer
from gui.panels.inside.sequence_part import SequencePart, offer, place_text, sign_marks, vector_text
from gui.panels.inside.subject import Subject
from gui.style import theme
from gui.widgets.basics import Choice, Line, row
from gui.widgets.inside import ink
from gui.widgets.inside.heads import MOST_HEADS, AllHeads, OneHead, head_name
from gui.widgets.legend import line_mark

# In the place of a head's index.
_ALL = -1
_TERMS_WRITTEN = 2


class AttentionPart(SequencePart):
    kind = Transformer

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject, "attention", _("Attention"))
        self._attention: Attention | None = None
        self._all, self._one, self._pages = AllHeads(), OneHead(), QStackedWidget()
        for picture in (self._all, self._one):
            self._pages.addWidget(picture)
            picture.position_chosen.connect(
                lambda position, picture=picture: self.choose_position(picture.places, position)
            )
        self._title, self._heads = Line(look="title"), Choice(_("Heads")).fitted()
        self._heads.setObjectName("inside-which-head")
        self._heads.activated.connect(lambda: self._choose_head(self._heads.currentData()))
        self._all.head_chosen.connect(self._choose_head)
        self._all.stepped.connect(lambda: self._choose_head(0))
        self._one.key_chosen.connect(self._choose_key)
        self._one.stepped.connect(lambda by: self._choose_key(self._one.key + by))
        heading = row((self._title, 1), self.layers, self._heads)
        self.fill(heading, (self._pages, 1), self.legend, self.working)

    def ask(self, sample: Array, depth: int, urgent: bool) -> None:
        self.subject.ask(
            self,
            lambda model: attention_in(model.project, model.checkpoint(), sample, depth),
            self._show,
            urgent,
        )

    def _show(self, attention: Attention) -> None:
        self._attention = attention
        self.redraw()

    def _choose_head(self, head: int) -> None:
        had_focus = self._all.hasFocus()
        self.choices.head = None if head == _ALL else head
        self.redraw()
        if had_focus:
            self._one.setFocus()

    def _choose_key(self, key: int) -> None:
        places, head, query = self._one.places, self._one.head, self._one.position
        if head and 0 <= key < len(places.names) and head.scores[query, key] != -math.inf:
            self.choices.places, self.choices.position, self.choices.key = places, query, key
            self.redraw()

    def redraw(self) -> None:
        if not (attention := self._attention):
            return
        index, query, count = self.choices.head, self.position(attention.places), len(attention.heads)
        if index is None or index >= count:
            index = _ALL
        offer(self._heads, [(_ALL, _("All heads")), *enumerate(map(head_name, range(count)))], index)
        self._title.setText(_("Where {place} looks").format(place=place_text(attention.places, query)))
        self._pages.setCurrentWidget(self._all if index == _ALL else self._one)
        marks = [
            (_("its weights: thicker is more"), line_mark(theme.now.marker)),
            (_("the others’ strongest"), line_mark(theme.now.muted)),
        ]
        self.legend.show_marks(marks if index == _ALL else marks + sign_marks())
        with np.errstate(all="ignore"):
            if index == _ALL:
                self._show_all(attention, query)
            else:
                self._show_one(attention, index, query)

    def _show_all(self, attention: Attention, query: int) -> None:
        self._all.show_attention(attention, query)
        said = [_("Click a position, or a head to see its arithmetic.")]
        if attention.is_causal:
            said.append(_("None may look ahead."))
        if len(attention.heads) > MOST_HEADS:
            said.append(_("The other heads are in the list."))
        self.say(" ".join(said))

    def _show_one(self, attention: Attention, index: int, query: int) -> None:
        head, places, key = attention.heads[index], attention.places, self.choices.key
        if key is None or self.choices.places != places or head.scores[query, key] == -math.inf:
            key = int(head.weights[query].argmax())
        self._one.show_head(attention, index, query, key)
        said = _("Click the top row to choose the query, and a column to work its key out.")
        self.say(said, f"{_key_working(head, places, query, key)}\n{_sum_working(head, places, query)}")


def _key_working(head: Head, places: Places, query: int, key: int) -> str:
    score = float(head.scores[query, key])
    text = _(
        "{place}: query · key ÷ √{width} = {product} ÷ {root} = {score};   exp({score}) ÷ {total} = {weight}"
    )
    width = head.keys.shape[1]
    return text.format(
        place=place_text(places, key),
        width=width,
        product=ink.short(float(head.queries[query] @ head.keys[key])),
        root=ink.short(math.sqrt(width)),
        score=ink.short(score),
        total=ink.short(float(np.exp(head.scores[query].astype(float)).sum())),
        weight=ink.share_text(head.weights[query, key]),
    )


def _sum_working(head: Head, places: Places, query: int) -> str:
    seen = np.flatnonzero(head.scores[query] != -math.inf)
    strongest = seen[np.argsort(-head.weights[query, seen], kind="stable")][:_TERMS_WRITTEN]
    term = _("{weight} × value of {place}")
    terms = [
        term.format(weight=ink.share_text(head.weights[query, key]), place=place_text(places, key))
        for key in strongest.tolist()
    ]
    if len(seen) > _TERMS_WRITTEN:
        terms.append("…")
    return f"{' + '.join(terms)} = {vector_text(head.sums[query])}"
