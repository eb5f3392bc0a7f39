"""The one runner of work: inline, in local processes, or in processes on a dask cluster."""

from otsproof.search.runner.jobs import Deadline, Ending, Job, OutOfTime, Overdue, alarm, has_alarm
from otsproof.search.runner.runner import Runner, all_cores

__all__ = [
    "Deadline",
    "Ending",
    "Job",
    "OutOfTime",
    "Overdue",
    "Runner",
    "alarm",
    "all_cores",
    "has_alarm",
]
