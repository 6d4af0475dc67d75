import copy
import random
from contextlib import suppress

import pytest

from assembly.engine.bounds import find_limits
from assembly.engine.request import (
    Bounds,
    CountRule,
    Curve,
    Request,
    RequestError,
    SetRule,
    SumRule,
)
from assembly.engine.schema import MAX_BYTES, load_request, parse_request
from tests.assembly.engine.tiny import tiny_bank

BANK = tiny_bank()
PLAIN = {"length": 3, "forms": 2, "target": {"polynomial": [1], "range": [-1, 1]}}
SCORES = {"theta": [-1, 1], "score": [1, 2]}
FULL = {
    "description": "Every key",
    "bank": "bank.csv",
    "length": 3,
    "forms": "max",
    "target": {"theta": [-1, 1], "information": [1, 2]},
    "mode": "relative",
    "eps": 0.5,
    "norm": "max",
    "counts": [{"where": {"id": ["Q0", "Q1"]}, "min": 1}],
    "sums": [{"column": "minutes", "max": 7.5}],
    "enemies": [["Q2", "Q3", "Q2"]],
    "sets": {"column": "passage", "count": {"min": 1, "max": 2}},
    "max_overlap": 0,
    "max_uses": 2,
    "required": ["Q4"],
    "excluded": ["Q5"],
    "anchors": ["Q6"],
    "locked": [[], ["Q7"]],
    "score_tolerance": 1,
    "score_reference": SCORES,
    "time_limit": 2,
}


def count_rule(where, **bounds):
    return {"counts": [{"where": where, **bounds}]}


def table(theta, information):
    return {"target": {"theta": theta, "information": information}}


def test_defaults_fill_absent_and_null_keys():
    assert parse_request(PLAIN | {"max_uses": None}, BANK) == Request(Curve(-1, 1, (1,)), 3, 2)


def test_every_key_is_read():
    assert parse_request(FULL, BANK) == Request(
        target=Curve(-1, 1, theta=(-1, 1), values=(1, 2)),
        length=3,
        forms=None,
        mode="relative",
        eps=0.5,
        norm="max",
        counts=(CountRule({"id": ("Q0", "Q1")}, Bounds(1)),),
        sums=(SumRule("minutes", Bounds(high=7.5)),),
        enemies=(("Q2", "Q3"),),
        sets=SetRule("passage", Bounds(1, 2), Bounds()),
        max_overlap=0,
        max_uses=2,
        required=("Q4",),
        excluded=("Q5",),
        anchors=("Q6",),
        locked=((), ("Q7",)),
        score_tolerance=1,
        score_reference=Curve(-1, 1, theta=(-1, 1), values=(1, 2)),
        time_limit=2,
    )


def test_a_ceiling_may_name_a_value_that_no_item_has():
    assert parse_request(PLAIN | count_rule({"topic": ["logic"]}, max=1), BANK).counts


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"max_use": 1}, 'unknown key "max_use". Did you mean "max_uses"?'),
        ({"length": None}, 'has no "length". Add it.'),
        ({"length": 2.5}, '"length" must be a whole number from 1 to 2,000, or "min", not 2.5.'),
        ({"forms": True}, '"forms" must be a whole number'),
        ({"forms": 10**5000}, "not a number that large"),
        ({"length": "min", "forms": "max"}, '"length" and "forms" each ask for the best possible'),
        ({"mode": "exact"}, '"mode" must be "exceed" or "absolute" or "relative"'),
        ({"mode": "absolute"}, 'needs "eps"'),
        ({"eps": 1}, '"eps" has no use'),
        ({"mode": "absolute", "eps": float("nan")}, '"eps" must be a number above 0'),
        ({"time_limit": 3601}, '"time_limit" must be a number above 0 and at most 3,600'),
        ({"target": 5}, '"target" must be an object'),
        (table([0, 0], [1, 1]), '"theta" must rise, but 0 follows 0'),
        (table([0, 1], [1]), '"information" must have 2 entries, not 1'),
        (table([0, 99], [1, 1]), "must be a number from -20 to 20, not 99"),
        (table([0, 1], [0, 0]), '"target" is 0 everywhere'),
        ({"target": {"polynomial": [1, 0], "range": [-1, 1]}}, '"target" is -1 at ability -1'),
        ({"counts": {}}, '"counts" must be a list'),
        (count_rule("topic"), '"counts" entry 1: "where" must be an object'),
        (count_rule({"Topic": ["algebra"]}), 'no column "Topic". Did you mean "topic"?'),
        (count_rule({"minutes": [1]}), "each value must be text in double quotes, not 1"),
        (count_rule({"topic": ["algbra"]}, min=1), 'no item has "algbra" in column "topic". Did'),
        (count_rule({"topic": ["x"]}, min=1), 'Choose from "algebra", "geometry".'),
        (count_rule({"topic": ["algebra"]}, min=2, max=1), 'entry 1 has "min" 2 above "max" 1'),
        ({"sums": [{"column": "topic", "max": 1}]}, 'item "Q0" has "algebra" in column "topic"'),
        ({"enemies": [["Q0"], ["q1"]]}, 'entry 2: the bank has no item "q1". Did you mean "Q1"?'),
        ({"sets": {"column": "passage", "items": 4}}, '"sets": "items" must be an object'),
        ({"excluded": ["Q1"], "required": ["Q1"]}, '"Q1" is in both "excluded" and "required"'),
        ({"excluded": ["Q1"], "locked": [["Q1"]]}, '"Q1" is in both "excluded" and "locked"'),
        ({"locked": [[], [], ["Q1"]]}, '"locked" lists 3 forms, but "forms" is 2'),
        ({"score_reference": SCORES}, 'needs "score_tolerance"'),
        ({"score_tolerance": 1, "score_reference": SCORES | {"theta": [0, 1]}}, "must cover"),
    ],
)
def test_an_error_names_the_rule(changes, message):
    with pytest.raises(RequestError) as raised:
        parse_request(PLAIN | changes, BANK)

    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        pytest.param(b" " * (MAX_BYTES + 1), "larger than 5 MB", id="huge"),
        pytest.param(b"[" * 100_000, "nests more than", id="bottomless"),
        pytest.param(b'{"a":' * 9 + b"1" + b"}" * 9, "nests more than", id="deep"),
        (b'{\n"length": }', "line 2, column 11"),
        (b'{"length": 1, "length": 2}', 'gives "length" twice'),
        (b'{"description": "\xe9"}', "UTF-8"),
        (b"[]", "must be an object"),
    ],
)
def test_unreadable_json_is_refused(text, message):
    with pytest.raises(RequestError, match=message):
        load_request(text)


def test_a_byte_order_mark_is_accepted():
    assert load_request(b'\xef\xbb\xbf{"length": 3}') == {"length": 3}


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def test_a_damaged_request_is_either_refused_or_usable():
    junk = [None, True, -1, 0, 1e-320, 1e12, 10**400, float("inf"), float("nan"), "", "min", "a"]
    junk += ["\ud800", [], [[]], [None], {}, {"min": {}}, {"": []}]
    rng = random.Random(0)
    for _ in range(1500):
        data = copy.deepcopy(rng.choice([PLAIN, FULL]))
        holder, key = rng.choice(list(places(data)))
        holder[key] = rng.choice(junk)
        with suppress(RequestError):
            find_limits(BANK, parse_request(data, BANK))
