import json
from dataclasses import replace

import numpy as np
import pytest

from assembly.engine.bounds import prove_impossible
from assembly.engine.diagnosis import Remedy, diagnose
from assembly.engine.remedies import MOST_SEARCHES
from assembly.engine.schema import parse_request
from tests.assembly.engine.tiny import reference_request, tiny_bank

BANK = tiny_bank()
TARGET = {"theta": [-1, 1], "information": [0.01, 0.01]}
EASY = {"length": 3, "forms": 2, "target": TARGET}
ALGEBRA = {"where": {"topic": ["algebra"]}}
SLACK_RULES = {"sums": [{"column": "minutes", "max": 99}], "enemies": [["Q1", "Q3"], ["Q5", "Q7"]]}


def diagnose_data(changes, bank=BANK):
    request = parse_request(EASY | changes, bank)
    assert prove_impossible(bank, request, 5)
    return diagnose(bank, request, proved=True, works=lambda r: not prove_impossible(bank, r, 5))


def test_only_the_rules_at_fault_are_named():
    diagnosis = diagnose_data({"counts": [ALGEBRA | {"min": 3}], "max_uses": 1, **SLACK_RULES})

    assert diagnosis.conflicts == (
        "There must be 2 different forms.",
        "No item is in more than 1 form.",
        "Items with topic algebra: at least 3 in each form (the bank has 4).",
    )
    assert diagnosis.remedies == (
        Remedy("1 form", {"forms": 1}),
        Remedy("each item in up to 2 forms", {"max_uses": 2}),
        Remedy("no rule on “Items with topic algebra”", {"counts": None}),
    )
    assert diagnosis.thin == ()


def test_a_conflict_that_only_whole_items_reveal_is_narrowed_too():
    diagnosis = diagnose_data(
        SLACK_RULES | {"sums": [{"column": "minutes", "min": 5.2, "max": 5.8}]}
    )

    assert diagnosis.conflicts == ("Total minutes: 5.2 to 5.8 in each form.",)


@pytest.mark.parametrize(
    ("changes", "text"),
    [
        ({"length": 5, "max_uses": 1}, "4 items"),
        ({"length": 5, "max_overlap": 1}, "up to 2 items shared by two forms"),
        ({"anchors": ["Q1", "Q3"], **SLACK_RULES}, "Q1 and Q3 allowed together"),
        ({"anchors": ["Q1", "Q3"], **SLACK_RULES}, "no anchor items"),
        ({"sets": {"column": "passage", "count": {"min": 3}}}, "no rule on passages"),
        ({"counts": [ALGEBRA | {"min": 1}, ALGEBRA | {"max": 0}]}, "no rule on “Items"),
        ({"sums": [{"column": "a", "max": 1}, {"column": "c", "min": 0}]}, "no rule on “Total d"),
        ({"target": {"polynomial": [1.3], "range": [-1, 1]}}, "a target"),
        ({"mode": "absolute", "eps": 0.1}, "a distance of up to"),
        (
            {"score_tolerance": 0.1, "score_reference": {"theta": [-1, 1], "score": [2, 2]}},
            "expected scores up to",
        ),
    ],
)
def test_each_remedy_is_json_for_a_request_that_can_work(changes, text):
    remedies = json.loads(json.dumps(diagnose_data(changes).to_data()))["remedies"]

    assert any(remedy["text"].startswith(text) for remedy in remedies)
    for remedy in remedies:
        changed = parse_request(EASY | changes | remedy["changes"], BANK)
        assert not prove_impossible(BANK, changed, 5)


def test_a_bank_of_easy_items_is_thin_at_the_top():
    bank = replace(BANK, b=np.full(8, -1.0))

    diagnosis = diagnose_data({"target": {"polynomial": [0.5], "range": [-1, 3]}}, bank)

    [(low, high)] = diagnosis.thin
    assert 0 < low < 1.5
    assert high == 3


def test_nothing_is_claimed_without_a_proof_or_a_successful_search():
    searches = []
    request = parse_request(EASY | {"max_uses": 1, "max_overlap": 1, "score_tolerance": 1}, BANK)

    diagnosis = diagnose(BANK, request, proved=False, works=lambda r: bool(searches.append(r)))

    assert diagnosis.to_data() == {"conflicts": [], "remedies": [], "thin": []}
    assert 0 < len(searches) <= MOST_SEARCHES


def test_the_infeasible_benchmark_needs_43_items_or_3_forms(reference_data):
    bank, request = reference_request(reference_data, "infeasible")

    diagnosis = diagnose(bank, request, proved=True, works=lambda request: True)

    assert [remedy.text for remedy in diagnosis.remedies[:2]] == ["43 items", "3 forms"]
    assert len(diagnosis.conflicts) == 4
    assert diagnosis.thin
