"""Draws the Overview, for the page and for the report. All is escaped, and there is no script."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from urllib.parse import quote

import jinja2

from graphcat.evaluation.measures import Evaluation
from graphcat.overview import UNTAGGED_SHOWN, Counts, Group, Portrait, Split
from graphcat.progress import counted
from graphcat.taxonomy import Taxonomy
from graphcat.web.report.charts import FEW, chart


@dataclass
class View:
    """What the templates ask about. Only the page has links."""

    counts: Counts
    taxonomy: Taxonomy
    is_page: bool
    under: str | None = None  # whose children the charts and splits show
    columns: Sequence[str] = ()
    date_columns: Sequence[str] = ()
    portraits: Mapping[str | None, Portrait] = field(default_factory=dict)
    months: Mapping[str, Split] = field(default_factory=dict)

    def children(self, id: str | None) -> list[str]:
        """Those with documents, largest first."""
        used = self.counts.categories
        found = [child for child in self.taxonomy.children[id] if child in used]
        return sorted(found, key=lambda child: -used[child].documents)

    def branches(self, id: str | None) -> list[str]:
        """In the tree, a category with several parents shows only on its own path."""
        return [child for child in self.children(id) if self.taxonomy.parent[child] == id]

    def shown(self) -> list[str]:
        """The categories of the charts and splits."""
        is_used = self.under in self.counts.categories
        return self.children(self.under) or ([self.under] if self.under and is_used else [])

    def trail(self) -> list[str]:
        """From the top down to `under`."""
        found, id = list[str](), self.under
        while id:
            found, id = [id, *found], self.taxonomy.parent[id]
        return found

    def moving(self, split: Split, ids: Sequence[str]) -> list[str]:
        """The steepest rise first, then the steepest fall, then the rest as they were."""

        def place(id: str) -> tuple[int, float]:
            if id not in split.trends:
                return 2, 0
            before, after = (half.share(id) for half in split.halves)
            return int(after < before), -abs(after - before)

        return sorted(ids, key=place)

    def trending(self, split: Split, trend: str, above: Sequence[str]) -> list[str]:
        """The categories below these that are rising, or falling."""
        below = self.taxonomy.with_descendants(above).difference(above)
        return [id for id, found in split.trends.items() if found == trend and id in below]

    def darkest(self, groups: Sequence[Group], ids: Sequence[str]) -> float:
        """The share that gets a table's darkest shade."""
        shares = (group.share(id) for group in groups if group.documents >= FEW for id in ids)
        return max(shares, default=0) or 1

    def scale(self) -> float:
        """The share that fills a bar of the tree."""
        used, estimate = self.counts.categories.values(), self.counts.estimate
        shares = [category.documents / self.counts.documents for category in used]
        shares += [estimate.shares[category.path].high for category in used if estimate]
        return max(shares, default=1)


def overview(
    counts: Counts,
    taxonomy: Taxonomy,
    under: str | None,
    columns: Sequence[str],
    date_columns: Sequence[str],
) -> str:
    view = View(counts, taxonomy, True, under, columns, date_columns)
    return _templates().get_template("overview.html").render(v=view, is_page=True)


def portrait(drawn: Portrait, category: str | None) -> str:
    template = _templates().get_template("portrait.html")
    return template.render(portrait=drawn, id=category, is_page=True)


def report(
    counts: Counts,
    taxonomy: Taxonomy,
    portraits: Mapping[str | None, Portrait],
    months: Mapping[str, Split],
    evaluation: Evaluation | None,
) -> str:
    view = View(counts, taxonomy, False, portraits=portraits, months=months)
    sheets = (files("graphcat.web.page") / name for name in ("base.css", "overview.css"))
    styles = "".join(sheet.read_text("utf-8") for sheet in sheets)
    template = _templates().get_template("report.html")
    return template.render(v=view, is_page=False, styles=styles, e=evaluation)


def _percent(share: float) -> str:
    """Nothing is rounded to none or to all."""
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.{int(0 < share < 0.0995)}%}"


def _documents_link(where: Sequence[str], *more: str) -> str:
    return "#/documents?" + "&".join(f"where={quote(test, safe='')}" for test in (*where, *more))


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("graphcat.web.report", "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {"n": "{:,}".format, "percent": _percent, "counted": counted}
    templates.globals |= {"link": _documents_link, "chart": chart, "FEW": FEW}
    templates.globals["UNTAGGED_SHOWN"] = UNTAGGED_SHOWN
    return templates
