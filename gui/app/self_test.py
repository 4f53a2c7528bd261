"""Checking an installation: every format is read, every panel drawn and every export written."""

import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication

from engine import Dataset, Settings, read
from engine.base.errors import Progress, quietly
from engine.measures.accuracy import accuracy
from engine.output.export import available_tables, write_tables
from engine.project.file import open_project, save_project
from engine.project.project import Analysis, Project
from engine.readers.specimens import SPECIMENS, check_specimen

from ..commands import publishing
from ..commands.opening import SAMPLES
from ..dialogs.manual import PAGES
from ..figures.scene import Scene
from ..figures.scores import SCORES
from ..plotting.export import FORMATS, Paper, encoded, lay_out
from ..plotting.theme import figure_font
from ..state.places import MANUAL, RESOURCES
from ..state.worker import RUNNING, Worker
from ..window.main_window import MainWindow
from .running import collect_garbage, prepare_threads

PATIENCE = 300  # seconds for one check
IRIS_SHARES = "73.0% 22.9% 3.7% 0.5%"
SIGNATURES = {"pdf": b"%PDF", "svg": b"<?xml", "png": b"\x89PNG", "tiff": b"II*"}


def _expect(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(problem)


def _sample(name: str) -> Analysis:
    return Analysis.of(Project(read(RESOURCES / "samples" / SAMPLES[name][0]), Settings()))


def _iris() -> None:
    shares = " ".join(f"{share:.1%}" for share in _sample("Iris").result.ratios)
    _expect(shares == IRIS_SHARES, f"the shares are {shares}")


def _solvers() -> None:
    """All the digits make a tall table, and 300 of them a wide one."""
    values = _sample("Digits").dataset.values
    for part in (values, values[:300]):
        result = Analysis.of(Project(Dataset.from_array(part))).result
        _expect(abs(result.ratios.sum() - 1) < 1e-9, f"the {result.model.solver} solver is off")
        _expect(
            abs(result.score(0).var(ddof=1) / result.eigenvalues[0] - 1) < 1e-9, "scores are off"
        )


def _classifiers() -> None:
    """Against a test set this large, neighbours are found with a tree."""
    digits = _sample("Digits")
    found = accuracy(digits.result, digits.dataset)
    _expect(found.curve("nearest_neighbour").min() > 0.99, "samples are not their own neighbours")


def _wait() -> None:
    deadline = time.monotonic() + PATIENCE
    while True:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        if not RUNNING:
            return
        _expect(time.monotonic() < deadline, "it does not finish")
        time.sleep(0.002)


def _on_workers(*checks: Callable[[], object]) -> None:
    """All at once, and on the window's own threads: some faults show only there."""
    outcomes: list[Exception | None] = []

    def attempt(check: Callable[[], object], _: Progress) -> Exception | None:
        try:
            check()
        except Exception as error:
            return error
        return None

    workers = [Worker() for _ in checks]
    for worker, check in zip(workers, checks):
        worker.submit(partial(attempt, check), outcomes.append, outcomes.append)
    _wait()
    for error in filter(None, outcomes):
        raise error


def _panels(window: MainWindow, name: str) -> None:
    window.files.open_sample(name)
    _wait()
    analysis, tabs = window.workspace.analysis, window.tabs
    _expect(analysis and analysis.dataset.name == SAMPLES[name][0], window.banner.text.text())
    for index in filter(tabs.isTabVisible, range(tabs.count())):
        tabs.setCurrentIndex(index)
        _wait()
        for panel in tabs.panels:
            _expect(panel.drawn, f"{panel.title}: {panel.message.text()}")
            image = panel.body.grab().toImage().scaled(120, 120)
            shades = {image.pixel(x, y) for x in range(120) for y in range(0, 120, 2)}
            _expect(len(shades) > 3, f"{panel.title} is blank")


def _figure(form: str) -> None:
    page = lay_out(SCORES.draw(Scene.around(_sample("Iris"))), Paper(85, 68))
    _expect(encoded(page, form).startswith(SIGNATURES[form]), "the file is not of that kind")


def _tables(folder: Path) -> None:
    analysis = _sample("Iris")
    write_tables(analysis, available_tables(analysis), "xlsx", folder / "results.xlsx", quietly)
    write_tables(analysis, ["completed"], "csv", folder, quietly)
    _expect(
        (read(folder / "completed.csv").values[:] == analysis.dataset.values[:]).all(),
        "values changed",
    )


def _project(folder: Path) -> None:
    save_project(analysis := _sample("Wine"), folder / "wine.screeline")
    again = open_project(folder / "wine.screeline")
    _expect((again.result.scores() == analysis.result.scores()).all(), "the scores changed")


def _report() -> None:
    analysis = _sample("Iris")
    pages = publishing.report_pages(publishing.standard_figures(analysis, False, quietly))
    html, pdf = (make(analysis, pages, quietly) for make in publishing.REPORTS.values())
    _expect(b"72.96%" in html and pdf.startswith(b"%PDF"), "it is incomplete")


def _checks(folder: Path, window: MainWindow) -> Iterator[tuple[str, Callable[[], object]]]:
    computing: dict[str, Callable[[], object]] = {
        **{f"Read and fit: {name}": partial(check_specimen, name, folder) for name in SPECIMENS},
        "Iris agrees with the published values": _iris,
        "Classifiers": _classifiers,
        "Export tables": partial(_tables, folder),
        "Save and reopen a project": partial(_project, folder),
    }
    for title, check in computing.items():
        yield title, partial(_on_workers, check)
    yield "Solvers for large data, several at once", partial(_on_workers, *[_solvers] * 3)
    yield "Fonts", lambda: _expect(QFontMetrics(figure_font()).inFont("P"), "there are none")
    for name in ("Iris", "Meat", "Digits"):  # a table, spectra and images
        yield f"Draw every panel: {name}", partial(_panels, window, name)
    for form in FORMATS:
        yield f"Export a figure: {form}", partial(_figure, form)
    yield "Report", _report
    yield "Manual", lambda: [(MANUAL / f"{page}.md").read_bytes() for page in PAGES]


def _outcomes() -> Iterator[tuple[bool, str]]:
    window = MainWindow()
    window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    window.show()
    with tempfile.TemporaryDirectory(prefix="screeline-", ignore_cleanup_errors=True) as folder:
        for title, check in _checks(Path(folder), window):
            try:
                check()
            except Exception as error:
                yield False, f"FAIL  {title}: {type(error).__name__}: {error}"
            else:
                yield True, f"pass  {title}"
            collect_garbage()
    window.hide()
    window.deleteLater()


def run_in_terminal() -> int:
    prepare_threads()
    results = []
    for passed, line in _outcomes():
        results.append(passed)
        print(line, flush=True)
    print(f"Self-test: {sum(results)} of {len(results)} checks passed.")
    return int(not all(results))
