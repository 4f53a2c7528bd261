"""What the packaged application leaves out, it must not need."""

import ast
import runpy
import subprocess
import sys

from .helpers import ROOT

LIBRARIES = ("scipy", "PIL", "PySide6", "pyqtgraph")


def library_imports():
    """Also those inside functions, which fail only once a user gets there."""
    for path in [*(ROOT / "engine").rglob("*.py"), *(ROOT / "gui").rglob("*.py")]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                line = ast.unparse(node)
                if line.split()[1].split(".")[0] in LIBRARIES:
                    yield line


def test_every_import_works_without_the_modules_that_are_left_out():
    unused = runpy.run_path(str(ROOT / "resources/packaging/contents.py"))["UNUSED_MODULES"]
    absent = [name for name in unused if name.startswith(LIBRARIES)]
    lines = sorted(set(library_imports()))
    assert any("scipy" in line for line in lines)
    script = "\n".join([f"import sys; sys.modules.update(dict.fromkeys({absent}))", *lines])
    ran = subprocess.run([sys.executable, "-"], input=script, text=True, capture_output=True)
    assert not ran.returncode, ran.stderr
