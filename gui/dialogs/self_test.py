"""The self-test as a dialog. It runs as a second process, so it cannot disturb the analysis."""

from PySide6.QtCore import QProcess
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from ..state.places import own_command
from ..widgets.controls import button, column, described, label, row


class SelfTestDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Self-test")
        self.lines = described(QPlainTextEdit(), "Results of the self-test")
        self.lines.setReadOnly(True)
        self.verdict = label("Checking…", "heading")
        self.setLayout(
            column(
                self.lines,
                row(self.verdict, None, button("Close", "Close this window", self.reject)),
                margins=[16],
            )
        )
        self.resize(560, 520)
        self.process = QProcess(self)
        self.process.setProcessChannelMode(QProcess.ProcessChannelMode.MergedChannels)
        self.process.readyRead.connect(self._read)
        self.process.finished.connect(self._ended)
        self.process.errorOccurred.connect(
            lambda _: self.verdict.setText(self.process.errorString())
        )
        self.finished.connect(self._stop)
        program, *arguments = own_command(console=True)
        self.process.start(program, [*arguments, "self-test"])

    def _read(self) -> None:
        while self.process.canReadLine():
            self.lines.appendPlainText(
                bytes(self.process.readLine().data()).decode(errors="replace").rstrip()
            )

    def _ended(self, code: int, status: QProcess.ExitStatus) -> None:
        well = not code and status == QProcess.ExitStatus.NormalExit
        self.verdict.setText("This installation works." if well else "Something failed; see above.")

    def _stop(self) -> None:
        self.process.kill()
        self.process.waitForFinished(1000)
