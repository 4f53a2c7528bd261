"""The output of well-known tools. All of them have their samples in columns."""

import re
from typing import NamedTuple


class KnownLayout(NamedTuple):
    tool: str
    signature: tuple[str, ...]  # headings that it always has; the first names the variables
    samples: str  # a pattern for the headings of the sample columns
    flags: tuple[str, ...] = ()  # rows with "+" under these headings are not real
    zero_is_missing: bool = False
    annotation_rows: str = "$^"  # comment lines that describe the samples


_MAXQUANT_FLAGS = ("Reverse", "Potential contaminant", "Contaminant", "Only identified by site")
KNOWN_LAYOUTS = (
    KnownLayout(
        "featureCounts",
        ("Geneid", "Chr", "Start", "End", "Strand", "Length"),
        r"(?!(Chr|Start|End|Length)$).+",
    ),
    KnownLayout(
        "GEO series matrix",
        ("ID_REF",),
        ".+",
        annotation_rows=r"!Sample_(title|source|characteristics)",
    ),
    KnownLayout("MaxQuant", ("Protein IDs",), "LFQ intensity .+", _MAXQUANT_FLAGS, True),
    KnownLayout("MaxQuant", ("Protein IDs",), "Intensity .+", _MAXQUANT_FLAGS, True),
)


def known_layout(names: list[str]) -> KnownLayout | None:
    present = {name.casefold() for name in names}
    for layout in KNOWN_LAYOUTS:
        signed = present.issuperset(map(str.casefold, layout.signature))
        if signed and any(re.fullmatch(layout.samples, name, re.I) for name in names):
            return layout
    return None
