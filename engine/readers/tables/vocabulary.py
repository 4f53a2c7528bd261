"""What the words in a header say about a column, and the layouts of well-known tools."""

import re
from typing import NamedTuple

_MEANINGS = {
    "identifier": "id ids identifier barcode accession uuid geneid sampleid patientid subjectid",
    "counter": "index idx row no nr num number n obs unnamed serial case code key name names sample "
    "samples specimen patient subject participant individual animal mouse probe muestra "
    "échantillon filename file",
    "class": "class classes label labels group groups species type category target diagnosis "
    "treatment condition variety cultivar genotype phenotype strain cluster outcome status digit "
    "cohort tissue klasse gruppe classe groupe grupo clase",
    "design": "batch run plate replicate rep block site sex gender operator lot fold split",
    "date": "date datum timestamp datetime",
    "remark": "comment comments note notes remark remarks description",
    "feature": "gene genes geneid protein proteins transcript probeset feature features otu asv",
    "axis": "wavelength wavelengths wavenumber wavenumbers wellenlänge wellenzahl shift",
}
MEANING_OF = {
    word: meaning for meaning in reversed(_MEANINGS) for word in _MEANINGS[meaning].split()
}
FEATURE_WORDS = frozenset(_MEANINGS["feature"].split())

COMMENT = re.compile(r"#(\s+\S|#)|!|//|%\s")
SUMMARY = re.compile(
    r"((grand |column )?(totals?|sums?)|means?|averages?|avg|median|sd|s\.d\.|std|st(d|andard)\.? ?dev\w*\.?"
    r"|sem|r?sd ?%?|%? ?rsd|cv|variance|min(imum)?|max(imum)?|count|summe|mittelwert|gesamt|moyenne)"
    r"\s*(\(.*\))?\s*:?",
    re.I,
)
_UNIT = (
    r"[kMGdcmµμunp]?(m|g|l|L|s|M|mol|S|V|A|W|Hz|Pa|J|N|bar|eV|Bq|U|Da)|°[CF]?|K|%|‰|pp[mbt]|wt ?%|min|h"
    r"|d|days?|years?|y|NTU|a\.?u\.?|AU|cps|counts?|rpm|mmHg|psi|deg ?C?|pH|-|1|units?"
)
UNIT = re.compile(rf"[(\[].*[)\]]|({_UNIT})[-⁻^]*[1-3¹²³]?([ /·*]+\d*({_UNIT})[-⁻^]*[1-3¹²³]?)*")
SPECTRAL = re.compile(
    r"(?P<prefix>X|nm|wl|wn|wavelength|wavenumber|mz|m/z)?[ _]?(?P<at>[+-]?\d+([.,]\d+)?([eE][+-]?\d+)?)"
    r"[ _]?\(?(?P<unit>nm|[µμu]m|cm\^?[-⁻][1¹]|1/cm|k?eV|ppm|[kMGT]?Hz|Da|m/z)?\)?",
    re.I,
)
PIXEL = re.compile(r"(pixel|pix|px)[ _.]?\d+([ _]\d+)?|\d+x\d+", re.I)
SERIAL = re.compile(r"(Column |[VXxvp])?\d+")


class KnownLayout(NamedTuple):
    """A tool's output, which has its samples in columns."""

    tool: str
    signature: tuple[str, ...]  # headings that it always has; the first names the variables
    samples: str  # the headings of the sample columns
    flags: tuple[str, ...] = ()  # rows with "+" under these headings are not real
    zero_is_missing: bool = False
    annotation_rows: str = "$^"  # comment lines that describe the samples


_MAXQUANT_FLAGS = ("Reverse", "Potential contaminant", "Contaminant", "Only identified by site")
KNOWN_LAYOUTS = (
    KnownLayout(
        "featureCounts",
        ("Geneid", "Chr", "Start", "End", "Strand", "Length"),
        r"(?!(Start|End|Length|Chr)$).+",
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


def words_of(name: str) -> list[str]:
    """'SampleID', 'sample_id' and 'Sample ID' all give ['sample', 'id']."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def meaning(name: str) -> str | None:
    """What a heading suggests. The last word decides: 'sample type' is not 'sample weight'."""
    words = words_of(name)
    if not words:
        return "counter" if name in ("", "#") else None
    found = [MEANING_OF.get(word) for word in words]
    if "identifier" in (found[0], found[-1]):
        return found[0] if found[0] in ("class", "design") else "identifier"
    if (
        found[-1] == "counter" and len(words) > 1
    ):  # 'group no' is a class, 'cell number' a measurement
        return found[-2] or ("counter" if words[-1] in ("name", "no", "nr", "code") else None)
    if found[0] in ("axis", "date") or words[:2] == ["index", "level"]:
        return found[0]
    return found[-1] if not re.search(r"\d", name) or words == ["unnamed"] else None
