"""Classes that no TSβ suits, where the model must give way to counting."""

import json

import numpy as np
import pytest

from scoring.engine import Model, Options, fit, score_frozen
from scoring.engine.density import TiltedScaledBeta

from .classes import rmse, simulate


def drawn(students, questions, seed, centres=(0,), spread=1.0, hidden=0.0):
    rng = np.random.default_rng([seed, 1])
    ability = rng.choice(centres, students) + spread * rng.normal(size=students)
    return simulate(students, questions, seed=seed, ability=ability, hidden=hidden)


UNSUITED = {
    "a long test in a small class": {"students": 12, "questions": 600},
    "a long easy test": {"students": 200, "questions": 500, "centres": [2.5]},
    "a long pool": {"students": 24, "questions": 800, "centres": [2.5], "hidden": 0.3},
    "two groups": {"students": 300, "questions": 150, "centres": [-1.5, 1.5], "spread": 0.5},
    "a quiz that most get all right": {"students": 200, "questions": 10, "centres": [3]},
}


@pytest.mark.parametrize("name", UNSUITED)
def test_optimal_keeps_up_with_counting_where_the_scale_misfits(name):
    modelled, counted, covered = [], [], []
    for seed in range(4):
        marks, truth, _ = drawn(seed=seed, **UNSUITED[name])
        result = fit(marks)
        modelled.append(rmse(result.scores, truth))
        counted.append(rmse(np.nanmean(marks, axis=1) * marks.shape[1], truth))
        covered.append((result.low <= truth) & (truth <= result.high))

    assert np.mean(modelled) <= 1.02 * np.mean(counted)
    assert np.mean(covered) > 0.85


@pytest.mark.parametrize("students", [30, 400])
def test_an_ordinary_class_is_scored_by_the_model_alone(students):
    model = fit(simulate(students, 40).marks).model

    assert (model.model_share, model.fallback) == (1, "")


def test_a_pool_of_an_easy_and_a_hard_form_keeps_the_model():
    marks, truth, chances = simulate(200, 120)
    easy = chances.mean(axis=0) > np.median(chances.mean(axis=0))
    common = np.arange(120) % 4 == 0
    marks[:100, easy & ~common] = marks[100:, ~easy & ~common] = np.nan
    result = fit(marks)

    assert result.model.model_share == 1
    assert rmse(result.scores, truth) < 0.7 * rmse(fit(marks, "sum").scores, truth)


def test_a_model_that_gains_nothing_gives_way_and_says_so():
    marks = drawn(seed=0, **UNSUITED["two groups"]).marks
    result = fit(marks)

    assert "would not make them more accurate" in result.model.fallback
    assert np.array_equal(result.scores, result.number_correct)
    assert np.array_equal(score_frozen(result.model, marks).scores, result.scores)


def test_a_reference_density_keeps_its_scale():
    marks = drawn(seed=0, **UNSUITED["two groups"]).marks
    model = fit(marks, options=Options(density=TiltedScaledBeta(150, 9, 3))).model

    assert (model.model_share, model.fallback) == (1, "")


def test_a_blend_is_stored_and_keeps_the_guarantees():
    classes = (simulate(60, 5, seed=seed).marks for seed in range(20))
    marks = next(marks for marks in classes if fit(marks).model.model_share < 1)
    result = fit(marks)
    restored = Model.from_data(json.loads(json.dumps(result.model.to_data())))
    improved = marks.copy()
    improved[np.arange(len(marks)), marks.argmin(axis=1)] = 1

    assert np.array_equal(restored.score(marks), result.scores)
    assert (result.score(improved) >= result.scores).all()
    assert ((result.low <= result.scores) & (result.scores <= result.high)).all()
    assert fit(marks[::-1, ::-1]).scores[::-1] == pytest.approx(result.scores, abs=1e-6)
