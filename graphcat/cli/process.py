"""Settings of the whole process, which only the command line may make."""

import atexit
import gc
import os
import sys

# Neo4j's driver and NLTK load these if they are installed, which can take longer than the command.
UNUSED = ("pandas", "pyarrow", "sklearn", "scipy.stats")


def tune() -> None:
    sys.modules.update(dict.fromkeys(UNUSED))  # type: ignore[arg-type]
    # Threads that wait on Neo4j or the model need the interpreter often, but only briefly.
    sys.setswitchinterval(0.0005)
    # Idle threads of arithmetic would spin, on cores that the model and Neo4j need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    # Few of the many objects form cycles, so looking for those seldom is enough.
    gc.set_threshold(50_000, 20, 100)
    atexit.register(gc.freeze)
