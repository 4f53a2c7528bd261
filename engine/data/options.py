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
