"""What each field usually does to its data."""

from typing import NamedTuple

from .step import Step
from .steps import (
    Baseline,
    Clr,
    Despike,
    DropLow,
    Filter,
    Hellinger,
    Log,
    MostVariable,
    Normalise,
    Snv,
    Stabilise,
)


class Preset(NamedTuple):
    title: str
    does: str  # in a few words
    steps: tuple[Step, ...] = ()
    scale: str = "none"
    missing: str = "pca"


PRESETS = {
    "none": Preset("As they are", "nothing but centring and scaling", scale="auto"),
    "counts": Preset(
        "Sequencing counts",
        "depth removed, variance stabilised, the 500 most variable kept",
        (DropLow(), Normalise("ratios"), Stabilise(), MostVariable()),
    ),
    "intensities": Preset(
        "Protein or metabolite intensities",
        "low gaps filled low, dilution removed, logarithms taken",
        (Normalise("quotient"), Log()),
        missing="low",
    ),
    "abundances": Preset("Species abundances", "the Hellinger transform", (Hellinger(),)),
    "compositions": Preset("Compositions", "centred log-ratios", (Clr(),)),
    "nir": Preset("Near-infrared spectra", "SNV and a first derivative", (Snv(), Filter())),
    # A baseline supple enough for fluorescence would take the broad bands of infrared with it.
    "infrared": Preset(
        "Mid-infrared spectra",
        "a stiff baseline removed, and a vector length of 1",
        (Baseline(pieces=1), Normalise("length")),
    ),
    "raman": Preset(
        "Raman spectra",
        "spikes and baseline removed, and a vector length of 1",
        (Despike(), Baseline(), Normalise("length")),
    ),
}
