"""A paragraph for a paper's methods section that states exactly what was done."""

from collections.abc import Iterator
from contextlib import suppress

from ..base.errors import DataError, Progress, quietly
from ..base.phrases import counted, listed
from ..measures import group_test, stability
from ..measures.adequacy import adequacy
from ..measures.rotation import METHODS, Rotated
from ..project.project import Analysis
from ..version import __version__

MOST_SHARES = 6
SOLVERS = {
    "svd": "singular value decomposition",
    "covariance": "eigendecomposition of the covariance matrix",
    "single": (
        "eigendecomposition of a covariance matrix summed in single precision, with an estimated "
        "relative error in the eigenvalues below 10⁻⁶"
    ),
    "gram": "eigendecomposition of the samples' Gram matrix",
    "krylov": (
        "block Lanczos iteration, with an estimated relative error in the eigenvalues below 10⁻⁶"
    ),
}


def methods_paragraph(analysis: Analysis, progress: Progress = quietly) -> str:
    result, k = analysis.result, analysis.k
    constant = int((result.model.weights == 0).sum())
    flipped = ", ".join(f"PC{i + 1}" for i in result.flipped)
    flips = f", except {flipped} (sign reversed)" if flipped else ""
    shares = [f"PC{i + 1} {share:.1%}" for i, share in enumerate(result.ratios[:k])]
    sentences = [
        f"Principal component analysis was carried out with Screeline {__version__}.",
        *(note.method for note in result.notes if note.method),
        f"The components of {counted(len(result.rows), 'sample')} and "
        f"{counted(len(result.columns), 'variable')}"
        + (f" ({constant:,} of them constant)" if constant else "")
        + f" were found by {SOLVERS[result.model.solver]}, with the divisor n − 1 for all "
        "variances.",
        f"We kept {counted(k, 'component')}{f', {analysis.rule}' if analysis.rule else ''}.",
        f"{'It explains' if k == 1 else 'They explain'} {result.cumulative[k - 1]:.1%} of the "
        f"total variance ({listed(shares, MOST_SHARES)}).",
        f"Loadings are unit eigenvectors, each with its largest entry positive{flips}; "
        "scores are not whitened.",
        *_requested(analysis, progress),
    ]
    if analysis.new:
        sentences.append(
            f"We projected {counted(len(analysis.new.rows), 'further sample')} into this model, "
            "with its preparation, means and scales unchanged."
        )
    return " ".join(sentences)


def _requested(analysis: Analysis, progress: Progress) -> Iterator[str]:
    if isinstance(shown := analysis.shown.result, Rotated):
        yield (
            f"The kept components were then rotated by {METHODS[shown.method]}, from loadings "
            "scaled by the roots of their eigenvalues; rotated scores have variance 1."
        )
        if found := adequacy(analysis.result, progress):
            yield found.sentence()
    if analysis.requests.groups:
        with suppress(DataError):  # a test that could not be made is not reported as made
            test = group_test.group_test(analysis.result, analysis.requests.groups, progress)
            yield test.method()
            yield test.sentence()
    if analysis.requests.intervals:
        yield stability.METHOD
