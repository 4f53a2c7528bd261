"""The mark in exported images, by which a folder's samples are told from our own results."""

from typing import Any

MARK = "Made with Screeline"


def marked(form: str) -> dict[str, Any]:
    """The arguments that make Pillow write the mark into a "png" or a "tiff"."""
    if form == "tiff":
        return {"software": MARK}
    from PIL.PngImagePlugin import PngInfo

    (info := PngInfo()).add_text("Software", MARK)
    return {"pnginfo": info}
