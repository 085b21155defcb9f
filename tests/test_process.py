"""The settings that the command line makes for its process."""

import subprocess
import sys

EVERY_MODULE = """
import importlib, pkgutil, graphcat
from graphcat.cli.process import tune
tune()
for module in pkgutil.walk_packages(graphcat.__path__, "graphcat."):
    if module.name != "graphcat.__main__":
        importlib.import_module(module.name)
from graphcat.text.sentences import sentences
assert sentences("Dr. No came. He left.") == ["Dr. No came.", "He left."]
"""


def test_nothing_needs_the_libraries_that_it_keeps_from_loading():
    subprocess.run([sys.executable, "-c", EVERY_MODULE], check=True)
