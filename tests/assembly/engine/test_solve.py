import json
from dataclasses import replace

import pytest

from assembly.engine.bounds import Limits, find_limits
from assembly.engine.request import Bounds, Request, SumRule
from assembly.engine.solve import ChainState, assemble, conclude, is_outrun, run_chain
from tests.assembly.engine.tiny import flat, naive_valid, reference_request, tiny_bank

BANK = tiny_bank(size=60)
REQUEST = Request(flat(2), length=10, forms=4, max_uses=1)
NO_LIMITS = Limits(impossible=False)


def chain(number, request=REQUEST, watch=None):
    return run_chain(BANK, request, NO_LIMITS, seed=0, chain=number, watch=watch)


def test_a_request_that_can_be_met_is_found():
    outcome = assemble(BANK, REQUEST)

    assert (outcome.status, len(outcome.forms), outcome.diagnosis) == ("found", 4, None)
    assert naive_valid(BANK, REQUEST, outcome.forms)


@pytest.mark.parametrize("workers", [1, 3])
def test_the_seed_decides_the_forms(workers):
    first, again, other = (assemble(BANK, REQUEST, seed=s, workers=workers) for s in (1, 1, 2))

    assert first.forms == again.forms != other.forms


def test_an_answer_that_reaches_the_bound_is_optimal():
    outcome = assemble(BANK, replace(REQUEST, target=flat(0.5), forms=None))

    assert (len(outcome.forms), outcome.optimal) == (6, True)


def test_an_impossible_request_comes_with_remedies():
    outcome = assemble(BANK, replace(REQUEST, forms=7))

    assert (outcome.status, outcome.forms) == ("impossible", ())
    assert outcome.diagnosis.remedies


def test_what_only_whole_items_rule_out_is_proved_impossible():
    half_minute = SumRule("minutes", Bounds(5.4, 5.6))
    request = Request(flat(0.01), length=3, forms=1, sums=(half_minute,), time_limit=0.5)

    assert not find_limits(tiny_bank(), request).impossible
    assert assemble(tiny_bank(), request).status == "impossible"


def test_a_cancelled_chain_keeps_the_forms_it_has():
    request = replace(REQUEST, forms=7)

    state = chain(0, request, watch=lambda state: len(state.forms) < 3)
    outcome = conclude(BANK, request, NO_LIMITS, [state], seed=0, explain=False)

    assert (outcome.status, outcome.diagnosis, state.settled) == ("not found", None, False)
    assert len(outcome.forms) >= 3
    assert naive_valid(BANK, request, outcome.forms)


def test_the_settled_chain_with_least_work_wins_in_any_order():
    slow, quick = replace(chain(0), swaps=900), replace(chain(1), swaps=500)
    stopped = ChainState(chain(2).forms[:3], swaps=100)

    for states in ([slow, quick, stopped], [stopped, quick, slow]):
        assert conclude(BANK, REQUEST, NO_LIMITS, states, seed=0).forms == quick.forms


def test_a_chain_is_outrun_only_by_one_that_settled_with_less_work():
    state = ChainState(swaps=500)

    assert is_outrun(state, [ChainState(swaps=499, settled=True)])
    assert not is_outrun(state, [ChainState(swaps=500, settled=True), ChainState(swaps=1)])


def test_forms_that_fail_verification_are_never_returned():
    good = chain(0)
    spoiled = replace(good, forms=(*good.forms[:3], good.forms[0]))

    outcome = conclude(BANK, REQUEST, NO_LIMITS, [spoiled], seed=0, explain=False)

    assert (outcome.status, outcome.forms) == ("not found", good.forms[:3])


def test_a_state_survives_json():
    state = chain(0, replace(REQUEST, mode="absolute", eps=1.0))

    assert ChainState.from_data(json.loads(json.dumps(state.to_data()))) == state


def test_the_infeasible_reference_request_is_refuted(reference_data):
    outcome = assemble(*reference_request(reference_data, "infeasible"))

    assert outcome.status == "impossible"
    assert {"43 items", "3 forms"} <= {remedy.text for remedy in outcome.diagnosis.remedies}
