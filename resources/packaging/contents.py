"""What goes into the packaged application, and what stays out."""

import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from typing import Any

from engine.version import __version__

ROOT = Path(__file__).resolve().parents[2]
Entry = tuple[str, str, str]  # PyInstaller's: the name in the application, the source, the kind

UNUSED_MODULES = [
    *(f"PySide6.Qt{name}" for name in ("Network", "Qml", "Quick", "DBus", "Sql", "Xml")),
    *(
        f"scipy.{name}"
        for name in ("stats", "optimize", "integrate", "interpolate", "signal", "fft", "cluster")
    ),
    *(f"pyqtgraph.{name}" for name in ("examples", "opengl", "jupyter", "flowchart")),
    *(
        f"PIL.{name}"
        for name in ("_avif", "_webp", "_imagingft", "_imagingcms", "_imagingtk", "ImageQt")
    ),
    *("_polars_runtime_32", "matplotlib", "brukeropus.control", "imagecodecs.numcodecs"),
    *("tkinter", "ssl", "_ssl", "sqlite3", "readline", "curses", "setuptools", "pip", "pydoc_data"),
]
# What TIFF files are packed with. The whole of imagecodecs would add 80 MB.
CODECS = "shared shared_cython imcd zlib deflate zstd lzma lerc ccitt png jpeg8 ljpeg jpeg2k"
NEEDED_PLUGINS = re.compile(
    r"qxcb\.|qoffscreen|qwindows\.|qcocoa|qsvg|qxdgdesktopportal|composeplatform|ibusplatform"
)
UNUSED_DATA = re.compile(
    r"Qt/translations|PySide6/translations|pyqtgraph/(colors/maps|examples|icons/peegee)"
)
# PyInstaller expects these of the system, but a bare one lacks them. Nothing is drawn with OpenGL,
# so its dispatch libraries only have to load.
BARE_SYSTEM_LACKS = (
    "libGL.so.1",
    "libEGL.so.1",
    "libGLX.so.0",
    "libGLdispatch.so.0",
    "libxcb.so.1",
    "libxcb-cursor.so.0",
)
FONTS = ("DejaVu Sans", "DejaVu Sans:bold")  # for a machine that has none
BUILD_TOOLS = {"pip", "setuptools", "altgraph", "pyinstaller-hooks-contrib", "pefile", "macholib"}


def _output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def hidden_modules() -> list[str]:
    """Those imported by name or from compiled code, which PyInstaller cannot follow."""
    formats = (ROOT / "engine/readers/formats").glob("[a-z]*.py")
    return [
        *(f"engine.readers.formats.{path.stem}" for path in formats),
        *(f"imagecodecs._{codec}" for codec in CODECS.split()),
    ]


def _fonts() -> list[str]:
    return (
        [_output("fc-match", "--format=%{file}", name) for name in FONTS]
        if sys.platform == "linux"
        else []
    )


def data_files() -> list[tuple[str, str]]:
    parts = (
        "resources/icons",
        "resources/reading",
        "resources/samples",
        "resources/specimens",
        "resources/style.qss",
        "docs",
        "engine/output/report.html",
    )
    own = [(str(ROOT / p), p if (ROOT / p).is_dir() else str(Path(p).parent)) for p in parts]
    return [
        *own,
        (str(Path(__file__).with_name("READ ME.txt")), "."),
        *((font, "fonts") for font in _fonts()),
    ]


def system_libraries() -> list[tuple[str, str]]:
    if sys.platform != "linux":
        return []
    known = dict(re.findall(r"(\S+) \(libc6,[^)]*\) => (\S+)", _output("/sbin/ldconfig", "-p")))
    if absent := [name for name in BARE_SYSTEM_LACKS if name not in known]:
        sys.exit(
            f"The build machine lacks {', '.join(absent)}; docs/install.md lists the packages."
        )
    return [(known[name], ".") for name in BARE_SYSTEM_LACKS]


def needed_binaries(binaries: list[Entry]) -> list[Entry]:
    """Without the unused Qt plugins, and without the libraries that only they would load."""
    kept = [
        entry
        for entry in binaries
        if "plugins" not in Path(entry[0]).parts or NEEDED_PLUGINS.search(entry[0])
    ]
    if sys.platform != "linux":
        return [entry for entry in kept if "opengl32sw" not in entry[0]]
    needed = [e for e in kept if e[2] == "EXTENSION" or "/plugins/" in e[0] or "libpython" in e[0]]
    while True:
        linked = _linked(needed)
        if not (more := [e for e in kept if Path(e[0]).name in linked and e not in needed]):
            return needed
        needed += more


def _linked(entries: list[Entry]) -> set[str]:
    return set(
        re.findall(r"NEEDED\s+(\S+)", _output("objdump", "-p", *(entry[1] for entry in entries)))
    )


def needed_data(datas: list[Entry], binaries: list[Entry]) -> list[Entry]:
    present = {name for name, _, _ in binaries}
    return [
        (name, source, kind)
        for name, source, kind in datas
        if not UNUSED_DATA.search(Path(name).as_posix())
        and (kind != "SYMLINK" or sys.platform != "linux" or source in present)
    ]


def write_notices(folder: Path, binaries: list[Entry]) -> str:
    """The licences as their packages ship them."""
    sections = {"Screeline's credits": (ROOT / "docs" / "credits.md").read_text(encoding="utf-8")}
    for package in sorted(metadata.distributions(), key=lambda package: package.name.lower()):
        if package.name.lower().replace("_", "-") not in BUILD_TOOLS:
            files = [
                f
                for f in package.files or ()
                if re.search("licen[sc]e|copying|notice", str(f), re.I)
            ]
            paths = [Path(f.locate()) for f in files if f.suffix not in (".py", ".pyc")]
            texts = [path.read_bytes().decode(errors="replace") for path in paths]
            named = " ".join(
                package.metadata.get_all("License-Expression")
                or package.metadata.get_all("License")
                or ()
            )
            sections[f"{package.name} {package.version}"] = "\n\n".join(texts) or named
    texts_of_system = [
        *Path(__file__).with_name("licences").iterdir(),  # Qt's wheels come without theirs
        *Path(sys.base_prefix).glob("LICENSE*"),
        *Path(sys.base_prefix).glob("lib/python3*/LICENSE*"),
    ]
    if shutil.which("dpkg"):
        system = [source for _, source, _ in binaries if source.startswith(("/lib", "/usr/lib"))]
        owners = _output(
            "dpkg", "--search", *(f"*/{Path(path).name}" for path in system + _fonts())
        )
        for name in sorted(set(re.findall(r"^([\w.+-]+)[:,]", owners, re.M))):
            texts_of_system += Path("/usr/share/doc", name).glob("copyright")
        texts_of_system += Path("/usr/share/common-licenses").glob("*GPL-2*")
    for path in texts_of_system:
        sections[f"{path.parent.name}/{path.name}"] = path.read_text(
            encoding="utf-8", errors="replace"
        )
    notices = folder / "notices.txt"
    notices.write_text(
        "".join(f"{'=' * 80}\n{title}\n\n{text}\n\n" for title, text in sections.items()),
        encoding="utf-8",
    )
    return str(notices)


def write_icon(folder: Path, suffix: str) -> str:
    from PIL import Image
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    image = QImage(256, 256, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources" / "icons" / "screeline.svg")).render(painter)
    Image.frombytes("RGBA", (256, 256), bytes(image.constBits())).save(
        path := folder / f"screeline{suffix}"
    )
    return str(path)


def bundle_record() -> dict[str, Any]:
    """The Info.plist of the macOS application. Finder offers it for any file, and for projects."""
    project = "screeline.project"
    return {
        "CFBundleShortVersionString": __version__,
        "NSHighResolutionCapable": True,
        "UTExportedTypeDeclarations": [
            {
                "UTTypeIdentifier": project,
                "UTTypeDescription": "Screeline project",
                "UTTypeConformsTo": ["public.data"],
                "UTTypeTagSpecification": {"public.filename-extension": ["screeline"]},
            }
        ],
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": name,
                "CFBundleTypeRole": role,
                "LSHandlerRank": rank,
                "LSItemContentTypes": types,
            }
            for name, role, rank, types in (
                ("Screeline project", "Editor", "Owner", [project]),
                ("Data", "Viewer", "Alternate", ["public.data", "public.folder"]),
            )
        ],
    }


def version_record() -> Any:
    """What Windows shows under Properties."""
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, re.findall(r"\d+", __version__)[:3]), 0)
    texts = {
        "ProductName": "Screeline",
        "FileDescription": "Screeline",
        "ProductVersion": __version__,
    }
    table = info.StringTable("040904B0", [info.StringStruct(*item) for item in texts.items()])
    language = info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])
    return info.VSVersionInfo(
        info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), language]
    )
