"""A question above the plots, for a guess that rests on weak evidence. One is asked at a time."""

from functools import partial

from PySide6.QtWidgets import QFrame

from engine.base.notes import Note

from ..state.workspace import Workspace
from ..widgets.controls import button, column, emptied, label, row

LONGEST_QUESTION, LONGEST_ANSWER = 400, 28


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


class QuestionBar(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.setObjectName("doubt")
        self.text, self.count = label(wraps=True), label(style="caption")
        self.answers = row()
        self.setLayout(column(self.text, row(self.answers, None, self.count), margins=[12, 8]))
        self.hide()
        self._asked: list[Note] = []
        workspace.changed.connect(self._sync)

    def _sync(self) -> None:
        questions = self.workspace.analysis.questions if self.workspace.analysis else []
        if questions == self._asked:
            return
        self._asked = questions
        self.setVisible(bool(questions))
        emptied(self.answers)
        if not questions:
            return
        first = questions[0]
        self.text.setText(_shortened(first.text, LONGEST_QUESTION))
        self.count.setText(f"1 of {len(questions)} questions" if questions[1:] else "")
        for answer in first.remedies:
            follow = partial(self.workspace.follow, answer)
            self.answers.addWidget(
                button(_shortened(answer.title, LONGEST_ANSWER), answer.title, follow)
            )
