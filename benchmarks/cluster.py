"""The share of a run's work that workers cannot take, and what more cores would therefore give."""

import time

import piles
import psutil
from harness import arguments, table, workspace

from graphcat import Workspace

CORES = (16, 128)
SIZES = (1000, 6000)
EXTRAPOLATED = 100_000


def processor_seconds(*processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def work_of(pile, size):
    """Processor seconds: of the client with the scheduler, of Neo4j, and of the workers."""
    me = psutil.Process()
    with workspace() as graphcat, Workspace(graphcat.home, cluster="local") as api:
        file, java = pile.write(graphcat.folder, 0, size), graphcat.server()
        client, server = processor_seconds(me), processor_seconds(java)
        started = time.perf_counter()
        api.run(pile.taxonomy, file)
        seconds, workers = time.perf_counter() - started, processor_seconds(*me.children(True))
        return [seconds, processor_seconds(me) - client, processor_seconds(java) - server, workers]


def row(name, seconds, client, server, workers):
    """Amdahl's law, against one core, as if the client and Neo4j never worked at the same time."""
    serial = (client + server) / (client + server + workers)
    gains = (f"{1 / (serial + (1 - serial) / cores):.1f}" for cores in CORES)
    return [
        name,
        *(f"{x:.0f}" for x in (seconds, client, server, workers)),
        f"{serial:.2f}",
        *gains,
    ]


def main():
    given = arguments(__doc__, "articles", "short").parse_args()
    for kind in given.only:
        small, large = (work_of(piles.pile(given.data, kind), size) for size in SIZES)
        further = (EXTRAPOLATED - SIZES[1]) / (SIZES[1] - SIZES[0])
        extended = [b + (b - a) * further for a, b in zip(small, large, strict=True)]
        rows = [row(f"{size:,}", *found) for size, found in zip(SIZES, (small, large), strict=True)]
        rows.append(row(f"{EXTRAPOLATED:,}, extrapolated", *extended))
        headings = ["Documents", "Seconds", "Client", "Neo4j", "Workers", "Serial share"]
        table(kind, [*headings, *(f"Speed-up on {cores}" for cores in CORES)], rows)


if __name__ == "__main__":
    main()
