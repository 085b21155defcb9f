"""With warm caches nothing leaves the machine in `run`, a local cluster or `serve`."""

import os
import re
import subprocess
import sys
from types import SimpleNamespace

import pytest
from conftest import ROOT, own_server
from huggingface_hub import constants

from graphcat import Progress
from graphcat.cache import cache_folder
from graphcat.embedding.models import ENGLISH_MODEL, locate
from graphcat.local_neo4j.jars import fetch_jars

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="strace exists only on Linux")

# strace ends only when the server has, so that is stopped whatever happens.
SCRIPT = """
"$0" -m graphcat run "$1/topics.txt" "$1/articles.csv" &&
"$0" -m graphcat run "$1/topics.txt" bees.txt --cluster local && "$0" -c "$2"; code=$?
"$0" -m graphcat db stop; exit $code
"""
# The client uses a bare socket, as HTTP libraries look up even an address.
SERVE = r"""
import re, socket, subprocess, sys
command = [sys.executable, "-m", "graphcat", "serve", "--port", "0", "--no-open"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as service, socket.socket() as to:
    try:
        port, key = re.search(r":(\d+)/\?token=(.+)", service.stdout.readline()).groups()
        to.connect(("127.0.0.1", int(port)))
        to.sendall(
            f'POST /api/suggest?token={key} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 16\r\n'
            'Content-Type: application/json\r\n\r\n{"text": "Mars"}'.encode()
        )
        assert to.recv(12) == b"HTTP/1.1 200"
    finally:
        service.terminate()
"""


@pytest.fixture(scope="module")
def traced(tmp_path_factory):
    fetch_jars(Progress())
    locate(ENGLISH_MODEL, Progress())
    folder, home = tmp_path_factory.mktemp("traced"), tmp_path_factory.mktemp("home")
    (folder / "bees.txt").write_text("Bees make honey.")
    # A bare environment, as variables such as CI turn some telemetry off.
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "GRAPHCAT_CACHE": str(cache_folder("models").parent),
        "HF_HUB_CACHE": constants.HF_HUB_CACHE,
    }
    calls = "trace=execve,connect,sendto,sendmsg,sendmmsg,openat"
    strace = ["strace", "-f", "--seccomp-bpf", "-s", "0", "-e", calls, "-o", "trace"]
    with own_server(folder / ".graphcat"):
        command = [*strace, "sh", "-c", SCRIPT, sys.executable, ROOT / "examples", SERVE]
        subprocess.run(command, cwd=folder, env=environment, check=True)
    trace = (folder / "trace").read_text()
    assert re.search(r'execve\(".*/java"', trace) and "model_quantized.onnx" in trace
    return SimpleNamespace(trace=trace, home=home, folder=folder)


def test_a_run_connects_only_to_loopback(traced):
    addresses = set(re.findall(r'(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]+)"', traced.trace))
    assert addresses and addresses <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}


def test_a_run_looks_up_no_name(traced):
    assert not re.findall(r"htons\(53\)|/etc/hosts|/etc/resolv\.conf|systemd/resolve", traced.trace)


def test_a_run_leaves_no_device_id_or_other_file_outside_its_workspace(traced):
    created = set(re.findall(r'openat\(\w+, "(/[^"]+)", [^)\n]*O_CREAT', traced.trace))
    allowed = (str(traced.folder), str(cache_folder("models").parent), "/dev/", "/proc/")
    left = [p for p in created if not p.startswith(allowed) and os.path.exists(p)]
    assert [p for p in left if "__pycache__" not in p] == [] and os.listdir(traced.home) == []
