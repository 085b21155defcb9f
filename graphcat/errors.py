"""Failures that a user can act on. Each message is one line: the cause, then the remedy."""


class GraphcatError(Exception):
    """The base of every error that graphcat raises on purpose."""


class InputError(GraphcatError):
    """A file, id, category or option cannot be used as given."""


class NotFound(InputError):
    """No document, taxonomy or job has that id or name."""


class ServerError(GraphcatError):
    """Neo4j cannot be fetched, started, reached or used."""


class ClusterError(GraphcatError):
    """A cluster cannot be reached, or cannot do its work."""


class SourceError(GraphcatError):
    """A search source failed, or gave a partial answer."""


class WouldLoseWork(GraphcatError):
    """The change would drop something that cannot be computed again."""


class NotFitted(GraphcatError, AttributeError):
    """A Tagger is asked for tags before it has learnt anything."""
