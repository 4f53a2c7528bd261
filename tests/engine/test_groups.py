"""What components follow, whether groups differ, and how well they can be told apart."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.neighbors import KNeighborsClassifier

from engine import DataError
from engine.base import blocks
from engine.base.errors import quietly
from engine.data.dataset import Annotation
from engine.measures import accuracy as accuracies
from engine.measures import group_test as testing
from engine.measures import groups, significance
from engine.measures.accuracy import Accuracy, Trial, accuracy, why_no_accuracy
from engine.measures.adequacy import adequacy
from engine.measures.group_test import GroupTest, Outcome, Pair, group_test, permanova
from engine.measures.outlines import ellipse
from engine.measures.replicates import near_duplicates

from ..helpers import low_rank
from .made import correlated, fit, normal, table, uncorrelated


@pytest.mark.parametrize(
    ("p", "words"),
    [(0.0009, "p < 0.001"), (0.001, "p = 0.001"), (0.0987, "p = 0.099"), (0.123, "p = 0.12")],
)
def test_p_in_words(p, words):
    assert significance.p_in_words(p) == words


def test_a_link_is_anova_or_regression_over_the_known_samples():
    values, codes = normal(12), np.array([0, 0, 0, 2, 2, 2, 3, 3, 3, 3, -1, 0])
    values[-1] = np.nan
    found = groups.link(Annotation("", codes, tuple("abcd")), values)
    anova = stats.f_oneway(values[:3], values[3:6], values[6:10])
    assert found[1:] == (2, 10) and significance.f_test(*found) == pytest.approx(anova.pvalue)
    numbers = np.where(codes < 0, np.nan, codes)
    found, line = (
        groups.link(Annotation("", numbers), values),
        stats.linregress(codes[:10], values[:10]),
    )
    assert_allclose([*found, significance.f_test(*found)], [line.rvalue**2, 1, 10, line.pvalue])
    assert groups.link(Annotation("", np.ones(12)), values) == (0, 0, 11)
    for texts in ("aaaaa", "abcab"):
        assert groups.link(Annotation.from_text("", texts), values[:5]) == (0, 0, 5)
    assert groups.link(Annotation.from_text("", "aabb"), np.ones(4)) == (0, 1, 4)


@pytest.mark.parametrize(
    ("link", "adjusted"),
    [((0.8, 2, 11), 0.75), ((0.8, 1, 4), 0.7), ((0.8, 1, 3), np.nan), ((0.1, 3, 9), 0)],
)
def test_adjusted_r_squared(link, adjusted):
    assert_allclose(groups.Link(*link).adjusted, adjusted)


def followed(x, **columns):
    return groups.associations(fit(table(x, **columns)))


def test_a_finding_names_the_two_strongest_annotations_that_explain_half():
    x = uncorrelated(41, 3) * [3, 2, 1]

    def explaining(share, column=0, seed=1):
        return correlated(x[:, column], (1 - (1 - share) * 39 / 40) ** 0.5, seed)

    columns = {"a": explaining(0.6), "b": explaining(0.7, seed=2), "c": explaining(0.55, seed=3)}
    found = followed(x, **columns, d=explaining(0.49, 1), e=explaining(0.51, 2))
    assert found.findings == ["PC1 follows b, R² 0.70, and a, R² 0.60.", "PC3 follows e, R² 0.51."]
    assert found.components == ["PC1", "PC2", "PC3"] and found.shares["d"][1] == pytest.approx(0.49)


@pytest.mark.parametrize(("p", "findings"), [(0.0082, 1), (0.0085, 0)])
def test_a_finding_is_corrected_for_all_six_pairs_of_component_and_annotation(p, findings):
    x, f = uncorrelated(8, 3) * [3, 2, 1], stats.f.isf(p, 1, 6)
    dose = correlated(x[:, 0], (f / (f + 6)) ** 0.5)
    assert len(followed(x, dose=dose, side="abababab").findings) == findings


def sized(p=20, spread=1.0):
    return 50 + spread * uncorrelated(40, p + 1)[:, :1] + uncorrelated(40, p + 1)[:, 1:]


@pytest.mark.parametrize(
    ("x", "named"),
    [
        (sized(), True),
        (sized(19), False),
        (sized() - 50, False),
        (sized() - sized().min(), True),
        # The totals vary (1 + 20 s²) / (1 + s²) times as much as those of unrelated variables.
        (sized(spread=0.2**0.5), True),
        (sized(spread=0.175**0.5), False),
    ],
)
def test_the_total_is_named_only_where_many_amounts_rise_together(monkeypatch, x, named):
    monkeypatch.setattr(blocks, "BLOCK_CELLS", 200)
    found = followed(x)
    assert found.findings == (["PC1 follows each sample's total, R² 1.00."] if named else [])
    assert found.shares["Sample total"][0] == pytest.approx(1)


def test_percentages_have_no_total_to_follow_and_gaps_are_followed():
    assert not followed(sized() / sized().sum(axis=1, keepdims=True)).shares
    x = normal(20, 6) * 0.01
    x[:10, :3] += 5
    x[:10, 5] = np.nan
    found = groups.associations(fit(x, missing="mean"))
    assert found.findings == ["PC1 follows each sample's share of gaps, R² 1.00."]
    totals = stats.linregress(np.nansum(x, axis=1), fit(x, missing="mean").score(1)).rvalue
    assert found.shares["Sample total"][1] == pytest.approx(max(1 - (1 - totals**2) * 19 / 18, 0))


HALVES = "a" * 20 + "b" * 20


@pytest.mark.parametrize(
    ("other", "confounded"),
    [
        ("y" + "x" * 19 + "y" * 19 + "x", True),  # Cramér's V² is 0.81
        ("yy" + "x" * 18 + "y" * 19 + "x", False),  # 0.72
        ("x" * 10 + "y" * 10 + "z" * 20, True),
        ("x" * 14 + "y" * 12 + "z" * 14, False),
        (["x"] * 12 + [""] * 16 + ["y"] * 12, True),
        (["x"] * 10 + ["y"] * 10 + [""] * 20, False),
        (correlated(np.arange(40) // 20, 0.9), True),
        (correlated(np.arange(40) // 20, 0.89), False),
    ],
)
def test_annotations_that_go_together_are_confounded(other, confounded):
    x = np.c_[np.arange(40) // 20, 0.1 * normal(40, 2)]
    for columns in ({"half": HALVES, "other": other}, {"other": other, "half": HALVES}):
        assert len(followed(x, **columns).confounded) == confounded
        assert (
            len(followed(np.c_[correlated(np.arange(40), 0)], **columns).confounded) == confounded
        )


def test_an_ellipse_needs_four_samples_and_goes_once_round():
    assert ellipse(*normal(2, 3)) is None
    x, y = ellipse(*uncorrelated(4, 2).T, level=0.9)
    assert_allclose(np.hypot(x, y) ** 2, 3 * stats.f.ppf(0.9, 2, 2))
    assert abs(np.diff(np.unwrap(np.arctan2(y, x))).sum()) == pytest.approx(2 * np.pi)


@pytest.mark.parametrize(
    ("p", "pairs", "spread", "verdict", "ending"),
    [
        (0.01, [0.01], 0.5, "differ", "; their spreads are not shown to differ (p = 0.50)."),
        (0.01, [0.01, 0.2], 0.5, "differ", ", clearly so in 1 of 2 pairs; their spreads are not"),
        (0.01, [0.01, 0.04, 0.2], 0.5, "differ", ", clearly so in 2 of 3 pairs"),
        (0.01, [], 0.02, "differ", "; their spreads are unequal (p = 0.020), which alone can"),
        (
            0.06,
            [0.01] * 3,
            0.02,
            "do not differ significantly",
            "; their spreads are unequal (p = 0.020).",
        ),
    ],
)
def test_the_group_test_in_a_sentence(p, pairs, spread, verdict, ending):
    outcome = Outcome(0.25, 4, p, 30, 999)
    test = GroupTest(
        "site", (), outcome, [Pair("", "", outcome, q) for q in pairs], 1, spread, False
    )
    facts = f"PERMANOVA R² = 0.25, F = 4.00, p = {p:.3f} in 999 permutations"
    assert test.sentence().startswith(f"The groups of site {verdict} ({facts}){ending}")
    assert ", on 30 samples drawn at random)" in replace(test, excerpt=True).sentence()


def test_permanova_counts_the_relabellings_that_part_the_groups_as_well():
    x, codes = np.array([[0.0], [1], [10], [11], [12]]), np.array([0, 0, 1, 1, 1])
    assert permanova(x, codes).p == pytest.approx(1 / 10, abs=0.01)  # of ten ways to choose two
    assert permanova(np.ones((5, 1)), codes)[:3] == (0, 0, 1)


@pytest.mark.parametrize(("p", "most"), [(4, None), (4, 2), (30, 2)])
def test_the_groups_are_tested_on_all_the_variance_however_few_components_are_computed(p, most):
    x = normal(13, p) * np.arange(1, p + 1) + 7
    result = fit(table(x, site=[*"aaaabbbbcccc", ""]), scale="standard", max_components=most)
    found, parts = group_test(result, "Site"), np.split(stats.zscore(x, ddof=1)[:12], 3)
    within = sum(4 * part.var(axis=0).sum() for part in parts)
    assert found.outcome.r2 == pytest.approx(1 - within / 12 / np.vstack(parts).var(axis=0).sum())
    spread = stats.f_oneway(*(np.linalg.norm(part - part.mean(axis=0), axis=1) for part in parts))
    assert_allclose([found.spread_f, found.spread_p], spread)
    assert [pair[:2] for pair in found.pairs] == [("a", "b"), ("a", "c"), ("b", "c")]
    assert not found.excerpt and found.outcome.samples == 12


def test_two_groups_are_one_pair_and_two_lone_samples_are_none(monkeypatch):
    two = group_test(fit(table(normal(3, 2), site="aab")), "site")
    assert [(pair.outcome, pair.adjusted) for pair in two.pairs] == [(two.outcome, two.outcome.p)]
    lone = group_test(fit(table(normal(4, 2), site="aabc")), "site")
    assert [pair[:2] for pair in lone.pairs] == [("a", "b"), ("a", "c")]
    monkeypatch.setattr(testing, "MOST_SAMPLES", 10)
    drawn = group_test(fit(table(normal(40, 2), half=HALVES)), "half")
    assert drawn.excerpt and drawn.outcome.samples == 10


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("one", "one has 1 group among 4 samples"),
        ("each", "each has 4 groups among 4 samples"),
        ("weight", "weight holds measurements"),
        ("v1", "v1 is one of the variables"),
        ("site", "There are one, each, weight"),
    ],
)
def test_a_group_test_that_cannot_be_made_says_why(name, cause):
    result = fit(table(normal(4, 2), one="aaaa", each="abcd", weight=[0.5, 1, 1, 2]))
    with pytest.raises(DataError, match=cause):
        group_test(result, name)


def test_bartletts_test_and_the_kmo_of_two_variables():
    first = normal(20)
    found = adequacy(fit(np.c_[first, np.ones(20), correlated(first, 0.6)]))
    chi_squared = -17.5 * np.log(1 - 0.36)
    assert_allclose(found.by_variable, [0.5, np.nan, 0.5])
    assert found.p == pytest.approx(stats.chi2.sf(chi_squared, 1))
    assert found.sentence() == "KMO = 0.50; Bartlett's test of sphericity χ²(1) = 7.8, p = 0.005."
    x = low_rank(7, 6, noise=1)
    chi_squared = -(6 - 17 / 6) * np.log(np.linalg.det(np.corrcoef(x.T)))
    assert adequacy(fit(x))[2:4] == pytest.approx((chi_squared, 15))
    for undefined in (x[:, :1], x[:6], np.c_[x[:, :3], 1e3 * x[:, :3].sum(axis=1)]):
        assert adequacy(fit(undefined)) is None


def test_the_figures_of_an_accuracy_curve():
    truths, rows = ([0, 0, 1, 2], [0, 1]), ([7, 3, 4, 5], [1, 2])
    trials = [Trial(np.zeros((1, 3)), None, None, *map(np.array, own)) for own in zip(truths, rows)]
    guesses = {1: [1, 1, 1, 1, 1, 1], 2: [0, 0, 1, 2, 0, 0], 3: [0, 0, 1, 2, 1, 1]}
    predictions = {k: {"m": np.array(own)} for k, own in guesses.items()}
    found = Accuracy(tuple("abc"), trials, None, [1, 2, 3], predictions, "")
    assert_allclose(found.curve("m"), [2 / 6, 5 / 6, 5 / 6])
    assert_allclose(found.errors("m"), [stats.sem([0.25, 0.5]), 0.25, 0.25])
    assert (found.chance, found.levels_off("m"), found.most) == (0.5, 2, 3)
    assert found.confusion(predictions[2]["m"]).tolist() == [[3, 0, 0], [1, 1, 0], [0, 0, 1]]
    assert found.taken_for(0, 1, 1, "m").tolist() == [1, 3, 7]
    assert found.taken_for(0, 0, 99, "m").tolist() == [3, 7]


@pytest.mark.parametrize(
    ("classes", "possible"), [("aabb", True), ("aaab", False), (["a", "a", "", ""], False)]
)
def test_accuracy_needs_two_classes_of_two(classes, possible):
    dataset = table(normal(4, 2), "kind", kind=classes)
    assert (why_no_accuracy(fit(dataset), dataset.classes) == "") == possible


def classed(kinds, **columns):
    x = normal(len(kinds), 3) + 20 * np.array([[kind.strip().lower() == "b"] for kind in kinds])
    return table(x, "kind", kind=kinds, **columns)


def test_folds_hold_each_sample_of_a_known_class_once():
    found = accuracy(fit(classed([*"ab" * 10, ""]), excluded_samples=(0,)))
    assert sorted(found.rows) == [*range(1, 20)] and (found.truth == found.rows % 2).all()
    assert [len(trial.known) + len(trial.truth) for trial in found.trials] == [19] * 5
    assert (
        found.method == "5-fold stratified cross-validation on 19 samples, refitted for each fold."
    )
    assert found.counts == [1, 2, 3] and (found.curve("nearest_centroid") == 1).all()


def test_a_test_sets_classes_are_matched_by_name():
    result = fit(classed("aabb"))
    found = accuracy(result, classed(["B ", "c", "", "a"]))
    assert found.levels == ("a", "b", "c") and found.method == "Tested on 3 samples of array."
    assert (found.truth.tolist(), found.rows.tolist()) == ([1, 2, 0], [0, 1, 3])
    assert not found.errors("nearest_centroid").any()
    for test, cause in ((classed("xy"), "not those of kind"), (table(normal(2, 3)), "no classes")):
        with pytest.raises(DataError, match=cause):
            accuracy(result, test)


def test_classes_that_a_test_set_has_among_its_variables_are_found():
    known = classed("aabb")
    known = replace(known, annotations=(Annotation("kind", np.array([1.0, 1, 2, 2])),))
    test = table(np.c_[known.values, [1, 1, 2, 1]])
    found = accuracy(fit(known), replace(test, variable_names=["v0", "v1", "v2", "kind"]))
    assert found.truth.tolist() == [0, 0, 1, 0]


def test_samples_kept_together_must_leave_their_class_something_to_learn_from():
    result = fit(classed("aaaabbbb", animal=[*"ppqqrr", "", ""], cage="xxxxyyyy"))
    found = accuracy(result, together="animal")
    assert sorted(trial.rows.tolist() for trial in found.trials) == [
        [0, 1],
        [2, 3],
        [4, 5],
        [6],
        [7],
    ]
    assert found.method.endswith("Samples of one animal stay in one fold.")
    with pytest.raises(DataError, match="each cage together leaves no class"):
        accuracy(result, together="cage")


@pytest.mark.parametrize("k", [2, 9])
def test_neighbours_among_thousands_are_the_nearest(monkeypatch, k):
    monkeypatch.setattr(accuracies, "FINER_COUNTS", (9,))
    monkeypatch.setattr(accuracies, "USUAL_COUNTS", (k,))
    x, kinds = normal(6400, 9) * np.arange(9, 0, -1), np.arange(3200) % 7
    result = fit(table(x[:3200], "kind", kind=kinds))
    found = accuracy(result, table(x[3200:], "kind", kind=kinds))
    peer = KNeighborsClassifier(1).fit(result.scores(k), kinds)
    same = found.predicted(k)["nearest_neighbour"] == peer.predict(found.test.scores(k))
    assert same.mean() > 0.999


def test_near_duplicates_are_found_in_sets_of_any_size_and_not_by_chance():
    sets = np.repeat(np.arange(12), [2, 3, 4, 1] * 3)
    x = normal(12, 20)[sets] + 0.1 * normal(30, 20, seed=1)
    assert near_duplicates(fit(x), quietly).tolist() == np.searchsorted(sets, sets).tolist()
    dataset = table(x, "kind", kind=sets % 2)
    assert accuracy(fit(dataset)).method.endswith("Near-duplicates (9 sets) stay in one fold.")
    for unrelated in (normal(30, 20), x[:3], x[:, :1]):
        assert near_duplicates(fit(unrelated), quietly) is None
    assert near_duplicates(fit(x[:4, :2] + 50), quietly).tolist() == [0, 0, 2, 2]
    twice = normal(30, 20)[[*range(30), 4]]
    assert near_duplicates(fit(twice), quietly).tolist() == [*range(30), 4]
