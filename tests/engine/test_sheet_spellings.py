"""A sample sheet that spells the samples' names otherwise than the data do."""

import pytest

from engine import DataError, ReadOptions, read

from ..helpers import low_rank, write_table


@pytest.fixture
def joined(tmp_path):
    def join(headings, listed):
        rows = [[f"g{i}", *row] for i, row in enumerate(low_rank(9, 4).tolist())]
        data = write_table(tmp_path / "data.csv", ["id", *headings.split()], rows)
        facts = [*zip(listed.split(), "abcd")][::-1]
        sheet = write_table(tmp_path / "sheet.csv", ["file", "kind"], facts)
        return read(data, ReadOptions(sample_sheet=str(sheet)))

    return join


@pytest.mark.parametrize(
    ("headings", "listed"),
    [
        ("fed1 fed2 unfed1 unfed2", "fed1fb fed2fb unfed1fb unfed2fb"),
        ("S1.raw.bam S10.raw.bam S2.raw.bam S11.raw.bam", "S1 S10 S2 S11"),
        ("M1.DG_ACTT_L2 M1.DH_CAGA_L2 M1.LA_GATC_L1 M1.LB_TGAC_L1", "M1.DG M1.DH M1.LA M1.LB"),
        ("wt.1 wt.2 ko1 ko2", "wt-1 wt-2 ko1 ko2"),
    ],
)
def test_names_are_paired_by_their_parts(joined, headings, listed):
    dataset = joined(headings, listed)
    assert list(dataset.sample_names) == headings.split()
    assert dataset.annotation("kind").spelled([0, 1, 2, 3]) == [*"abcd"]
    assert any("spells the names otherwise" in note.text for note in dataset.notes)


@pytest.mark.parametrize(
    ("headings", "listed"),
    [
        ("S1 S2 S3 S4", "P1 P2 P3 P4"),
        ("S1 S2 S3 S4", "1 2 3 4"),
        ("S1_S2 S2_S1 S3_S4 S4_S3", "S1 S2 S3 S4"),
        ("S1_x T2 T3 T4", "S1 S2 S3 S4"),
    ],
)
def test_a_doubtful_pairing_is_not_made(joined, headings, listed):
    with pytest.raises(DataError, match="None of its cells"):
        joined(headings, listed)
