"""Settings of the whole process, which only the command line may make."""

import atexit
import gc
import os
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

# Neo4j's driver and NLTK load these if they are installed, which can take longer than the command.
UNUSED = ("pandas", "pyarrow", "sklearn", "scipy.stats")
# These packages load all of NLTK, of which graphcat needs one module.
BARE = ("nltk", "nltk.tokenize")


def _leave_bare(package: str) -> None:
    """Its modules can still be imported, but its `__init__.py` is not run."""
    path = None
    for name in package.split("."):
        if not (spec := PathFinder.find_spec(name, path)):
            return
        path = spec.submodule_search_locations
    if spec:
        spec.name = package
        sys.modules.setdefault(package, module_from_spec(spec))


def tune() -> None:
    sys.modules.update(dict.fromkeys(UNUSED))  # type: ignore[arg-type]
    for package in BARE:
        _leave_bare(package)
    # Threads that wait on Neo4j or the model need the interpreter often, but only briefly.
    sys.setswitchinterval(0.0005)
    # Idle threads of arithmetic would spin, on cores that the model and Neo4j need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    # Few of the many objects form cycles, so looking for those seldom is enough.
    gc.set_threshold(50_000, 20, 100)
    atexit.register(gc.freeze)
