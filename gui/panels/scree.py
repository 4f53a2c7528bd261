"""The scree plot. The rules of thumb arrive on it later, from a worker of their own."""

from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox

from engine.fit.model import Model
from engine.measures.retention import rules_of_thumb
from engine.project.project import Analysis

from ..figures.scree import scree
from ..state.worker import Worker
from ..state.workspace import Workspace
from ..widgets.controls import described
from .figure_panel import FigurePanel
from .panel import Work


class ScreePanel(FigurePanel):
    title = "Scree"
    tip = (
        "How much of the variance each component holds. Drag the line, or click a rule of "
        "thumb, to choose how many to keep."
    )
    follows = ("k", "log_scree", "rules_of_thumb")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.log = described(QCheckBox("Log scale"), "Log scale", "Show the small components too")
        self.log.clicked.connect(lambda on: workspace.look("log scale", log_scree=on))
        self.show_rules = described(
            QCheckBox("Rules of thumb"),
            "Rules of thumb",
            "Mark how many components the usual rules would keep",
        )
        self.show_rules.clicked.connect(
            lambda on: workspace.look("rules of thumb", rules_of_thumb=on)
        )
        self.add_tools(self.show_rules, self.log)
        self.rules: dict[str, int] = {}
        self._ruled: Model | None = None
        self._background = Worker(self)
        # The other panels get the processor first.
        self._later = QTimer(self, singleShot=True, interval=200)
        self._later.timeout.connect(self._find_rules)
        workspace.settled.connect(self._give_way)

    def sync(self, analysis: Analysis) -> None:
        self.log.setChecked(analysis.view.log_scree)
        self.show_rules.setChecked(analysis.view.rules_of_thumb)
        if analysis.result.model is not self._ruled:
            self._ruled, self.rules = analysis.result.model, {}
            self._background.drop()
            self._later.start()

    def choices(self) -> tuple[Any, ...]:
        return (self.rules,)

    def work(self, analysis: Analysis) -> Work:
        return partial(scree, analysis, rules=self.rules if analysis.view.rules_of_thumb else None)

    def _give_way(self) -> None:
        """A fit gets the processor; if it comes to nothing, the rules are taken up again."""
        if self.workspace.worker.busy:
            self._later.stop()
            self._background.drop()
        elif not self.rules and self._ruled:
            self._later.start()

    def _find_rules(self) -> None:
        def done(rules: dict[str, int]) -> None:
            self.rules = rules
            self.refresh()

        work = partial(rules_of_thumb, self.workspace.current.result)
        self._background.submit(work, done, lambda _: None, quiet=True)
