"""Screeline's numerical core: read, fit, measure, write. It never imports Qt."""

from .dataset import Dataset
from .errors import DataError
from .fit.analysis import analyse
from .fit.result import Result
from .fit.settings import Settings
from .options import ReadOptions
from .readers import read
from .version import __version__

__all__ = [
    "DataError",
    "Dataset",
    "ReadOptions",
    "Result",
    "Settings",
    "__version__",
    "analyse",
    "read",
]
