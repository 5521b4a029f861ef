"""The console of `dptext run`, as a logger plugin of Snakemake: a line for each step.

Snakemake's log file still gets everything.
"""

import logging
import sys
from pathlib import Path
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

from dptext._workflow.job import FAILED

# What the rule of each name does. Snakemake's events do not say, so the Snakefile fills this in.
step_titles: dict[str, str] = {}


class LogHandler(LogHandlerBase):
    writes_to_stream = True
    writes_to_file = False
    has_filter = False
    has_formatter = False
    needs_rulegraph = False

    def __post_init__(self) -> None:
        self._has_started = self._has_failed = False
        self._done = self._total = 0
        self._shown_steps: set[str] = set()
        self._logs_of_remote_jobs: dict[int, Path] = {}
        self._remote_bundle_jobs: set[int] = set()
        # Remarks that precede a run. If none follows, as with --report, they are the answer.
        self._early_remarks: list[str] = []

    def emit(self, record: Any) -> None:
        event = getattr(record, "event", None)
        if event == LogEvent.WORKFLOW_STARTED:
            self._has_started = True
            self._early_remarks.clear()
        elif event == LogEvent.RUN_INFO:
            self._total = record.stats["total"]
        elif event == LogEvent.PROGRESS:
            self._done, self._total = record.done, record.total
        elif event == LogEvent.JOB_INFO:
            self._announce(record)
        elif event == LogEvent.JOB_FINISHED and record.job_id in self._remote_bundle_jobs:
            self._relay_log(record.job_id)
        elif event == LogEvent.JOB_ERROR:
            self._explain_failure(record)
        elif record.levelno >= logging.WARNING:
            # Snakemake also reports a failed job as an exception, as a group, and at the end.
            is_of_a_job = getattr(record, "exception", None) == "RuleException"
            is_repeated = self._has_started and (is_of_a_job or self._has_failed)
            if not is_repeated and event != LogEvent.GROUP_ERROR:
                _say(self.format(record))
        elif not self._has_started:
            self._early_remarks.append(self.format(record))

    def close(self) -> None:
        while self._early_remarks:
            _say(self._early_remarks.pop(0))
        super().close()

    def _announce(self, job: Any) -> None:
        step = step_titles.get(job.rule_name)
        if step is None:
            return
        if not job.local:
            self._logs_of_remote_jobs[job.jobid] = Path(job.log[0]).resolve()
            if job.rule_name == "bundle":
                self._remote_bundle_jobs.add(job.jobid)
        details = [job.wildcards[name] for name in ("method", "model") if name in job.wildcards]
        if details:
            step += f" ({', '.join(details)})"
        if step not in self._shown_steps:
            self._shown_steps.add(step)
            width = len(str(self._total))
            _say(f"[{self._done:{width}}/{self._total}] {step}")

    def _relay_log(self, job_id: int) -> None:
        """A job on a cluster cannot reach this console, but its log can."""
        log = self._logs_of_remote_jobs.get(job_id)
        if log and log.is_file():
            _say(log.read_text("utf-8").rstrip())

    def _explain_failure(self, job: Any) -> None:
        self._has_failed = True
        self._relay_log(job.jobid)
        _say(f"The step `{job.rule_name}` failed. {job.rule_msg or ''}".rstrip())
        logs = [Path(path).resolve() for path in job.log]
        if logs and not (logs[0].is_file() and FAILED in logs[0].read_text("utf-8")):
            _say("If no cause is shown above, it probably ran out of memory. Try a smaller -j.")
        for log in logs:
            _say(f"Its log is {log}")


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
