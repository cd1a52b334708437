"""The stages into which a run's jobs fall, and the line that describes each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from gardenpath.analyses.interface import AnalysingStep, NetworkStep, PreparingStep, ScoringStep
from gardenpath.analyses.listing import STEPS
from gardenpath.pipeline.progress.jobs import TrackedJob, estimate_time_left

TITLES = CHECKING, PREPARING, TRAINING, SCORING, TUNING, ANALYSING, WRITING = (
    "Checking the study",
    "Preparing the data",
    "Training",
    "Scoring",
    "Tuning and probing",
    "Analysing",
    "Writing the results",
)
_STAGE_OF_RULE = {"list_sentences": PREPARING, "train": TRAINING, "score_words": SCORING}
_STAGE_OF_STEP = {PreparingStep: PREPARING, ScoringStep: SCORING, NetworkStep: TUNING, AnalysingStep: ANALYSING}
_MAX_JOBS_NAMED = 2


def track_job(planned: Mapping[str, str], model_names: Mapping[str, str]) -> TrackedJob:
    """Return a job of Snakemake's plan, which gives its name, its rule and its wildcards."""
    rule, model = planned["rule"], planned.get("model", "")
    stage = _find_stage(rule)
    label = model_names.get(model, "")
    if planned.get("shards", "1") != "1":
        label += f" (part {planned['shard']} of {planned['shards']})"
    if "run_name" in planned:
        label += f" ({planned['run_name']})"
    # Every model is analysed on the same data, and its shards are of one size. Other jobs cannot be compared.
    kind = {ANALYSING: rule, SCORING: f"{rule} {model}"}.get(stage, "")
    return TrackedJob(planned["name"], stage, label, kind)


def _find_stage(rule: str) -> str:
    for step_type, stage in _STAGE_OF_STEP.items():
        if isinstance(STEPS.get(rule), step_type):
            return stage
    return _STAGE_OF_RULE.get(rule, WRITING)


@dataclass(frozen=True)
class StageLine:
    title: str
    status: str
    is_running: bool
    is_done: bool

    def __str__(self) -> str:
        return f"{self.title:<{max(map(len, TITLES))}}  {self.status}"


def describe_stages(jobs: Sequence[TrackedJob], now: float, has_queue: bool, is_over: bool) -> list[StageLine]:
    lines = []
    for title in TITLES:
        own = [job for job in jobs if job.stage == title]
        if own:
            is_running = not is_over and any(job.state == "running" for job in own)
            is_done = all(job.state == "finished" for job in own)
            status = _describe_running(own, now, has_queue) if is_running else _describe_idle(own, is_over)
            lines.append(StageLine(title, status, is_running, is_done))
    return lines


def _describe_idle(jobs: Sequence[TrackedJob], is_over: bool) -> str:
    if all(job.state == "finished" for job in jobs):
        return f"done in {format_duration(_measure_busy_time(jobs))}"
    if all(job.state == "waiting" for job in jobs):
        return "not started" if is_over else "waiting"
    parts = _count_jobs(jobs)
    if any(job.state in ("waiting", "running") for job in jobs):
        parts.append("stopped" if is_over else "waiting")
    return ", ".join(parts)


def _describe_running(jobs: Sequence[TrackedJob], now: float, has_queue: bool) -> str:
    """Give the time left for the whole stage if there is a basis for it, and else that for single jobs."""
    running = [job for job in jobs if job.state == "running"]
    time_left = estimate_time_left(jobs, now, has_queue)
    summary = _count_jobs(jobs)
    if time_left is not None:
        summary.append(f"{format_estimate(time_left)} left")
    elif all(job.extrapolate_time_left(now) is None for job in running):
        summary.append(f"{format_duration(_measure_busy_time(jobs, now))} so far")

    named = []
    for job in sorted((job for job in running if job.label), key=lambda job: not job.shares)[:_MAX_JOBS_NAMED]:
        text = f"{job.label} {int(job.shares[-1][1] * 100)}%" if job.shares else job.label
        own_time_left = job.extrapolate_time_left(now)
        if time_left is None and own_time_left is not None:
            text += f" ({format_estimate(own_time_left)} to go)"
        named.append(text)
    if named and len(running) > len(named):
        named.append(f"{len(running) - len(named)} more")
    return "; ".join(filter(None, [", ".join(summary), ", ".join(dict.fromkeys(named))]))


def _count_jobs(jobs: Sequence[TrackedJob]) -> list[str]:
    finished, failed = (sum(job.state == state for job in jobs) for state in ("finished", "failed"))
    if len(jobs) == 1:
        return ["failed"] if failed else []
    counts = [f"{finished} of {len(jobs)} done"]
    if failed:
        counts.append(f"{failed} failed")
    return counts


def _measure_busy_time(jobs: Sequence[TrackedJob], now: float = 0.0) -> float:
    """Return the time during which any of the jobs ran. Stages overlap, so a stage may stand idle in between."""
    busy, counted_until = 0.0, 0.0
    for job in sorted((job for job in jobs if job.state != "waiting"), key=lambda job: job.started):
        end = now if job.state == "running" else job.ended
        busy += max(0.0, end - max(job.started, counted_until))
        counted_until = max(counted_until, end)
    return busy


def format_duration(seconds: float) -> str:
    """Return `7 s`, `3 min 5 s` or `2 h 10 min`."""
    minutes, rest = divmod(max(1, round(seconds)), 60)
    if minutes == 0:
        return f"{rest} s"
    if minutes < 60:
        return f"{minutes} min {rest} s"
    return f"{minutes // 60} h {minutes % 60} min"


def format_estimate(seconds: float) -> str:
    """Return a time no more exactly than it can be known: `about 40 s`, `about 3 min` or `about 2.5 h`."""
    if seconds < 55:
        return f"about {max(5, 5 * round(seconds / 5))} s"
    if seconds < 90 * 60:
        return f"about {round(seconds / 60)} min"
    return f"about {round(seconds / 1800) / 2:g} h"
