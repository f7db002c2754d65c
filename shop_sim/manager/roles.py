"""Which of the work a group of employees can take on between them."""

from collections.abc import Sequence

from shop_sim.jobs.job import Worker
from shop_sim.manager.job_value import ValuedJob


def best_staffable(work: Sequence[ValuedJob], staff: Sequence[Worker]) -> list[ValuedJob]:
    """The most valuable of `work`, which is in order of worth, that `staff` may all do at once."""
    given: dict[Worker, ValuedJob] = {}

    def place(valued: ValuedJob, tried: set[Worker]) -> bool:
        """Find an augmenting path: someone spare, or someone whose work another can take."""
        for worker in staff:
            if worker not in given and worker.may_do(valued.job):
                given[worker] = valued
                return True
        others = [w for w in given if w not in tried and w.may_do(valued.job)]
        tried.update(others)
        for worker in others:
            if place(given[worker], tried):
                given[worker] = valued
                return True
        return False

    return [valued for valued in work if len(given) < len(staff) and place(valued, set())]
