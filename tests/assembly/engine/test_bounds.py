from dataclasses import replace
from itertools import combinations

import pytest

from assembly.engine.bounds import Limits, find_limits, prove_impossible
from assembly.engine.request import Bounds, CountRule, Request, SumRule
from assembly.engine.verify import check_forms
from tests.assembly.engine.tiny import flat, naive_valid, random_case, reference_request, tiny_bank

EASY = Request(flat(0.01), length=3, forms=2)


@pytest.mark.parametrize("seed", range(80))
def test_no_bound_rules_out_forms_that_exist(seed):
    bank, request, forms = random_case(seed)
    assert naive_valid(bank, request, forms)

    most = find_limits(bank, replace(request, forms=None))
    shortest = find_limits(bank, replace(request, length=None))

    assert not prove_impossible(bank, request, 5)
    assert not prove_impossible(bank, replace(request, forms=None), 5)
    assert most.max_forms is None or most.max_forms >= len(forms)
    assert shortest.min_length <= request.length


@pytest.mark.parametrize("seed", range(5))
def test_the_proof_agrees_with_enumeration_on_the_best_target(seed):
    bank = tiny_bank(seed)
    forms = list(combinations(range(8), 3))
    distances = check_forms(bank, replace(EASY, target=flat(0)), forms).distances
    level = max(
        -max(distances[i], distances[j])
        for i, j in combinations(range(len(forms)), 2)
        if len(set(forms[i]) & set(forms[j])) <= 1
    )
    request = replace(EASY, max_overlap=1)

    assert not prove_impossible(bank, replace(request, target=flat(level * 0.9999)), 5)
    assert prove_impossible(bank, replace(request, target=flat(level * 1.01)), 5)


@pytest.mark.parametrize(
    "changes",
    [
        {"length": 9},
        {"target": flat(5)},
        {"target": flat(5), "mode": "absolute", "eps": 1},
        {"target": flat(5), "mode": "absolute", "eps": 1, "norm": "max"},
        {"target": flat(5), "mode": "relative"},
        {"forms": 3, "max_uses": 1},
        {"forms": 3, "max_overlap": 0},
        {"forms": 57},
        {"counts": (CountRule({"topic": ("algebra",)}, Bounds(4)),), "forms": 1},
        {"counts": (CountRule({"topic": ("algebra",)}, Bounds(3)),), "max_overlap": 1},
        {"sums": (SumRule("minutes", Bounds(1e12)),)},
        {"anchors": ("Q0", "Q1"), "enemies": (("Q0", "Q1"),)},
        {"required": tuple(f"Q{i}" for i in range(7))},
        {"locked": (("Q0",), ("Q0",)), "max_uses": 1},
        {"excluded": tuple(f"Q{i}" for i in range(6))},
        {"score_tolerance": 0.1, "score_reference": flat(3)},
    ],
)
def test_each_kind_of_rule_can_refute_a_request(changes):
    assert find_limits(tiny_bank(), replace(EASY, **changes)) == Limits(impossible=True)


@pytest.mark.parametrize(
    ("changes", "most"),
    [
        ({}, 56),
        ({"max_uses": 2}, 5),
        ({"max_uses": 1, "anchors": ("Q0",)}, 3),
        ({"max_overlap": 1, "excluded": ("Q7",)}, 7),  # the Fano plane
    ],
)
def test_the_number_of_forms_is_bounded_by_counting(changes, most):
    assert find_limits(tiny_bank(), replace(EASY, forms=None, **changes)).max_forms == most


def test_whole_items_refute_what_fractions_allow():
    request = replace(EASY, sums=(SumRule("minutes", Bounds(5.2, 5.8)),))

    assert not find_limits(tiny_bank(), request).impossible
    assert prove_impossible(tiny_bank(), request, 5)
    assert not prove_impossible(tiny_bank(), request, 0)


def test_an_empty_bank_gives_no_form():
    assert prove_impossible(tiny_bank(size=0), EASY, 5)


@pytest.mark.parametrize(
    ("name", "limits"),
    [
        ("shortest", Limits(False, min_length=34)),
        ("disjoint", Limits(False, max_forms=4)),
        ("science", Limits(False, max_forms=30)),
        ("large", Limits(False, max_forms=91)),
        ("reading", Limits(False)),
        ("overlap", Limits(False)),
        ("minimax", Limits(False)),
        ("infeasible", Limits(True)),
    ],
)
def test_the_benchmark_bounds(reference_data, name, limits):
    assert find_limits(*reference_request(reference_data, name)) == limits
