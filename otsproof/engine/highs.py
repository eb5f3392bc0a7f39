"""HiGHS as we run it: silent, by the simplex method, and on one thread."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any


def solved(program: Any) -> Any:
    """A `Highs` that has run on a `HighsLp`.

    HiGHS keeps a pool of workers for each thread that calls it, and fails if a model asks for
    another number of them. So it runs in a new thread, which leaves the caller's pool alone.
    """
    import highspy

    highs = highspy.Highs()
    for option, value in {"output_flag": False, "solver": "simplex", "threads": 1}.items():
        highs.setOptionValue(option, value)
    highs.passModel(program)
    with ThreadPoolExecutor(1) as thread:
        try:
            running = thread.submit(highs.run)
        except RuntimeError:  # no thread can be started, so the caller has no pool either
            highs.run()
        else:
            running.result()
    return highs
