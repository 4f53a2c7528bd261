"""A paragraph for a paper's methods section that states exactly what was done."""

from ..base.phrases import counted
from ..data.dataset import named
from ..fit.analysis import SCALE_NOTES, preparation_steps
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
    result, dataset, k = analysis.result, analysis.dataset, analysis.k
    sentences = [
        f"Principal component analysis was carried out with Screeline {__version__} on "
        f"{counted(len(result.rows), 'sample')} and {counted(len(result.columns), 'variable')}."
    ]
    kinds = (
        ("sample", dataset.sample_names, result.rows, result.settings.excluded_samples),
        ("variable", dataset.variable_names, result.columns, result.settings.excluded_variables),
    )
    for noun, names, used, excluded in kinds:
        if excluded:
            sentences.append(
                f"We excluded {counted(len(excluded), noun)} ({named(names, excluded)})."
            )
        if dropped := len(names) - len(used) - len(excluded):
            any_gap = noun == "sample" and result.settings.missing == "drop"
            why = "with missing values" if any_gap else "with more than half of the values missing"
            sentences.append(f"We left out {counted(dropped, noun)} {why}.")
    sentences += [note.method for note in dataset.notes if note.method]
    sentences += preparation_steps(result)
    sentences.append(SCALE_NOTES[result.scale].format(full=1 / result.model.weights.max()))
    shares = ", ".join(
        f"PC{i + 1} {share:.1%}" for i, share in enumerate(result.ratios[: min(k, 3)])
    )
    share, flipped = analysis.view.share, ", ".join(f"PC{i + 1}" for i in result.flipped)
    by_share = analysis.view.k is None and result.cumulative[k - 1] >= share - 1e-12
    rule = f", the fewest that reach {share * 100:g}%" if by_share else ""
    flips = f", except {flipped} (sign reversed)" if flipped else ""
    sentences += [
        f"Components were found by {SOLVERS[result.model.solver]}, with the divisor n − 1 for "
        "all variances.",
        f"We kept {counted(k, 'component')}{rule}, which explain{'s' * (k == 1)} "
        f"{result.cumulative[k - 1]:.1%} of the total variance ({shares}).",
        f"Loadings are unit eigenvectors, each with its largest entry positive{flips}; "
        "scores are not whitened.",
    ]
    if analysis.new:
        sentences.append(
            f"We projected {counted(len(analysis.new.rows), 'further sample')} into this model, "
            "with its preparation, means and scales unchanged."
        )
    return " ".join(sentences)
