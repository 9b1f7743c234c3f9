"""Taking work out of the window: models, code, pictures and tables."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QBuffer, QObject, QPoint
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from core.atomic_write import replacing
from core.data.formats.names import TABLE_SUFFIXES
from core.data.handwriting.strokes import write_strokes
from core.i18n import _
from core.problems import Problem
from core.project.project import Project
from core.runs.run import Run
from gui.files.dialogs import Dialogs, kind
from gui.state.lab import Lab
from gui.style import theme

_PNG_SCALE = 2


def picture_bytes(widget: QWidget, as_svg: bool) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    device: QSvgGenerator | QImage
    if as_svg:
        device = QSvgGenerator()
        device.setOutputDevice(buffer)
        device.setSize(widget.size())
        device.setViewBox(widget.rect())
        device.setResolution(widget.logicalDpiX())
    else:
        device = QImage(widget.size() * _PNG_SCALE, QImage.Format.Format_RGB32)
        device.setDevicePixelRatio(_PNG_SCALE)
    # Widgets that keep part of themselves as a bitmap draw it afresh while this is set.
    widget.window().setProperty("exporting", True)
    with QPainter(device) as painter:
        painter.fillRect(widget.rect(), theme.now.surface)
        widget.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
    widget.window().setProperty("exporting", False)
    if isinstance(device, QImage):
        device.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


class Exporter(QObject):
    def __init__(self, lab: Lab, dialogs: Dialogs) -> None:
        super().__init__(dialogs.window)
        self._lab, self._document, self._dialogs = lab, lab.document, dialogs

    def _write(
        self,
        path: Path,
        job: Callable[[], object],
        needs_keras: bool = False,
        failed: Callable[[Problem | None], object] | None = None,
        note: str = "",
    ) -> None:
        def tell(result: object) -> None:
            paths = result if isinstance(result, list) and result and isinstance(result[0], Path) else [path]
            # A folder is named once, for all the files in it.
            names = dict.fromkeys(each.relative_to(path.parent).parts[0] for each in paths)
            notes = result if isinstance(result, tuple) else (note,)
            self._lab.notices.tell(_("Saved {names}.").format(names=", ".join(names)), " ".join(notes))

        failed = failed or self._lab.notices.report
        if needs_keras:
            self._lab.worker.submit(self, f"export {path}", job, tell, failed, aside=True, must_finish=True)
        else:
            self._lab.saver.run(self, job, tell, failed)

    def _trained(self) -> Run | None:
        """The run on screen, with the weights that the views show."""
        weights, run = self._document.timeline.weights, self._document.run
        if not (run and weights and weights.checkpoint):
            self._lab.notices.tell(
                _("There are no finished weights yet."), _("Train the network, or pause its training, first.")
            )
            return None
        if not run.can_continue(self._document.project):
            question = _("Use run {number}, from before your last change?").format(number=run.number)
            detail = _("The network or data that is on screen now has not been trained.")
            if self._dialogs.ask(question, detail, _("Use run {number}").format(number=run.number)) != 0:
                return None
        return replace(run.as_saved(), checkpoint=weights.checkpoint)

    def export(self, to: str) -> None:
        from core.export import exporting

        form, project = exporting.FORMATS[to], self._document.project
        run = self._trained() if form.needs_weights else self._document.run
        if form.needs_weights and not run:
            return
        if path := self._dialogs.destination(_("Export"), self._document.name, {form.suffix: form.label}):
            self._export(project, run, to, path, replace_edited=False)

    def _export(self, project: Project, run: Run | None, to: str, path: Path, replace_edited: bool) -> None:
        from core.export import exporting

        def failed(problem: Problem | None) -> None:
            if not isinstance(problem, exporting.EditedFiles):
                self._lab.notices.report(problem)
            elif (
                self._dialogs.ask(
                    problem.headline, _("Replace what is there with this export?"), _("Replace")
                )
                == 0
            ):
                self._export(project, run, to, path, replace_edited=True)

        job = partial(exporting.export, project, run, to, path, replace_edited)
        note = exporting.private_contents(project, run, to)
        self._write(path, job, needs_keras=exporting.needs_engine(project, to), failed=failed, note=note)

    def export_picture(self, widget: QWidget, title: str) -> None:
        path = self._dialogs.destination(_("Export"), title, {".png": "PNG", ".svg": "SVG"})
        if path is None:
            return
        drawn = picture_bytes(widget, as_svg=path.suffix.lower() == ".svg")

        def write() -> None:
            with replacing(path) as file:
                file.write(drawn)

        self._write(path, write)

    def _table_path(self, name: str) -> Path | None:
        return self._dialogs.destination(_("Export"), name, {".csv": "CSV"})

    def export_history(self) -> None:
        from core.export import reports

        run = self._document.run
        if run is None:
            self._trained()
        elif path := self._table_path(_("history")):
            self._write(path, partial(reports.write_history, path, run.as_saved()))

    def export_predictions(self) -> None:
        from core.export import reports

        if (run := self._trained()) and (path := self._table_path(_("predictions"))):
            assert run.checkpoint is not None
            self._document.note_look_at_test(run.project, run.checkpoint)
            self._write(
                path,
                partial(reports.write_predictions, path, run, self._lab.worker.yield_to_requests),
                needs_keras=True,
            )

    def predict_file(self, source: Path | None = None) -> None:
        from core.export import reports

        run = self._trained()
        if run and not source:
            source = self._dialogs.file(_("Choose the table to predict"), kind(_("Tables"), TABLE_SUFFIXES))
        if run and source and (path := self._table_path(source.stem + " – " + _("predictions"))):
            self._write(
                path,
                partial(reports.write_answers, path, run, source, self._lab.worker.yield_to_requests),
                needs_keras=True,
            )

    def export_drawings(self) -> None:
        if path := self._dialogs.destination(
            _("Save the drawings"), _("drawings"), {".jsonl": _("Strokes file")}
        ):
            collection = self._lab.own_classes.classes or self._document.project
            self._write(path, partial(write_strokes, path, collection.drawings))
