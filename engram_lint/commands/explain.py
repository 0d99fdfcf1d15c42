"""`engram-lint explain [RULE]`"""

import argparse
import sys

from engram_lint.commands.output import write_output
from engram_lint.engine.settings import unknown_rule
from engram_lint.errors import CannotLintError
from engram_lint.reports import rule_docs
from engram_lint.reports.terminal import Terminal
from engram_lint.rules import RULES


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        "engram-lint explain", description="List the rules, or explain one.", allow_abbrev=False
    )
    parser.add_argument("rule", nargs="?", metavar="RULE")
    name = parser.parse_args(words).rule
    if name and name not in RULES:
        raise CannotLintError(". ".join(unknown_rule(name)))
    terminal = Terminal.of(sys.stdout)
    write_output(rule_docs.as_text(RULES[name], terminal) if name else rule_docs.index(terminal))
    return 0
