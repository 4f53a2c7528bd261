"""What a user can tell the readers. Anything left as None is worked out from the file."""

from dataclasses import dataclass

ROLES = {
    "variable": "Variable",
    "name": "Sample name",
    "class": "Class",
    "annotation": "Annotation",
    "ignored": "Ignored",
}
SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
DECIMALS = {"point": ".", "comma": ","}
ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "mac-roman", "shift-jis", "gb18030")
STACKINGS = {
    "first": "Images, counted along the first axis",
    "last": "Images, counted along the last axis",
    "cube": "Spectral cube: height × width × bands",
    "bands": "Spectral cube: bands × height × width",
}
# The table rules that no other option overrules, and what each does when it applies.
RULES = {
    "summary-rows": "Leave out totals, means and the like",
    "not-features": "Leave out decoys, contaminants and counters' tallies",
    "missing-codes": "Take codes such as -999 as missing",
    "missing-zeros": "Take zeros as missing",
    "infinite-as-missing": "Take infinite values as missing",
    "absent-as-zero": "Take counts that are left out as zero",
    "answers": "Score worded answers",
    "square-matrix": "Refuse a matrix of correlations or distances",
}


@dataclass(frozen=True)
class ReadOptions:
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header_row: int | None = None  # counted from 1; 0 says that there is no header
    part: str | None = None  # the sheet of a workbook or the array of an archive
    samples_in: str | None = None  # "rows" or "columns"
    label: str | None = None
    roles: tuple[tuple[str, str], ...] = ()  # (name, range or pattern; role); later ones win
    image_shape: tuple[int, ...] | None = None  # () says that the samples are not images
    stacking: str | None = None
    resize: tuple[int, ...] | None = None  # height, width
    grey: bool = False
    files: tuple[str, ...] = ()  # read only these files of a folder
    sample_sheet: str | None = None
    patch: int | None = None  # one photograph is cut into squares of this side; 0 cuts it into rows
    # A long table's columns: one or more that name the sample, then the variable's, then the
    # value's. () says that the table is not long.
    long: tuple[str, ...] | None = None
    missing_codes: tuple[float, ...] | None = None  # numbers that stand for a gap
    rules: tuple[tuple[str, bool], ...] = ()  # (one of RULES; whether it applies); later ones win
