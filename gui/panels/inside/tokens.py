"""From a text to tokens, from tokens to vectors, and on through the layers."""

from core.arrays import Array
from core.data.sequences.tokens import NEVER_SEEN, PADDING
from core.i18n import _
from core.inside.sequence import TokenFlow, token_flow
from core.project.layers import Embedding
from core.project.project import Project
from gui.panels.inside.sequence_part import SequencePart, place_text, sign_marks, vector_text
from gui.panels.inside.subject import Subject
from gui.style import theme
from gui.widgets.basics import Line, row
from gui.widgets.inside.token_columns import TokenColumns
from gui.widgets.legend import swatch


class TokenPart(SequencePart):
    kind = Embedding

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject, "tokens", _("Tokens"))
        self._flow: TokenFlow | None = None
        self._picture = picture = TokenColumns()
        picture.position_chosen.connect(lambda position: self.choose_position(picture.places, position))
        self.fill(row(Line(_("From text to numbers"), "title")), (picture, 1), self.legend, self.working)

    def suits(self, project: Project) -> bool:
        return bool(project.source.vocabulary)

    def ask(self, sample: Array, depth: int, urgent: bool) -> None:
        self.subject.ask(
            self, lambda model: token_flow(model.project, model.checkpoint(), sample), self._show, urgent
        )

    def _show(self, flow: TokenFlow) -> None:
        self._flow = flow
        self.redraw()

    def redraw(self) -> None:
        if not (flow := self._flow):
            return
        position = self.position(flow.places)
        self._picture.show_flow(flow, position)
        marks, token = sign_marks(), int(flow.tokens[position])
        if token == NEVER_SEEN:
            said = _("All that the network has no vector for shares this one token.")
        elif token == PADDING:
            said = _("∅ is padding: it fills a short text up to the length that the network reads.")
        else:
            said = _("Click a column. Its token picks one row of the Embedding’s table: its vector.")
        if self._picture.probabilities is not None:
            marks.append((_("right guess"), swatch(theme.now.good, hollow=True)))
            said += " " + _("At the bottom is the guess at the next character.")
        else:
            said += " " + _("A layer that has merged the positions is one wide strip.")
        self.legend.show_marks(marks)
        working = _("{character} → token {token} → {vector}").format(
            character=place_text(flow.places, position),
            token=token,
            vector=vector_text(flow.outputs[1][position]),
        )
        self.say(said, working)
