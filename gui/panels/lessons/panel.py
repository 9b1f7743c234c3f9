from gui.tutor import Tutor
from gui.widgets.view import View


class LessonPanel(View):
    def __init__(self, tutor: Tutor) -> None:
        super().__init__()
        self.setVisible(tutor.is_open)
