"""How well the classes can be told apart from the first k scores."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ..base.blocks import each_block, spans, spread_out
from ..base.errors import DataError, Progress, quietly, stage
from ..base.phrases import counted, loosely
from ..data.dataset import Annotation, Dataset, find_name
from ..fit.analysis import analyse
from ..fit.new_samples import project, project_rows
from ..fit.result import Result
from .replicates import near_duplicates

FOLDS = 5
MOST_TESTED, MOST_NEIGHBOURS, MOST_CLASSES = 10_000, 100_000, 2_000
USUAL_COUNTS = (1, 2, 5, 10, 20, 30, 50, 100)
FINER_COUNTS = (*range(3, 20), 25, 40, 75, 150, 200)  # added when they cost little
LEVEL_WITHIN = 0.01
METHODS = {"nearest_centroid": "Nearest centroid", "nearest_neighbour": "Nearest neighbour"}


class Trial(NamedTuple):
    """A model fitted on one part of the samples, and the part that it has never seen."""

    known: np.ndarray  # scores
    classes: np.ndarray
    tested: np.ndarray  # scores
    truth: np.ndarray
    rows: np.ndarray  # of the tested samples, in their own dataset


@dataclass(frozen=True, eq=False)
class Accuracy:
    levels: tuple[str, ...]
    trials: list[Trial]
    test: Result | None  # the test set in the model, unless this is cross-validation
    counts: list[int]
    predictions: dict[int, dict[str, np.ndarray]]
    method: str  # a sentence that says how it was tested

    @property
    def truth(self) -> np.ndarray:
        return np.concatenate([trial.truth for trial in self.trials])

    @property
    def rows(self) -> np.ndarray:
        return np.concatenate([trial.rows for trial in self.trials])

    @property
    def chance(self) -> float:
        """What always naming the largest class would score."""
        return float(np.bincount(self.truth).max() / len(self.truth))

    def curve(self, method: str) -> np.ndarray:
        return np.array([np.mean(self.predictions[k][method] == self.truth) for k in self.counts])

    def errors(self, method: str) -> np.ndarray:
        """The standard error over the folds; zero with a test set."""
        folds = len(self.trials)
        cuts = np.cumsum([len(trial.truth) for trial in self.trials])[:-1]
        right = np.array([self.predictions[k][method] == self.truth for k in self.counts])
        shares = [part.mean(axis=1) for part in np.split(right, cuts, axis=1)]
        return np.std(shares, axis=0, ddof=int(folds > 1)) / np.sqrt(folds)

    def levels_off(self, method: str) -> int:
        """The fewest components that come within a percentage point of the best."""
        curve = self.curve(method)
        return self.counts[int(np.argmax(curve >= curve.max() - LEVEL_WITHIN))]

    @property
    def most(self) -> int:
        return min(trial.known.shape[1] for trial in self.trials)

    def predicted(self, k: int, progress: Progress = quietly) -> dict[str, np.ndarray]:
        k = min(k, self.most)
        if k not in self.predictions:
            found = [_classify(trial, k, progress) for trial in self.trials]
            self.predictions[k] = dict(zip(METHODS, map(np.concatenate, zip(*found))))
        return self.predictions[k]

    def taken_for(self, true: int, predicted: int, k: int, method: str) -> np.ndarray:
        """The rows of the tested samples in one cell of the confusion matrix."""
        return np.sort(self.rows[(self.truth == true) & (self.predicted(k)[method] == predicted)])

    def confusion(self, predicted: np.ndarray) -> np.ndarray:
        """Counts, with the true class down and the predicted one across."""
        size = len(self.levels)
        return np.bincount(self.truth * size + predicted, minlength=size**2).reshape(size, size)


def why_no_accuracy(result: Result, classes: Annotation | None) -> str:
    if classes is None:
        return "Accuracy needs samples whose classes are known, and these have none."
    codes = classes.values[result.rows]
    sizes = np.bincount(codes[codes >= 0])
    if (sizes >= 2).sum() < 2:
        return (
            f"Accuracy needs at least two classes of two samples each, and {classes.name} has "
            "fewer."
        )
    if len(sizes) > MOST_CLASSES:
        return (
            f"Accuracy handles up to {MOST_CLASSES:,} classes, and {classes.name} has "
            f"{len(sizes):,}."
        )
    return ""


def accuracy(
    result: Result,
    test: Dataset | None = None,
    reach: int = 0,
    progress: Progress = quietly,
    together: str = "",
) -> Accuracy:
    """The curve, with scores kept for up to `reach` components even if the curve stops sooner.

    Samples with the same value of the annotation `together` share a fold, or else near-duplicates.
    """
    width = min(max(FINER_COUNTS[-1], 2 ** int(np.ceil(np.log2(max(reach, 1))))), result.count)
    return result.remember(
        ("accuracy", test, width, together),
        partial(_accuracy, result.unrotated, test, width, together, progress),
        progress,
    )


def _accuracy(
    result: Result, test: Dataset | None, width: int, together: str, progress: Progress
) -> Accuracy:
    classes = result.dataset.classes
    if (why := why_no_accuracy(result, classes)) or not classes:
        raise DataError(why)
    result, levels = result.with_flips(()), classes.levels or ()
    projected = None
    if test:
        projected = project(result, test, progress)
        truth, levels = _matched_classes(test, classes)
        trials = [_trial(result, classes.values, projected, truth, width, progress)]
        method = f"Tested on {counted(len(trials[0].truth), 'sample')} of {test.name}."
        if not len(trials[0].truth):
            raise DataError(f"{test.name} has no samples with a known class.")
    else:
        sets, kept_together = _replicates(result, classes.values, together, progress)
        trials = _folds(result, classes.values, sets, width, progress)
        tested = counted(sum(len(trial.truth) for trial in trials), "sample")
        method = (
            f"{len(trials)}-fold stratified cross-validation on {tested}, refitted for each fold."
            f"{kept_together}"
        )
    if any(len(trial.known) == MOST_NEIGHBOURS for trial in trials):
        method += f" Classes are learned from {MOST_NEIGHBOURS:,} samples drawn at random."
    found = Accuracy(levels, trials, projected, [], {}, method)
    cheap = sum(len(trial.known) * len(trial.tested) for trial in trials) < 3e7
    wanted = USUAL_COUNTS + FINER_COUNTS if cheap else USUAL_COUNTS
    counts = sorted({min(k, found.most) for k in wanted})
    for done, k in enumerate(counts):
        found.predicted(k, stage(progress, "Classifying", done, len(counts)))
    return replace(found, counts=counts)


def _matched_classes(test: Dataset, classes: Annotation) -> tuple[np.ndarray, tuple[str, ...]]:
    """The test set's classes as codes of the model's, with any new ones added at the end."""
    own = test.annotation(classes.name) or test.classes
    column = find_name(classes.name, test.variable_names)
    if column is not None:  # codes, taken for numbers
        own = Annotation(classes.name, np.array(test.values[:, column], float))
    if own is None:
        raise DataError(f"{test.name} has no classes to compare with.")
    own, levels = own.as_groups(), list(classes.levels or ())
    codes = {loosely(level): code for code, level in enumerate(levels)}
    codes |= {level: code for code, level in enumerate(levels)}
    translation = []
    for level in own.levels or ():
        translation.append(codes.get(level, codes.get(loosely(level), len(levels))))
        levels += [level] * (translation[-1] == len(levels))
    if len(levels) - len(classes.levels or ()) == len(translation) or len(levels) > MOST_CLASSES:
        raise DataError(f"The classes of {test.name} are not those of {classes.name}.")
    return np.array([*translation, -1])[own.values], tuple(levels)


def _replicates(
    result: Result, classes: np.ndarray, together: str, progress: Progress
) -> tuple[np.ndarray, str]:
    """A number for each sample, the same for those that share a fold, and a sentence on them."""
    alone, own = np.arange(len(result.rows)), classes[result.rows]
    if annotation := result.dataset.annotation(together):
        codes = annotation.as_groups().values[result.rows]
        sets = np.where(codes < 0, -1 - alone, codes)
        if not _leaves_classes(sets, own):
            raise DataError(f"Keeping each {together} together leaves no class to learn from.")
        return sets, f" Samples of one {together} stay in one fold."
    found = near_duplicates(result, progress)
    if found is None or not _leaves_classes(found, own):  # then the sets are the classes
        return alone, ""
    count = counted(int((np.bincount(found) > 1).sum()), "set")
    return found, f" Near-duplicates ({count}) stay in one fold."


def _leaves_classes(sets: np.ndarray, classes: np.ndarray) -> bool:
    """Whether most samples have others of their class outside their own set."""
    sets, classes = sets[classes >= 0], classes[classes >= 0]
    sets_of_class = np.bincount(np.unique([classes, sets], axis=1)[0])
    return bool(np.mean(sets_of_class[classes] > 1) > 0.5)


def _folds(
    result: Result, classes: np.ndarray, sets: np.ndarray, width: int, progress: Progress
) -> list[Trial]:
    known = classes[result.rows] >= 0
    rows, sets = result.rows[known], sets[known]
    firsts = np.random.default_rng(0).permutation(np.unique(sets, return_index=True)[1])
    dealt = sets[firsts[np.argsort(classes[rows[firsts]], kind="stable")]]
    folds, trials = min(FOLDS, len(dealt)), []
    for fold in range(folds):
        report = stage(progress, "Cross-validating", fold, folds)
        held = rows[np.isin(sets, dealt[fold::folds])]
        out = (*result.settings.excluded_samples, *held.tolist())
        most = width if not result.model.complete or width < result.count else None
        fit = analyse(
            result.dataset,
            replace(result.used, excluded_samples=out, max_components=most),
            report,
        )
        unseen = project_rows(
            fit, result.dataset, held[spread_out(len(held), MOST_TESTED // folds)], report
        )
        trials.append(_trial(fit, classes, unseen, classes, width, report))
    return trials


def _trial(
    fit: Result,
    classes: np.ndarray,
    unseen: Result,
    truth: np.ndarray,
    width: int,
    progress: Progress,
) -> Trial:
    known = np.flatnonzero(classes[fit.rows] >= 0)
    known = known[spread_out(len(known), MOST_NEIGHBOURS)]
    tested = np.flatnonzero(truth[unseen.rows] >= 0)
    return Trial(
        fit.scores_of(known, width, progress),
        classes[fit.rows[known]],
        unseen.scores_of(tested, width, progress),
        truth[unseen.rows[tested]],
        unseen.rows[tested],
    )


def _classify(trial: Trial, k: int, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    known, tested = trial.known[:, :k], trial.tested[:, :k]
    present, codes, sizes = np.unique(trial.classes, return_inverse=True, return_counts=True)
    sums = np.add.reduceat(known[np.argsort(codes, kind="stable")], np.cumsum(sizes) - sizes)
    centroids = sums / sizes[:, None]
    return present[_nearest(centroids, tested, quietly)], trial.classes[
        _nearest(known, tested, progress)
    ]


def _nearest(known: np.ndarray, tested: np.ndarray, progress: Progress) -> np.ndarray:
    large = len(known) * len(tested) > 1e7
    if large and known.shape[1] <= 8:  # a tree wins in few dimensions only
        from scipy.spatial import KDTree

        return KDTree(known, balanced_tree=False, compact_nodes=False).query(tested, workers=-1)[1]
    spreads = known.std(axis=0)
    # float32 is twice as quick, and fine unless one direction dwarfs the others.
    dtype: type = np.float32 if large and spreads.max() < 30 * np.median(spreads) else np.float64
    unit = spreads.max() or 1
    # The nearest has the largest t·x − |x|²/2, which is a single matrix product.
    right: np.ndarray = np.column_stack(
        [known / unit, np.square(known / unit).sum(axis=1) / -2]
    ).astype(dtype)
    left: np.ndarray = np.column_stack([tested / unit, np.ones(len(tested))]).astype(dtype)

    def search(rows: slice) -> np.ndarray:
        some = left[rows]
        every = np.arange(len(some))
        best, where = np.full(len(some), -np.inf), np.zeros(len(some), int)
        for part in spans(len(right), len(some)):  # tiles that stay in the cache
            closeness = some @ right[part].T
            nearest = closeness.argmax(axis=1)
            better = (found := closeness[every, nearest]) > best
            best[better], where[better] = found[better], nearest[better] + part.start
        return where

    return np.concatenate([*each_block(search, spans(len(left), 1024), progress, "Classifying")])
