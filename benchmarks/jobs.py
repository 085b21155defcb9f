"""Times every command, Python method and API call, each beside its peer or its floor.

Jobs that change something run once. The others run twice, and the second time is given, as the
first includes Neo4j's planning.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

import job_lists
import piles
import sets
import typer
from harness import arguments, plain_script, seconds_of, table, timed, workspace
from service import serving

from graphcat import Tagger, Workspace
from graphcat.cli.main import app

# The least that a command can do: start Python, and ask Neo4j for a number.
FLOOR = """
import sys
sys.modules["pandas"] = None
import neo4j
neo4j.GraphDatabase.driver(sys.argv[1], auth=("neo4j", sys.argv[2])).execute_query("RETURN 1")
"""


@dataclass
class Clock:
    floor: float
    times: dict[str, float] = field(default_factory=dict)

    def once(self, job, work):
        found = []

        def whole():
            value = work()
            found.append(list(value) if isinstance(value, Iterator) else value)

        self.times[job] = seconds_of(whole)
        return found[0]

    def twice(self, job, work):
        self.once(job, work)
        return self.once(job, work)

    def show(self, title, every):
        rows = [[job, f"{s:.3g}", f"{s / self.floor:.1f}"] for job, s in self.times.items()]
        table(f"{title}; the floor is {self.floor:.3g} s", ["Job", "Seconds", "Floors"], rows)
        untimed = [name for name in every if not any(j.split(", ")[0] == name for j in self.times)]
        print("\nNot timed:", ", ".join(untimed) or "nothing", flush=True)


def commands_of(group, prefix=""):
    for name, command in group.commands.items():
        yield from (
            commands_of(command, f"{name} ") if hasattr(command, "commands") else [prefix + name]
        )


def methods_of(kind):
    return [name for name, value in vars(kind).items() if callable(value) and name[0] != "_"]


def measure(pile, size, interfaces, title):
    with workspace() as graphcat, Workspace(graphcat.home) as api:
        file = pile.write(graphcat.folder, 0, size)
        peer = plain_script(sets.write_lines(graphcat.folder / "peer", pile.records[:size]))
        run = graphcat("run", pile.taxonomy, file)
        table(title, ["`run`, s", "The plain script, s"], [[f"{run:.1f}", f"{peer:.1f}"]])
        scene = job_lists.Scene.of(graphcat, api, pile, size, file)
        if "python" in interfaces:
            clock = Clock(min(seconds_of(partial(api.query, "RETURN 1")) for _ in range(5)))
            job_lists.methods(clock, scene)
            clock.show(f"{title}, Workspace", methods_of(Workspace))
        if "tagger" in interfaces:
            clock = Clock(peer)
            job_lists.tagger(clock, scene)
            clock.show(f"{title}, Tagger", methods_of(Tagger))
        if "api" in interfaces:
            with serving(graphcat) as service:
                clock = Clock(min(seconds_of(partial(service, "GET", "/health")) for _ in range(5)))
                job_lists.routes(clock, scene, service)
                paths = service("GET", "/openapi.json")["paths"]
            clock.show(f"{title}, API", [f"{m.upper()} {p}" for p in paths for m in paths[p]])
        if {"commands", "server"} & set(interfaces):
            address = api.db_status()
            clock = Clock(timed([sys.executable, "-c", FLOOR, address.uri, address.password])[0])
            api.close()
            if "commands" in interfaces:
                job_lists.commands(clock, scene)
            if "server" in interfaces:
                job_lists.server(clock, scene)
            clock.show(f"{title}, commands", commands_of(typer.main.get_command(app)))


def main():
    parser = arguments(__doc__, *piles.KINDS)
    parser.add_argument("--sizes", nargs="+", type=int, default=[100, 2000, 100_000])
    every = ["python", "tagger", "api", "commands", "server"]
    parser.add_argument("--interfaces", nargs="*", choices=every, default=every)
    given = parser.parse_args()
    for kind in given.only:
        pile = piles.pile(given.data, kind)
        for size in given.sizes:
            if size <= len(pile.records):
                measure(pile, size, given.interfaces, f"{size:,} {kind}")
            else:
                print(f"\nThe data has only {len(pile.records):,} {kind}, not {size:,}.")


if __name__ == "__main__":
    main()
