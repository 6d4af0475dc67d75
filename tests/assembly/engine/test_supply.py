from itertools import combinations

import numpy as np
import pytest

from assembly.engine.request import Request
from assembly.engine.supply import bank_supply
from tests.assembly.engine.tiny import flat, random_case, tiny_bank


def test_one_form_matches_enumeration():
    bank = tiny_bank()
    request = Request(flat(1), length=3, forms=1, anchors=("Q0",), excluded=("Q7",))

    supply = bank_supply(bank, request, points=11)

    forms = [(0, *rest) for rest in combinations(range(1, 7), 2)]
    curves = [bank.information(supply.theta, form).sum(axis=0) for form in forms]
    assert supply.best == pytest.approx(np.max(curves, axis=0))
    assert supply.typical == pytest.approx(np.mean(curves, axis=0))


@pytest.mark.parametrize("length", [4, 5, None])
def test_disjoint_forms_can_at_most_share_out_the_bank(length):
    bank = tiny_bank()

    supply = bank_supply(bank, Request(flat(1), length, forms=2, max_uses=1))

    assert supply.best == pytest.approx(bank.information(supply.theta).sum(axis=0) / 2)


@pytest.mark.parametrize("seed", range(20))
def test_no_valid_forms_average_above_the_ceiling(seed):
    bank, request, forms = random_case(seed)

    supply = bank_supply(bank, request)

    average = np.mean([bank.information(supply.theta, form).sum(axis=0) for form in forms], axis=0)
    assert (average <= supply.best + 1e-12).all()
