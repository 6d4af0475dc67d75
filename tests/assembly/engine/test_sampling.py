import json
import math
from itertools import combinations

import numpy as np
import pytest

from assembly.engine.request import Request
from assembly.engine.sampling import study_lengths
from assembly.engine.verify import check_forms
from tests.assembly.engine.tiny import flat, reference_request, tiny_bank


@pytest.mark.parametrize(
    ("name", "mode", "limit"),
    [("absolute", "absolute", 0.3), ("relative", "relative", 0.3), ("exceeding", "exceed", 0)],
)
def test_estimates_match_enumeration(name, mode, limit):
    bank, target = tiny_bank(size=9), flat(1.2)

    study = study_lengths(bank, target, eps=0.3, draws=100_000)

    estimate = getattr(study, name)
    assert any(estimate.hits)
    for k, length in enumerate(study.lengths):
        forms = list(combinations(range(9), length))
        distances = check_forms(bank, Request(target, length, None, mode), forms).distances
        exact = sum(distance < limit for distance in distances)
        assert estimate.share[k] == pytest.approx(exact / len(forms), abs=0.006)
        assert estimate.low[k] <= estimate.share[k] <= estimate.high[k]
        expected = pytest.approx(math.log10(exact), abs=0.05) if exact else None
        assert estimate.log10_forms[k] == expected


def test_a_seed_fixes_the_study_and_its_data_is_plain_json():
    first, second = (study_lengths(tiny_bank(), flat(1), eps=0.3, draws=500) for _ in range(2))

    assert json.loads(json.dumps(first.to_data(), allow_nan=False)) == second.to_data()


@pytest.mark.parametrize("size", [0, 8])
def test_a_target_beyond_the_whole_bank_gets_no_length(size):
    study = study_lengths(tiny_bank(size=size), flat(50), eps=1, draws=100)

    assert (study.suggested_length, study.shortest_possible) == (None, None)
    assert "Lower the target" in study.reason
    assert study.exceeding.high == pytest.approx([1 - 0.025 ** (1 / 100)] * len(study.lengths))


def test_progress_can_cancel():
    def cancel(fraction, step):
        if fraction > 0:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        study_lengths(tiny_bank(), flat(1), eps=0.3, progress=cancel)


def test_the_papers_bank_behaves_as_published(reference_data):
    bank, request = reference_request(reference_data, "shortest")

    study = study_lengths(bank, request.target, eps=1.225, draws=200_000)

    share = dict(zip(study.lengths, study.exceeding.share, strict=True))
    assert 5e-5 < share[50] < 2e-4
    assert (np.diff(study.exceeding.share) >= 0).all()
    assert 90 <= study.lengths[-1] <= 118
    assert study.shortest_possible == 34
    assert study.suggested_length in (50, 51)
