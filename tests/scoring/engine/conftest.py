import numpy as np
import pytest


@pytest.fixture(scope="session")
def psych101(reference_data):
    """The paper's own classroom test, marked."""
    cells = np.loadtxt(reference_data / "data" / "psych101.csv", dtype=str, delimiter=",")
    key, answers = cells[1, 1:], cells[2:, 1:]
    return (answers == key).astype(float)
