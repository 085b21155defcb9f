"""The rows of a Markdown table, wherever it stands in a text."""

import re

from graphcat.files.delimited import Row
from graphcat.taxonomy.draft import Draft
from graphcat.taxonomy.lines import leave_out

_RULE = re.compile(r"^(?=[^\n]*\|)(?=[^\n]*-)[-:| \t]++$", re.MULTILINE)


def rows(draft: Draft, text: str) -> list[Row]:
    """The header comes first. There are none unless tables make up most of the text's list."""
    if not _RULE.search(text):
        return []
    from markdown_it import MarkdownIt

    lines = [re.sub(r"^\s*(?:```\w*\s*$)?", "", line) for line in text.split("\n")]
    lines = [line if "|" in line else "" for line in lines]  # or a remark would become a row
    tables: list[list[Row]] = []
    in_table = False
    for token in MarkdownIt("commonmark", {"html": False}).enable("table").parse("\n".join(lines)):
        if token.type in ("table_open", "table_close"):
            in_table = token.type == "table_open"
            tables += [[]] * in_table
        elif token.type == "tr_open" and token.map:
            tables[-1].append((token.map[0] + 1, []))
        elif token.type == "inline" and in_table:
            cell = "".join(part.content for part in token.children or ())
            tables[-1][-1][1].append(re.sub(r"<br ?/?>", "\n", cell))
    if not tables:
        return []
    header = max(tables, key=len)[0]
    alike = [table for table in tables if table[0][1] == header[1]]
    found = [alike[0][0], *(row for table in alike for row in table[1:])]
    used = {n for table in alike for n in range(table[0][0], table[-1][0] + 1)}
    rest = [
        (n, line)
        for n, line in enumerate(text.split("\n"), 1)
        if n not in used and re.search(r"\w", line) and not line.lstrip().startswith("```")
    ]
    if sum(bool(re.match(r"\s*[-*+] ", line)) for _, line in rest) > len(found):
        return []
    leave_out(draft, rest, "text around the table")
    return found
