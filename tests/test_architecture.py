"""The import directions."""

import ast
import re
import subprocess
import sys
from collections import defaultdict
from dataclasses import is_dataclass
from graphlib import TopologicalSorter
from importlib import import_module
from itertools import islice

from gui.dialogs.manual import PAGES

from .helpers import ROOT


def imports(folder):
    for path in (ROOT / folder).rglob("*.py"):
        package = path.relative_to(ROOT).parts[:-1]
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = package[: len(package) - node.level + 1] if node.level else ()
                module = ".".join([*base, *filter(None, [node.module])])
                yield from ((path, f"{module}.{alias.name}") for alias in node.names)


def offenders(folder, pattern):
    found = list(imports(folder))
    assert found
    return [(path.name, name) for path, name in found if re.match(pattern, name)]


def test_the_engine_knows_nothing_of_the_window():
    assert not offenders("engine", r"PySide6|pyqtgraph|gui\b|main\b")


def test_data_go_down_one_staircase():
    stairs = ["base", "data", "readers", "prepare", "fit", "measures", "project", "output"]
    for index, stair in enumerate(stairs[:-1]):
        later = "|".join([*stairs[index + 1 :], "batch"])
        found = offenders(f"engine/{stair}", rf"engine\.({later})\b")
        assert not [(file, name) for file, name in found if file != "specimens.py"]


def test_no_modules_import_each_other_in_a_circle():
    needs = defaultdict(set)
    for folder in ("engine", "gui"):
        for path, name in imports(folder):
            parts = name.split(".")
            places = (ROOT.joinpath(*parts[:end]) for end in (len(parts), len(parts) - 1))
            files = (
                f for place in places for f in (place.with_suffix(".py"), place / "__init__.py")
            )
            needs[path].update(islice((file for file in files if file.is_file()), 1))
    assert len([*TopologicalSorter(needs).static_order()]) > 100


def test_the_window_does_no_linear_algebra():
    assert not offenders("gui", r"scipy|sklearn|polars")
    assert not [
        p for p in (ROOT / "gui").rglob("*.py") if "linalg" in p.read_text(encoding="utf-8")
    ]


def test_figures_need_no_qt():
    assert not offenders("gui/figures", r"PySide6|pyqtgraph|gui\.(?!figures|plotting\.marks)")


def test_panels_do_not_import_each_other():
    found = offenders(
        "gui/panels", r"gui\.panels\.(?!panel\b|figure_panel|option_controls|hint|linked_table)"
    )
    assert {name for name, _ in found} == {"choice.py"}


def test_nothing_can_reach_the_network():
    for folder in ("engine", "gui"):
        assert not offenders(
            folder, r"socket|urllib|http|requests|webbrowser|.*QtNetwork|.*QDesktopServices"
        )


def test_importing_the_engine_loads_nothing_heavy():
    code = (
        "import engine, sys; print([m for m in ('PySide6', 'scipy', 'polars') if m in sys.modules])"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "[]"
    )


def test_the_manual_has_every_page_and_no_dead_link():
    assert {path.stem for path in (ROOT / "docs").glob("*.md")} == set(PAGES)
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\(([^)#:]+)\)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), (page.name, target)


def test_values_are_frozen():
    """Threads and the undo history share them. Only the readers' drafts are filled in."""
    paths = (path for folder in ("engine", "gui/figures") for path in (ROOT / folder).rglob("*.py"))
    modules = (
        import_module(
            ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        )
        for path in paths
    )
    values = {
        own
        for module in modules
        for own in vars(module).values()
        if isinstance(own, type) and is_dataclass(own)
    }
    assert {own.__name__ for own in values if not own.__dataclass_params__.frozen} == {
        "Roles",
        "Preview",
    }
