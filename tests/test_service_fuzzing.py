"""schemathesis, briefly. docs/contributing.md says how to run it for longer."""

import subprocess
import sys
from pathlib import Path

from conftest import ROOT, TOKEN

from graphcat.web.service.jobs import Jobs


def test_no_request_breaks_the_service_or_its_openapi_document(tagged, served, monkeypatch):
    # Jobs end at once, as each would take a second or more.
    monkeypatch.setattr(Jobs, "_follow", lambda *given: {"error": None, "status": None})
    program = Path(sys.executable).with_name("schemathesis")
    command = [program, "--config-file", ROOT / "tests/schemathesis.toml", "run"]
    command += [f"{served.address}/api/openapi.json", "--header", f"Authorization: Bearer {TOKEN}"]
    command += ["--phases", "fuzzing", "--max-examples", "4", "--seed", "1"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
