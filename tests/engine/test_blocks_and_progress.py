"""Work is done in blocks: their size changes no result, and the progress bar follows them."""

import gzip
import io
import pickle
from collections import defaultdict
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import h5py
import numpy as np
import polars as pl
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from polars.testing import assert_frame_equal
from scipy import sparse

from engine import DataError, Dataset, read
from engine.base import blocks, memory
from engine.base.density import Window, density
from engine.base.errors import quietly, stage
from engine.base.memo import Memo
from engine.base.sparse import Sparse
from engine.fit.new_samples import project
from engine.measures import accuracy, group_test, groups, outliers, replicates, stability, verdicts
from engine.output.arrays import write_images
from engine.output.export import available_tables, write_tables
from engine.prepare import columns, imputation
from engine.project.project import Analysis, Project
from engine.readers import hdf5_items, on_disk, source, stored
from engine.readers.formats import delimited, gct, workbook
from engine.readers.specimens import SPECIMENS
from engine.readers.tables import frames

from ..helpers import low_rank, write_table
from .made import fit, normal, table


class Bar(defaultdict):
    """The shares that were reported, by what was being done."""

    def __init__(self):
        super().__init__(list)

    def __call__(self, doing, share):
        assert 0 <= share <= 1, doing
        self[doing].append(share)

    def moved(self, doing):
        """Through both halves of the way, and not only from end to end."""
        shares = np.array(self[doing])
        return ((shares > 0) & (shares <= 0.5)).any() and ((shares >= 0.5) & (shares < 1)).any()


def shrink(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_CELLS", 6)
    monkeypatch.setattr(source, "PIECE", 7)
    monkeypatch.setattr(gct, "BLOCK_CELLS", 3)
    monkeypatch.setattr(frames, "BLOCK_CELLS", 11)
    monkeypatch.setattr("engine.base.sparse.STORED_AT_A_TIME", 6)


@pytest.mark.parametrize(
    ("name", "doing"),
    [
        ("array.npy", "Reading"),
        ("images-idx3-ubyte", "Reading"),
        ("genes.gct", "Reading"),
        ("table.parquet", "Reading"),
        ("table.parquet", "Arranging the table"),
        ("arrays.h5", None),
        ("cells.h5ad", "Reading"),
        ("stations.nc", "Reading"),
        ("cube.hdr", "Reading"),
        ("stack LZW.tif", "Reading images"),
        ("PNG folder", "Reading images"),
        ("PNG folder", "Looking through the folder"),
        ("spectra folder", "Reading spectra"),
    ],
)
def test_a_file_reads_the_same_in_small_blocks(tmp_path, monkeypatch, name, doing):
    SPECIMENS[name](path := tmp_path / name)
    whole = read(path)
    shrink(monkeypatch)
    pieced = read(path, None, bar := Bar())
    assert_array_equal(pieced.values, whole.values)
    assert pieced.checksum == whole.checksum and (not doing or bar.moved(doing))


def test_the_bar_follows_the_bytes_of_a_text_file_and_of_a_checksum(tmp_path, monkeypatch):
    path = write_table(tmp_path / "t.csv", [*"abc"], normal(40, 3))
    size = path.stat().st_size
    monkeypatch.setattr(delimited, "FIRST_CHUNK", 1000)
    monkeypatch.setattr(delimited, "CHUNK", 500)
    monkeypatch.setattr(source, "PIECE", 1000)
    read(path, None, bar := Bar())
    source.checksum([path], bar)
    assert bar["Reading"] == [0, 1500 / size, 2000 / size, 1]
    assert bar["Computing the checksum"] == [1000 / size, 2000 / size, 1]


def test_the_bar_follows_the_rows_of_a_workbook(tmp_path, monkeypatch):
    pl.DataFrame(normal(39, 2), ["a", "b"]).write_excel(path := tmp_path / "t.xlsx")
    monkeypatch.setattr(workbook, "BLOCK_CELLS", 30)
    read(path, None, bar := Bar())
    assert bar["Reading"] == [0, 0, 15 / 40, 30 / 40]


def test_stages_share_the_bar_equally():
    bar = Bar()
    for done, share in ((0, 0.5), (2, 0.0), (3, 0.75)):
        stage(bar, "all", done, 5)("part", share)
    assert bar == {"all": [0.1, 0.4, 0.75]}


SITES = table(low_rank(30, 40, noise=1), "site", site="abc" * 10, age=range(30))


def judged(bar):
    result = fit(SITES)
    return verdicts.verdicts(project(result, table(9 * normal(4, 40))), result, 2, bar)


def drawn(bar):
    return density(
        np.arange(5.0), normal(6, 5), np.ones((6, 3)), Window((0, 4), (-2, 2), 9, 9), 1, bar
    )


def with_few_components(bar):
    wide = table(normal(6, 3000), site="ababab")
    return group_test.group_test(fit(wide, max_components=1), "site", bar).outcome


@pytest.mark.parametrize(
    ("doing", "work"),
    [
        ("Looking for replicates", lambda bar: replicates.near_duplicates(fit(SITES), bar)),
        ("Bootstrapping", lambda bar: stability.intervals(fit(SITES), 1, bar).shares),
        ("Cross-validating", lambda bar: outliers.outliers(fit(SITES), 2, bar).robust.q),
        ("Cross-validating", lambda bar: accuracy.accuracy(fit(SITES), progress=bar).rows),
        ("Classifying", lambda bar: accuracy.accuracy(fit(SITES), SITES, 0, bar).predicted(2)),
        ("Comparing", lambda bar: groups.associations(fit(SITES), bar).shares),
        (
            "Testing the groups",
            lambda bar: group_test.permanova(normal(8, 2), np.arange(8) % 2, bar),
        ),
        ("Testing the groups", lambda bar: group_test.group_test(fit(SITES), "site", bar).outcome),
        ("Testing the groups", with_few_components),
        ("Finding the reasons", judged),
        ("Finding the nearest class", judged),
        ("Drawing", drawn),
        ("Centring", lambda bar: columns.moments(normal(300, 3), bar)),
    ],
)
def test_a_measure_is_the_same_in_small_blocks(monkeypatch, doing, work):
    def numbers(found):
        found = list(found.values()) if isinstance(found, dict) else found
        return np.array(found if not isinstance(found, verdicts.Verdicts) else [], float)

    monkeypatch.setattr(group_test, "FINER_PERMUTATIONS", 19)
    monkeypatch.setattr(stability, "MOST_REPEATS", 50)
    whole = work(quietly)
    shrink(monkeypatch)
    assert_allclose(numbers(work(bar := Bar())), numbers(whole), atol=1e-12)
    assert bar.moved(doing)


def test_filling_in_gaps_moves_the_bar_ever_more_slowly():
    x = low_rank(20, 6, noise=0.5)
    x[np.eye(20, 6, dtype=bool)] = np.nan
    imputation.learn_filler(x, True, True, bar := Bar())
    first, second, third = bar["Estimating missing values"][:3]
    assert first == 0 and second > third - second > 0


def test_every_table_is_the_same_in_small_blocks(tmp_path, monkeypatch):
    def written(folder, bar):
        analysis = Analysis.of(Project(SITES, new=table(normal(4, 40))))
        (folder := tmp_path / folder).mkdir()
        write_tables(analysis, available_tables(analysis), "csv", folder, bar)
        return {path.name: pl.read_csv(path) for path in folder.iterdir()}

    whole = written("whole", quietly)
    shrink(monkeypatch)
    for name, frame in written("pieced", bar := Bar()).items():
        assert_frame_equal(frame, whole[name])
    assert len(whole) > 9 and bar.moved("Writing scores")


def test_the_bar_counts_the_components_and_samples_written_as_images(tmp_path):
    analysis = Analysis.of(Project(Dataset.from_array(normal(9, 3, 4))))
    write_images(analysis, tmp_path, np.arange(3), bar := Bar())
    assert_allclose(bar["Writing images"], np.arange(analysis.k + 3) / (analysis.k + 3))


def sizes(parts):
    return [part.stop - part.start for part in parts]


def test_a_block_of_doubles_fits_the_cache_unless_products_or_reads_want_more():
    megabytes = 8 * 1000 * sizes(blocks.spans(10**5, 1000))[0] / 1e6
    assert 1.5 < megabytes < 3 and sizes(blocks.spans(5, 10**7)) == [1] * 5
    assert sizes(blocks.spans(7, 10**7, 3)) == [3, 3, 1] and sizes(blocks.spans(4, 0)) == [4]
    rows = [sizes(blocks.row_spans(1000, width))[0] for width in (10**4, 10**6, 10**7)]
    assert rows == [64, 5, 1]
    at_hand = np.broadcast_to(0.0, (10**4, 10**4))
    elsewhere = Sparse.of(sparse.csr_array(at_hand.shape))
    strips = [sizes(blocks.column_spans(x, 100))[0] for x in (at_hand, elsewhere)]
    assert strips[0] == 100 and 50e6 < 8 * 10**4 * strips[1] < 100e6


def test_sparse_rows_go_in_blocks_of_some_hundred_thousand_stored_cells():
    x = Sparse.of(sparse.csr_array(np.ones((3000, 400), np.uint8)))
    assert 3e5 < 400 * sizes(blocks.sparse_spans(x))[0] < 1e6 and x.stored_in_a_row in (400, 401)
    assert x.nbytes == 3000 * 400 * (1 + 4) + 3001 * 4


@pytest.mark.parametrize("chosen", [[0, 30], [3, 4, 5], [5, 3, 4], [2, 4, 9], [7]])
def test_any_choice_of_columns_is_cut_out_as_numpy_would(chosen):
    x, rows = normal(6, 31), np.array([1, 2, 5])
    assert_array_equal(blocks.subset(x, rows, np.array(chosen))[1:], x[rows[1:]][:, chosen])


@pytest.mark.parametrize("chosen", [None, [0, 1, 3], [2]])
@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("function", [None, np.sqrt])
def test_the_moments_of_sparse_columns_are_numpys(monkeypatch, chosen, offset, function):
    shrink(monkeypatch)
    x = np.maximum(normal(20, 4), 0)
    x[:, 3] += offset
    if chosen:
        x[:, np.setdiff1d(range(4), chosen)] *= -1  # what is left out need have no root
    matrix = Sparse.of(sparse.csr_array(x)).choosing(columns=chosen and np.array(chosen))
    x = x[:, chosen] if chosen else x
    if function:
        matrix, x = (
            replace(matrix, functions=(lambda values: function(values) + 2,)),
            function(x) + 2,
        )
    assert_allclose(columns.moments(matrix, quietly), [x.mean(axis=0), x.var(axis=0, ddof=1)], 1e-6)
    assert_allclose(matrix[:], x)


def test_a_typical_value_is_the_median_of_a_hundred_rows_or_so():
    x = normal(127, 3)
    middle, spread = columns.typical(x)
    assert_allclose(
        [middle, spread], [np.median(x, axis=0), abs(x - np.median(x, axis=0)).mean(axis=0)]
    )


@pytest.fixture
def asked(monkeypatch):
    """The bytes that memory was asked for, by what for."""
    sizes = {}
    monkeypatch.setattr(memory, "require", lambda size, what, _: sizes.update({what: size}))
    return sizes


X = normal(50, 30)


def tiff(path, x=X, **options):
    tifffile.imwrite(path, x, photometric="minisblack", **options)


def texts(path):
    with h5py.File(path, "w") as file:
        file["x"], file["labels"] = X, np.array(["abc", "def"] * 25, "S")


def by_columns(path):
    with h5py.File(path, "w") as file:
        matrix = sparse.csc_array(X)
        for part in ("data", "indices", "indptr"):
            file[f"X/{part}"] = getattr(matrix, part)
        file["X"].attrs.update({"shape": X.shape, "encoding-type": "csc_matrix"})
        file["obs/_index"], file["var/_index"] = np.arange(50), np.arange(30)


def market(path):
    entries = "".join(f"{i + 1} {j + 1} {value}\n" for (i, j), value in np.ndenumerate(X))
    path.write_text(f"%%MatrixMarket matrix coordinate real general\n50 30 1500\n{entries}")


NO_DATA = [(42113, "s", 0, "-9", True)]


@pytest.mark.parametrize(
    ("write", "what", "held"),
    [
        (lambda path: tiff(path, compression="zlib"), "One page of it", X.nbytes),
        (tiff, "Cutting up this image", X.nbytes),
        (
            lambda path: tiff(path, np.stack([X, X + 1]), extratags=NO_DATA),
            "Marking its gaps",
            2 * X.nbytes,
        ),
        (texts, "/labels", 150),
        (by_columns, "Its sparse matrix", 1500 * (8 + 4)),
        (market, "Reading it", 1500 * (8 + 4 + 4)),
        (market, "A matrix of that size", 8 * (50 + 30)),
        (lambda path: path.write_bytes(pickle.dumps(X.tolist())), "The list ''", X.nbytes),
        (lambda path: SPECIMENS["statistics.sav"](path.with_suffix(".sav")), "Reading it", 32 * 8),
    ],
    ids=range(9),
)
def test_a_reader_asks_for_a_few_times_the_memory_that_it_will_hold(
    tmp_path, asked, write, what, held
):
    write(tmp_path / "file")
    read(next(tmp_path.iterdir()))
    assert held <= asked[what] <= 8 * held and asked[what] - held not in range(1, held // 4)


def test_filling_in_asks_for_a_few_times_the_memory_of_the_table(asked):
    fit(np.where(np.eye(50, 30), np.nan, X), missing="pca")
    Sparse.of(sparse.csr_array(X))[:20, :9]
    assert 2 * X.nbytes < asked["Filling in missing values"] < 8 * X.nbytes
    assert asked["Filling in the zeros of this sparse matrix"] == X[:20, :9].nbytes


@pytest.mark.parametrize(("cap", "free"), [(-1, 900), (700, 500), (5000, 900)])
def test_a_cap_on_the_process_limits_the_free_memory(monkeypatch, cap, free):
    process = SimpleNamespace(
        rlimit=lambda _: (cap, 0), memory_info=lambda: SimpleNamespace(data=200)
    )
    machine = {"RLIMIT_DATA": 2, "RLIM_INFINITY": -1, "Process": lambda: process}
    machine["virtual_memory"] = lambda: SimpleNamespace(available=900)
    monkeypatch.setattr(memory, "psutil", SimpleNamespace(**machine))
    assert memory.available() == free


@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_disk_space_is_taken_in_full_on_any_system(monkeypatch, platform):
    monkeypatch.setattr(memory, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(memory, "PIECE", 7)
    memory._reserve(file := io.BytesIO(), 30)
    assert file.getvalue() == bytes(30)


def test_a_few_megabytes_are_never_refused(monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 0)
    memory.require(9e6, "It", "")
    assert memory.comfortable(9e6) and not memory.comfortable(11e6)


@pytest.mark.parametrize(
    ("key", "calls", "rows_read"),
    [
        (np.s_[10:60], 1, 50),
        (np.s_[np.arange(0, 200, 2)], 1, 199),  # half is wanted, so the rest is read along
        (np.s_[np.arange(0, 200, 4)], 4, 188),  # in pieces, which end at a wanted row
        (np.s_[np.arange(0, 200, 10)], 4, 164),
        (np.s_[np.arange(0, 200, 20)], 10, 10),  # too far apart to read what lies between
        (np.s_[::-50], 4, 4),
    ],
)
def test_rows_on_disk_are_read_together_where_that_is_cheaper(
    tmp_path, monkeypatch, key, calls, rows_read
):
    x, reads, bytes_at = normal(200, 100), [], on_disk._bytes_at
    x.tofile(path := tmp_path / "x")

    def noted(file, starts, length):
        reads.extend([length] * len(starts))
        return bytes_at(file, starts, length)

    monkeypatch.setattr(on_disk, "_bytes_at", noted)
    monkeypatch.setattr(on_disk, "PIECE", 50 * 800)
    assert_array_equal(on_disk.mapped(path, x.dtype, 0, x.shape)[key], x[key])
    assert (len(reads), sum(reads) / 800) == (calls, rows_read)


def test_an_array_on_disk_refuses_rows_that_it_lacks_and_keeps_no_more_than_was_asked_for(tmp_path):
    (x := normal(20, 10)).tofile(path := tmp_path / "x")
    array = on_disk.mapped(path, x.dtype, 0, x.shape)
    assert_array_equal(array[[-20, 19]], x[[0, 19]])
    for rows in ([20], [-21], [0, 25]):
        with pytest.raises(IndexError):
            array[rows]
    column = array[:, 3:5]
    while isinstance(column.base, np.ndarray):
        column = column.base
    assert column.nbytes == x[:, 3:5].nbytes and column.base is None


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"shuffle": True},
        {"fletcher32": True},
        {"scaleoffset": 0},
        {"compression": "lzf"},
        {"gap": True},
    ],
)
@pytest.mark.parametrize("dtype", ["u2", ">i8"])
def test_a_packed_vector_is_read_as_hdf5_reads_it(tmp_path, options, dtype):
    options, values = {"compression": "gzip"} | options, np.arange(2503) * 17
    with h5py.File(tmp_path / "v.h5", "w") as file:
        written = slice(1000 if options.pop("gap", False) else 0, None)
        item = file.create_dataset("v", (2503,), dtype, chunks=(1000,), **options)
        item[written] = values[written]
        assert_array_equal(hdf5_items._vector(item, np.dtype("i8"), quietly), item[:])


def test_a_long_packed_vector_is_read_in_parts_of_about_a_million(tmp_path):
    values = np.arange(2_500_000, dtype="i4") % 251
    with h5py.File(tmp_path / "v.h5", "w") as file:
        item = file.create_dataset("v", data=values.astype("u1"), chunks=(70_000,), compression=1)
        assert_array_equal(hdf5_items._vector(item, values.dtype, bar := Bar()), values)
    assert bar["Reading"] == [0, 1 / 3, 2 / 3, 1]


def test_an_hdf5_array_beyond_memory_stays_on_disk_unless_it_was_never_written(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(memory, "comfortable", lambda size: size < 1000)
    with h5py.File(tmp_path / "v.h5", "w") as file:
        file["whole"], file["small"] = X, X[:2]
        packed = file.create_dataset("packed", data=np.ones((50, 300)), compression="gzip")
        claimed = file.create_dataset("claimed", (5000, 300), float, chunks=(1, 30))
        claimed[0, 0] = 1
        file.flush()
        found = [hdf5_items.values_of(item) for item in (file["whole"], file["small"], packed)]
        assert [isinstance(each, on_disk.OnDisk) for each in found] == [True, False, False]
        assert_array_equal(found[0][3], X[3])
        with pytest.raises(DataError, match="far more than the file holds"):
            hdf5_items.values_of(claimed)


@pytest.mark.parametrize(
    ("cells", "filled", "kept"), [(59, 19, True), (60, 19, False), (59, 20, False)]
)
def test_a_matrix_stays_sparse_if_it_is_large_and_under_a_third_full(
    monkeypatch, cells, filled, kept
):
    monkeypatch.setattr(stored, "LARGEST_DENSE", cells)
    matrix = sparse.csr_array((np.arange(60) < filled).reshape(6, 10) * 1.5)
    assert isinstance(stored.compact(matrix, quietly), Sparse) == kept
    assert sparse.issparse(stored.Stored.sparse(matrix).load()) == (cells < 60)


def test_a_gzipped_array_may_hold_a_thousand_times_its_size(tmp_path):
    x = np.zeros((2000, 1000), "u1")
    np.save(buffer := io.BytesIO(), x)
    (path := tmp_path / "x.npy.gz").write_bytes(gzip.compress(buffer.getvalue()))
    np.savez_compressed(tmp_path / "x.npz", x)
    assert read(path).values.shape == read(tmp_path / "x.npz").values.shape == x.shape
    assert x.nbytes < source.most_bytes(path) < 1.2 * x.nbytes


def test_the_four_latest_outcomes_of_each_measure_are_remembered():
    remember = Memo()

    def worked_out(kind, *arguments):
        done = []
        for argument in arguments:
            remember((kind, argument), partial(done.append, argument))
        return done

    assert worked_out("other", 1) == [1]
    assert worked_out("slow", 1, 2, 3, 4, 1, 5) == [1, 2, 3, 4, 5]
    assert worked_out("slow", 3, 4, 1, 5, 2) == [2]
    assert worked_out("other", 1) == []
