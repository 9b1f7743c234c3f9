from gui.lab import Lab
from gui.widgets.view import View


class InsidePage(View):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
