"""The guard-rail recipe is followed step by step. test_installation.py runs the pull-request recipe."""

import re
import shlex

from tests.trees import PROJECT, write


def test_each_command_of_the_guard_rail_recipe_prints_what_the_page_shows(repo, cli):
    root, codes = repo({}), []
    page = (PROJECT / "docs/guard-rails.md").read_text("utf-8")
    for file_name, text in re.findall(r"(?s)```\w+ ?([^\n]*)\n(.*?)```", page):
        if file_name:
            write(root, {file_name: text})
            continue
        command, _, shown = text.partition("\n")
        outcome = cli(root, *shlex.split(command.removeprefix("$ engram-lint")))
        assert outcome.out == shown
        codes.append(outcome.code)
    assert codes == [0, 1, 0]
