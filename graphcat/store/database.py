"""The connection: transactions, the format check, and the driver's errors in plain words."""

import copy
import logging
import re
import secrets
from asyncio import CancelledError
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, TypeVar

import neo4j
from neo4j import exceptions
from neo4j._exceptions import BoltError  # raised bare by a peer that does not speak Bolt

from graphcat.errors import InputError, ServerError
from graphcat.store.names import own_properties, prefixed
from graphcat.store.statements import statement

OLDEST_SERVER = (5, 26)
RETRY_SECONDS = 60  # long enough for a cluster to elect a new leader

Row = dict[str, Any]
_Result = TypeVar("_Result")

logging.getLogger("neo4j").addHandler(logging.NullHandler())


class _List(list[Any]):
    """The driver calls `repr` on each parameter, for its log, which is slower than sending it."""

    __repr__ = object.__repr__


class _Bytes(bytes):
    __repr__ = object.__repr__


def _unprinted(value: Any) -> Any:
    if isinstance(value, bytes):
        return _Bytes(value)
    return _List(value) if isinstance(value, list) else value


class Transaction:
    def __init__(self, transaction: neo4j.ManagedTransaction | neo4j.Session, prefix: str) -> None:
        self._transaction, self._prefix = transaction, prefix

    def run(self, name: str, /, **parameters: Any) -> list[Row]:
        return self._rows(statement(name), parameters)

    def _rows(self, cypher: str, parameters: Row) -> list[Row]:
        given = {name: _unprinted(value) for name, value in parameters.items()}
        result = self._transaction.run(_ours(cypher, self._prefix), given)
        keys = result.keys()
        return [dict(zip(keys, record, strict=True)) for record in result]

    def drop(self, name: str, /, **parameters: Any) -> int:
        """Delete the edges that a statement selects, keeping what users have set on them."""
        # As one statement: given only the edges' ids, a plan from an empty store scans them all.
        cypher = f"CALL () {{\n{statement(name)}}}\n{statement('drop_edges')}"
        return int(
            self._rows(cypher, parameters | {"own": own_properties(self._prefix)})[0]["dropped"]
        )

    def revise(self, part: Literal["documents", "tags", "answers", "asked"]) -> None:
        """Tell processes that keep a copy of this part of the store that it has changed."""
        self.run("set_marker", properties={f"gc_{part}": secrets.token_hex(8)})

    def reattach(self) -> None:
        """Give users' properties back to edges that were dropped and have been made again."""
        self.run("reattach_kept", own=own_properties(self._prefix))


class Database:
    """`diagnose` may name the real cause when the server fails, such as a full disk."""

    def __init__(
        self,
        uri: str,
        auth: tuple[str, str] | None,
        name: str | None = None,
        diagnose: Callable[[], str | None] = lambda: None,
        retry_seconds: float = RETRY_SECONDS,
    ) -> None:
        if "@" in uri:
            raise ServerError(
                "Leave the login out of --uri. Set NEO4J_USERNAME and NEO4J_PASSWORD."
            )
        self.uri, self.name, self._diagnose = uri, name, diagnose
        self.prefix = ""  # of the workspace's labels, relationship types and index names
        self.barred: str | None = None  # why writing must stop, if it must
        try:
            self._driver = neo4j.GraphDatabase.driver(
                uri,
                auth=auth,
                connection_timeout=5,
                connection_acquisition_timeout=8,
                max_transaction_retry_time=retry_seconds,
                initial_retry_delay=0.05,  # after a deadlock, the other writer is nearly done
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (exceptions.ConfigurationError, ValueError) as error:
            raise ServerError(f"'{uri}' is no Neo4j address. Write bolt://HOST:7687.") from error
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()  # a cluster shows us our writes
        try:
            self._check_version()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._driver.close()

    def _check_version(self) -> None:
        too_old = f"The server at {self.uri} is too old. graphcat needs Neo4j 5.26 or later."
        with self._session() as session:
            try:
                agent = session.run("RETURN 1").consume().server.agent
            except exceptions.ConfigurationError as error:  # it speaks an old Bolt
                raise ServerError(too_old) from error
        if tuple(map(int, re.findall(r"\d+", agent)[1:3])) < OLDEST_SERVER:  # "Neo4j/5.26.30"
            raise ServerError(too_old)

    def change_schema(self, *statements: str) -> None:
        """All at once, as each change has Neo4j forget its plans."""
        with self._session() as session:
            while statements:
                try:
                    return session.execute_write(
                        _create, [_ours(s, self.prefix) for s in statements]
                    )
                except exceptions.ClientError as error:  # another command has just made one
                    if not (error.code or "").endswith("EquivalentSchemaRuleAlreadyExists"):
                        raise

    def drop_index(self, name: str, *, is_constraint: bool = False) -> None:
        with self._session() as session:
            kind = "CONSTRAINT" if is_constraint else "INDEX"
            session.run(f"CYPHER 5\nDROP {kind} $name IF EXISTS", name=name).consume()

    def run_in_batches(self, cypher: str) -> None:
        """A statement that commits as it goes, with CALL IN TRANSACTIONS."""
        with self._session() as session:
            session.run(_ours(cypher, self.prefix)).consume()

    def read(self, name: str, /, **parameters: Any) -> list[Row]:
        with self._session(neo4j.READ_ACCESS) as session:
            try:  # one round trip, where a transaction that the driver can retry takes three
                return Transaction(session, self.prefix).run(name, **parameters)
            except (exceptions.Neo4jError, exceptions.DriverError) as error:
                if not error.is_retryable():
                    raise
            return session.execute_read(
                lambda tx: Transaction(tx, self.prefix).run(name, **parameters)
            )

    def write(self, name: str, /, **parameters: Any) -> list[Row]:
        return self.transact(lambda tx: tx.run(name, **parameters))

    def transact(self, work: Callable[[Transaction], _Result], *, in_turn: bool = True) -> _Result:
        """All of `work` or none of it. It may be run more than once.

        Work that is not `in_turn` waits for no other, and must lock the documents that it changes.
        """

        def attempt(managed: neo4j.ManagedTransaction) -> _Result:
            transaction = Transaction(managed, self.prefix)
            if in_turn:
                transaction.run("take_turn")
            return work(transaction)

        if self.barred:
            raise ServerError(self.barred)
        with self._session() as session:
            return session.execute_write(attempt)

    def query(self, cypher: str, parameters: Row, *, write: bool) -> list[Row]:
        """A user's own statement."""
        return list(
            self.stream(cypher, parameters, write=write, if_it_writes="Add --write to allow it.")
        )

    def stream(
        self, cypher: str, parameters: Row, *, write: bool, if_it_writes: str
    ) -> Iterator[Row]:
        """The same, a row at a time."""
        with self._session(neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS) as session:
            try:
                yield from (dict(record.items()) for record in session.run(cypher, parameters))
            except exceptions.ClientError as error:
                if error.code == "Neo.ClientError.Statement.AccessMode":
                    raise InputError(f"This query writes. {if_it_writes}") from error
                raise InputError(f"Neo4j refused the query: {_first_line(error)}") from error

    def under(self, prefix: str) -> "Database":
        """Another workspace, through the same connection."""
        other = copy.copy(self)
        other.prefix = prefix
        return other

    @contextmanager
    def _session(self, mode: str = neo4j.WRITE_ACCESS) -> Iterator[neo4j.Session]:
        try:
            with self._driver.session(
                database=self.name, default_access_mode=mode, bookmark_manager=self._bookmarks
            ) as session:
                try:
                    yield session
                except KeyboardInterrupt:
                    # Only on this error does the driver drop the connection. Otherwise it waits
                    # for the query, or rolls back in the middle of a message.
                    raise CancelledError from None
        except CancelledError:
            raise KeyboardInterrupt from None
        except (exceptions.Neo4jError, exceptions.DriverError, BoltError) as error:
            raise ServerError(self._explain(error)) from error

    def _explain(self, error: Exception) -> str:
        code = getattr(error, "code", None) or ""
        if ".Security." in code and "Forbidden" not in code:
            return (
                f"Neo4j at {self.uri} refused the login. Check NEO4J_USERNAME and NEO4J_PASSWORD."
            )
        if code.endswith("DatabaseNotFound"):
            return f"Neo4j at {self.uri} has no database '{self.name}'. Check NEO4J_DATABASE."
        if not isinstance(error, exceptions.ClientError) and (cause := self._diagnose()):
            return cause
        if isinstance(error, exceptions.Neo4jError):
            return f"Neo4j failed: {_first_line(error)} What was stored is safe; run again."
        return f"Cannot reach Neo4j at {self.uri}. Check the address and that it runs; run again."


def _create(transaction: neo4j.ManagedTransaction, statements: list[str]) -> None:
    for cypher in statements:
        transaction.run(cypher).consume()


def _ours(cypher: str, prefix: str) -> str:
    """A statement names its indexes, so its plan need not be made again as the store grows."""
    return "CYPHER 5 replan=skip\n" + prefixed(cypher, prefix)


def _first_line(error: exceptions.Neo4jError) -> str:
    return (error.message or "").split("\n")[0][:400].rstrip(".") + "."
