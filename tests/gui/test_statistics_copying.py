import numpy as np
from numpy.testing import assert_allclose
from PySide6.QtWidgets import QApplication

from engine.base.errors import quietly
from engine.output.tables.rotated import adequacy_table

from ..figures.cases import WINE_TRUTH, WINE_X
from ..helpers import write_table


def test_the_loading_matrix_is_copied_as_a_table(app, tmp_path):
    names = ["<b>&", "=1+1", *"cdefghijklm"]
    app.drop(write_table(tmp_path / "wine.csv", names, WINE_X.tolist()))
    app.tab("Rotation")
    app.press("Rotate")
    app.press("Copy Loading matrix")
    copied, k = QApplication.clipboard().mimeData(), app.analysis.k
    html, rows = copied.html(), [line.split("\t") for line in copied.text().splitlines()]
    assert copied.hasImage() and app.window.status.currentMessage().startswith("Copied")
    assert "&lt;b&gt;&amp;" in html and ">=1+1" not in html and html.count("<tr>") == 17
    assert [row[1:] for row in rows[1:14]] == app.chart("Loading matrix").marks[0].texts
    assert {"<b>&", "'=1+1"} < {row[0] for row in rows}
    assert rows[16][k] == f"{100 * WINE_TRUTH.shares[:k].sum():.1f}"
    assert all(part in rows[17][0] for part in ("KMO = 0.78", "χ²(78)", "below 0.3", "varimax"))
    values = adequacy_table(app.analysis, quietly).block(slice(None))[1]
    chi_squared = -(177 - 31 / 6) * np.log(WINE_TRUTH.eigenvalues).sum()
    assert_allclose(values, [0.78, chi_squared, 78, 0], atol=0.005)
