"""How many processes a command may start."""

import os


def available_cores() -> int:
    """Respects a cluster's allocation. Each tagging process holds a model, hence the cap."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 8)
