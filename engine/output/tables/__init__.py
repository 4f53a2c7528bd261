"""The tables that can be exported. One definition gives the flag, the checkbox and the file."""

from .judgements import JUDGEMENTS
from .model import MODEL, NOTES
from .rotated import ROTATED

TABLES = {kind.name: kind for kind in (*MODEL, *ROTATED, *JUDGEMENTS, NOTES)}
