"""What has to be held whole is refused where memory is short, and the rest goes to the disk."""

import shutil
from types import SimpleNamespace

import numpy as np
import pytest

from engine import DataError, Dataset, analyse, read
from engine.base import memory
from engine.fit import analysis
from engine.readers.specimens import SPECIMENS


@pytest.fixture
def scarce(monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 80e6)


def test_an_array_of_over_a_quarter_of_the_free_memory_lies_on_disk(scarce):
    assert [memory.comfortable(size) for size in (19e6, 21e6)] == [True, False]
    large = memory.allocate((3, 10**6))
    large[-1, -1] = 5
    assert isinstance(large, np.memmap) and large.sum() == 5
    assert not isinstance(memory.allocate((3, 10**6), np.float32), np.memmap)


def test_a_refusal_says_what_is_needed_and_what_is_free(scarce, monkeypatch):
    memory.require(79e6, "It", "Less.")
    with pytest.raises(
        DataError, match=r"It needs about 81 MB of memory, and 80 MB is free\. Less"
    ):
        memory.require(81e6, "It", "Less.")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=5e6))
    with pytest.raises(DataError, match=r"would take 24 MB.*\(5 MB free\)"):
        memory.allocate((3, 10**6))


@pytest.mark.parametrize(
    "name",
    ["matlab.mat", "genes.gct", "map.txt", "map.wdf", "stations.nc", "workbook.xlsx", "table.arff"],
)
def test_a_format_that_is_loaded_whole_asks_for_more_room_than_its_file(
    tmp_path, monkeypatch, name
):
    SPECIMENS[name](path := tmp_path / name)
    asked = []
    monkeypatch.setattr(memory, "require", lambda size, *_: asked.append(size))
    read(path)
    assert path.stat().st_size < max(asked) < 50 * path.stat().st_size


def test_images_that_exhaust_the_memory_are_offered_at_a_quarter_of_their_size(monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr(analysis, "decompose", exhausted)
    with pytest.raises(DataError, match="--resize 1x5") as refusal:
        analyse(Dataset.from_array(np.ones((3, 2, 20, 3))))
    assert refusal.value.remedy.reread == {"resize": (1, 5)}
