"""The scree plot. The rules of thumb arrive on it later, from a worker of their own."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer

from engine.base.memo import Memo
from engine.measures.retention import rules_of_thumb

from ..figures.scene import Scene
from ..state.worker import Worker
from .figure_panel import FigurePanel


class ScreePanel(FigurePanel):
    def add_controls(self) -> None:
        self.rules: dict[str, int] = {}
        self._ruled: Memo | None = None
        self._background = Worker(self)
        # The other panels get the processor first.
        self._later = QTimer(self, singleShot=True, interval=200)
        self._later.timeout.connect(self._find_rules)
        self.workspace.settled.connect(self._give_way)

    def sync(self, scene: Scene) -> None:
        super().sync(scene)
        if scene.result.remember is not self._ruled:
            self._ruled, self.rules = scene.result.remember, {}
            self.glance = replace(self.glance, ruled=False)
            self._background.drop()
            self._later.start()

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
            self.look_at(ruled=True)

        work = partial(rules_of_thumb, self.workspace.current.result)
        self._background.submit(work, done, lambda _: None, quiet=True)
