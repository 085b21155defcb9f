"""Fills in the template. Everything in it is escaped, and it has no script."""

import jinja2

from graphcat.evaluation.measures import Evaluation
from graphcat.web.report.summary import Summary

_VALUES = 40  # rows of the --by table
_TOPS = 12  # its columns


def render(summary: Summary, evaluation: Evaluation | None) -> str:
    taxonomy, groups = summary.taxonomy, dict(summary.groups)

    def children(id: str | None) -> list[str]:
        """Those with documents, largest first. One with several parents shows on its own path."""
        found = [c for c in taxonomy.children[id] if c in groups and taxonomy.parent[c] == id]
        return sorted(found, key=lambda child: -groups[child].documents)

    def keywords(id: str) -> list[str]:
        found = [word for word, _ in groups[id].keywords.most_common(10)]
        return found or summary.profiles.get(id, [])

    values = sorted(summary.by_value)
    if not summary.by_month:
        values = sorted(values, key=lambda value: -summary.by_value[value][""])[:_VALUES]
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("graphcat.web.report", "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["n"] = "{:,}".format
    templates.filters["percent"] = "{:.0%}".format
    return templates.get_template("report.html").render(
        s=summary,
        taxonomy=taxonomy,
        groups=groups,
        children=children,
        keywords=keywords,
        empty=[taxonomy.path[id] for id in taxonomy.ids if id not in groups],
        values=values,
        tops=children(None)[:_TOPS],
        e=evaluation,
    )
