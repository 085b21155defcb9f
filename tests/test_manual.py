"""The manual says what the product does."""

import re
import shlex

import typer
from conftest import ROOT, write

from graphcat.cli.main import app


def blocks(path, language):
    return re.findall(rf"```{language}\n(.*?)```", path.read_text("utf-8"), re.DOTALL)


def commands(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} ")
        else:
            yield prefix + name, command


def test_every_command_and_option_is_in_the_reference(cli):
    reference = (ROOT / "docs/commands.md").read_text("utf-8")
    for name, command in commands(typer.main.get_command(app)):
        assert f"`{name}" in reference
        assert "Example: graphcat" in cli(*name.split(), "--help").stdout
        for flag in (flag for option in command.params for flag in option.opts if flag[:2] == "--"):
            assert re.search(rf"{flag}\b", reference), flag


def test_the_readmes_commands_run_and_its_tree_is_real(ws, cli, monkeypatch):
    monkeypatch.setattr("webbrowser.open", lambda link: True)
    lines = "".join(blocks(ROOT / "README.md", "sh")).splitlines()
    given = [
        shlex.split(line, comments=True)
        for line in lines
        if "graphcat " in line and "uv run" in line
    ]
    assert len(given) >= 5
    outputs = [cli(*words[3:]).stdout for words in given]
    shown = blocks(ROOT / "README.md", "text")[0].partition("…")[0]
    assert shown.count("──") > 3 and outputs[0].startswith(shown)


def test_the_docs_cypher_and_python_run(tagged):
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    statements = [block for page in pages for block in blocks(page, "cypher")]
    assert len(statements) >= 5
    for statement in statements:
        assert tagged.query(statement, write=True), statement
    for code in (block for page in pages for block in blocks(page, "python")):
        exec(code, {})


def test_users_text_stays_text_on_a_terminal(ws, cli):
    ws.ingest(write("d.jsonl", [{"id": "a", "title": "[bold]Cats[/bold]", "text": "Cats"}]))
    shown = cli(
        "query", "MATCH (d:Document) RETURN d.title + '\\u001b[2J'", "--format", "table"
    ).stdout
    assert "[bold]Cats[/bold]" in shown and "\x1b" not in shown


def test_bad_usage_exits_with_2(cli):
    for words in (
        ["classify", "--method", "magic"],
        ["classify", "--alpha", "1"],
        ["correct", "a"],
    ):
        cli(*words, code=2)


def test_commands_answer_plainly_before_there_are_documents(db, cli):
    cli("taxonomy", "add", "examples/topics.txt")
    assert cli("status", "--format", "table").stdout.startswith("0 documents")
    for words in (["keywords"], ["export"], ["report"], ["taxonomy", "show"], ["query", "counts"]):
        cli(*words)
    for words in (["classify"], ["review"], ["explain", "a"], ["suggest", "--text", "Cats"]):
        assert len(cli(*words, code=1).stderr.splitlines()) == 1
