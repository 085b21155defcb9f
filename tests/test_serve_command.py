"""A real `graphcat serve`, and how it ends."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx2
import psutil
import pytest
from conftest import TOKEN, tags_of, texts

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it sends POSIX signals")


@contextmanager
def serving():
    command = [sys.executable, "-m", "graphcat", "serve", "--port", "0", "--no-open"]
    with subprocess.Popen(
        command,
        env=os.environ | {"GRAPHCAT_TOKEN": TOKEN},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            link = process.stdout.readline().strip()
            assert TOKEN not in link
            with httpx2.Client(base_url=link.split("?")[0], timeout=60, trust_env=False) as client:
                client.get(link)  # for the cookie
                yield process, client
        finally:
            process.kill()


@pytest.fixture
def stored(ws):
    ws.add_taxonomy("examples/topics.txt")
    ws.ingest(texts(a="The probe reached orbit around Mars."), language="en")
    return ws


def a_job_and_its_processes(process, client):
    assert client.post(f"/api/classify?token={TOKEN}").status_code == 202
    while len(children := psutil.Process(process.pid).children()) < 2:  # one tracks resources
        time.sleep(0.01)
    return children


def have_ended(processes):
    _, alive = psutil.wait_procs(processes, 2)
    return all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def test_an_acknowledged_answer_survives_a_kill(stored):
    with serving() as (process, client):
        reply = client.post("/api/corrections", json={"ids": ["a"], "replace": ["Space"]})
        process.kill()
    assert reply.is_success and tags_of(stored) == {"a": ["Science > Space"]}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_and_its_job_quietly(stored, stop):
    with serving() as (process, client):
        children = a_job_and_its_processes(process, client)
        (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)  # as Ctrl-C does
        output, messages = process.communicate(timeout=60)
    assert process.returncode == 0 and have_ended(children)
    assert output == "" and messages.startswith("Serving.") and messages.count("\n") == 1
