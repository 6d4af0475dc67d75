"""Runs the kernel round by round until the forms on a board are valid, setting its temperature."""

import math
from collections.abc import Generator

import numpy as np

from assembly.engine.search import kernel
from assembly.engine.search.arrays import CLOSENESS, Round
from assembly.engine.search.board import Board
from assembly.engine.search.fine_mesh import SumCheck, TargetCheck
from assembly.engine.search.problem import Model, singles
from assembly.engine.search.score_band import ScoreBand

ROUND = 2**15  # proposals
K = dict(
    pen=6.0,
    growth=0.05,
    fading=0.002,
    focus=0.6,
    near=0.5,
    rate=0.003,
    gain=0.03,
    T=0,
    T0=0.2,
    swing=1.0,
    period=200,
)


class Annealer:
    """One chain's means of search. It works on one board at a time."""

    def __init__(self, model: Model, rng: np.random.Generator) -> None:
        self.model, self._rng = model, rng
        self.swaps = 0
        self.distance = math.inf  # the worst among the rows, when they last settled
        self._target, self._sums = TargetCheck(model), SumCheck(model)
        tolerance = model.request.score_tolerance
        self._band = None if tolerance is None else ScoreBand(model, tolerance)
        self._temperature = K["T0"]
        self.rounds = 0

    def start(self, length: int) -> Board:
        self.board = Board(self.model, length, self._rng)
        if self._band:
            self._band.thaw()
        return self.board

    def add_form(self, *, freeze: bool) -> None:
        self.board.add_form(freeze=freeze)
        if freeze and self._band:
            self._band.freeze()

    def thaw(self) -> None:
        self.board.thaw()
        if self._band:
            self._band.thaw()

    def settle(self, patience: float, *, complete: bool) -> Generator[None, None, bool]:
        """Anneal for at most `patience` rounds, yielding after each. Returns whether all forms are
        valid. Only a `complete` set must hold the required items."""
        problem, state = self.model.problem, self.board.state
        if not complete:
            problem = problem._replace(required=problem.required[:0])
        rounds = 0
        while rounds < patience:
            rounds += 1
            if self._band:
                self._band.drift(state)
            tried, uphill, sound = kernel.anneal(problem, state, self._round())
            self.swaps += tried
            if sound and self._passes_fine_mesh():
                return True
            if not sound:
                self.rounds += 1
                self.rate = uphill / max(tried, 1)
                aim = K["rate"] * math.exp(
                    K["swing"] * math.sin(2 * math.pi * self.rounds / K["period"])
                )
                self._temperature *= math.exp(K["gain"] * (-1 if self.rate > aim else 1))
                self._temperature = K["T"] or min(max(self._temperature, 1e-4), 10)
            yield
        return False

    def _round(self) -> Round:
        bounds = self.model.bounds
        temperature = self._temperature * self.model.energy_unit
        penalty = np.full(4, K["pen"] * temperature, np.float32)
        penalty[CLOSENESS] = 1
        weight = singles(bounds.weight + K["pen"] * temperature * bounds.penalty)
        return Round(
            ROUND, temperature, weight, penalty, K["growth"], K["fading"], K["focus"], K["near"]
        )

    def _passes_fine_mesh(self) -> bool:
        state = self.board.state
        distance = self._target.worst_distance(state, self.board.eps)
        if distance is None or not self._sums.passes(state):
            return False
        self.distance = distance
        return self._band is None or self._band.passes(state)
