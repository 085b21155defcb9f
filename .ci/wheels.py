"""Fails unless graphcat installs with no compiler on each platform and each allowed Python.

It checks the versions that `uv run` would install. A wheel-only resolution could pass by choosing
older versions, which uv's lock does not do.
"""

import os
import subprocess
import sys
import tomllib
from itertools import product
from pathlib import Path

from packaging.specifiers import SpecifierSet

PLATFORMS = (
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "x86_64-pc-windows-msvc",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
)
OLDEST_MACOS = "14.0"


def failure(requirements: str, python: str, platform: str) -> str | None:
    command = ["uv", "pip", "compile", "-", "--quiet", "--only-binary", ":all:"]
    done = subprocess.run(
        [*command, "--python-version", python, "--python-platform", platform],
        input=requirements,
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS},
        capture_output=True,
        text=True,
    )
    return f"Python {python} on {platform}: {done.stderr}" if done.returncode else None


def main() -> str | None:
    project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
    allowed = SpecifierSet(project["requires-python"])
    minors = [minor for minor in range(100) if f"3.{minor}.99" in allowed]
    if minors[-1] == 99:
        return "requires-python has no upper limit, so uv may pick a Python that has no wheels."
    export = ["uv", "export", "--quiet", "--no-hashes", "--no-emit-project", "--all-extras"]
    locked = subprocess.run(export, stdout=subprocess.PIPE, text=True, check=True).stdout
    failures = [failure(locked, f"3.{minor}.99", p) for minor, p in product(minors, PLATFORMS)]
    following = f"3.{minors[-1] + 1}"
    if not any(failure("\n".join(project["dependencies"]), following, p) for p in PLATFORMS):
        print(f"Python {following} now has every wheel. Raise the limit in requires-python.")
    return "\n".join(filter(None, failures)) or None


if __name__ == "__main__":
    sys.exit(main())
