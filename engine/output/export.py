"""Exporting chosen tables in a chosen form. The window and the batch run both come here."""

from collections.abc import Sequence
from pathlib import Path

from ..base.errors import Progress
from ..project.project import Analysis
from .spreadsheets import too_large_for_excel, write_csv, write_workbook
from .tables import TABLES

TABLE_FORMATS = {
    "xlsx": "One Excel workbook",
    "csv": "CSV files (commas, decimal points)",
    "csv-semicolon": "CSV files (semicolons, decimal commas)",
}


def available_tables(analysis: Analysis) -> list[str]:
    return [name for name, kind in TABLES.items() if kind.applies(analysis)]


def write_tables(
    analysis: Analysis, names: Sequence[str], form: str, target: Path, progress: Progress
) -> list[str]:
    """Into the workbook or the folder `target`. Returns warnings for the user."""
    tables = {name: TABLES[name].build(analysis, progress) for name in names}
    if form == "xlsx":
        return write_workbook(tables, target, progress)
    for name, table in tables.items():
        write_csv(table, target / f"{name}.csv", progress, decimal_comma=form == "csv-semicolon")
    return [
        problem for name, table in tables.items() if (problem := too_large_for_excel(name, table))
    ]
