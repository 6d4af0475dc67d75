from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from assembly.engine.bank import Bank
from assembly.engine.bounds import Limits, find_limits
from assembly.engine.request import Bounds, Curve, Request, SetRule
from assembly.engine.search import strategies
from assembly.engine.search.fine_mesh import Curves
from assembly.engine.search.problem import build_model
from assembly.engine.solve import run_chain
from assembly.engine.verify import check_forms
from tests.assembly.engine.tiny import (
    flat,
    naive_distance,
    naive_valid,
    random_case,
    reference_request,
    tiny_bank,
)


def search(bank, request, until=lambda state: False, limits=None):
    """Ends when the chain settles or `until` holds; the time limit is only a backstop."""
    request = replace(request, time_limit=15)
    limits = limits or find_limits(bank, request)
    return run_chain(bank, request, limits, seed=0, chain=0, watch=lambda state: not until(state))


def valid_forms(bank, request, length):
    every_form = combinations(range(len(bank)), length)
    return [form for form in every_form if naive_valid(bank, request, [form])]


@pytest.mark.parametrize("seed", range(150))
def test_meets_any_mixture_of_rules_drawn_tight_around_known_forms(seed):
    bank, request, forms = random_case(seed)
    # The search keeps a small margin on curves, so it is not asked to hit them exactly.
    if request.mode == "exceed":
        values = tuple(value - 0.002 for value in request.target.values)
        request = replace(request, target=replace(request.target, values=values))
    else:
        request = replace(request, eps=request.eps * 1.02 + 0.003)
    if request.score_tolerance:
        request = replace(request, score_tolerance=request.score_tolerance * 1.02)

    state = search(bank, request, until=lambda state: state.swaps > 20_000_000)

    assert state.settled
    assert len(state.forms) == len(forms)
    assert naive_valid(bank, request, state.forms)


def test_finds_every_valid_form_when_only_copies_are_barred():
    bank, request = tiny_bank(), Request(flat(0.7), length=4, forms=None)
    expected = valid_forms(bank, request, 4)

    state = search(bank, request, until=lambda state: len(state.forms) >= len(expected))

    assert len(expected) > strategies.PILOT_FORMS
    assert sorted(state.forms) == expected


def test_packs_the_seven_triples_of_the_fano_plane():
    bank, request = tiny_bank(size=7), Request(flat(0.01), length=3, forms=None, max_overlap=1)

    state = search(bank, request)

    assert (len(state.forms), state.settled) == (7, True)
    assert naive_valid(bank, request, state.forms)


@pytest.mark.parametrize("level", [0.3, 0.6, 0.9])
def test_finds_the_shortest_length_without_a_bound_to_start_from(level):
    bank, request = tiny_bank(), Request(flat(level), length=None, forms=2)
    shortest = next(n for n in range(1, 8) if len(valid_forms(bank, request, n)) >= 2)

    state = search(bank, request, lambda state: state.swaps > 2_000_000, Limits(impossible=False))

    assert [len(form) for form in state.forms] == [shortest, shortest]
    assert naive_valid(bank, request, state.forms)


@pytest.mark.parametrize("mode", ["absolute", "relative"])
@pytest.mark.parametrize("norm", ["l2", "max"])
def test_finds_the_closest_forms(mode, norm):
    bank, request = tiny_bank(size=10), Request(flat(0.8), 4, 3, mode, norm=norm)
    gaps = sorted(naive_distance(bank, request, form) for form in combinations(range(10), 4))

    state = search(bank, request, until=lambda state: state.swaps > 2_000_000)

    assert state.gap == pytest.approx(gaps[2], rel=0.01)
    assert state.gap == pytest.approx(max(naive_distance(bank, request, f) for f in state.forms))


def test_spreads_required_items_over_as_many_forms_as_they_need():
    bank = tiny_bank(size=40)
    request = Request(flat(0.01), length=4, forms=None, max_uses=1, required=bank.ids[:30])

    state = search(bank, request)

    assert len(state.forms) == 10
    assert naive_valid(bank, request, state.forms)


def test_keeps_hundreds_of_forms_within_the_score_tolerance():
    bank = tiny_bank(size=200)
    request = Request(flat(5), length=20, forms=None, max_overlap=8, score_tolerance=0.5)

    state = search(bank, request, until=lambda state: len(state.forms) >= 300)

    assert len(state.forms) >= 300
    assert check_forms(bank, request, state.forms).valid


def test_shares_out_every_passage():
    plain = tiny_bank(size=120)
    bank = replace(plain, attributes={"passage": [f"P{i // 5}" for i in range(120)]})
    sets = SetRule("passage", count=Bounds(3, 3), items=Bounds(4, 5))
    request = Request(flat(2.5), length=13, forms=8, sets=sets, max_uses=1)

    state = search(bank, request)

    assert len(state.forms) == 8
    assert naive_valid(bank, request, state.forms)


def test_a_loose_request_ends_at_the_cap(monkeypatch):
    monkeypatch.setattr(strategies, "MOST_FORMS", 100)

    state = search(tiny_bank(size=50), Request(flat(0.1), length=10, forms=None))

    assert (len(set(state.forms)), state.settled) == (100, True)


def test_a_target_that_peaks_between_the_coarse_points_is_still_exceeded():
    theta = np.linspace(-1, 1, 101)
    values = np.where(np.arange(101) == 50, 4.0, 1.0)
    target = Curve(-1, 1, theta=tuple(theta), values=tuple(values))
    bank, request = tiny_bank(size=60), Request(target, length=8, forms=2, max_uses=1)

    state = search(bank, request)

    assert len(state.forms) == 2
    assert naive_valid(bank, request, state.forms)


@pytest.mark.parametrize("slope", [0.3, 3, 9, 60])
def test_interpolated_curves_match_the_formula(slope):
    bank = Bank(("x", "y"), np.array([slope, 1]), np.array([0.3, -2]), np.array([0.2, 0]))
    request = Request(Curve(-3, 3, (1,)), length=2, forms=1)

    curves = Curves(build_model(bank, request), bank.information)

    exact = bank.information(request.target.mesh()).sum(axis=0)
    assert curves.totals(np.array([[0, 1]]))[0] == pytest.approx(exact, rel=0, abs=1e-10)


@pytest.mark.parametrize(
    ("name", "count"),
    [("disjoint", 4), ("science", 30), ("reading", 48), ("overlap", 4000), ("large", 83)],
)
def test_reference_requests_reach_their_numbers_of_forms(reference_data, name, count):
    bank, request = reference_request(reference_data, name)

    state = search(bank, request, until=lambda state: len(state.forms) >= count)

    assert len(state.forms) >= count
    assert check_forms(bank, request, state.forms).valid


def test_reference_requests_reach_their_length_and_gap(reference_data):
    shortest = search(*reference_request(reference_data, "shortest"))
    closest = search(*reference_request(reference_data, "minimax"), lambda s: (s.gap or 1) < 0.04)

    assert len(shortest.forms[0]) == 34
    assert closest.gap < 0.04
