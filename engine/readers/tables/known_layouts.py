"""The output of well-known tools. All of them have their samples in columns."""

import re
from typing import Literal, NamedTuple


class KnownLayout(NamedTuple):
    tool: str
    signature: tuple[str, ...]  # headings that it always has; the first names the variables
    samples: tuple[str, ...] = ()  # patterns for the samples' headings; the first that fits counts
    holds: Literal["", "counts", "intensities"] = "intensities"
    flags: tuple[str, ...] = ()  # rows with "+" under these headings are not real
    zero_is_missing: bool = False
    annotation_rows: str = ""  # comment lines that describe the samples


MOST_SEARCHED = 3000  # headings, for a signature
_MAXQUANT = ("LFQ.intensity.+", r"Reporter.intensity.corrected.\d+.*", "Intensity[ .].+")
_MAXQUANT_FLAGS = ("Reverse", "Potential contaminant", "Contaminant", "Only identified by site")
KNOWN_LAYOUTS = (
    KnownLayout(
        "featureCounts",
        ("Geneid", "Chr", "Start", "End", "Strand", "Length"),
        (r"(?!(Chr|Start|End|Length)$).+",),
        "counts",
    ),
    KnownLayout(
        "GEO series matrix",
        ("ID_REF",),
        (".+",),
        "",
        annotation_rows=r"!Sample_(title|source|characteristics)",
    ),
    *(
        KnownLayout("MaxQuant", signature, _MAXQUANT, flags=_MAXQUANT_FLAGS, zero_is_missing=True)
        for signature in (("Protein IDs",), ("Majority protein IDs",), ("Sequence", "Proteins"))
    ),
    KnownLayout(
        "FragPipe",
        ("Protein", "Protein ID"),
        (".+ MaxLFQ Intensity", ".+(?<!Unique)(?<!Total) Intensity"),
        zero_is_missing=True,
    ),
    KnownLayout("DIA-NN", ("Protein.Group", "Genes"), (r".*[\\/].*|.*\.(raw|d|mzml|wiff|dia)",)),
    KnownLayout("Spectronaut", ("PG.ProteinGroups",), (r".+PG\.Quantity",)),
    KnownLayout("Proteome Discoverer", ("Accession",), (r"Abundance:? F\d+.*",)),
    KnownLayout("Compound Discoverer", ("Name", "RT [min]"), ("Area: .+",)),
    KnownLayout("MZmine", ("row ID",), (".+ Peak area", ".+ Peak height")),
    KnownLayout("MZmine", ("id", "mz", "rt"), ("datafile:.+:area", "datafile:.+:height")),
    KnownLayout("MS-DIAL", ("Alignment ID", "Average Mz")),
    KnownLayout("XCMS", ("mzmed", "rtmed")),
)


def _plain(heading: str) -> str:
    """R writes "Protein IDs" back as "Protein.IDs"."""
    return heading.casefold().replace(".", " ")


def headed(heading: str, names: list[str]) -> list[int]:
    return [index for index, name in enumerate(names) if _plain(name) == _plain(heading)]


def known_layout(names: list[str]) -> KnownLayout | None:
    """With only the pattern that its samples have here."""
    present = set(map(_plain, names[:MOST_SEARCHED]))
    for layout in KNOWN_LAYOUTS:
        if not present.issuperset(map(_plain, layout.signature)):
            continue
        if not layout.samples:
            return layout
        for pattern in layout.samples:
            if any(re.fullmatch(pattern, name, re.I) for name in names):
                return layout._replace(samples=(pattern,))
    return None
