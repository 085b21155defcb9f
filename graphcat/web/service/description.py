"""Adds to the OpenAPI document what the guard and the error handlers do for every route."""

from typing import Any

from fastapi import FastAPI

from graphcat.web.service.problems import MEDIA_TYPE, Problem

_SCHEMES = {
    "bearer": {"type": "http", "scheme": "bearer"},
    "basic": {"type": "http", "scheme": "basic", "description": "The token is the password."},
    "address": {"type": "apiKey", "in": "query", "name": "token"},
}
_FAILURES = {
    "4XX": "The request is refused. `detail` gives the cause.",
    "5XX": "Neo4j or a source cannot be used just now, or graphcat has failed.",
}


def describe(app: FastAPI) -> None:
    """FastAPI makes the document when it is first asked for."""
    usual = app.openapi

    def openapi() -> dict[str, Any]:
        document = usual()
        if "security" not in document:
            _complete(document)
        return document

    app.openapi = openapi  # type: ignore[method-assign]


def _complete(document: dict[str, Any]) -> None:
    components = document["components"]
    document["security"] = [{name: []} for name in _SCHEMES]
    components["securitySchemes"] = _SCHEMES
    components["schemas"]["Problem"] = Problem.model_json_schema()
    for unused in ("HTTPValidationError", "ValidationError"):
        components["schemas"].pop(unused, None)
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    for operations in document["paths"].values():
        for operation in operations.values():
            operation["responses"].pop("422", None)
            for status, meaning in _FAILURES.items():
                operation["responses"][status] = {"description": meaning, "content": content}
