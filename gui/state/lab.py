"""All the state behind one window. Panels are given this, and can be rebuilt from it at any time."""

from PySide6.QtCore import QObject, Signal

from gui.state.automatic_folds import AutomaticFolds
from gui.state.building import Building
from gui.state.camera import LiveCamera
from gui.state.chart_choices import ChartChoices
from gui.state.data_loader import DataLoader
from gui.state.document import Document
from gui.state.experiments import Experiments
from gui.state.focus import Focus
from gui.state.hand_edits import HandEdits
from gui.state.inside_choices import InsideChoices
from gui.state.lesson_hint import LessonHint
from gui.state.notices import Notices
from gui.state.own_classes import OwnClasses
from gui.state.photo_edits import PhotoEdits
from gui.state.pretrained_file import PretrainedFile
from gui.state.reader_choice import ReaderChoice
from gui.state.recorder import Recorder
from gui.state.remedies import Remedies
from gui.state.retraining import Retraining
from gui.state.run_storage import RunStorage
from gui.state.scoring import Scoring
from gui.state.teaching import Teaching
from gui.state.training import TrainingController
from gui.state.warm_up import WarmUp
from gui.threads.background import Background
from gui.threads.worker import Worker


class Lab(QObject):
    # A panel wants the window to show a page: "start", or the name of a tab.
    page_wanted = Signal(str)
    # The name of the tab that came into view, once its widgets exist.
    page_shown = Signal(str)
    # A picture was dropped, pasted or opened, for “Try it” to read. It carries a PIL image.
    picture_given = Signal(object)
    # The builder's selection: a layer's id, or None.
    layer_selected = Signal(object)
    report_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.document = Document(self)
        self.notices = Notices(self)
        self.worker = Worker()
        self.pretrained = PretrainedFile(self)
        # A thread each, so that neither a long import nor a recovery copy ever holds up the user's Save.
        self.loader, self.saver, self.copier = Background(self), Background(self), Background(self)
        self.data = DataLoader(self.document, self.loader)
        self._storage = RunStorage(self.document.runs, self.copier)
        scoring = Scoring(self.document.runs, self.worker, self.notices)
        recorder = Recorder(self.document, self.worker, scoring)
        self.training = TrainingController(self.document, self.data, recorder, self.worker, self.notices)
        recorder.left_gpu.connect(self.notices.tell)
        recorder.failed.connect(Remedies(self.document, self.training, self.notices, self.pretrained).offer)
        self.warm_up = WarmUp(self.document, self.data, self.training, self.worker)
        self.retraining = Retraining(self.document, self.data, self.training)
        self.hand_edits = HandEdits(self.document, scoring)
        self.experiments = Experiments(self.document, self.training, self.worker, self.notices)
        self.automatic_folds = AutomaticFolds(self.document, self.training, self.worker)
        self.reader = ReaderChoice(self.document, self.loader, self.notices)
        self.teaching = Teaching(self.document, self.reader, self.training, self.worker, self.notices)
        self.own_classes = OwnClasses(self.document, self.retraining, self.notices)
        self.page_shown.connect(self.reader.turn_to)
        self.page_shown.connect(self.own_classes.turn_to)
        self.focus = Focus(self.document, self.data)
        self.photos = PhotoEdits(self.document, self.notices)
        self.camera = LiveCamera(self.document, self.photos, self.notices)
        self.building = Building(self.document, self.training)
        self.page_wanted.connect(self.building.make_way_for)
        self.inside = InsideChoices()
        self.charts = ChartChoices()
        self.lesson_hint = LessonHint(self)
        self.closing = False
        self.document.changed.connect(self.notices.clear)
        self.worker.loaded.connect(self.notices.report)
        self.data.refused.connect(self.notices.report)
        self.worker.troubled.connect(self.notices.report)

    @property
    def idle(self) -> bool:
        threads = (self.worker, self.loader, self.saver, self.copier, self.photos.comparer)
        return (
            all(thread.idle for thread in threads)
            and not self.training.active
            and self.pretrained.share is None
        )

    def close(self) -> None:
        self.closing = True
        self.pretrained.cancel()
        self.camera.close()
        self.photos.close()
        self.worker.close()
        self.loader.close()
        self.saver.close()
        self.copier.close()
        self._storage.close()
