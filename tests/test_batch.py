"""The batch run's preparation options, and every column of the model's tables."""

import json
import shutil

import numpy as np
import pytest
from numpy.testing import assert_allclose

from main import main

from .engine.test_presets import counts
from .helpers import IRIS, WINE, command, low_rank, read_csv, write_table


def run(source, out, *options):
    assert main(["run", str(source), "--out", str(out), *map(str, options)]) == 0
    return json.loads((out / "summary.json").read_text(encoding="utf-8"))


def numbers(path, first=1, last=None):
    return np.array(
        [[float(cell) for cell in [*row.values()][first:last]] for row in read_csv(path)]
    )


@pytest.fixture
def genes(tmp_path):
    x = counts(genes=700)
    rows = [[f"ENSG{i:011}", *row] for i, row in enumerate(x.T.tolist())]
    return write_table(tmp_path / "counts.csv", ["gene", *(f"s{i}" for i in range(12))], rows)


def test_every_column_of_the_model_s_tables(tmp_path):
    x = np.loadtxt(IRIS, delimiter=",", skiprows=1, usecols=range(4))
    flags = (
        "--means-and-scales --variables --whitened-scores --prepared --rebuilt --completed --npz"
    )
    summary = run(IRIS, tmp_path, "--step", "sqrt", "--components", 2, *flags.split())
    mean, scale = np.sqrt(x).mean(axis=0), np.sqrt(x).std(axis=0, ddof=1)
    z = (np.sqrt(x) - mean) / scale
    values, vectors = np.linalg.eigh(z.T @ z / 149)
    values, vectors = values[::-1], vectors[:, :1:-1]
    vectors = vectors * np.sign(vectors[np.abs(vectors).argmax(axis=0), [0, 1]])
    scores = z @ vectors
    r = np.corrcoef(z.T, scores.T)[:4, 4:]
    wanted = {
        "variance": np.column_stack([values, values / 4, values.cumsum() / 4]),
        "loadings": vectors,
        "means_and_scales": np.column_stack([mean, scale]),
        "variables": np.hstack([r, r**2, 100 * vectors**2]),
        "prepared": np.sqrt(x),
        "completed": x,
        "rebuilt": (scores @ vectors.T * scale + mean) ** 2,
    }
    for name, table in wanted.items():
        assert_allclose(numbers(tmp_path / f"{name}.csv"), table, atol=1e-10, err_msg=name)
    assert_allclose(numbers(tmp_path / "scores.csv", 1, 3), scores, atol=1e-10)
    assert_allclose(
        numbers(tmp_path / "whitened_scores.csv", 1, 3), scores / values[:2] ** 0.5, atol=1e-10
    )
    arrays = {"eigenvalues": values, "ratios": values / 4, "components": vectors.T}
    with np.load(tmp_path / "results.npz") as found:
        for name, array in (arrays | {"scores": scores, "mean": mean, "scale": scale}).items():
            assert_allclose(found[name], array, atol=1e-10, err_msg=name)
        assert [*found["variables"]] == [
            row["variable"] for row in read_csv(tmp_path / "loadings.csv")
        ]
    assert_allclose([*summary["eigenvalues"], summary["total_variance"]], [*values, 4])
    assert summary["steps"] == ["sqrt"] and "Square roots were taken." in summary["methods"]


@pytest.mark.parametrize(
    ("options", "preset", "scale", "steps"),
    [
        ("", "counts", "none", "drop-low normalise vst most-variable"),
        ("--prepare none", "none", "standard", ""),
        ("--scale auto", "none", "standard", ""),
        ("--transform none", "none", "standard", ""),
        ("--step snv --transform log2 --normalise total", "none", "standard", "normalise log snv"),
        ("--prepare abundances --scale pareto --step snv", "abundances", "pareto", "hellinger snv"),
        ("--prepare auto --scale range", "counts", "range", "drop-low normalise vst most-variable"),
    ],
)
def test_what_turns_the_preset_off(genes, tmp_path, options, preset, scale, steps):
    summary = run(genes, tmp_path / "out", *options.split())
    found = " ".join(step.partition(":")[0] for step in summary["steps"])
    assert (summary["preset"], summary["scale"], found, summary["doubts"]) == (
        preset,
        scale,
        steps,
        [],
    )


def test_a_project_and_its_recipe_keep_the_preset(genes, tmp_path):
    first = run(genes, tmp_path / "a", "--save", project := tmp_path / "no suffix")
    assert run(project, tmp_path / "b") == first
    assert run(project, tmp_path / "c", "--scale", "pareto")["steps"] == first["steps"]
    assert run(project, tmp_path / "d", "--prepare", "none")["steps"] == []
    assert run(WINE, tmp_path / "e", "--recipe", project)["preset"] == "counts"


def test_a_doubt_is_printed_and_listed(tmp_path):
    shares = 100 * np.random.default_rng(0).dirichlet([2] * 4, 20)
    source = write_table(tmp_path / "rocks.csv", ["SiO2", "FeO", "CaO", "MgO"], shares)
    done = command("run", source, "--out", tmp_path / "out")
    (doubt,) = json.loads((tmp_path / "out/summary.json").read_text(encoding="utf-8"))["doubts"]
    assert "adds up to about 100" in doubt and done.stdout.endswith(f"Doubt: {doubt}\n")


def test_a_project_cannot_take_the_name_of_a_result(tmp_path):
    done = command(
        "run", IRIS, "--out", tmp_path / "a", "--save", tmp_path / "a/scores.csv", "--overwrite"
    )
    assert done.returncode == 2 and "one of the results" in done.stderr
    assert not list(tmp_path.iterdir())


def test_overwriting_leaves_nothing_of_the_earlier_model(tmp_path):
    run(IRIS, tmp_path, "--outliers")
    for name in ("mine.txt", "rebuilt.csv"):
        (tmp_path / name).write_text("kept")
    summary = run(WINE, tmp_path, "--overwrite")
    others = {path.name for path in tmp_path.iterdir()} - set(summary["files"])
    assert (
        others == {"summary.json", "mine.txt", "rebuilt.csv"}
        and "rebuilt.csv" in summary["notes"][-1]
    )


def test_a_bug_of_ours_is_not_blamed_on_the_file(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("engine.readers.adjusted", lambda *_: 1 / 0)
    assert main(["run", str(IRIS), "--out", str(tmp_path)]) == 1
    said = capsys.readouterr().err
    assert "ZeroDivisionError" in said and "inside Screeline" in said and "damaged" not in said


def test_text_that_has_to_be_cut_is_said_to_be(tmp_path):
    rows = [[f"s{i}" if i else "L" * 40_000, *row] for i, row in enumerate(low_rank(400, 3))]
    source = write_table(tmp_path / "t.csv", ["id", *"abc"], rows)
    notes = " ".join(run(source, tmp_path / "out", "--tables", "xlsx", "--npz")["notes"])
    assert "1 text was cut to the 32,767" in notes and "names were cut to 25,000" in notes


def test_a_column_of_text_can_be_a_variable(shared, tmp_path):
    folder = shared / "reference" / "fields"
    wanted = json.loads((folder / "expected/famd.json").read_text(encoding="utf-8"))["ratios"]
    source = shutil.copy(folder / "data/geomorphology.csv", tmp_path)
    summary = run(source, tmp_path / "out", "--role", "2-12=variable")
    assert_allclose(summary["ratios"], wanted, atol=1e-10)
