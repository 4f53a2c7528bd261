"""What the words in a table say about its rows and columns."""

import re

import numpy as np

from ..arrays import monotonic

_WORDS = {
    "identifier": """id ids identifier barcode accession uuid sampleid patientid subjectid
        serial code name names sample samples specimen patient subject participant individual
        animal mouse probe muestra échantillon filename file""",
    "counter": "index idx row no nr num number n obs case key",
    "class": """class classes label labels group groups species type category target diagnosis
        treatment condition variety cultivar genotype phenotype strain cluster outcome status
        digit cohort tissue klasse gruppe classe groupe grupo clase""",
    "design": "batch run plate replicate rep block site sex gender operator lot fold split",
    "date": "date datum timestamp datetime",
    "remark": "comment comments note notes remark remarks description",
    "feature": "gene genes geneid protein proteins transcript probeset feature features otu asv",
    "axis": "wavelength wavelengths wavenumber wavenumbers wellenlänge wellenzahl",
}
_MEANINGS = {word: meaning for meaning, words in _WORDS.items() for word in words.split()}

COMMENT = re.compile(r"#(\s+\S|#)|!|//|%\s")
TOTAL = (
    r"(grand |column |group )?(totals?|sums?|means?|averages?)|avg|summe|mittelwert|gesamt|moyenne"
)
SUMMARY = (
    rf"{TOTAL}|median|s\.?[de]\.?m?|std|n|variance|st(d|andard)\.? ?(dev|err)\w*\.?|count|range"
    r"|%? ?(rsd|cv) ?%?|min(imum)?|max(imum)?"
)
LIMIT = r"(lower |method )?(detection|reporting) limits?|limits? of \w+|l?lo[dq]|mdl"
# What stands beside the samples in a table of genes, peaks or proteins.
DESCRIPTOR = re.compile(
    rf"{SUMMARY}|(row |average )?(m/?z|mass|rt|ret\w*\.? ?time)|(gene.?)?length|start|end|score"
    r"|basemean|log.?f\w*|lfcse|stat|[pq].?val\w*|p.?adj|adj.p.val"
    r"|fdr|.*[ _.]id|id|.*(?-i:[a-z]ID)",
    re.I,
)
_AXIS_UNIT = re.compile(
    r"\W*(nm|[µμ]m|cm\^?[-⁻][1¹]|1/cm|(raman|chemical) shift.*|2.?theta.*)\W*", re.I
)
DATE = re.compile(
    r"\d{1,4}[-./]\d{1,2}[-./]\d{1,4}|\d{1,2}:\d\d"
    r"|\d{1,2}[- ]\w{3,9}[- ,]+\d{2,4}|\w{3,9} \d{1,2}, \d{4}"
)
_UNIT = (
    r"(?:[kMGdcmµμunp]?(?:m|g|l|L|s|M|mol|S|V|A|W|Hz|Pa|J|N|bar|eV|Bq|U|Da)|°[CF]?|K|%|‰|pp[mbt]"
    r"|wt ?%|min|h|d|days?|years?|y|NTU|a\.?u\.?|AU|cps|counts?|rpm|mmHg|psi|deg ?C?|units?)"
    r"(?:[-⁻^]*[1-3¹²³])?"
)
UNIT = rf"{_UNIT}(?:[ /·*]+\d*{_UNIT})*"
_UNIT_CELL = re.compile(rf"[(\[].*[)\]]|(1/)?{UNIT}|[-–1]|pH")
SPECTRAL = re.compile(
    r"(?P<prefix>[a-z/]{0,12})[ _.]?(?P<at>[+-]?\d+([.,]\d+)?(e[+-]?\d+)?)[ _]?"
    r"\(?(?P<unit>nm|[µμu]m|cm\^?[-⁻][1¹]|1/cm|k?eV|ppm|[kMGT]?Hz|Da|m/z)?\)?",
    re.I,
)
PIXEL = re.compile(r"(pixel|pix|px)[ _.]?\d+([ _]\d+)?|\d+x\d+", re.I)
SERIAL = re.compile(r"(Column |[VXxvp])?\d+")


def _words(heading: str) -> list[str]:
    """'SampleID', 'sample_id' and 'Sample ID' all give ['sample', 'id']."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold())


def meaning(heading: str) -> str | None:
    """What a heading suggests. Mostly the last word decides: 'sample type', 'sample weight'."""
    if heading in ("", "#") or heading.startswith(("Unnamed: ", "__index_level")):
        return "untitled"
    if _AXIS_UNIT.fullmatch(heading):
        return "axis"
    words = _words(heading)
    found = [_MEANINGS.get(word) for word in words] or [None]
    if found[0] in ("axis", "date"):
        return found[0]
    if len(found) > 1 and found[-1] in ("identifier", "counter"):
        # 'Group no' is a class and 'vial no' an identifier, but 'cell number' is a measurement.
        qualified = found[-2] if found[-2] != "counter" else None
        return qualified or (
            "identifier" if words[-1] in ("id", "name", "no", "nr", "code") else None
        )
    return "identifier" if words[:1] == ["id"] else found[-1]


def is_units(texts: list[str]) -> bool:
    filled = [text for text in texts[:200] if text]
    return 2 * sum(bool(_UNIT_CELL.fullmatch(text)) for text in filled) > len(filled)


def spectral_axis(headings: list[str]) -> tuple[np.ndarray, str] | None:
    """The positions and their unit, if these headings are wavelengths or the like."""
    first = SPECTRAL.fullmatch(headings[0]) if len(headings) > 2 else None
    if not first:
        return None
    found = (match for match in map(SPECTRAL.fullmatch, headings) if match)
    axis = np.array(
        [float(m["at"].replace(",", ".")) for m in found if m["prefix"] == first["prefix"]]
    )
    if len(axis) < len(headings) or not monotonic(axis):
        return None
    steps = np.abs(np.diff(axis))
    # Names such as V1, V2 or gene100, gene101 are numbered too.
    numbered = (steps == 1).all() and (axis[0] in (0, 1) or first["prefix"] not in ("", "X", "nm"))
    ragged = first["prefix"] and (np.ptp(steps) > 0.5 * steps.max() or axis.min() < 100)
    if not first["unit"] and (numbered or ragged or len(axis) < 5):
        return None
    return axis, first["unit"] or ""
