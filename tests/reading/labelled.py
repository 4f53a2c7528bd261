"""Tables from public GitHub repositories, each with its right reading. They are model-labelled.

The tables are not part of the project. A `source` of owner/name:path is looked for at
FOLDER/owner/name/path, and left out if it is not there. The other keys of a case:

    round          the set that it was gathered in
    turned, long   the samples are the columns; there is one value a row
    shapes         acceptable [samples, variables]; null stands for any count
    not_variables  numeric columns that are no measurements
    optional       numeric columns on which analysts would differ
    labels         acceptable classes; null stands for none
    least_missing  a lower bound on the missing cells
    ambiguous      a careful reader would have to ask
    or_refuse      a refusal that matches this pattern will do
"""

import json
from pathlib import Path

LABELS = Path(__file__).with_name("labels.jsonl")


def cases(folder):
    for line in LABELS.read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        if (path := Path(folder, case["source"].replace(":", "/", 1))).exists():
            yield path, case


def plain(name):
    return name and " ".join(name.split())


def named(case, key):
    return {*map(plain, case.get(key, ()))}
