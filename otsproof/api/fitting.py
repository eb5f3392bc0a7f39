"""Fitting an estimator to many training sets in parallel, before the engine asks for them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from itertools import combinations, islice

from otsproof.api.estimators import Estimator
from otsproof.api.fitter import Fit, Fitter
from otsproof.engine import table
from otsproof.engine.counting.plain_tables import row_labels
from otsproof.model.callables import Timing
from otsproof.model.core import Model, Training
from otsproof.model.errors import at
from otsproof.model.learners import Learner
from otsproof.model.numbers import whole
from otsproof.search.runner import Deadline, Job, Runner, all_cores

BATCH = 200
"""The number of training sets that one process is given at a time."""


def count_of(jobs: object) -> int:
    """The number of processes that the user asks for; 0 means one for each core."""
    with at("jobs"):
        return whole(jobs) or all_cores()


def sped_up(learner: Learner, jobs: int) -> Learner:
    """A copy whose measured time for a fit is divided among the cores, for estimates of work."""
    if not isinstance(learner, Estimator):
        return learner
    shared, cores = copy(learner), min(jobs, all_cores())
    shared.timings = {m: Timing(t.first / cores, t.later) for m, t in learner.timings.items()}
    return shared


def failures(learners: Iterable[Learner]) -> list[str]:
    """A note for each estimator that failed on some training set in the last `in_parallel`."""
    caches = dict.fromkeys(each.fits for each in learners if isinstance(each, Estimator))
    notes = []
    for cache in caches:
        if sizes := sorted(cache.failures):
            reason, listed = cache.failures[sizes[0]].rstrip("."), ", ".join(map(str, sizes))
            notes.append(f"{reason}. What needs a fit is undefined at size {listed}.")
    return notes


@contextmanager
def in_parallel(learners: Iterable[Learner], jobs: int) -> Iterator[None]:
    """Within the block, the estimators among these learners are fitted by `jobs` processes."""
    estimators = [each for each in learners if isinstance(each, Estimator)]
    for each in estimators:
        each.fits.failures.clear()
    if jobs == 1 or not estimators:
        yield
        return
    with Runner(jobs) as runner:
        for each in estimators:
            each.fits.prefetch = _Prefetcher(runner, jobs, each)
        try:
            yield
        finally:
            for each in estimators:
                each.fits.prefetch = None


class _Prefetcher:
    """Asked for one training set, fits it and a batch of those that the engine will ask next."""

    def __init__(self, runner: Runner, jobs: int, estimator: Estimator) -> None:
        self.runner, self.jobs, self.estimator = runner, jobs, estimator
        self.left: dict[int, Iterator[Training]] = {}

    def __call__(self, fitter: Fitter, model: Model, d: Training) -> list[tuple[Training, Fit]]:
        if self.estimator.ignores_order and list(d) != sorted(d):  # only tests the declaration
            return []
        if len(d) not in self.left:
            self.left[len(d)] = self._training_sets(model, len(d))
        known = self.estimator.fits.known
        new = (each for each in self.left[len(d)] if each != d and each not in known)
        batch = [d, *islice(new, BATCH * self.jobs - 1)]
        if len(batch) == 1:
            return []
        shares = [batch[i :: self.jobs] for i in range(min(self.jobs, len(batch)))]
        jobs = [Job(_fit, (fitter, share), isolated=True) for share in shares]
        with self.runner.started(jobs, Deadline()) as waiting:
            # A set that raised is fitted again by the caller, whose error then names it.
            return [found for wait in waiting for found in wait().results]

    def _training_sets(self, model: Model, size: int) -> Iterator[Training]:
        if labels := row_labels(model):
            return combinations(enumerate(labels), size)
        return (sample.training for sample in table.samples_for(model, self.estimator, size))


def _fit(fitter: Fitter, sets: Sequence[Training], _: Deadline) -> Iterator[tuple[Training, Fit]]:
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):  # the other cores have processes of their own
        yield from ((d, fitter.fit(d)) for d in sets)
