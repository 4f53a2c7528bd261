"""The lesson's second part: from the table of data to the eigenvectors."""

from dataclasses import replace

import numpy as np

from engine.base.colouring import DIVERGING, GREYS, SEQUENTIAL, mapped, reach_of, signed_pixels
from engine.base.errors import Progress
from engine.base.numerals import readable
from engine.data.dataset import picked
from engine.fit.analysis import preparation_steps
from engine.measures import steps
from engine.measures.variables import strongest

from ..plotting.marks import (
    Chart,
    Figure,
    Legend,
    Scale,
    Tiles,
    span_of,
)
from .parts import bars, curves, heatmap, is_curve, picture, signed_picture
from .scene import Scene
from .scree import scree
from .worked import minus_the_mean

WHY_SCALED = {
    "standard": (
        " It is then divided by its standard deviation, so that no variable counts for more "
        "merely because of its unit."
    ),
    "pareto": (
        " It is then divided by the root of its standard deviation, which tames large variables "
        "without erasing their lead."
    ),
    "range": " It is then divided by its range, so that all variables span the same interval.",
    "pixel": " Pixel values are also brought to the range 0 to 1, which changes no share.",
    "area": " Cells near the poles are small, so each is weighted by the root of its area.",
    "none": " Nothing is rescaled, so variables that vary more count for more.",
}


def _names(scene: Scene, part: steps.Excerpt) -> tuple[list[str], list[str]]:
    result, dataset = scene.result, scene.dataset
    return picked(dataset.sample_names, result.rows[part.rows]), picked(
        result.variable_names, result.columns[part.columns]
    )


def _excerpt_note(scene: Scene, part: steps.Excerpt, rows: bool = True) -> str:
    n, p = scene.result.prepared.shape
    cuts = []
    if rows and len(part.rows) < n:
        cuts.append(f"{len(part.rows)} of the {n:,} samples")
    if len(part.columns) < p:
        cuts.append(f"{len(part.columns)} of the {p:,} variables")
    return f" Shown here: {' and '.join(cuts)}." if cuts else ""


def _matrix(
    values: np.ndarray,
    across: list[str],
    down: list[str],
    signed: bool,
    colours: tuple[str, ...] = SEQUENTIAL,
) -> Chart:
    reach = reach_of(values)
    scale = (
        Scale(DIVERGING, -reach, reach) if signed else Scale(colours, *span_of(values, margin=0))
    )
    pixels = signed_pixels(values) if signed else mapped(values, scale.low, scale.high, colours)
    texts = [[readable(value) for value in row] for row in values] if values.size <= 400 else []
    return replace(heatmap(pixels, texts, across, down), legend=Legend(scale=scale))


def data_matrix(scene: Scene, progress: Progress) -> Figure:
    result, part = scene.result, steps.excerpt(scene.result, progress)
    (samples, variables), (n, p) = _names(scene, part), result.prepared.shape
    shape = result.dataset.image_shape
    matrix = _matrix(part.raw, variables, samples, False, GREYS if shape else SEQUENTIAL)
    text = (
        f"PCA starts from one table of numbers: a row for each of your {n:,} samples and a "
        f"column for each of the {p:,} variables."
    )
    if not shape:
        return Figure(
            [[matrix]],
            f"{text} Classes and names are not part of it.{_excerpt_note(scene, part)}",
        )
    image = picture(result, result.original([0])[0])
    row = replace(
        heatmap(image.reshape(1, -1, 3), [], [], []),
        title="The same image, unrolled into one row",
        weight=4,
    )
    text += " An image becomes a row by laying its lines of pixels end to end."
    return Figure(
        [[Chart([Tiles([image], ["An image"])]), row], [matrix]],
        text + _excerpt_note(scene, part),
        (1, 3),
    )


def centring(scene: Scene, progress: Progress) -> Figure:
    result, part = scene.result, steps.excerpt(scene.result, progress)
    samples, variables = _names(scene, part)
    before = "".join(f"{step} " for step in preparation_steps(result))
    text = (
        f"{before}Each column has its mean taken off, so red is above average and blue "
        f"below.{WHY_SCALED.get(result.scale, '')}"
    )
    if result.dataset.image_shape:
        return Figure([[minus_the_mean(scene)]], text)
    matrix = _matrix(part.standardised, variables, samples, True)
    return Figure([[matrix]], text + _excerpt_note(scene, part))


def covariance(scene: Scene, progress: Progress) -> Figure:
    part = steps.excerpt(scene.result, progress)
    variables = _names(scene, part)[1]
    text = (
        "The covariance matrix C says, for every pair of variables, whether they rise together "
        "(red) or one falls as the other rises (blue). "
        "Its diagonal holds each variable's own variance, and these add up to the total, "
        f"{readable(scene.result.total_variance, 4)}."
    )
    if scene.result.scale == "standard":
        text += " As the variables were standardised, these are their correlations."
    chart = _matrix(part.covariance, variables, variables, True)
    return Figure([[chart]], text + _excerpt_note(scene, part, rows=False))


def eigenvectors(scene: Scene, progress: Progress) -> Figure:
    result = scene.result
    product, scaled = steps.eigen_check(result, progress)
    vector = result.loadings([0])[0]
    shown = np.sort(strongest(vector, 10))
    table = np.column_stack([vector, product, scaled])[shown]
    check = heatmap(
        signed_pixels(table / np.abs(table).max(axis=0), 4),
        [[readable(value, 5) for value in row] for row in table],
        ["v", "C v", "λ v"],
        picked(result.variable_names, result.columns[shown]),
    )
    text = (
        "An eigenvector v is a mix of the variables that C stretches without turning: C v = λ v. "
        "The stretch λ, its eigenvalue, is the variance in that direction: "
        f"{readable(result.eigenvalues[0], 5)} for the first. "
        "Compare the last two columns; over all variables they differ by at most "
        f"{readable(np.abs(product - scaled).max(), 1)}."
    )
    if result.dataset.image_shape:
        first = Chart([Tiles([signed_picture(result, vector)], ["The first eigenvector, v"])])
    elif is_curve(result):
        first = curves(result, [("The first eigenvector, v", vector, "accent")])
    else:
        first = bars(result, vector, shown, "The first eigenvector, v")
    return Figure([[first, check]], text)


def choosing(scene: Scene, progress: Progress) -> Figure:
    text = (
        "The eigenvectors are sorted by their eigenvalues, largest first, and are then called "
        "principal components. "
        f"The first {scene.k} of {scene.result.count} hold "
        f"{scene.result.cumulative[scene.k - 1]:.1%} of the variance. "
        "Drag the line to keep more or fewer."
    )
    return replace(scree(scene, progress), caption=text)
