"""Files that are opened together, samples that are joined, and what a project keeps of them."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from engine.base.errors import DataError, quietly
from engine.data import joining
from engine.data.dataset import Annotation, Censored
from engine.data.options import ReadOptions
from engine.measures import limits
from engine.measures.accuracy import accuracy
from engine.measures.batches import suspected_batch
from engine.output.summary import summary
from engine.project import editing, grouping
from engine.project.project import Analysis, Project
from engine.project.requests import requesting
from engine.project.stored_dataset import dataset_from, entry_for
from engine.project.stored_values import entries_of
from engine.project.view import View
from engine.readers import further, together
from engine.readers.netcdf_variables import Variable, spelled, unpacked
from engine.readers.sample_sheet import join_sample_sheet

from .made import correlated, fit, normal, spectra, table


def written(path, rows):
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return path


def measured(path, n=6, p=4):
    rows = ([f"s{i}", *row] for i, row in enumerate(normal(n, p).round(3)))
    return written(path, [["id", *(f"v{j}" for j in range(p))], *rows])


def described(path, n=6):
    return written(path, [["id", "remark"], *([f"s{i}", "long words " * 9] for i in range(n))])


def curve(path, points):
    return written(path, zip(range(400, 400 + points), normal(points).round(3)))


@pytest.mark.parametrize("names", ["ab", "ba"])
def test_of_two_tables_the_one_with_fewer_numbers_is_the_sheet(tmp_path, names):
    data, sheet = measured(tmp_path / f"{names[0]}.csv"), described(tmp_path / f"{names[1]}.csv")
    (tmp_path / ".hidden").write_text("x")
    assert sheet.stat().st_size > data.stat().st_size
    for paths in ([data, sheet], [sheet, data], [tmp_path]):
        assert together.source_of(paths) == (data, ReadOptions(sample_sheet=str(sheet)))


def test_a_large_table_is_the_data_whatever_its_first_rows_hold(tmp_path):
    large, small = described(tmp_path / "a.csv", 2000), measured(tmp_path / "b.csv")
    assert together.source_of([small, large])[0] == large
    assert together.source_of([small, described(large, 1000)])[0] == small


@pytest.mark.parametrize("count", [1, 3, 4])
def test_any_other_number_of_tables_are_samples(tmp_path, count):
    paths = [measured(tmp_path / f"{i}.csv") for i in range(count)]
    assert together.source_of([tmp_path]) == (tmp_path, ReadOptions())
    names = tuple(path.name for path in paths)
    expected = (tmp_path, ReadOptions(files=names)) if count > 1 else (paths[0], ReadOptions())
    assert together.source_of(paths) == expected


@pytest.mark.parametrize(
    ("points", "is_sheet"), [(50, True), (99, True), (100, False), (150, False)]
)
def test_two_columns_of_numbers_are_a_spectrum_from_a_hundred_rows(tmp_path, points, is_sheet):
    paths = [curve(tmp_path / "a.csv", 200), curve(tmp_path / "b.csv", points)]
    source, options = together.source_of(paths)
    assert (source, bool(options.sample_sheet)) == (paths[0] if is_sheet else tmp_path, is_sheet)
    assert together.source_of([tmp_path]) == (tmp_path, ReadOptions())


def test_a_folder_and_a_table_are_samples_and_their_sheet(tmp_path):
    (folder := tmp_path / "spectra").mkdir()
    sheet = described(tmp_path / "sheet.csv")
    assert together.source_of([sheet, folder]) == (folder, ReadOptions(sample_sheet=str(sheet)))


def test_a_cube_and_its_header_are_one_source_unless_other_files_come_too(tmp_path):
    header, cube, other = (tmp_path / name for name in ("c.hdr", "c.img", "d.npy"))
    facts = "samples = 3\nlines = 2\nbands = 4\ndata type = 4\ninterleave = bsq\nbyte order = 0\n"
    header.write_text(f"ENVI\n{facts}")
    normal(24).astype("<f4").tofile(cube)
    np.save(other, normal(3, 3))
    assert together.source_of([header, cube]) == (header, ReadOptions())
    assert together.source_of([header, cube, other])[0] == tmp_path


def censored(*cells):
    return Censored(*map(np.array, zip(*cells)))


@pytest.mark.parametrize("step", [1, 2, 3, 20])
def test_chosen_rows_of_another_dataset_follow_the_first(monkeypatch, step):
    def spans(n, p):
        return [slice(start, min(start + step, n)) for start in range(0, n, step)]

    monkeypatch.setattr(joining, "spans", spans)
    first = table(normal(5, 3), dose=range(5), site="aabba")
    other = table(normal(9, 3, seed=1), dose=range(10, 19), kind="xyzxyzxyz")
    other = replace(
        other, censored=censored((2, 0, 0.5, False), (4, 1, 9.0, True), (8, 2, 1, False))
    )
    rows = np.array([1, 4, 5, 6, 7, 8])
    both = joining.with_rows_of(first, other, rows, quietly)
    assert np.array_equal(both.values, np.vstack([first.values, other.values[rows]]))
    assert both.annotation("dose").values.tolist() == [0, 1, 2, 3, 4, 11, 14, 15, 16, 17, 18]
    assert both.annotation("site").spelled(np.arange(11)) == [*"aabba", *[""] * 6]
    assert both.annotation("kind").spelled(np.arange(11)) == [*[""] * 5, *"yyzxyz"]
    assert (both.censored.rows.tolist(), both.censored.columns.tolist()) == ([6, 10], [1, 2])
    first = replace(first, censored=censored((3, 0, 2.0, False)))
    assert joining.with_rows_of(first, other, rows, quietly).censored.limits.tolist() == [2, 9, 1]
    assert joining.with_rows_of(first, other, rows[:1], quietly).censored is first.censored


def batched(component, r=0.95, unknown=0):
    batch = np.arange(40) % 2
    signal = correlated(batch, r) * 39**0.5
    rest = np.linalg.qr(np.c_[np.ones(40), signal, batch, normal(40, 3)])[0][:, 3:] * 39**0.5
    x = np.insert(rest, component, signal, axis=1) * [8, 4, 2, 1]
    names = [""] * unknown + ["pq"[own] for own in batch[unknown:]]
    return table(x, "kind", kind="aabb" * 10, batch=names)


def test_a_batch_is_suspected_if_one_of_the_first_two_components_follows_it():
    for component in (0, 1):
        found = suspected_batch(fit(batched(component)))
        assert (found.step.by, found.component) == ("batch", component)
        assert found.share == pytest.approx(1 - (1 - 0.95**2) * 39 / 38)
        result = fit(batched(component))
        (advice,) = Analysis.of(Project(result.dataset, result.settings), quietly, result).advice
        assert advice.text.startswith(f"PC{component + 1} follows batch (R² 0.90)")
    assert not suspected_batch(fit(batched(2)))
    assert not suspected_batch(fit(batched(0, r=0.2)))
    assert not suspected_batch(fit(batched(0, unknown=1)))


def cells(row, column):
    return {"censored": entries_of(censored((row, column, 1.0, False)))}


@pytest.mark.parametrize(
    ("facts", "sound"),
    [
        *(({"image_shape": (2, side)}, side == 2) for side in (1, 2, 3)),
        *(({"map_shape": (2, side)}, side == 3) for side in (2, 3, 4)),
        *(({"axis": np.arange(count, dtype=float)}, count == 4) for count in (3, 4, 5)),
        *(({"map_shape": (3, 3), "map_pixels": np.arange(n)}, n == 6) for n in (5, 6, 7)),
        *(
            ({"map_shape": (3, 3), "map_pixels": np.arange(6) + first}, first in (0, 3))
            for first in (-1, 0, 3, 4, 9)
        ),
        *(({"row_areas": np.array([least, 2.0])}, least > 0) for least in (-1, 0, 0.5)),
        ({"row_areas": np.ones((2, 2))}, False),
        *((cells(row, 3), row in (0, 5)) for row in (-1, 0, 5, 6)),
        (cells(0, 4), False),
        *(({"annotations": [entries_of(Annotation("a", np.zeros(n)))]}, n == 6) for n in (5, 6, 7)),
        *(
            ({"annotations": [entries_of(Annotation("a", np.full(6, code), ("x", "y")))]}, code < 2)
            for code in (1, 2, 3)
        ),
    ],
)
def test_a_stored_dataset_is_refused_if_its_parts_do_not_fit(tmp_path, facts, sound):
    entry = entry_for(table(normal(6, 4)), tmp_path, quietly)
    entry["options"] = entries_of(entry["options"])
    entry |= facts
    if sound:
        assert dataset_from(entry, tmp_path, quietly).values.shape == (6, 4)
    else:
        with pytest.raises(DataError):
            dataset_from(entry, tmp_path, quietly)


def test_each_way_to_treat_the_chosen_samples():
    chosen = np.array([True, True, False, False, False])
    ways = {"exclude": (0, 1, 2), "keep only": (2, 3, 4), "put back": (2,)}
    assert {how: editing.exclusions((1, 2, 5, 7), chosen, how) for how in ways} == ways
    modes = {"replace": [1, 2], "add": [0, 1, 2], "subtract": [0]}
    for mode, expected in modes.items():
        assert np.flatnonzero(editing.selected(chosen, np.array([1, 2]), mode)).tolist() == expected


def test_made_groups_follow_the_names_and_new_samples_have_none():
    old = table(normal(4, 2), size=range(4), mine="abcd")
    before = Project(old, made=("mine",), supplementary=(0, 3))
    new = replace(table(normal(4, 2)), sample_names=["s3", "other", "s0", "s1"])
    after = grouping.carried_over(before, Project(new))
    assert [a.name for a in after.dataset.annotations] == ["mine"]
    assert after.dataset.annotation("mine").spelled(np.arange(4)) == ["d", "", "a", "b"]
    assert after.supplementary == (0, 2)


@pytest.mark.parametrize("n", [12, 60])
@pytest.mark.parametrize("power", [-0.3, 0.01, 0.1, 0.15, 0.2, 0.25, 0.3, 0.5, 1])
def test_a_limit_is_predicted_on_the_scale_of_logs_if_that_is_the_less_skewed(n, power):
    squares = (1 + power * stats.norm.ppf((np.arange(n) + 0.5) / n, scale=0.4)) ** (1 / power) * 70
    roots, logs = np.cbrt(squares), np.log(squares)

    def bound(x):
        return stats.t.isf(0.01, n - 1, x.mean(), x.std(ddof=1) * (1 + 1 / n) ** 0.5)

    long_tail = abs(stats.skew(logs)) < stats.skew(roots)
    expected = np.exp(bound(logs)) if long_tail else bound(roots) ** 3
    assert limits.predicted(squares, 0.01) == pytest.approx(expected)


def variable(values, **about):
    values = np.array(values)
    return Variable(("t",), values.shape, values.dtype.kind, about, lambda: values)


@pytest.mark.parametrize(
    ("values", "about", "expected"),
    [
        ([1, 31], {"units": "days since 2000-1-1"}, ["2000-01-02", "2000-02-01"]),
        ([1, 30], {"units": "hours since 2000-1-1 6:30"}, ["2000-01-01T07:30", "2000-01-02T12:30"]),
        ([1, 90], {"units": "minutes since 1583-1-1"}, ["1583-01-01T00:01", "1583-01-01T01:30"]),
        ([1, 60], {"units": "seconds since 2000-1-1"}, ["2000-01-01T00:00:01", "2000-01-01T00:01"]),
        ([1, 2], {"units": "days since 1582-1-1"}, ["1", "2"]),
        ([1, 2], {"units": "days since 1-1-1"}, ["1", "2"]),
        ([1, 2], {"units": "days since 2000-1-1", "calendar": "noleap"}, ["1", "2"]),
        ([1, 2], {"units": "days since 2000-13-1"}, ["1", "2"]),
        (
            [0.25, 123456789, 123456788, 0, 1 / 3],
            {},
            ["0.25", "123456789", "123456788", "0", "0.3333333"],
        ),
        ([[b"a", b"b", b" "], [b"c", b"", b""]], {}, ["ab", "c"]),
        ([b"a", b"b"], {}, ["a", "b"]),
    ],
)
def test_a_netcdf_coordinate_is_spelled_as_dates_numbers_or_words(values, about, expected):
    assert spelled(variable(values, **about)) == expected


@pytest.mark.parametrize(
    ("about", "gaps"),
    [
        ({}, [-32767]),
        ({"_FillValue": -32768, "missing_value": [32767, 5]}, [-32768, 5, 32767]),
        ({"_FillValue": 65541, "missing_value": -65526}, []),  # which would wrap to 5 and 10
        ({"valid_range": [5, 10]}, [-32768, -32767, 0, 32767]),
        ({"valid_range": [18.0, 33.0]}, [-32768, -32767, 0, 32767]),
        ({"valid_range": [18.5, 33.5]}, [-32768, -32767, 0, 5, 32767]),
        ({"valid_range": [17.5, 32.5]}, [-32768, -32767, 0, 10, 32767]),
    ],
)
def test_netcdf_limits_of_the_packed_type_are_for_the_packed_values(about, gaps):
    raw = np.array([-32768, -32767, 0, 5, 10, 32767], "i2")
    real = unpacked(variable(raw, scale_factor=3, add_offset=3, **about), quietly)
    assert np.array_equal(real, np.where(np.isin(raw, gaps), np.nan, 3.0 * raw + 3), equal_nan=True)


def test_netcdf_marks_the_unwritten_cells_of_each_type():
    marks = {"i4": 1 - 2**31, "f4": 15 * 2.0**119, "f8": 15 * 2.0**119}
    for dtype, mark in marks.items():
        assert np.isnan(unpacked(variable(np.array([mark, 1], dtype)), quietly)).tolist() == [1, 0]


def test_a_model_takes_the_first_reading_that_has_half_of_its_variables(tmp_path):
    known, path = table(normal(5, 6)), measured(tmp_path / "new.csv")
    readings = [table(normal(3, p)) for p in (1, 2, 3, 4)]
    for offered, taken in (([0, 1, 2], 2), ([0, 3, 2], 3), ([0, 1, 1], 0)):
        queue = [readings[index] for index in offered]
        new = further.read_further(path, known, lambda *_, queue=queue: queue.pop(0), quietly)
        assert new.values is readings[taken].values


@pytest.mark.parametrize(("points", "moved"), [(8, False), (15, False), (16, True), (30, True)])
def test_new_spectra_are_interpolated_unless_they_are_a_few_bands(tmp_path, points, moved):
    axis = np.linspace(400, 478, points)
    known, new = spectra(normal(5, 40)), spectra(np.outer([1, 2, 3], axis), axis)
    found = further.read_further(measured(tmp_path / "new.csv"), known, lambda *_: new, quietly)
    assert np.allclose(found.values, np.outer([1, 2, 3], known.axis if moved else axis))


@pytest.mark.parametrize(
    ("above", "names"),
    [
        ([], ["Sheet column 2", "Sheet column 3", "Sheet column 4"]),
        (["id,a,b,c"], "abc"),
        (["a,b,c"], "abc"),
        ([",a,b,c", "name,mg,cm,kg"], "abc"),
        (["Study,2020,,", "id,a,b,c"], "abc"),
        (["Study,,,", "id,,,c"], ["Sheet column 2", "Sheet column 3", "c"]),
    ],
)
def test_a_sheets_header_is_the_first_of_the_fullest_rows_above_the_samples(tmp_path, above, names):
    rows = [f"s{i},{'xy'[i % 2]},{'uv'[i // 3]},{'pqr'[i % 3]}" for i in range(6)]
    (path := tmp_path / "sheet.csv").write_text("\n".join(above + rows))
    joined = join_sample_sheet(table(normal(6, 2)), path)
    assert [own.name for own in joined.annotations] == [*names]
    assert joined.annotations[0].spelled(np.arange(6)) == [*"xyxyxy"]


def test_the_summary_has_the_group_test_that_was_asked_for():
    x, kinds = normal(12, 1), "aabbcc" * 2
    project = Project(table(x, kind=kinds), view=requesting(View(), groups="kind"))
    facts = summary(Analysis.of(project), [])["group_test"]
    groups = [x[np.array([*kinds]) == kind, 0] for kind in "abc"]
    assert (facts["annotation"], facts["f"]) == ("kind", pytest.approx(stats.f_oneway(*groups)[0]))
    assert "group_test" not in summary(Analysis.of(Project(project.dataset)), [])


@pytest.mark.parametrize("animals", ["--ppqqrr", "p-pqqq-p", "-pqqpp--"])
def test_samples_of_no_known_animal_are_each_held_out_alone(animals):
    names = [name.strip("-") for name in animals]
    found = accuracy(fit(table(normal(8, 3), "kind", kind="aabbabab", by=names)), together="by")
    sets = {
        tuple(j for j in range(8) if j == i or own == names[j] != "") for i, own in enumerate(names)
    }
    assert {tuple(trial.rows) for trial in found.trials} == sets
