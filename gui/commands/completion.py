"""Working out the remaining components, while the first few are already on show."""

from functools import partial

from PySide6.QtCore import QObject

from engine.base.errors import DataError
from engine.project.editing import finished

from ..state.worker import Worker
from ..state.workspace import Workspace
from ..widgets.feedback import Banner


class Completion(QObject):
    def __init__(self, workspace: Workspace, banner: Banner) -> None:
        super().__init__(workspace)
        self.workspace, self.banner, self.worker = workspace, banner, Worker(self)
        self._begun: object = None  # the model, also once the user has stopped it
        workspace.changed.connect(self._follow)
        workspace.settled.connect(self._follow)

    def _follow(self) -> None:
        """It gives way to reading and fitting, which will probably replace what is shown."""
        analysis = self.workspace.analysis
        if not analysis or not analysis.result.model.early or self.workspace.busy:
            self._begun = None
            self.worker.drop()
        elif analysis.result.model is not self._begun:
            self._start()

    def _start(self) -> None:
        analysis = self.workspace.current
        self._begun = analysis.result.model
        self.worker.submit(partial(finished, analysis), self.workspace.complete, self._stopped)

    def _stopped(self, error: Exception) -> None:
        why = str(error) if isinstance(error, DataError) else "The rest were stopped."
        self.banner.say(f"Only the first components are shown. {why}", "Go on", self._start)
