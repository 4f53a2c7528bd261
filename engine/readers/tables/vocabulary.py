"""What the words in a table say about its rows and columns."""

import re
from functools import lru_cache

import numpy as np

from ..spectra import monotonic

_WORDS = {
    "identifier": """id ids identifier barcode accession uuid serial code name names sample
        samples specimen patient subject participant respondent individual animal mouse probe
        judge juge assessor panelist panellist consumer taster
        muestra échantillon filename file files zip zipcode postcode fips""",
    "counter": "index idx row rownames no nr num number n obs case key order rank rang",
    "class": """class classes label labels group groups species type category target diagnosis
        treatment treat trt grp condition variety cultivar genotype phenotype strain cluster outcome
        status diet louvain leiden breed produit product digit cohort tissue
        klasse gruppe classe groupe grupo clase producto produto tratamiento tratamento especie""",
    "design": """batch run plate block site station plot transect sex gender operator lot session
        trial region country state location stratum psu core quadrat cage source agency
        observer author""",
    "repeat": "replicate replication rep repetition fold split",
    "date": "date datum fecha timestamp datetime",
    "remark": "comment comments note notes remark remarks description",
    "feature": """gene genes geneid ensgene symbol protein proteins transcript probeset feature
        features otu asv metabolite metabolites lipid lipids peptide analyte variable parameter
        taxon taxa pathway genome mag mags contig orthogroup""",
    "axis": "wavelength wavelengths wavenumber wavenumbers wave wellenlänge wellenzahl",
}
_MEANINGS = {word: meaning for meaning, words in _WORDS.items() for word in words.split()}

COMMENT = re.compile(r"#(\s+\S|#)|!|//|%\s")
TOTAL = (
    r"(grand |column |group )?(totals?|sums?|means?|averages?)|avg|summe|mittelwert|gesamt|moyenne"
)
SUMMARY = (
    rf"{TOTAL}|median|s\.?[de]\.?m?|std|n|variance|st(d|andard)\.? ?(dev|err)\w*\.?|count|range"
    r"|lsd|mse|%? ?(rsd|cv) ?%?|min(imum)?|max(imum)?"
)
LIMIT = r"(lower |method )?(detection|reporting) limits?|limits? of \w+|l?lo[dq]|mdl"
# What stands beside the samples in a table of genes, peaks or proteins.
DESCRIPTOR = re.compile(
    r"(row |average |calc\W* |exp\w* )?(m[/.]?z|mass|mw|rt|ri|ret\w*\W? ?(time|index))"
    r"([ _.]?(med|min|max))?|(\w+[ _.]?)?length|width|weight|start|end|all"
    r"|(\w+[ _.])?score|mol\w*[ _.]+(weight|mass)|npeaks|charge|entrez.*|chr\w*"
    r"|basemean|ave.?expr|log.?2?.?(f|cpm).*|fold.?change|lfcse|stat|[pq].?val\w*|p.?adj|adj.p.val"
    r"|(no\.?|#|number of) .+|(unique[ _.])?peptides.*|coverage"
    r"|(reference)?intensity|abundance|(abs.)?call\b.*"
    r"|fdr|gweight|.*[ _.]id|id|.*(?-i:[a-z]ID)",
    re.I,
)
# As in userid, obsno and birthdate; but not acid, amino and candidate.
_GLUED = {
    "identifier": re.compile(
        r"\w+((?<!ac)(?<!lip)(?<!ol)(?<!hum)(?<![aeour])id|(?<=[smyt]er)id|code|(?<=[bcdstx])no)"
    ),
    "date": re.compile(r"\w+(?<![ip])date"),
}
_AXIS_UNIT = re.compile(
    r"\W*(nm|[µμ]m|cm\^?[-⁻][1¹]|1/cm|(raman|chemical) shift.*|2.?theta.*)\W*", re.I
)
DATE = re.compile(
    r"\d{4}[-./][01]?\d[-./]\d\d?|[0-3]?\d[-./][0-3]?\d[-./]\d\d|[0-2]?\d:[0-5]\d\b"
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
# Accessions of genes, probes, proteins, taxa, metabolites and peaks.
FEATURE_ID = re.compile(
    r"ENS[A-Z]*[GTP]\d{6,}.*|X?\d+(_[a-z])?_(at|st)|AFFX.*|ILMN_\d+|A_\d\d_P\d+|cg\d{8}|rs\d{3,}"
    r"|[NX][MRP]_\d{4,}.*|FBgn\d+|WBGene\d+|AT[1-5CM]G\d{5}.*|Y[A-P][LR]\d{3}[WC].*|LOC_?\w*\d{4,}"
    r"|(sp\|)?([OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d([A-Z][A-Z\d]{2}\d){1,2})([-;|].*)?"
    r"|([a-z]{3}-)?(miR|mir|let)-.*"
    r"|(?i:z?otu|asv|sv|denovo|mag|var|feature|gene|probe|peak"
    r"|protein|transcript|metabolite|taxon)[ _.-]?\d+X?"
    r"|(?i:z?otu|asv)[ _.-]?\d+[|:; _][A-Za-z].*|[A-Z][A-Za-z]{1,6}[._]?\d{1,3}[gG]\d{4,}.*"
    r"|[kdpgs]__.*|[\da-f]{32}|[ACGT]{40,}|HMDB\d+|K\d{5}|M\d+T\d+(_\d+)?|\d+\.\d+[_/@]\d+\.\d+.*"
    r"|(L?P[CEGISA]|[TDM]A?G|SM|CE|Cer|FA)[ (_.]+[dOP-]*\d+[:_.]\d.*|chr\w+[:_-]\d+.*"
)
SAMPLE_ACCESSION = re.compile(
    r"(GSM|[SED]R[RSX]|SAMN|TCGA|GTEX)[-.\d].*|.*\.(bam|cel|mzx?ml|raw|cdf|fastq)\b.*", re.I
)
SAMPLE_ID = re.compile(
    rf"{SAMPLE_ACCESSION.pattern}|.*\.d\b.*"
    r"|(s|sample|patient|subject|mouse|site|plot|station)[ _.-]?\d+\w?|sample[ _.-].+"
    r"|[ACGT]{12,18}([-.]\d)?",
    re.I,
)
TREATED = re.compile(
    r"(?<![a-z])(ctrl|ctl|control|wt|ko|mock|(un)?treated|tumou?r|normal|qc|blank|rep|dmso|pool)(?![a-z])"
)
_ELEMENTS = (
    "Li|Be|Na|Mg|Al|Si|Cl|Ca|Sc|Ti|Cr|Mn|Fe|Co|Ni|Cu|Zn|Ga|As|Se|Rb|Sr|Zr|Nb|Mo|Cd|Sn|Sb|Cs|Ba|La"
    "|Ce|Pr|Nd|Sm|Eu|Gd|Tb|Dy|Ho|Er|Tm|Yb|Lu|Hf|Ta|Hg|Pb|Th"
)
_OXIDES = "SiO2|TiO2|Al2O3|Fe2O3|FeO|MnO|MgO|CaO|Na2O|K2O|P2O5|LOI"
ELEMENT = re.compile(rf"({_OXIDES}|{_ELEMENTS}|pH)[Tt*]?([ _(].*)?")
ACCESSION = "accession"
_UNNAMED_TAXON = re.compile("un(assigned|classified)", re.I)
PIXEL = re.compile(r"(pixel|pix|px)[ _.]?\d+([ _]\d+)?|\d+x\d+", re.I)
SERIAL = re.compile(r"(Column |[VXxvp])?\d+")


def words_of(heading: str) -> list[str]:
    """'SampleID', 'sample_id' and 'Sample ID' all give ['sample', 'id']."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold())


def without_unit(heading: str) -> str:
    return re.sub(r"\s*[(\[].*", "", heading)


def stem_of(heading: str) -> str:
    """The same for all of Otu001 and Otu002, or of 1007_s_at and 117_at. Empty without a number."""
    if FEATURE_ID.fullmatch(heading) or _UNNAMED_TAXON.match(heading):
        return ACCESSION
    stem, numbers = re.subn(r"\d+", "#", re.sub(r"(?<=[^\W\d]{3})\s*\([^()]*\)$", "", heading))
    return stem if numbers else ""


@lru_cache(1024)
def meaning(heading: str) -> str | None:
    """What a heading suggests. Mostly the last word decides: 'sample type', 'sample weight'."""
    if heading in ("", "#", "...1") or heading.startswith(("Unnamed: ", "__index_level")):
        return "untitled"
    if _AXIS_UNIT.fullmatch(heading):
        return "axis"
    if heading[1:3] == "__":  # a lineage, which may end in "group"
        return None
    words = words_of(heading)
    if words in (["sp"], ["spp"]):
        return "class"
    if words[:1] in (["sex"], ["gender"]) or words in (["row", "number"], ["col", "number"]):
        return "design"
    for hint, glued in _GLUED.items():
        if words and words[0] not in _MEANINGS and glued.fullmatch(words[0]):
            return hint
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
    if first["prefix"] and not first["unit"] and first["at"] in ("0", "1"):  # V1, V2…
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
    numbered = numbered or (axis.min() > 1e5 and not (axis % 1).any())
    if not first["unit"] and (numbered or ragged or len(axis) < 5):
        return None
    return axis, first["unit"] or ""
