"""The matrix of loadings as journals print it, to paste into a document or a spreadsheet."""

from html import escape
from typing import NamedTuple

from ...base.errors import Progress
from ...data.dataset import picked
from ...measures import rotation as rotating
from ...measures.adequacy import adequacy
from ...project.project import Analysis
from ..spreadsheets import FORMULA, guarded

RULE = "1px solid black"


class Typeset(NamedTuple):
    header: list[str]
    body: list[list[str]]
    totals: list[list[str]]
    note: str

    def as_text(self) -> str:
        rows = [self.header, *self.body, *self.totals, [self.note]]
        return "".join("\t".join(map(guarded, row)) + "\n" for row in rows)

    def as_html(self) -> str:
        rows = [
            _row(self.header, "th", f"border-top:{RULE};border-bottom:{RULE}"),
            *map(_row, self.body[:-1]),
            _row(self.body[-1], style=f"border-bottom:{RULE}"),
            *map(_row, self.totals[:-1]),
            _row(self.totals[-1], style=f"border-bottom:{RULE}"),
        ]
        return (
            '<meta charset="utf-8"><table cellpadding="3" style="border-collapse:collapse">'
            f"{''.join(rows)}</table><p>{escape(self.note)}</p>"
        )


def _row(texts: list[str], tag: str = "td", style: str = "") -> str:
    # A spreadsheet takes the HTML too, and would run a name that looks like a formula.
    cells = (
        f'<{tag} align="{"right" if column else "left"}" style="{style}">'
        f"{escape(guarded(text) if FORMULA.match(text) else text)}</{tag}>"
        for column, text in enumerate(texts)
    )
    return f"<tr>{''.join(cells)}</tr>"


def loading_table(analysis: Analysis, least: float, progress: Progress) -> Typeset:
    """Every variable and every kept component. Loadings below `least` are left blank."""
    result, k, method = analysis.shown.result, analysis.k, analysis.requests.rotation
    loadings = rotating.standardised_pattern(result, k, method, progress)
    order, held = rotating.simple_order(loadings), rotating.communalities(result, k)
    names = result.dataset.worded(picked(result.variable_names, result.columns[order]))
    body = [
        [name, *(f"{x:z.2f}" if abs(x) >= least else "" for x in loadings[row]), f"{held[row]:.2f}"]
        for name, row in zip(names, order)
    ]
    variances = rotating.rotation(result, k, method, progress).variances
    shares = 100 * variances / result.total_variance
    totals = [
        ["% of variance", *(f"{share:.1f}" for share in shares), ""],
        ["Cumulative %", *(f"{share:.1f}" for share in shares.cumsum()), ""],
    ]
    if result.scale == "standard":  # only then is it in the loadings' units
        totals.insert(0, ["Variance", *(f"{variance:.2f}" for variance in variances), ""])
    how = f"after {rotating.METHODS[method]}" if method else "unrotated"
    note = [f"Note. Loadings of principal components, {how}; N = {len(result.rows):,}."]
    if least:
        note.append(f"Loadings below {least:g} in absolute value are suppressed.")
    note.append("h² is the communality.")
    if found := adequacy(result, progress):
        note.append(found.sentence())
    return Typeset(["Variable", *map(result.name, range(k)), "h²"], body, totals, " ".join(note))
