import numpy as np
import pytest
from scipy import integrate, special

from scoring.engine.density import TiltedScaledBeta, fit_density

TILTED = TiltedScaledBeta(length=40, alpha=5, beta=3, low_share=0.05, high_share=0.15)


def test_the_density_is_equation_7_with_its_misprints_corrected():
    x = np.linspace(0, 1, 21)
    numerator = TILTED.h0 * (1 - x) + TILTED.hT * x + x**4 * (1 - x) ** 2
    denominator = 40 * ((TILTED.h0 + TILTED.hT) / 2 + special.beta(5, 3))

    assert TILTED.pdf(40 * x) == pytest.approx(numerator / denominator)
    assert TILTED.pdf([-1, 41]).tolist() == [0, 0]


@pytest.mark.parametrize("score", [0, 7, 25, 40])
def test_the_cdf_is_the_integral_of_the_density(score):
    assert TILTED.cdf(score) == pytest.approx(integrate.quad(TILTED.pdf, 0, score)[0])


def test_the_quantile_inverts_the_cdf():
    scores = np.linspace(0, 40, 57)

    assert TILTED.quantile(TILTED.cdf(scores)) == pytest.approx(scores, abs=1e-4)


def test_the_fit_recovers_known_parameters():
    found = fit_density(TILTED.quantile((np.arange(5000) + 0.5) / 5000), 40)

    assert (found.alpha, found.beta) == pytest.approx((5, 3), abs=0.02)
    assert (found.low_share, found.high_share) == pytest.approx((0.05, 0.15), abs=0.005)


def test_a_perfect_score_raises_the_top_end_only():
    scores = np.append(TiltedScaledBeta(40, 6, 6).quantile(np.linspace(0.01, 0.99, 99)), 40)
    found = fit_density(scores, 40)

    assert found.high_share > 0.005
    assert found.low_share < 1e-4
