"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from polyseme.apps.cli import app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.S | re.M)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/how-to.md", "docs/learning.md"])
def test_python_examples_print_senses(page, capsys, new_home, monkeypatch):
    monkeypatch.setenv("POLYSEME_HOME", str(new_home()))
    names = {}
    for code in blocks(page, "python"):
        exec(code, names)
    assert re.search(r"\d{8}-[nvar]", capsys.readouterr().out)


def test_the_readmes_commands_print_what_it_shows():
    sessions = [part for block in blocks("README.md", "console") for part in block.split("$ ")[1:]]
    assert sessions
    for session in sessions:
        command, *shown = session.strip().splitlines()
        printed = CliRunner().invoke(app, shlex.split(command)[1:]).stdout.splitlines()
        for line, expected in zip(printed, shown, strict=True):
            # Scores move in the last digit from one processor to another, and long lines are cut.
            line, expected = (re.sub(r"\d\.\d\d", "", text) for text in (line, expected.removesuffix("…")))
            assert line.startswith(expected)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in {re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings}, (
                name,
                anchor,
            )
