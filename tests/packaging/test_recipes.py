"""The guard-rail recipe is followed step by step. test_installation.py runs the pull-request recipe."""

import re
import shlex

import pytest

from tests.starter_policy import guard_rail_blocks
from tests.trees import write


@pytest.mark.parametrize(("section", "codes"), [("A policy to start from", [1, 0]), ("Ask", [0])])
def test_each_command_of_the_guard_rail_recipes_prints_what_the_page_shows(repo, cli, section, codes):
    root, outcomes = repo({}), []
    for file_name, text in guard_rail_blocks(section):
        if file_name:
            write(root, {file_name: text})
            continue
        command, _, shown = text.partition("\n")
        outcomes.append(cli(root, *shlex.split(command.removeprefix("$ engram-lint"))))
        assert re.fullmatch(re.escape(shown).replace(re.escape("..."), ".*"), outcomes[-1].out), outcomes[-1].out
    assert [outcome.code for outcome in outcomes] == codes
