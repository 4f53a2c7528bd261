"""Testing groups after a batch removal, and where they are few or unlike in spread."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from engine import DataError, Dataset, Settings, analyse, step
from engine.data.dataset import Annotation
from engine.measures import group_test as testing

GROUPS, BATCHES = "aaaaabbabbbb", "111111222222"  # unbalanced, where sparing the groups misleads


def corrected(x, *later, groups=GROUPS):
    facts = (Annotation.from_text("group", groups), Annotation.from_text("batch", BATCHES))
    steps = tuple(map(step, ("remove-batch:by=batch,keep=group", *later)))
    return analyse(replace(Dataset.from_array(x), annotations=facts), Settings("none", steps=steps))


def test_one_in_twenty_is_significant_in_pure_noise(monkeypatch):
    monkeypatch.setattr(testing, "FINER_PERMUTATIONS", 199)
    random, shift = np.random.default_rng(0), np.array([*map(int, BATCHES)])[:, None]
    results = (
        corrected(random.normal(size=(12, 200)) + shift, "most-variable:count=50")
        for _ in range(200)
    )
    found = [testing.group_test(result, "group").outcome.p <= 0.05 for result in results]
    assert np.mean(found) < 0.08  # testing the plotted data gives nearly 1


def test_one_variable_gives_the_f_of_a_two_way_anova():
    group, batch = (np.array([*codes]) == codes[0] for codes in (GROUPS, BATCHES))
    y = np.random.default_rng(1).normal(size=12) + 3 * batch + 4 * group
    left = [
        np.linalg.lstsq(np.column_stack([np.ones(12), *terms]), y)[1][0]
        for terms in ([batch], [batch, group])
    ]
    test = testing.group_test(corrected(y[:, None]), "group")
    assert test.outcome.f == pytest.approx((left[0] - left[1]) / (left[1] / 9))
    assert stats.f.sf(test.outcome.f, 1, 9) < 0.01
    assert test.outcome.p == pytest.approx(1 / 36, abs=0.006)  # the best of 6 × 6 arrangements
    assert "within batch" in test.sentence() and "without regard to" in test.method()


def test_a_removed_batch_is_not_tested():
    with pytest.raises(DataError, match="With batch removed"):
        testing.group_test(corrected(np.random.default_rng(0).normal(size=(12, 5))), "batch")


@pytest.mark.parametrize(
    ("groups", "batches", "least"),
    [("aaabbb", "", "0.1"), ("aabbcc", "", "0.067"), ("aabbabb", "1111222", "0.056")],
)
def test_too_few_samples_are_not_said_to_show_no_difference(groups, batches, least):
    x = np.random.default_rng(0).normal(size=(len(groups), 5)) + [[50 * ord(g)] for g in groups]
    facts = (
        Annotation.from_text("group", groups),
        Annotation.from_text("batch", batches or groups),
    )
    steps = (step("remove-batch:by=batch,keep=group"),) if batches else ()
    dataset = replace(Dataset.from_array(x), annotations=facts)
    test = testing.group_test(analyse(dataset, Settings("none", steps=steps)), "group")
    assert test.outcome.p == pytest.approx(float(least), abs=0.008)
    assert f"too few samples for any p to be below {least} " in test.sentence()


def test_unequal_spreads_are_blamed_only_where_they_mislead(monkeypatch):
    monkeypatch.setattr(testing, "FINER_PERMUTATIONS", 199)
    random = np.random.default_rng(0)

    def tested(groups, shift=0):
        wide = np.array([[group == "a"] for group in groups])
        x = random.normal(size=(len(groups), 50)) * np.where(wide, 3, 1) + shift * wide
        facts = (Annotation.from_text("group", groups),)
        dataset = replace(Dataset.from_array(x), annotations=facts)
        return testing.group_test(analyse(dataset, Settings("none")), "group")

    even, uneven = "a" * 8 + "b" * 8, "a" * 4 + "b" * 12
    assert np.mean([tested(even).outcome.p <= 0.05 for _ in range(200)]) < 0.1
    assert np.mean([tested(uneven).outcome.p <= 0.05 for _ in range(20)]) > 0.5
    assert "which alone" not in tested(even, 9).sentence()
    assert "which alone" in tested(uneven, 9).sentence()
