"""A paragraph for a paper's methods section that states exactly what was done."""

from ..base.phrases import counted
from ..measures import group_test, stability
from ..measures.rotation import METHODS, Rotated
from ..project.project import Analysis
from ..version import __version__

SOLVERS = {
    "svd": "singular value decomposition",
    "covariance": "eigendecomposition of the covariance matrix",
    "gram": "eigendecomposition of the samples' Gram matrix",
    "krylov": (
        "block Krylov iteration, with an estimated relative error in the eigenvalues below 10⁻⁶"
    ),
}


def methods_paragraph(analysis: Analysis) -> str:
    result, k = analysis.result, analysis.k
    sentences = [
        f"Principal component analysis was carried out with Screeline {__version__} on "
        f"{counted(len(result.rows), 'sample')} and {counted(len(result.columns), 'variable')}."
    ]
    sentences += [note.method for note in result.notes if note.method]
    shares = ", ".join(
        f"PC{i + 1} {share:.1%}" for i, share in enumerate(result.ratios[: min(k, 3)])
    )
    flipped = ", ".join(f"PC{i + 1}" for i in result.flipped)
    rule = f", {analysis.rule}" if analysis.rule else ""
    flips = f", except {flipped} (sign reversed)" if flipped else ""
    sentences += [
        f"Components were found by {SOLVERS[result.model.solver]}, with the divisor n − 1 for "
        "all variances.",
        f"We kept {counted(k, 'component')}{rule}, which explain{'s' * (k == 1)} "
        f"{result.cumulative[k - 1]:.1%} of the total variance ({shares}).",
        f"Loadings are unit eigenvectors, each with its largest entry positive{flips}; "
        "scores are not whitened.",
    ]
    if isinstance(shown := analysis.shown.result, Rotated):
        sentences.append(
            f"The kept components were then rotated by {METHODS[shown.method]}, from loadings "
            "scaled by the roots of their eigenvalues; rotated scores have variance 1."
        )
    if analysis.requests.groups:
        sentences.append(group_test.METHOD.format(name=analysis.requests.groups))
    if analysis.requests.intervals:
        sentences.append(stability.METHOD)
    if analysis.new:
        sentences.append(
            f"We projected {counted(len(analysis.new.rows), 'further sample')} into this model, "
            "with its preparation, means and scales unchanged."
        )
    return " ".join(sentences)
