# Run by build.py. The decisions are in contents.py, where ruff and mypy can see them.
import sys
from pathlib import Path

sys.path[:0] = [SPECPATH, str(Path(SPECPATH).parents[1])]
import contents

work = Path(workpath)
found = Analysis(
    [str(contents.ROOT / "main.py")],
    pathex=[str(contents.ROOT)],
    binaries=contents.system_libraries(),
    datas=contents.data_files(),
    hiddenimports=contents.hidden_modules(),
    excludes=contents.UNUSED_MODULES,
)
binaries = contents.needed_binaries(found.binaries)
datas = contents.needed_data(found.datas, binaries)
datas.append(("THIRD-PARTY-NOTICES.txt", contents.write_notices(work, binaries), "DATA"))

archive = PYZ(found.pure)
windows, mac = sys.platform == "win32", sys.platform == "darwin"
extras = {"icon": contents.write_icon(work, ".ico"), "version": contents.version_record()} if windows else {}
utf8 = [("X utf8=1", None, "OPTION")]  # or paths would depend on the locale, unlike Qt's
# Windows needs one program without a console for the window, and one with it for batch runs.
consoles = {"screeline": False, "screeline-console": True} if windows else {"screeline": not mac}
programs = [
    EXE(archive, found.scripts, utf8, exclude_binaries=True, name=name, console=console, **extras)
    for name, console in consoles.items()
]
folder = COLLECT(*programs, binaries, datas, name="screeline")
if mac:
    BUNDLE(
        folder,
        name="Screeline.app",
        icon=contents.write_icon(work, ".icns"),
        bundle_identifier="screeline.application",
        info_plist=contents.bundle_record(),
    )
