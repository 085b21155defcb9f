"""How many cores this process may really use."""

import math
import os
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

# A container's quota and period, in the second and the first version of control groups.
_QUOTAS = (("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"))


@cache
def usable_cores(groups: Path = Path("/sys/fs/cgroup")) -> int:
    cores = os.cpu_count() or 1
    with suppress(AttributeError):  # macOS has no affinity
        cores = len(psutil.Process().cpu_affinity() or ()) or cores
    for files in _QUOTAS:
        with suppress(OSError, ValueError):  # there is no such file, or it says "max"
            quota, period = map(int, " ".join((groups / f).read_text() for f in files).split())
            cores = min(cores, math.ceil(quota / period)) if quota > 0 else cores
    return cores
