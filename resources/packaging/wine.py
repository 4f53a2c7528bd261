"""Test and build for Windows on a Debian machine, under Wine. It needs root and micromamba.

python resources/packaging/wine.py check              the tests, the build and the packaged program
python resources/packaging/wine.py python -m pytest   Windows' Python, in a copy of this clone
python resources/packaging/wine.py bash SCRIPT        any other command, where `wine` works

Debian 12's own Wine is too old for Qt, so Wine 10 runs in a small Debian 13, which is made on first
use and kept in ~/.cache/screeline-wine (or in $SCREELINE_WINE).
"""

import fcntl
import hashlib
import inspect
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tomllib
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
CLONE = HERE.parents[1]
CACHE = Path(os.environ.get("SCREELINE_WINE") or Path.home() / ".cache" / "screeline-wine")
DEBIAN = CACHE / "debian"
DRIVE = DEBIAN / "wine" / "drive_c"
PYTHON, SOURCE, SYSTEM = DRIVE / "python", DRIVE / "source", DRIVE / "windows" / "system32"
PACKAGES = PYTHON / "Lib" / "site-packages"

WINE = {
    "WINEPREFIX": "/wine",
    "WINEDEBUG": "-all",
    # Our own two libraries come first. No .NET, browser or debugger may open a dialog and wait.
    "WINEDLLOVERRIDES": "ucrtbase,mscms=n,b;mscoree,mshtml,winedbg.exe=",
}
FOR_PYTHON = {
    "WINEPATH": r"C:\python;C:\python\Library\bin",
    "WINEQT_QPA_FONTDIR": "C:/windows/Fonts",  # Wine hides QT_ variables without this prefix
    "PIP_NO_INDEX": "1",
    "PIP_FIND_LINKS": r"C:\wheels",
}


def run(*command: object) -> None:
    subprocess.run([str(word) for word in command], check=True)


def as_seen_inside(path: Path) -> str:
    return f"/{path.relative_to(DEBIAN)}"


def in_debian(script: str, variables: dict[str, str] | None = None, online: bool = False) -> None:
    """The mounts and every process that the script starts end with it."""
    mounts = [f"--mount-proc={DEBIAN / 'proc'}"]
    borrowed = {"/dev": "dev", "/sys": "sys", os.environ.get("SCREELINE_SHARED"): "mnt"}
    binds = [["mount", "--rbind", own, str(DEBIAN / at)] for own, at in borrowed.items() if own]
    plain = {"HOME": "/root", "LANG": "C.UTF-8", "PATH": "/usr/sbin:/usr/bin"}
    settings = [f"{name}={value}" for name, value in (plain | WINE | (variables or {})).items()]
    shell = ["bash", "-euo", "pipefail", "-c", script]
    steps = [*binds, ["chroot", str(DEBIAN), "env", "-i", *settings, *shell]]
    apart = ["--mount", "--pid", "--fork", "--kill-child", *mounts, *([] if online else ["--net"])]
    run("unshare", *apart, "sh", "-c", " && ".join(map(shlex.join, steps)))


def on_screen(script: str, variables: dict[str, str] | None = None) -> None:
    """With a virtual screen, and through a pipe: Python under Wine cannot write to a file."""
    whole = (
        f"cd {as_seen_inside(SOURCE)}; trap 'wineserver -w' EXIT; : | {{ {script}; }} 2>&1 | cat"
    )
    screen = ["xvfb-run", "-a", "-s", "-screen 0 1920x1080x24 -noreset"]
    in_debian(shlex.join([*screen, "bash", "-euo", "pipefail", "-c", whole]), variables)


def make_debian() -> None:
    shutil.rmtree(DEBIAN, ignore_errors=True)
    sources = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]
    mirror = subprocess.check_output(sources, text=True).split()[0]  # the one this machine uses
    log = CACHE / "debootstrap.log"
    with log.open("w") as output:
        strap = ["debootstrap", "--variant=minbase", "trixie", str(DEBIAN), mirror]
        subprocess.run(strap, stdout=output, check=True)
    for name in ("hosts", "resolv.conf"):
        shutil.copyfile(Path("/etc", name), DEBIAN / "etc" / name)
    needed = (
        "wine wine64 binutils-mingw-w64-x86-64 xvfb xauth xdotool unzip "
        "fonts-wine fonts-liberation fonts-dejavu-core libfontconfig1 libfreetype6 "
        "libxcomposite1 libxcursor1 libxi6 libxrandr2 libxrender1"
    )
    install = f"apt-get -qq update; apt-get -qq install --no-install-recommends {needed} >/dev/null"
    in_debian(install, {"DEBIAN_FRONTEND": "noninteractive"}, online=True)


def make_windows() -> None:
    shutil.rmtree(DRIVE.parent, ignore_errors=True)
    in_debian("xvfb-run -a sh -c 'wineboot --init && winecfg -v win10 && wineserver -w'")
    for font in (DEBIAN / "usr/share/fonts/truetype").rglob("*.ttf"):
        shutil.copy(font, DRIVE / "windows" / "Fonts")
    where = ["--root-prefix", CACHE / "conda", "--prefix", PYTHON, "--platform", "win-64"]
    channel = ["--override-channels", "--channel", "conda-forge"]
    run("micromamba", "create", "-qy", "--always-copy", *where, *channel, "python=3.11", "icu")
    for made_for_linux in ("bin", "lib"):
        shutil.rmtree(PYTHON / made_for_linux, ignore_errors=True)
    (SYSTEM / "ucrtbase.dll").unlink()  # Wine's lacks the complex functions that NumPy calls
    shutil.copy(PYTHON / "ucrtbase.dll", SYSTEM)
    for library in (PYTHON / "Library" / "bin").glob("icu*.dll"):
        if re.fullmatch(r"icu(uc|dt)\d+", library.stem):
            shutil.copy(library, SYSTEM)
        library.unlink()  # or the build would take it along, though Windows has its own


def install_wheels() -> None:
    project = tomllib.loads((CLONE / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    testing = set(project["optional-dependencies"]["test"]) - {"ruff", "mypy"}
    # pip judges "only on Windows" by the machine that it runs on, so those are named here.
    on_windows = ["colorama", "pefile", "pywin32-ctypes", "tzdata"]
    wanted = [*project["dependencies"], *testing, "pyinstaller", *on_windows]
    wheels = DRIVE / "wheels"
    for folder in (wheels, PACKAGES):
        shutil.rmtree(folder, ignore_errors=True)
    pip = [sys.executable, "-m", "pip", "-qq"]
    target = ["--platform=win_amd64", "--python-version=3.11", "--only-binary=:all:"]
    run(*pip, "download", *target, "--dest", wheels, "-c", HERE / "constraints.txt", *wanted)
    run(*pip, "install", *target, "--no-deps", "--target", PACKAGES, *wheels.iterdir())


def supply_what_wine_lacks() -> None:
    """Qt links to Windows' ICU, which Wine has not, and asks for a colour profile, which aborts."""
    icu = next(SYSTEM.glob("icuuc?*.dll")).stem
    core = (PACKAGES / "PySide6" / "Qt6Core.dll").read_bytes()
    platform = (PACKAGES / "PySide6/plugins/platforms/qwindows.dll").read_bytes()
    converters = set(re.findall(rb"(?i)\b(ucnv_\w+)\0", core))
    profiles = set(re.findall(rb"([A-Z]\w*(?:Color|Icc)Profile\w*)\0", platform))
    exports = {
        "icuuc": [
            f"{f} = {icu}.{f}_{icu.removeprefix('icuuc')}" for f in map(bytes.decode, converters)
        ],
        "mscms": [f"{f} = nothing" for f in map(bytes.decode, profiles)],
    }
    (DEBIAN / "tmp/nothing.s").write_text(".globl nothing\nnothing:\n mov $0, %eax\n ret\n")
    for name, lines in exports.items():
        (DEBIAN / f"tmp/{name}.def").write_text(
            "\n".join([f"LIBRARY {name}.dll", "EXPORTS", *lines])
        )
        (library := SYSTEM / f"{name}.dll").unlink(missing_ok=True)
        in_debian(
            "cd /tmp; x86_64-w64-mingw32-as nothing.s -o nothing.o; x86_64-w64-mingw32-ld --dll "
            f"--shared --entry=0 nothing.o {name}.def -o {as_seen_inside(library)}"
        )


def set_up() -> None:
    """A stage is repeated if it, what it installs, or a stage before it has changed."""
    pins = "".join(
        path.read_text("utf-8") for path in (HERE / "constraints.txt", CLONE / "pyproject.toml")
    )
    stages: dict[Callable[[], None], str] = {
        make_debian: "",
        make_windows: "",
        install_wheels: pins,
        supply_what_wine_lacks: "",
    }
    recipe, repeated = hashlib.sha256(), False
    for stage, inputs in stages.items():
        recipe.update((inspect.getsource(stage) + inputs).encode())
        record = CACHE / f"{stage.__name__}.done"
        if repeated or not record.exists() or record.read_text() != recipe.hexdigest():
            print(f"Wine: {stage.__name__.replace('_', ' ')}", flush=True)
            record.unlink(missing_ok=True)
            stage()
            record.write_text(recipe.hexdigest())
            repeated = True


def copy_clone() -> None:
    SOURCE.mkdir(exist_ok=True)
    for entry in SOURCE.iterdir():
        if entry.name != "dist":
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
    listing = ["git", "-C", str(CLONE), "ls-files", "-z", "-co", "--exclude-standard"]
    for name in subprocess.check_output(listing, text=True).split("\0"):
        if (CLONE / name).is_file():
            (SOURCE / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(CLONE / name, SOURCE / name)


def python(*arguments: str) -> None:
    own = {name: value for name, value in os.environ.items() if name.startswith("SCREELINE_")}
    if "SCREELINE_SHARED" in own:
        own["SCREELINE_SHARED"] = "Z:/mnt"
    on_screen(shlex.join(["wine", "C:/python/python.exe", *arguments]), FOR_PYTHON | own)


def check() -> None:
    # Wine is slow, and Linux runs the reference data and the property tests in full.
    os.environ.pop("SCREELINE_SHARED", None)
    os.environ.setdefault("SCREELINE_EXAMPLES", "10")
    python("-m", "pytest", "-p", "no:cacheprovider")
    shutil.rmtree(SOURCE / "dist", ignore_errors=True)
    python("resources/packaging/build.py")
    on_screen("bash resources/packaging/check-windows.sh")
    (CLONE / "dist").mkdir(exist_ok=True)
    for archive in (SOURCE / "dist").glob("*.zip*"):
        shutil.copy(archive, CLONE / "dist")


def main(arguments: list[str]) -> None:
    if not arguments or os.geteuid() or not shutil.which("micromamba"):
        sys.exit(__doc__)
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # there is one copy of the clone
        set_up()
        copy_clone()
        if arguments == ["check"]:
            check()
        elif arguments[0] == "python":
            python(*arguments[1:])
        else:
            on_screen(shlex.join(arguments))


if __name__ == "__main__":
    signal.signal(
        signal.SIGTERM, lambda *_: sys.exit(1)
    )  # so that the running command is ended too
    try:
        main(sys.argv[1:])
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)
