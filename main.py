"""Screeline's command line. The window and the batch run are imported only when asked for."""

import argparse
import codecs
import sys
import traceback
from collections.abc import Callable
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from engine.base.errors import DataError
from engine.data.options import DECIMALS, ROLES, RULES, SEPARATORS, STACKINGS, ReadOptions
from engine.prepare.settings import CHOICES, Settings
from engine.prepare.shorthand import DETAILS, SHORTHANDS
from engine.prepare.steps import KINDS, step, usage
from engine.version import __version__
from gui.app.console import prepare_streams, tell
from gui.app.startup import application, collect_seldom

COMMANDS = """other commands:
  screeline run INPUT --out DIR   analyse without a window (see: screeline run --help)
  screeline self-test             check this installation
  screeline add-to-menu           add Screeline to the Start or application menu"""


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


COUNT = checked(int, lambda n: n > 0, "a whole number above 0")
WHOLE = checked(int, lambda n: n >= 0, "a whole number")
SHARE = checked(float, lambda x: 0 < x <= 1, "a share above 0 and up to 1, such as 0.95")


def run_parser() -> Parser:
    steps = "\n".join(f"  {usage(kind)}\n      {kind.__doc__}" for kind in KINDS)
    parser = Parser(
        prog="screeline run",
        description="Read, fit and write, without a window.",
        epilog=f"steps (every parameter that has a default may be left out):\n{steps}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("input", type=Path, help="a data file, a folder or a .screeline project")
    add("--out", type=Path, required=True, metavar="DIR", help="where to write")
    add("--overwrite", action="store_true", help="replace files that are there")
    add("--recipe", type=Path, metavar="FILE", help="use this project's settings")
    add("--source", type=Path, metavar="FILE", help="where a project's large data file is now")
    add_reading_options(parser)
    add_fitting_options(parser)
    add_output_options(parser)
    return parser


def add_reading_options(parser: Parser) -> None:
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
    codes = checked(
        lambda text: () if text == "none" else tuple(map(float, text.split(","))),
        lambda _: True,
        "a list of numbers, such as -999,-99",
    )
    rule = checked(
        lambda text: (text.partition("=")[0], {"on": True, "off": False}[text.partition("=")[2]]),
        lambda r: r[0] in RULES,
        f"RULE=on or RULE=off, with one of {', '.join(RULES)}",
    )
    encoding = checked(str, codecs.lookup, "an encoding")

    add = parser.add_argument_group("reading (worked out from the file unless given)").add_argument
    add("--label", metavar="NAME", help="the column that holds the classes")
    add("--samples-in", choices=("rows", "columns"))
    add("--separator", type=separator, help=f"{', '.join(SEPARATORS)} or one character")
    add("--decimal", type=decimal, help="point or comma")
    add("--encoding", type=encoding, help="such as utf-8 or cp1252")
    add("--header-row", type=WHOLE, metavar="N", help="counted from 1; 0 for no header")
    add("--sheet", "--array", dest="part", metavar="NAME", help="the sheet or array to open")
    add(
        "--role",
        dest="roles",
        type=role,
        action="append",
        metavar="COLUMNS=ROLE",
        help="such as 'Age=annotation', '3-7=ignored' or 'LFQ*=variable'",
    )
    add(
        "--long",
        nargs="+",
        metavar="COLUMN",
        help="of a long table: the sample's columns, the variable's and the value's; or 'none'",
    )
    add(
        "--missing-codes",
        type=codes,
        metavar="CODES",
        help="numbers that stand for a gap, as in --missing-codes=-999,-99; or 'none'",
    )
    add(
        "--rule",
        dest="rules",
        type=rule,
        action="append",
        metavar="RULE=on|off",
        help=f"overrule a guess: {', '.join(RULES)}",
    )
    add("--sample-sheet", metavar="FILE", help="a table of annotations, joined by name")
    add("--image-shape", type=size, metavar="HxW", help="rows are images of this size; or 'none'")
    add("--stacking", choices=STACKINGS, help="how a three-dimensional array is laid out")
    add("--resize", type=size, metavar="HxW", help="bring every image to this size")
    add("--patch", type=WHOLE, metavar="N", help="cut one photograph into such squares; 0 for rows")
    add("--grey", action="store_true", default=None, help="make colour images grey")


def add_fitting_options(parser: Parser) -> None:
    group = parser.add_argument_group(
        "fitting", "Choosing a scale or any step turns the automatic preset off."
    )
    add = group.add_argument
    for name, choices in CHOICES.items():
        add(f"--{name}", choices=choices, help="default: auto")
    add(
        "--step",
        dest="steps",
        type=step,
        action="append",
        metavar="NAME[:KEY=VALUE,...]",
        help="a preparation step, from the list below; repeat it for more, in order",
    )
    for name, steps in SHORTHANDS.items():
        add(f"--{name}", choices=steps, help="short for a step")
    add("--log-offset", type=float, metavar="X", help="added before the logarithm")
    add("--window", type=COUNT, metavar="N", help="points in the filter's window (default: 11)")
    add("--degree", type=WHOLE, metavar="N", help="of the filter's polynomial (default: 2)")
    add("--exclude", action="append", default=[], metavar="NAME", help="a variable or a sample")
    add("--max-components", type=COUNT, metavar="N", help="compute no more than this")
    add = group.add_mutually_exclusive_group().add_argument
    add("--components", type=COUNT, metavar="K", help="keep this many")
    add(
        "--variance",
        type=SHARE,
        metavar="SHARE",
        help="keep this share (default: what stands above the noise; 0.95 for images)",
    )
    add = parser.add_argument_group("statistics").add_argument
    add("--rotate", choices=("varimax", "promax", "oblimin"), help="rotate the kept components")
    add("--group-test", metavar="COLUMN", help="test whether its groups differ (PERMANOVA)")
    add("--replicates", metavar="COLUMN", help="keep its groups together in accuracy folds")
    add("--bootstrap", action="store_true", help="write intervals for shares and loadings")


def add_output_options(parser: Parser) -> None:
    from engine.output.tables import TABLES

    add = parser.add_argument_group("further output").add_argument
    for name, kind in TABLES.items():
        if kind.has_flag:
            add(
                f"--{name.replace('_', '-')}",
                dest="further_tables",
                action="append_const",
                const=name,
                help=f"write {name}.csv: {kind.title}",
            )
    add("--npz", action="store_true", help="write results.npz")
    add(
        "--images", action="store_true", help="write the eigenvector images and ten samples rebuilt"
    )
    add("--score-maps", choices=("tiff", "envi"), help="write a map of each kept component")
    add("--denoised", choices=("tiff", "envi"), help="write the cube or the images rebuilt")
    add("--report", action="store_true", help="write report.html and report.pdf")
    add("--test", type=Path, metavar="FILE", help="the test set for --accuracy")
    add("--project-new", type=Path, metavar="FILE", help="put these samples through the model")
    add("--tables", choices=("csv", "csv-semicolon", "xlsx"), default="csv")
    add("--figures", choices=("png", "svg", "pdf", "tiff"), help="write the figures")
    add("--save", type=Path, metavar="FILE.screeline", help="save the project")


def run(arguments: list[str]) -> int:
    from engine import batch

    asked, draw = run_parser().parse_args(arguments), None
    given = {
        k: tuple(v) if isinstance(v, list) else v for k, v in vars(asked).items() if v is not None
    }
    if given.get("long") == ("none",):
        given["long"] = ()

    def among(kind: Any, *more: str) -> dict[str, Any]:
        names = (*(field.name for field in fields(kind)), *more)
        return {name: given[name] for name in names if name in given}

    request = batch.Request(
        **among(batch.Request),
        reading=among(ReadOptions),
        fitting=among(Settings, *SHORTHANDS, *DETAILS),
    )
    if asked.figures or asked.report:
        application(headless=True)
        from gui.commands.publishing import draw_for_batch

        with_accuracy = "accuracy" in request.further_tables or bool(request.test)
        draw = partial(
            draw_for_batch, figures=asked.figures, report=asked.report, with_accuracy=with_accuracy
        )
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

        tell(add_to_menu())
        return 0
    application(headless=wanted == "self-test")
    if wanted == "self-test":
        from gui.app.self_test import run_in_terminal

        return run_in_terminal()
    from gui.app.running import run_window

    return run_window(Path(wanted) if wanted else None)


def main(arguments: list[str] | None = None) -> int:
    prepare_streams()
    collect_seldom()
    try:
        return dispatch(sys.argv[1:] if arguments is None else arguments)
    except (DataError, MemoryError) as error:
        said = (
            str(error) if isinstance(error, DataError) else "There is not enough memory for this."
        )
        tell(" ".join(["screeline:", *said.split()]), failure=True)
        return 2
    except KeyboardInterrupt:
        return 130
    except Exception:
        blame = "Something went wrong inside Screeline. This is not a fault of your data."
        tell(f"{traceback.format_exc()}\nscreeline: {blame}", failure=True)
        return 1


if __name__ == "__main__":
    sys.exit(main())
