import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("SCREELINE_EXAMPLES", 60)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The folder with reference/ (real data and R's results) and cases/ (untidy files)."""
    if not (folder := os.environ.get("SCREELINE_SHARED")):
        pytest.skip("SCREELINE_SHARED does not name the folder of reference data")
    return Path(folder)


@pytest.fixture(scope="session")
def data(shared):
    return shared / "reference" / "data"
