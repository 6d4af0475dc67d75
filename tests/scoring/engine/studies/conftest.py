import pytest

from scoring.engine.studies import workload


@pytest.fixture(autouse=True)
def _small_budget(monkeypatch):
    monkeypatch.setattr(workload, "BUDGET", 20)
