import html
import re
import sys

import pytest

from tests.trees import PROJECT, lint, rules

README = (PROJECT / "README.md").read_text("utf-8")


def test_the_first_command_lints_the_demo_and_finds_its_four_faults():
    path = re.search(r"engram-lint (\S+)\n```", README)[1]
    assert sorted(rules(lint(PROJECT, path))) == [
        "agents-md-chain-too-large",
        "allowed-tools-not-a-restriction",
        "hook-cannot-block",
        "unknown-key",
    ]


def words_in(svg):
    return [html.unescape(text).strip() for text in re.findall(r"<text[^>]*>([^<]*)</text>", svg)]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")
def test_the_picture_is_todays_output():
    from docs.picture import picture

    assert words_in((PROJECT / "docs/demo.svg").read_text("utf-8")) == words_in(picture())


@pytest.mark.parametrize("page", sorted([*PROJECT.glob("*.md"), *PROJECT.glob("docs/**/*.md")]), ids=lambda p: p.name)
def test_each_link_in_the_docs_leads_to_a_file(page):
    prose = re.sub(r"(?s)(```+).*?\1|`[^`\n]*`|\\\[[^\]]*\]", "", page.read_text("utf-8"))
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_ci_runs_the_test_command():
    assert re.search(r".*pytest.*", README)[0] in (PROJECT / ".ci/run").read_text().splitlines()
