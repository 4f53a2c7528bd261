"""The lesson's one sample, worked through: centred, projected and put together again."""

from dataclasses import replace

import numpy as np

from engine.base.colouring import reach_of, signed_pixels
from engine.base.errors import Progress
from engine.base.numerals import lowered, readable
from engine.base.phrases import counted
from engine.data.dataset import picked
from engine.measures import lesson
from engine.measures.variables import strongest

from ..plotting.marks import Chart, Figure, Labels, Points, Tiles
from .parts import heatmap, picture, signed_picture
from .reconstruction import reconstruction, sample_title
from .scene import Scene
from .scores import places, score_chart

MOST_ROWS, MOST_TERMS = 6, 4


def _position(scene: Scene) -> int:
    return scene.result.position_of(scene.view.sample)


def minus_the_mean(scene: Scene) -> Chart:
    """For images."""
    result, position = scene.result, _position(scene)
    sample, mean = result.original([position])[0], result.generate({0: 0})
    images = [picture(result, sample), picture(result, mean), signed_picture(result, sample - mean)]
    return Chart([Tiles(images, [sample_title(result, position), "− the mean", "= centred"], 3)])


def _arithmetic(scene: Scene, index: int) -> Chart:
    """The largest products one by one, the others together, and their sum."""
    result = scene.result
    working = lesson.working(result, _position(scene), index)
    products = working.products
    shown = np.sort(strongest(products, MOST_ROWS))
    columns = {"value": working.values, "− mean": working.centred}
    if result.scale != "none":
        columns["÷ SD" if result.scale == "standard" else "scaled"] = working.scaled
    columns |= {"loading": working.loadings, "product": products}
    names = picked(result.variable_names, result.columns[shown])
    texts = [[readable(values[row]) for values in columns.values()] for row in shown]
    sums = {f"Score on PC{index + 1}": products.sum()}
    if others := len(products) - len(shown):
        sums = {counted(others, "other"): np.delete(products, shown).sum()} | sums
    texts += [[""] * (len(columns) - 1) + [readable(value)] for value in sums.values()]
    shades = np.zeros((len(texts), len(columns)))
    shades[:, -1] = [*products[shown], *sums.values()]
    return heatmap(
        signed_pixels(shades, 2 * reach_of(shades)), texts, list(columns), [*names, *sums]
    )


def projecting(scene: Scene, progress: Progress) -> Figure:
    result, position, across = scene.result, _position(scene), scene.axes[0]
    name, plane = sample_title(result, position), score_chart(scene, progress)
    x, y = (values[[position]] for values in places(result, scene.axes, progress))
    marks = [mark for mark in plane.marks if not isinstance(mark, Labels)]
    marks += [Points(x, y, ("warm",), size=11, outlined=True)]
    plane = replace(
        plane,
        marks=[*marks, Labels(x, y, [name]), *(m for m in plane.marks if isinstance(m, Labels))],
    )
    text = (
        "A sample's score is its centred row multiplied by the eigenvector, entry by entry, and "
        f"added up: {readable(x[0])} on PC{across + 1} for this one. So "
        f"{counted(len(result.columns), 'number')} a sample become {scene.k}. Click another point "
        "to work it through."
    )
    if result.dataset.image_shape:
        working = lesson.working(result, position, across)
        parts = (working.scaled, working.loadings, working.products)
        captions = ["Centred", f"× PC{across + 1}", f"adds up to {readable(x[0])}"]
        sums = Chart([Tiles([signed_picture(result, part) for part in parts], captions, 3)])
    else:
        sums = _arithmetic(scene, across)
    return Figure([[replace(sums, title=name, weight=1.2), plane]], text)


def rebuilding(scene: Scene, progress: Progress) -> Figure:
    result, position, k = scene.result, _position(scene), scene.k
    scores = lesson.scores_of(result, position, min(k, MOST_TERMS))
    terms = [f"{'−' if t < 0 else '+'} {readable(abs(t))} × PC{i}" for i, t in enumerate(scores, 1)]
    formula = " ".join(["mean", *terms, *(["+ …"] if k > len(terms) else [])])
    scaled = "" if result.scale == "none" else ", with the scaling undone"
    text = (
        "To go back, add each kept eigenvector to the mean, times the sample's score t on "
        f"it{scaled}: {formula}. What is still missing is what the other components held. Move the "
        "slider above to see it shrink."
    )
    if not result.dataset.image_shape:
        return replace(reconstruction(scene, progress), caption=text)
    mean, count = picture(result, result.generate({0: 0})), len(terms)
    added = [signed_picture(result, vector) for vector in result.loadings(slice(count))]
    steps = sorted({*range(1, count + 1), k})
    sums = [picture(result, result.reconstruct(n, [position])[0]) for n in steps]
    sample = picture(result, result.original([position])[0])
    so_far = [f"with t{lowered(n)}·PC{n}" if n <= count else f"with all {n}" for n in steps]
    columns = len(steps) + 2
    upper = Tiles([mean, *added], ["mean", *terms], columns)
    lower = Tiles([mean, *sums, sample], ["The mean", *so_far, "The sample"], columns)
    return Figure([[Chart([upper])], [Chart([lower])]], text)
