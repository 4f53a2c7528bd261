"""Installed as screeline/__main__.py: starts main.py from the folder that it is installed in."""

import sys
from pathlib import Path


def launch() -> int:
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    from main import main

    return main()


if __name__ == "__main__":
    sys.exit(launch())
