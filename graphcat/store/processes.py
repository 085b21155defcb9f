"""Tells whether a process id from another command means anything here."""

import os
import socket
import sys
from pathlib import Path

import psutil

from graphcat.digests import digest


def process_space() -> str:
    """Equal only for programs that see the same process ids.

    A host name does not show that: containers and WSL share theirs, and machines are cloned.
    """
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text("ascii")
    except OSError:
        boot = str(round(psutil.boot_time()))
    try:
        namespace = os.readlink("/proc/self/ns/pid")
    except OSError:
        namespace = ""
    return digest(socket.gethostname(), sys.platform, boot, namespace)
