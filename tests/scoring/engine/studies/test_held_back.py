import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import spearmanr

from scoring.engine.studies import check_held_back
from scoring.engine.studies.advice import advise, worth_in_questions
from scoring.engine.studies.correlation import rank_correlation, standard_error


def answers(slopes, students, seed=0):
    rng = np.random.default_rng(seed)
    chances = expit(slopes * rng.normal(size=(students, 1)))
    return (rng.random(chances.shape) < chances).astype(float)


def test_it_helps_when_half_of_the_questions_are_noise():
    result = check_held_back(answers(np.tile([1.5, 0.0], 30), 400))
    assert result.helps
    assert 0 < result.gain_low < result.gain < result.gain_high
    assert result.gain == pytest.approx(result.correlation["optimal"] - result.correlation["sum"])
    assert f"worth about {result.extra_questions} more questions" in result.advice


@pytest.mark.parametrize("seed", range(3))
def test_it_does_not_help_when_the_questions_are_equally_good(seed):
    result = check_held_back(answers(np.ones(30), 300, seed))
    assert (result.helps, result.extra_questions) == (False, 0)
    assert "no clear gain" in result.advice


def test_a_class_all_alike_shows_no_gain():
    result = check_held_back(np.ones((30, 10)))
    assert (result.gain_low, result.gain_high, result.helps) == (0, 0, False)


def test_a_short_quiz_cannot_be_split():
    with pytest.raises(ValueError, match="each shown 8 questions or more"):
        check_held_back(answers(np.ones(7), 100))


def test_counting_half_as_many_questions_again_is_worth_just_that():
    marks = answers(np.full(50, 0.8), 40_000)
    held_back = marks[:, 30:].sum(axis=1)
    short, long = (rank_correlation(marks[:, :n].sum(axis=1), held_back).value for n in (20, 30))
    assert worth_in_questions(short, long - short, 40) == pytest.approx(20, abs=2)


@pytest.mark.parametrize(
    ("baseline", "gain", "worth"), [(0.8, -0.01, 0), (-0.1, 0.2, 0), (0.8, 0.15, 40)]
)
def test_the_worth_of_an_extreme_gain_is_bounded(baseline, gain, worth):
    assert worth_in_questions(baseline, gain, 40) == worth


def test_only_a_small_class_with_room_for_a_gain_is_too_small_to_tell():
    assert "too small to tell" in advise(0, at_best=10, students=30, questions=40)
    assert "no clear gain" in advise(0, at_best=1, students=30, questions=40)
    assert "no clear gain" in advise(0, at_best=10, students=3000, questions=40)


def test_rank_correlation_is_spearmans_with_ties():
    first, second = np.random.default_rng(0).integers(5, size=(2, 50))
    assert rank_correlation(first, second).value == pytest.approx(spearmanr(first, second)[0])


def test_more_splits_do_not_shrink_the_error_away():
    gains = np.random.default_rng(0).normal(scale=0.01, size=10_000)
    assert standard_error(gains, np.zeros((10_000, 5))) == pytest.approx(0.01, rel=0.05)


def test_the_papers_classroom_gains_about_a_hundredth(psych101):
    assert check_held_back(psych101).gain == pytest.approx(0.013, abs=0.008)
