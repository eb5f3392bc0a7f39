"""Seeded samplers for the adaptive design, to test Baxter's theorem on."""

from dataclasses import dataclass
from zlib import crc32

from otsproof.model.core import Training
from otsproof.model.number_types import Matrix, Vector
from otsproof.model.numbers import normalised


@dataclass(frozen=True)
class Experiment:
    """An adaptive sampler, whose next input depends on the pairs so far, and a test after it.

    It always leaves an input unseen. One that peeks looks at the target's last label, and one that
    retests may ask about a training input.
    """

    n: int
    seed: int
    peeks: bool = False
    retests: bool = False

    def __str__(self) -> str:
        sampler = "a sampler that peeks at the last label" if self.peeks else "an adaptive sampler"
        test = ", testing seen inputs too" if self.retests else ""
        return f"{sampler} (seed {self.seed}){test}"

    def _chances(self, allowed: list[bool], *state: object) -> Vector:
        code = crc32(repr((self.seed, state)).encode())
        weights = [ok * ((code >> 2 * x) % 4) for x, ok in enumerate(allowed)]
        return normalised(weights if any(weights) else map(int, allowed))

    def next_input(self, f: Matrix, d: Training) -> Vector:
        seen = dict(d)
        allowed = [x in seen or len(seen) + 1 < self.n for x in range(self.n)]
        return self._chances(allowed, d, self.peeks and f[-1].index(1))

    def test(self, d: Training) -> Vector:
        return self._chances([self.retests or q not in dict(d) for q in range(self.n)], d, "test")
