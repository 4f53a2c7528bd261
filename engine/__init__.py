"""Screeline's numerical core: read, fit, measure, write. It never imports Qt."""

from .base.errors import DataError
from .data.dataset import Dataset
from .data.options import ReadOptions
from .fit.analysis import analyse
from .fit.result import Result
from .prepare.settings import Settings
from .prepare.steps import step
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
    "step",
]
