"""Formats that Screeline knows but does not read, each with the way out."""

import re

from ...base.errors import DataError

R_DATA = "R's own format. In R, load it and export it with write.csv"
UNREAD = {
    rb"RD[XAB][23]\n|[XB]\n\0\0\0[\x02\x03]|A\n[23]\n\d+\n": R_DATA,
    rb"BZh[1-9]1AY&SY|\xfd7zXZ\0": (
        "packed with bzip2 or xz. Unpack it or, if it comes from R, export it with write.csv"
    ),
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[ \0]": (
        "an archive. Unpack it, and open what is inside"
    ),
    rb"%PDF-": "a PDF document. Copy its table into a spreadsheet, and open that",
    rb"\{\\rtf": "a text document. Copy its table into a spreadsheet, and open that",
    rb"PK\x03\x04.*word/(_rels/)?document\.xml": (
        "a Word document. Copy its table into a spreadsheet, and open that"
    ),
    rb"SQLite format 3\0|\0\x01\0\0Standard (Jet|ACE) DB": "a database. Export the table as CSV",
    rb"ARROW1\0|FEA1": "an Arrow or Feather table. Save it as Parquet or CSV",
    rb"\xff\xff\0\0.{0,8}\x07\0\0\0|MTB\d": "a JMP or Minitab file. Export the table as CSV",
    rb"CPYU?A \d": "an Origin project. Export the worksheet as CSV",
    rb"PCFFGRA|<\?xml[^>]*>\s*(<\?[^>]*>\s*)?<GraphPadPrism": (
        "a Prism file. Export the data table as CSV"
    ),
    rb"\*\*COMPRESSED\*\*": "a SAS CPORT file. Restore it in SAS, and open the .sas7bdat",
    rb"FCS[23]\.\d": "flow cytometry data (FCS). Export the events as CSV",
    rb"##fileformat=VCF|\x6c\x1b\x01": (
        "genotype data (VCF or PLINK). Export allele counts, as plink --recode A does"
    ),
    rb"<\?xml.{0,400}<(indexedmzML|mzML|mzXML)": (
        "raw mass spectrometry data. Pick its peaks first, and open the table of them"
    ),
    rb".{128}DICM": "a DICOM image. Convert it to TIFF, as ImageJ can",
    rb".{344}n[+i]1\0|SIMPLE  = ": "a NIfTI or FITS image. Convert it to TIFF, as ImageJ can",
    rb"ZISRAWFILE|\xda\xce\xbe\x0a|p\0\0\0.{4}\*.{4}<\0L\0M\0S": (
        "a microscope's own format. Export it as OME-TIFF, as Fiji can"
    ),
    rb"RIFF.{4}WEBP|.{4}ftyp(hei[cx]|mif1|avif)|\0\0\0\x0cjP  ": (
        "a WebP, HEIC, AVIF or JPEG 2000 image. Save it as PNG or TIFF"
    ),
    rb"RIFF.{4}(AVI |WAVE)|\0\0\0.ftyp": "video or sound. Export its frames as a TIFF stack",
    rb"\x0e\x03\x13\x01|CDF\x05|GRIB.{3}[\x01\x02]": "HDF4, CDF-5 or GRIB. Convert it to NetCDF-4",
    rb"PEPE|Spectral Exte File": (
        "a PerkinElmer spectrum or an OMNIC series. Export the spectra as JCAMP-DX, SPC or CSV"
    ),
}
_PATTERNS = [(re.compile(pattern, re.DOTALL), what) for pattern, what in UNREAD.items()]


class NotRead(DataError):
    """A sound file of a format that Screeline does not read. In a folder it is passed over."""


def why_unread(start: bytes) -> str:
    """Empty if a file with these first bytes is none of them."""
    found = (what for pattern, what in _PATTERNS if pattern.match(start))
    return next((f"Screeline does not read this kind of file: it is {what}." for what in found), "")
