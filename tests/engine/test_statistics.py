import json
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from engine import DataError, Dataset, Settings, analyse, read
from engine.base.errors import quietly
from engine.data.dataset import Annotation
from engine.fit.new_samples import project
from engine.measures import groups, retention, variables
from engine.measures.accuracy import accuracy
from engine.measures.adequacy import adequacy
from engine.measures.group_test import group_test, permanova
from engine.measures.outliers import new_outliers, outliers
from engine.measures.rotation import Rotated
from engine.measures.stability import intervals, shrunken_scores, too_close
from engine.measures.verdicts import verdicts
from engine.project import grouping
from engine.project.editing import read_again
from engine.project.file import open_project, save_project
from engine.project.project import Analysis, Project

from ..helpers import IRIS, WINE, command, low_rank, read_csv


def fit(x, labels=None, **settings):
    return analyse(Dataset.from_array(x, labels), Settings(**settings))


def annotated(x, **columns):
    made = tuple(Annotation.from_codes(name, np.array(c, float)) for name, c in columns.items())
    return replace(Dataset.from_array(x), annotations=made)


@pytest.mark.parametrize("scale", ["none", "standard"])
@pytest.mark.parametrize(("n", "p"), [(12, 2000), (24, 500), (50, 10), (100, 50), (500, 20)])
def test_limits_hold_their_rate_and_find_planted_outliers(n, p, scale):
    rates = []
    for seed in range(max(300 // n, 3)):
        x = low_rank(n + 120, p, noise=1, seed=seed)
        x[-20:] += 4 * np.random.default_rng(seed + 100).normal(size=(20, p))
        result = fit(x[:n], scale=scale)
        k = retention.starting_count(result).k
        new = new_outliers(project(result, Dataset.from_array(x[n:])), result, k).robust.flagged
        rates.append(
            [outliers(result, k).robust.flagged.mean(), new[:100].mean(), new[100:].mean()]
        )
    training, unseen, planted = np.mean(rates, axis=0)
    assert 0.005 < training <= 0.1 and 0.005 < unseen <= 0.1 and planted >= 0.8


def test_held_out_gasoline_is_flagged_at_the_same_rate(data):
    x, rates = read(data / "gasoline.csv").values, []
    for seed in range(15):
        order = np.random.default_rng(seed).permutation(60)
        result = fit(x[order[:40]])
        new, k = (
            project(result, Dataset.from_array(x[order[40:]])),
            retention.starting_count(result).k,
        )
        rates.append(new_outliers(new, result, k).robust.flagged.mean())
    assert np.mean(rates) <= 0.1


def test_few_samples_are_not_judged():
    x = low_rank(8, 30)
    x[0] += 50
    found = outliers(fit(x), 2).robust
    assert not found.judged and not found.flagged.any()


def test_verdicts_name_the_variable_and_the_class():
    iris = read(IRIS)
    x = np.column_stack([iris.values, np.ones(150)])
    result, new = fit(x, iris.classes.values, scale="standard"), x[[0, 120, 60]]
    new[1, 4], new[2, 1] = 2, 9
    found = verdicts(project(result, Dataset.from_array(new)), result, 2, quietly)
    assert found.usual == found.strict == ["pass", "fail", "fail"]
    assert found.responsible[:2] == ["", "variable 5"] and found.nearest[:2] == ["0", "2"]


def test_held_out_scores_shrink_as_new_ones_do():
    x = low_rank(230, 2000, rank=2, noise=12)
    result = fit(x[:30])
    new = project(result, Dataset.from_array(x[30:])).scores(2).std(axis=0)
    assert_allclose(shrunken_scores(result, (0, 1), quietly).std(axis=1), new, rtol=0.3)
    assert shrunken_scores(analyse(read(IRIS)), (0, 1), quietly) is None


@pytest.mark.parametrize("scale", ["none", "standard"])
@pytest.mark.parametrize("shape", [(12, 2000), (24, 200), (100, 50), (500, 20)])
def test_the_start_is_the_true_rank(shape, scale):
    assert (
        Analysis.of(
            Project(Dataset.from_array(low_rank(*shape, noise=0.5)), Settings(scale=scale))
        ).start.k
        == 3
    )


def test_a_faint_third_component_is_kept_and_iris_starts_at_two():
    random = np.random.default_rng(0)
    x = (random.normal(size=(40, 3)) * [100, 5, 0.3]) @ random.normal(size=(3, 600))
    assert retention.starting_count(fit(x + 0.1 * random.normal(size=x.shape))).k == 3
    assert retention.starting_count(analyse(read(IRIS))).k == 2


def test_q_squared_is_a_prediction_of_each_cell_from_the_others():
    x = low_rank(7, 5, rank=2, noise=0.3)  # seven folds, so each sample is left out alone
    errors = total = 0
    for i in range(7):
        others = np.delete(x, i, 0)
        z, v = x[i] - others.mean(0), np.linalg.svd(others - others.mean(0))[2][:2].T
        for j in range(5):
            errors += (z[j] - v[j] @ np.linalg.lstsq(np.delete(v, j, 0), np.delete(z, j))[0]) ** 2
        total += z @ z
    assert retention.q_squared(fit(x))[1] == pytest.approx(1 - errors / total)


def test_the_elbow_ignores_how_many_were_computed_and_kaiser_needs_tall_data():
    x = low_rank(60, 200, rank=4, noise=1)
    assert {retention.elbow(fit(x, max_components=most)) for most in (8, 20, None)} == {4}
    assert "Kaiser" not in retention.quick_rules(fit(x, scale="standard"))


def test_noise_follows_nothing_and_confounding_is_named():
    random = np.random.default_rng(0)
    columns = {"a": [0, 0, 0, 1, 1, 1], "b": [0, 1] * 3, "c": [0, 0, 1, 1, 2, 2]}
    runs = [analyse(annotated(random.lognormal(size=(6, 40)), **columns)) for _ in range(300)]
    assert np.mean([bool(groups.associations(run).findings) for run in runs]) < 0.085
    twins = annotated(low_rank(6, 9), a=columns["a"], b=columns["b"], day=[5, 5, 5, 2, 2, 2])
    assert [text[:24] for text in groups.associations(analyse(twins)).confounded] == [
        "a and day are confounded"
    ]


def test_raw_counts_follow_their_total_but_mixed_units_do_not():
    random = np.random.default_rng(0)
    x = random.poisson(np.outer(random.uniform(1, 3, 8), random.lognormal(4, 1, 500)))
    found = groups.associations(fit(x, scale="standard"))
    assert found.findings[0].startswith("PC1 follows each sample's total")
    wine = groups.associations(analyse(read(WINE), Settings(scale="none")))
    assert wine.shares["Sample total"][0] > 0.9 and "total" not in " ".join(wine.findings)


@pytest.mark.parametrize("together", ["", "specimen"])
def test_replicates_share_a_fold(together):
    random, specimen = np.random.default_rng(0), np.arange(180) // 3
    x = random.normal(size=(60, 40))[specimen] + 0.2 * random.normal(size=(180, 40))
    dataset = annotated(x, specimen=specimen, kind=random.integers(2, size=60)[specimen])
    found = accuracy(analyse(replace(dataset, label="kind")), together=together)
    assert all(set(np.bincount(specimen[trial.rows])) <= {0, 3} for trial in found.trials)
    assert found.curve("nearest_neighbour").mean() < 0.65


def test_rotation_and_adequacy_match_r(shared, tmp_path):
    fields = shared / "reference/fields"
    right = json.loads((fields / "expected/rotation.json").read_text())
    result = analyse(read(fields / "data/bfi.csv"))
    assert retention.starting_count(result).k == 5
    promax, found = Rotated.of(result, "promax", 5).rotation(), adequacy(result)
    reference = np.array(right["promax_kaiser"]["pattern"])
    assert_allclose(promax.pattern, reference, atol=1e-6)
    assert_allclose(promax.correlations, right["promax_kaiser"]["correlations"], atol=1e-6)
    assert_allclose(found.by_variable, right["kmo_by_variable"], rtol=1e-8)
    assert not command(
        "run", fields / "data/bfi.csv", "--out", tmp_path, "--rotate", "varimax", "--components", 5
    ).returncode
    for name, key in (("loadings", "loadings"), ("scores", "first_10_scores")):
        table = [
            [float(row[f"RC{i}"]) for i in range(1, 6)]
            for row in read_csv(tmp_path / f"rotated_{name}.csv")
        ]
        assert_allclose(table[: len(right["varimax"][key])], right["varimax"][key], atol=1e-6)
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert_allclose(
        [summary["kmo"], summary["bartlett"]["chi_squared"]],
        [right["kmo"], right["bartlett"]["chisq"]],
        rtol=1e-8,
    )
    assert float(read_csv(tmp_path / "loadings.csv")[0]["PC1"]) == pytest.approx(
        result.components[0, 0]
    )


@pytest.mark.parametrize("method", ["varimax", "promax", "oblimin"])
def test_a_rotation_rebuilds_the_same_data(method):
    result = analyse(read(WINE)).with_flips([1])
    turned, z = Rotated.of(result, method, 3), result.standardised(slice(None))
    scores = np.column_stack([turned.score(index) for index in range(4)])
    assert_allclose(scores, turned.scores(4), atol=1e-10)
    assert_allclose(
        scores @ turned.loadings(slice(4)), result.scores(4) @ result.loadings(slice(4)), atol=1e-9
    )
    assert_allclose(np.cov(scores[:, :3].T), turned.rotation().correlations, atol=1e-9)
    assert_allclose(
        variables.correlations(turned, slice(4)), np.corrcoef(z.T, scores.T)[:13, 13:], atol=1e-9
    )


def test_oblimin_is_at_the_minimum_of_its_criterion():
    pattern, to_scores = Rotated.of(analyse(read(WINE)), "oblimin", 3).rotation()
    plain = pattern @ to_scores.T
    plain /= np.linalg.norm(plain, axis=1, keepdims=True)

    def criterion(axes):
        squares = (plain @ np.linalg.inv(axes / np.linalg.norm(axes, axis=0)).T) ** 2
        return (squares.sum(axis=1) ** 2).sum() - (squares**2).sum()

    nudges = 1e-4 * np.random.default_rng(0).normal(size=(40, 3, 3))
    assert criterion(to_scores) < min(criterion(to_scores + nudge) for nudge in nudges)


def test_permanova_matches_vegan(shared, tmp_path):
    fields = shared / "reference/fields"
    right = json.loads((fields / "expected/permanova.json").read_text())
    options = (
        "--sample-sheet",
        fields / "data/dune_samples.csv",
        "--step",
        "hellinger",
        "--scale",
        "none",
    )
    done = command(
        "run", fields / "data/dune.csv", "--out", tmp_path, *options, "--group-test", "management"
    )
    assert not done.returncode, done.stderr
    found = json.loads((tmp_path / "summary.json").read_text())["group_test"]
    assert_allclose(
        [found["r2"], found["f"], found["dispersion_f"]],
        [right["R2"], right["pseudo_F"], right["dispersion_F"]],
        rtol=1e-8,
    )
    assert abs(found["p"] - right["p"]) < 0.003 and len(read_csv(tmp_path / "group_test.csv")) == 7


def test_permanova_of_one_variable_is_anova():
    x, codes = np.random.default_rng(1).normal(size=(30, 1)), np.arange(30) % 3
    right, found = stats.f_oneway(*(x[codes == code, 0] for code in range(3))), permanova(x, codes)
    assert found.f == pytest.approx(right.statistic) and abs(found.p - right.pvalue) < 0.03
    with pytest.raises(DataError, match="no annotation"):
        group_test(fit(x), "absent")


def test_bootstrap_intervals_cover_the_true_share():
    spreads, hits = np.array([4, 2, 1, 1, 1]), []
    for seed in range(40):
        x = np.random.default_rng(seed).normal(size=(100, 5)) * spreads
        shares = intervals(fit(x), 2).shares
        hits += [*((shares.low < (true := spreads[:2] ** 2 / 23)) & (true < shares.high))]
    assert 0.85 <= np.mean(hits) < 1
    assert too_close(fit(x), (0, 1)) == [] and too_close(fit(x[:, 1:4]), (0, 1)) == [1]


def test_made_groups_and_supplementary_samples_survive_saving_and_reading_again(tmp_path):
    work, chosen = Project(read(IRIS)), np.arange(150) < 5
    work = grouping.with_annotation(work, grouping.from_selection(work, "Lot", "first", chosen))
    save_project(Analysis.of(grouping.with_supplementary(work, chosen)), tmp_path / "a.screeline")
    saved = open_project(tmp_path / "a.screeline").project
    again = Analysis.of(read_again(saved, saved.dataset.options, quietly))
    assert again.dataset.annotation("Lot").spelled([4, 5]) == ["first", "other"]
    assert again.new.rows.tolist() == [0, 1, 2, 3, 4] and len(again.result.rows) == 145
    made = grouping.from_names("", ["WT_day3_a", "KO-day10", "7"], [0, 2])
    assert made.spelled([0, 1, 2]) == ["WT 3", "KO 10", "7"]
