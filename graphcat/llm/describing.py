"""Has a language model write descriptions and examples. It sees only the taxonomy."""

import re
from dataclasses import dataclass
from typing import Any

from graphcat.files.file import one_line
from graphcat.llm.chat import Chat, NoAnswer, Tally, cut, object_of, tokens
from graphcat.progress import counted
from graphcat.sources.remote import ReplyCache, remembered
from graphcat.taxonomy import Taxonomy
from graphcat.taxonomy.graph import fold
from graphcat.taxonomy.shown import definitions_of, taxonomy_of
from graphcat.taxonomy.writing import plain_rows

EXAMPLES = 4
_TASK = f"""\
A program files documents under the categories of one list. It needs two things for a category:
- a description: one sentence on what belongs there and not in the other categories, rich in the \
words that such documents use;
- {EXAMPLES} examples: short, varied, realistic texts of one or two sentences that belong there, \
as their authors would write them.
Work out from the whole list what kind of documents these are, and write in the list's language."""
_REPLY = """\
Reply in JSON, as {"categories": [{"path": "...", "description": "...", "examples": ["..."]}]}, \
with one entry for each category that the user names, and its path exactly as given."""
_AT_ONCE = 5  # categories, whose reply fits a small context
_LIST_TOKENS = 1800
_LONGEST = 600  # characters of a description or an example


@dataclass
class Described:
    taxonomy: Taxonomy
    added: list[str]  # the paths of the categories that gained something
    missing: list[str]  # and of those for which no reply was of use


def lacking(taxonomy: Taxonomy) -> list[str]:
    """An "Other" holds what fits nothing else, which no description can say."""
    incomplete = (c for c in taxonomy.categories.values() if not (c.description and c.examples))
    return [c.id for c in incomplete if not taxonomy.is_catch_all(c.id)]


def describe(chat: Chat, taxonomy: Taxonomy, replies: ReplyCache) -> Described:
    """What a category has already stays as it is."""
    ids, tally = lacking(taxonomy), Tally(chat.model)
    questions = [(taxonomy.name, taxonomy.path[id], taxonomy[id].description) for id in ids]
    id_of = dict(zip(questions, ids, strict=True))

    def written(some: list[str]) -> dict[str, Any]:
        try:
            found, failure = _written(chat, taxonomy, some), None
        except NoAnswer as error:
            found, failure = {}, str(error)
        tally.add(failure)
        return found

    def ask(some: list[tuple[str, str, str]]) -> list[Any]:
        wanted = [id_of[question] for question in some]
        if not tally.replies:
            size = sum(map(tokens, _request(taxonomy, wanted))) * -(-len(ids) // _AT_ONCE)
            chat.progress.note(
                f"Asking {chat.name} to describe up to {counted(len(ids), 'category')}: roughly "
                f"{round(size, -2):,} tokens, of the taxonomy alone."
            )
        found = written(wanted)
        for id in (id for id in wanted if id not in found and wanted[1:]):
            found |= written([id])  # a small model may manage one at a time
        advance(len(wanted))
        return [found.get(id) for id in wanted]

    with chat.progress.step("Describing", len(ids)) as advance:
        found = list(remembered(replies, chat.identity, "describe", questions, ask, _AT_ONCE))
    if not any(found):
        tally.check()
    definitions = definitions_of(taxonomy)
    for id, reply in zip(ids, found, strict=True):
        if reply:
            old = definitions[id]
            description, examples = old.description or reply[0], old.examples or tuple(reply[1])
            definitions[id] = old._replace(description=description, examples=examples)
    paths = [(taxonomy.path[id], reply) for id, reply in zip(ids, found, strict=True)]
    return Described(
        taxonomy_of(taxonomy.name, definitions, taxonomy.language, taxonomy.former),
        [path for path, reply in paths if reply],
        [path for path, reply in paths if not reply],
    )


def _request(taxonomy: Taxonomy, ids: list[str]) -> tuple[str, str]:
    """Examples are never sent, as they may be quotes from documents."""
    path, parents = taxonomy.path, {taxonomy.parent[id] for id in ids}
    near = sorted(path, key=lambda id: (taxonomy.parent[id] not in parents, taxonomy.level[id]))
    listed = cut("".join(f"{path[id]}\n" for id in near), _LIST_TOKENS).split("\n")[:-1]
    known = {id: cut(taxonomy[id].description, 100) for id in ids}
    wanted = (path[id] + f" (which is described as: {known[id]})" * bool(known[id]) for id in ids)
    return "\n".join([_TASK, _REPLY, "", "The list:", *sorted(listed)]), "\n".join(wanted)


def _written(chat: Chat, taxonomy: Taxonomy, ids: list[str]) -> dict[str, tuple[str, list[str]]]:
    text = {"type": "string"}
    entry = object_of(
        path=text | {"enum": [taxonomy.path[id] for id in ids]},
        description=text,
        examples={"type": "array", "items": text, "minItems": EXAMPLES, "maxItems": EXAMPLES},
    )
    entries = {"type": "array", "items": entry, "minItems": len(ids), "maxItems": len(ids)}
    reply = chat.reply(*_request(taxonomy, ids), object_of(categories=entries))
    said = reply.get("categories", [reply]) if isinstance(reply, dict) else reply
    by_path, found = {fold(taxonomy.path[id]): id for id in ids}, {}
    for one in said if isinstance(said, list) else ():
        match one:
            case {"path": str(path), "description": str(description), "examples": list(examples)}:
                texts = list(dict.fromkeys(filter(None, map(_line, examples))))[: 2 * EXAMPLES]
                if fold(path) in by_path and _line(description) and texts:
                    found[by_path[fold(path)]] = _line(description), texts
    if not found:
        raise NoAnswer("malformed")
    return found


def _line(text: Any) -> str:
    line = one_line(text.encode(errors="ignore").decode()) if isinstance(text, str) else ""
    return line if len(line) <= _LONGEST else ""


def prompt(taxonomy: Taxonomy) -> str:
    """For a chat window. `taxonomy add` reads the table that comes back."""

    def cell(column: str, text: str) -> str:
        parts = text.split(" | ") if column == "examples" else [text]
        return "<br>".join(re.sub(r"[\\|*`<\[&]|(?<!\w)_", r"\\\g<0>", part) for part in parts)

    rows = plain_rows(taxonomy)
    table = [
        list(rows[0]),
        ["---"] * len(rows[0]),
        *([cell(*c) for c in row.items()] for row in rows),
    ]
    return "\n".join(
        [
            _TASK,
            "",
            "Fill in the empty description and examples cells of this table, with <br> between "
            'examples, but leave those of any "Other" empty. Change no other cell. Reply with the '
            "whole table, in Markdown.",
            "",
            *(f"| {' | '.join(row)} |" for row in table),
        ]
    )
