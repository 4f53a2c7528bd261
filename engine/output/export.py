"""Exporting chosen tables in a chosen form. The window and the batch run both come here."""

from collections.abc import Sequence
from pathlib import Path

from ..base.errors import Progress
from ..measures.accuracy import why_no_accuracy
from ..project.project import Analysis
from .spreadsheets import too_large_for_excel, write_csv, write_workbook
from .tables import TABLES

TABLE_FORMATS = {
    "xlsx": "One Excel workbook",
    "csv": "CSV files (commas, decimal points)",
    "csv-semicolon": "CSV files (semicolons, decimal commas)",
}


def available_tables(analysis: Analysis) -> list[str]:
    lacking = set() if analysis.new else {"new_scores", "new_outliers"}
    if why_no_accuracy(analysis.result, analysis.dataset.classes):
        lacking.add("accuracy")
    return [name for name in TABLES if name not in lacking]


def write_tables(
    analysis: Analysis, names: Sequence[str], form: str, target: Path, progress: Progress
) -> list[str]:
    """Into the workbook or the folder `target`. Returns warnings for the user."""
    tables = {name: TABLES[name][1](analysis, progress) for name in names}
    if form == "xlsx":
        write_workbook(tables, target, progress)
        return []
    for name, table in tables.items():
        write_csv(table, target / f"{name}.csv", progress, decimal_comma=form == "csv-semicolon")
    return [
        problem for name, table in tables.items() if (problem := too_large_for_excel(name, table))
    ]
