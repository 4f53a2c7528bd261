"""Screeline's command line. The window and the batch run are imported only when asked for."""

import argparse
import codecs
import io
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from engine.base.errors import DataError
from engine.data.options import DECIMALS, ROLES, SEPARATORS, STACKINGS
from engine.prepare.settings import CHOICES
from engine.version import __version__

COMMANDS = """other commands:
  screeline run INPUT --out DIR   analyse without a window (see: screeline run --help)
  screeline self-test             check this installation
  screeline add-to-menu           add Screeline to the application menu (Linux)"""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise DataError(f"{message} (see: {self.prog} --help)")


def checked(
    convert: Callable[[str], Any], valid: Callable[[Any], Any], wanted: str
) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        try:
            if valid(value := convert(text)):
                return value
        except (ValueError, LookupError):
            pass
        raise argparse.ArgumentTypeError(f"'{text}' is not {wanted}")

    return parse


def run_parser() -> Parser:
    count = checked(int, lambda n: n > 0, "a whole number above 0")
    whole = checked(int, lambda n: n >= 0, "a whole number")
    share = checked(float, lambda x: 0 < x <= 1, "a share above 0 and up to 1, such as 0.95")
    size = checked(
        lambda text: () if text == "none" else tuple(map(int, text.lower().split("x"))),
        lambda sides: len(sides) in (0, 2) and min(sides, default=1) > 0,
        "a height and width, such as 28x28",
    )
    role = checked(
        lambda text: text.rpartition("=")[::2],
        lambda r: r[0] and r[1] in ROLES,
        f"COLUMNS={'|'.join(ROLES)}",
    )
    separator = checked(
        lambda text: SEPARATORS.get(text, text),
        lambda s: len(s) == 1 and s not in '"\n\r',
        "a separator",
    )
    decimal = checked(
        lambda text: DECIMALS.get(text, text),
        lambda mark: mark in DECIMALS.values(),
        "point or comma",
    )

    encoding = checked(str, codecs.lookup, "an encoding")

    parser = Parser(prog="screeline run", description="Read, fit and write, without a window.")
    parser.add_argument("input", type=Path, help="a data file, a folder or a .screeline project")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    parser.add_argument("--overwrite", action="store_true", help="replace files that are there")
    parser.add_argument("--recipe", type=Path, metavar="FILE", help="use this project's settings")
    parser.add_argument(
        "--source", type=Path, metavar="FILE", help="where a project's large data file is now"
    )

    add = parser.add_argument_group("reading (worked out from the file unless given)").add_argument
    add("--label", metavar="NAME", help="the column that holds the classes")
    add("--samples-in", choices=("rows", "columns"))
    add("--separator", type=separator, help=f"{', '.join(SEPARATORS)} or one character")
    add("--decimal", type=decimal, help="point or comma")
    add("--encoding", type=encoding, help="such as utf-8 or cp1252")
    add("--header-row", type=whole, metavar="N", help="counted from 1; 0 for no header")
    add("--sheet", "--array", dest="part", metavar="NAME", help="the sheet or array to open")
    add(
        "--role",
        dest="roles",
        type=role,
        action="append",
        metavar="COLUMNS=ROLE",
        help="such as 'Age=annotation', '3-7=ignored' or 'LFQ*=variable'",
    )
    add("--sample-sheet", metavar="FILE", help="a table of annotations, joined by name")
    add("--image-shape", type=size, metavar="HxW", help="rows are images of this size; or 'none'")
    add("--stacking", choices=STACKINGS, help="how a three-dimensional array is laid out")
    add("--resize", type=size, metavar="HxW", help="bring every image to this size")
    add("--grey", action="store_true", default=None, help="make colour images grey")

    group = parser.add_argument_group("fitting")
    add = group.add_argument
    for name, choices in CHOICES.items():
        add(f"--{name}", choices=choices, help=f"default: {next(iter(choices))}")
    add("--log-offset", type=float, metavar="X", help="added before the logarithm")
    add("--window", type=count, metavar="N", help="points in the filter's window (default: 11)")
    add("--degree", type=whole, metavar="N", help="of the filter's polynomial (default: 2)")
    add("--exclude", action="append", default=[], metavar="NAME", help="a variable or a sample")
    add("--max-components", type=count, metavar="N", help="compute no more than this")
    add = group.add_mutually_exclusive_group().add_argument
    add("--components", type=count, metavar="K", help="keep this many")
    add("--variance", type=share, metavar="SHARE", help="keep this share (default: 0.95)")

    add = parser.add_argument_group("further output").add_argument
    for flag, what in {
        "outliers": "outliers.csv",
        "accuracy": "accuracy.csv",
        "completed": "completed.csv: the data with missing cells filled in",
        "rebuilt": "rebuilt.csv: the data from the kept components",
        "whitened-scores": "whitened_scores.csv",
        "means-and-scales": "means_and_scales.csv",
        "variables": "variables.csv: correlations, cos² and contributions",
        "rules-of-thumb": "rules_of_thumb.csv: how many components each rule would keep",
        "associations": "associations.csv: which annotation each component follows",
        "npz": "results.npz",
        "images": "the eigenvector images and the first ten samples rebuilt",
        "report": "report.html and report.pdf",
    }.items():
        add(f"--{flag}", action="store_true", help=f"write {what}")
    add("--test", type=Path, metavar="FILE", help="the test set for --accuracy")
    add("--project-new", type=Path, metavar="FILE", help="put these samples through the model")
    add("--tables", choices=("csv", "csv-semicolon", "xlsx"), default="csv")
    add("--figures", choices=("png", "svg", "pdf", "tiff"), help="write the figures")
    add("--save", type=Path, metavar="FILE.screeline", help="save the project")
    return parser


def run(arguments: list[str]) -> int:
    from engine import batch

    request, draw = run_parser().parse_args(arguments), None
    if request.figures or request.report:
        from gui.app.startup import application

        application(headless=True)
        from gui.commands.publishing import draw_for_batch

        draw = partial(draw_for_batch, request=request)
    print(batch.run(request, draw))
    return 0


def dispatch(arguments: list[str]) -> int:
    if arguments[:1] == ["run"]:
        return run(arguments[1:])
    parser = Parser(
        prog="screeline",
        description="Principal component analysis of tables, spectra and images.",
        epilog=COMMANDS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", nargs="?", help="a data file, a folder or a project to open")
    parser.add_argument("--version", action="version", version=f"Screeline {__version__}")
    wanted = parser.parse_args(arguments).file
    if wanted == "add-to-menu":
        from gui.app.desktop_entry import add_to_menu

        print(f"Wrote {add_to_menu()}")
        return 0
    from gui.app.startup import application

    application(headless=wanted == "self-test")
    if wanted == "self-test":
        from gui.app.self_test import run_in_terminal

        return run_in_terminal()
    from gui.app.running import run_window

    return run_window(Path(wanted) if wanted else None)


def main(arguments: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):  # either is None in a windowed build
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        return dispatch(sys.argv[1:] if arguments is None else arguments)
    except (DataError, MemoryError) as error:
        said = (
            str(error) if isinstance(error, DataError) else "There is not enough memory for this."
        )
        print("screeline:", *said.split(), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
