"""Every choice that changes the numbers."""

from dataclasses import dataclass

from ..base.errors import DataError

SCALES = {
    "auto": "Automatic",
    "none": "Centre only",
    "standard": "Standardise",
    "pixel": "Pixels to 0–1",
    "pareto": "Pareto",
    "range": "Range",
}
TRANSFORMS = {"none": "None", "log2": "Log₂", "log10": "Log₁₀", "sqrt": "Square root"}
NORMALISATIONS = {"none": "None", "total": "Total", "median": "Median", "snv": "SNV"}
FILTERS = {
    "none": "None",
    "smooth": "Smooth only",
    "first": "First derivative",
    "second": "Second derivative",
}
FILLINGS = {"pca": "Estimate by PCA", "mean": "Variable's mean", "drop": "Drop the sample"}
CHOICES = {
    "scale": SCALES,
    "transform": TRANSFORMS,
    "normalise": NORMALISATIONS,
    "filter": FILTERS,
    "missing": FILLINGS,
}


@dataclass(frozen=True)
class Settings:
    scale: str = "auto"
    max_components: int | None = None
    transform: str = "none"
    log_offset: float | None = None  # None: 0, unless the data have zeros
    normalise: str = "none"
    filter: str = "none"  # Savitzky–Golay, over `window` points with a polynomial of `degree`
    window: int = 11
    degree: int = 2
    missing: str = "pca"
    excluded_samples: tuple[int, ...] = ()
    excluded_variables: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise DataError(f"The setting '{name}' must be one of: {', '.join(choices)}.")
        if self.max_components is not None and self.max_components < 1:
            raise DataError("At least one component has to be computed.")

    @property
    def reshapes_values(self) -> bool:
        """Whether anything besides centring and scaling is done to the values."""
        return (self.transform, self.normalise, self.filter) != ("none",) * 3
