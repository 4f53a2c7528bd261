"""Build dist/screeline/ and its archive, in a clean environment with pinned versions.

Usage: python resources/packaging/build.py
"""

import hashlib
import platform
import runpy
import shutil
import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
DIST = ROOT / "dist"
MOST_MEGABYTES = {"linux": 145, "win32": 170}


def freeze(work: Path) -> None:
    venv.create(work / "environment", with_pip=True)
    python = (
        work / "environment" / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    )
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    install = [
        "pip",
        "install",
        "--quiet",
        "--no-compile",
        "--constraint",
        str(HERE / "constraints.txt"),
    ]
    subprocess.run([python, "-m", *install, "pyinstaller", *project["dependencies"]], check=True)
    places = [f"--workpath={work / 'analysis'}", f"--distpath={DIST}"]
    spec = HERE / "screeline.spec"
    subprocess.run(
        [python, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", *places, spec], check=True
    )
    for name in ("THIRD-PARTY-NOTICES.txt", "READ ME.txt"):  # where a person will see them
        (DIST / "screeline" / "_internal" / name).replace(DIST / "screeline" / name)
    if sys.platform == "darwin":  # the application has its own copy of all the rest
        shutil.rmtree(DIST / "screeline" / "_internal")
        (DIST / "screeline" / "screeline").unlink()
        (DIST / "Screeline.app").replace(DIST / "screeline" / "Screeline.app")


def archive() -> Path:
    version = runpy.run_path(str(ROOT / "engine" / "version.py"))["__version__"]
    name = f"screeline-{version}-{platform.system()}-{platform.machine()}".lower()
    # Windows opens zip files by itself; elsewhere, links and permissions have to survive.
    kind = "zip" if sys.platform == "win32" else "xztar"
    path = Path(shutil.make_archive(str(DIST / name), kind, DIST, "screeline"))
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    path.with_name(f"{path.name}.sha256").write_bytes(f"{digest}  {path.name}\n".encode())
    return path


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        freeze(Path(folder))
    built = archive()
    size = built.stat().st_size / 1e6
    print(f"Built {built} ({size:.0f} MB)")
    if size > MOST_MEGABYTES.get(sys.platform, size):
        sys.exit(
            f"That is over {MOST_MEGABYTES[sys.platform]} MB. See what contents.py can leave out."
        )
