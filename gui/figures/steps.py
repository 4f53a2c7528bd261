"""The method, one step at a time, on the user's own data."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from engine.base.colouring import DIVERGING, GREYS, SEQUENTIAL, mapped, reach_of, signed_pixels
from engine.base.errors import DataError, Progress
from engine.base.phrases import counted
from engine.data.dataset import find_name, picked
from engine.fit.analysis import preparation_steps
from engine.measures import steps
from engine.measures.variables import strongest

from ..plotting.marks import (
    Arrows,
    Axis,
    Chart,
    Figure,
    Legend,
    Line,
    Mark,
    Points,
    Rule,
    Scale,
    Tiles,
    span_of,
)
from .kind import FigureKind, never
from .options import Options
from .parts import bars, curves, heatmap, is_curve, picture, signed_picture
from .reconstruction import reconstruction
from .scene import Scene
from .scores import scores
from .scree import scree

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
    "none": " Nothing is rescaled, so variables that vary more count for more.",
}


def _names(scene: Scene, part: steps.Excerpt) -> tuple[list[str], list[str]]:
    result, dataset = scene.result, scene.dataset
    return picked(dataset.sample_names, result.rows[part.rows]), picked(
        dataset.variable_names, result.columns[part.columns]
    )


def _excerpt_note(scene: Scene, part: steps.Excerpt, rows: bool = True) -> str:
    n, p = scene.result.prepared.shape
    cuts = [f"{len(part.rows)} of the {n:,} samples"] * (rows and len(part.rows) < n)
    cuts += [f"{len(part.columns)} of the {p:,} variables"] * (len(part.columns) < p)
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
    texts = [[f"{value:.3g}" for value in row] for row in values] if values.size <= 400 else []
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
        f"below.{WHY_SCALED[result.scale]}"
    )
    return Figure(
        [[_matrix(part.standardised, variables, samples, True)]],
        text + _excerpt_note(scene, part),
    )


def covariance(scene: Scene, progress: Progress) -> Figure:
    part = steps.excerpt(scene.result, progress)
    variables = _names(scene, part)[1]
    text = (
        "The covariance matrix C says, for every pair of variables, whether they rise together "
        "(red) or one falls as the other rises (blue). "
        "Its diagonal holds each variable's own variance, and these add up to the total, "
        f"{scene.result.total_variance:.4g}."
    )
    text += " As the variables were standardised, these are their correlations." * (
        scene.result.scale == "standard"
    )
    chart = replace(_matrix(part.covariance, variables, variables, True), equal=True)
    return Figure([[chart]], text + _excerpt_note(scene, part, rows=False))


def eigenvectors(scene: Scene, progress: Progress) -> Figure:
    result = scene.result
    product, scaled = steps.eigen_check(result, progress)
    vector = result.loadings([0])[0]
    shown = np.sort(strongest(vector, 10))
    table = np.column_stack([vector, product, scaled])[shown]
    check = heatmap(
        signed_pixels(table / np.abs(table).max(axis=0), 4),
        [[f"{value:.6g}" for value in row] for row in table],
        ["v", "C v", "λ v"],
        picked(result.variable_names, result.columns[shown]),
    )
    text = (
        "An eigenvector v is a mix of the variables that C stretches without turning: C v = λ v. "
        "The stretch λ, its eigenvalue, is the variance in that direction: "
        f"{result.eigenvalues[0]:.6g} for the first. "
        "Compare the last two columns; over all variables they differ by at most "
        f"{np.abs(product - scaled).max():.1g}."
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


def projecting(scene: Scene, progress: Progress) -> Figure:
    text = (
        "A sample's score on a component is its centred row multiplied by the eigenvector, "
        "entry by entry, and added up. "
        f"So {counted(len(scene.result.columns), 'number')} a sample become {scene.k}. "
        "Samples that are alike land close together."
    )
    return replace(scores(scene, progress), caption=text)


def rebuilding(scene: Scene, progress: Progress) -> Figure:
    text = (
        "To go back, multiply each kept eigenvector by the sample's score, add them up, undo "
        "the scaling and add the mean. "
        "The difference that remains is what the other components held. Move the slider above "
        "to see it shrink."
    )
    return replace(reconstruction(scene, progress), caption=text)


@dataclass(frozen=True)
class LessonOptions(Options):
    id = "steps"
    variables: tuple[str, str] = ("", "")  # of the cloud, by name


def chosen_pair(scene: Scene) -> list[int]:
    """Positions among the analysed variables."""
    result, columns = scene.result, steps.telling_pair(scene.result)
    for which, name in enumerate(scene.options(LessonOptions).variables):
        found = find_name(name, picked(result.variable_names, result.columns)) if name else None
        columns[which] = columns[which] if found is None else found
    return columns


def by_hand(scene: Scene, progress: Progress) -> Figure:
    result, columns, angle = scene.result, chosen_pair(scene), scene.glance.held
    if columns[0] == columns[1]:
        raise DataError("This step needs two different variables.")
    pair, names = (
        steps.pair(result, *columns),
        picked(result.variable_names, result.columns[list(columns)]),
    )
    reach, best = 1.1 * reach_of(pair.cloud), pair.best_angle
    (x, y), shadows, tip = (
        steps.direction(angle) * 2 * reach,
        pair.shadows(angle),
        steps.direction(best) * 0.6 * reach,
    )
    found = abs((angle - best + 90) % 180 - 90) <= 1
    state = "centred" if result.scale == "none" else "centred and scaled"
    marks: list[Mark] = [
        Points(pair.cloud[0], pair.cloud[1], ("accent",)),
        Line([-x, x], [-y, y], "warm", 2),
        Points(shadows[0], shadows[1], ("warm",), size=4),
        *[Arrows(tip[:1], tip[1:])] * found,
    ]
    cloud = Chart(
        marks,
        Axis(f"{names[0]}, {state}", (-reach, reach)),
        Axis(f"{names[1]}, {state}", (-reach, reach)),
        title="Drag to turn the axis",
        equal=True,
        zoom="",
        grip="turn",
    )
    degrees, here = np.linspace(0, 180, 181), float(pair.variance_along(angle))
    first, second = pair.roots
    curve = Chart(
        [
            Rule(first, False, "muted", "λ₁", True),
            Rule(second, False, "muted", "λ₂", True),
            Line(degrees, pair.variance_along(degrees), "ink"),
            Points(np.array([angle]), np.array([here]), ("warm",), size=11),
        ],
        Axis("Angle of the axis", (0, 180), {step: f"{step}°" for step in range(0, 181, 45)}),
        Axis("Variance along the axis", (0, 1.12 * first or 1)),
        title=f"Variance at {angle:.0f}°: {here:.4g}" + " — the first eigenvector" * found,
        zoom="",
        grip="angle",
    )
    (a, b), (_, d) = pair.covariance
    text = (
        f"These two have the variances {a:.4g} and {d:.4g} and the covariance {b:.4g}. Their "
        "eigenvalues solve "
        f"({a:.4g} − λ)({d:.4g} − λ) − ({b:.4g})² = 0, that is λ² − {pair.trace:.4g} λ + "
        f"{pair.determinant:.4g} = 0, "
        f"so λ₁ = {first:.4g} and λ₂ = {second:.4g}. The variance peaks at λ₁ when the axis "
        f"points along the first eigenvector, at {best:.0f}°."
    )
    shown = pair.cloud.shape[1]
    return Figure(
        [[cloud, curve]],
        text + f" Shown here: {shown:,} of the samples." * (shown < len(result.rows)),
    )


STEPS: dict[str, Callable[[Scene, Progress], Figure]] = {
    "Data": data_matrix,
    "Centre": centring,
    "Covariance": covariance,
    "Eigenvectors": eigenvectors,
    "Choose": choosing,
    "Project": projecting,
    "Rebuild": rebuilding,
    "By hand": by_hand,
}


def lesson(scene: Scene, progress: Progress) -> Figure:
    return list(STEPS.values())[scene.glance.page](scene, progress)


LESSON = FigureKind(
    "steps", "Steps", "What PCA did to your data, one step at a time.", lesson, published=never
)
