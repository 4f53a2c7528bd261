"""Small files of each kind that strangers bring, opened by the real command with no options."""

import subprocess
import sys

import pytest

from .helpers import ROOT


@pytest.mark.parametrize("folder", ["meaning", "formats"])
def test_every_case_is_understood(shared, folder):
    cases = shared / "cases"
    call = [sys.executable, cases / "check_reading.py", cases / folder]
    done = subprocess.run([*call, sys.executable, ROOT / "main.py"], capture_output=True, text=True)
    assert not done.returncode, done.stdout
