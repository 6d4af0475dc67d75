import json
from dataclasses import asdict

import numpy as np
import pytest

from scoring.engine import TiltedScaledBeta
from scoring.engine.studies import density_for_shares


@pytest.mark.parametrize("shape", [(9, 5, 0, 0), (4, 12, 0, 0.1), (30, 12, 0.15, 0.05)])
def test_a_density_is_recovered_from_its_own_shares(shape):
    truth, cutoffs = TiltedScaledBeta(80, *shape), [15, 25, 35, 45, 55, 65]
    norm = density_for_shares(cutoffs, np.diff(truth.cdf([0, *cutoffs, 80])), 80)
    assert norm.exact
    assert norm.density.cdf(range(81)) == pytest.approx(truth.cdf(range(81)), abs=0.01)


@pytest.mark.parametrize("failing", [0, 0.1, 0.5, 0.9])
def test_pass_and_fail_alone_give_a_plain_beta_of_typical_spread(failing):
    norm = density_for_shares([50], [failing, 1 - failing], 100)
    assert norm.exact
    assert norm.density.alpha + norm.density.beta == pytest.approx(14, abs=4)
    assert norm.density.low_share + norm.density.high_share < 0.001


def test_two_peaks_get_the_nearest_density_and_its_true_shares():
    norm = density_for_shares([20, 40, 60, 80], [0.05, 0.4, 0.1, 0.4, 0.05], 100)
    assert not norm.exact
    assert norm.shares == pytest.approx(np.diff(norm.density.cdf(range(0, 101, 20))))
    assert norm.shares == pytest.approx(norm.shares[::-1], abs=0.005)
    assert json.loads(json.dumps(asdict(norm), allow_nan=False)) == asdict(norm)


@pytest.mark.parametrize(
    ("cutoffs", "shares", "message"),
    [
        ([], [1], "at least two grades"),
        ([50], [0.2, 0.3, 0.5], "one cut-off between"),
        ([60, 50], [0.2, 0.3, 0.5], "must rise"),
        ([100], [0.5, 0.5], "below 100"),
        ([50], [0.5, 0.4], "add up to 100%"),
        ([50], [1.5, -0.5], "negative"),
        ([50], [np.nan, 1], "add up to 100%"),
    ],
)
def test_unusable_targets_are_refused(cutoffs, shares, message):
    with pytest.raises(ValueError, match=message):
        density_for_shares(cutoffs, shares, 100)
