from dataclasses import replace

import pytest

from assembly.engine.request import Request
from assembly.engine.swaps import replacements
from tests.assembly.engine.tiny import flat, naive_distance, naive_valid, random_case, tiny_bank

EASY = Request(flat(0.01), length=3, forms=2)


@pytest.mark.parametrize("seed", range(40))
def test_every_offer_is_judged_as_the_naive_rules_would(seed):
    bank, request, forms = random_case(seed)
    index = seed % len(forms)
    *kept, item = forms[index]

    offers = replacements(bank, request, forms, index, item)

    allowed = {i for i in range(8) if bank.ids[i] not in request.excluded} - set(forms[index])
    assert {offer.item for offer in offers} == allowed
    assert offers == sorted(offers, key=lambda offer: (len(offer.broken), offer.distance))
    for offer in offers:
        swapped = [*forms[:index], (*kept, offer.item), *forms[index + 1 :]]
        assert (not offer.broken) == naive_valid(bank, request, swapped)
        assert offer.distance == pytest.approx(naive_distance(bank, request, swapped[index]))


def test_near_misses_come_last_and_name_their_rules():
    request = replace(EASY, max_uses=1, enemies=(("Q0", "Q3", "Q6"),))

    offers = replacements(tiny_bank(), request, [(0, 1, 2), (3, 4, 5)], 0, 2)

    assert (offers[0].item, offers[0].broken) == (7, ())
    assert (offers[-1].item, offers[-1].broken) == (3, ("Enemy items together", "Uses of one item"))


def test_screening_a_large_bank_keeps_the_best_items():
    bank = tiny_bank(size=400)
    best = sorted(range(3, 400), key=lambda item: naive_distance(bank, EASY, (0, 1, item)))

    offers = replacements(bank, EASY, [(0, 1, 2)], 0, 2, limit=3)

    assert [offer.item for offer in offers] == best[:3]


def test_an_item_that_the_form_lacks_is_refused():
    with pytest.raises(ValueError, match="does not hold"):
        replacements(tiny_bank(), EASY, [(0, 1, 2)], 0, 5)
