"""The flags of `engram-lint [PATH ...]`."""

import argparse
import sys
from typing import Any

from engram_lint import reports
from engram_lint.commands.common import add_context, add_list, one_of
from engram_lint.engine.baseline import FILE_NAME as BASELINE_FILE
from engram_lint.engine.project import Options
from engram_lint.engine.settings import unknown_rule, unusable_pattern
from engram_lint.repository.patterns import is_usable
from engram_lint.rules import RULES
from engram_lint.version import __version__

_SEVERITIES = ("error", "warning", "note")
_SETTINGS = ("exclude", "select", "ignore", "per-file-ignores", "severity", "fail-on", "hosts", "known-agents")
_EPILOG = """other commands:
  explain [RULE]      list the rules, or explain one
  inspect [PATH ...]  show what each host ends up with
  can run COMMAND     say whether each host denies it, asks or allows it;
                      also can read, write, fetch and call
  diff BASE [HEAD]    show what a change gives to each host, or takes from it
  audit [PATH]        show what will run, and where data will go
  budget [PATH]       show how much room is left
  after-edit          for an agent's hook: report on what it has just edited
  lsp                 run the language server

exit codes: 0 clean, 1 findings, 2 could not lint"""


def _rule(word: str) -> str:
    if word not in RULES:
        raise argparse.ArgumentTypeError(". ".join(unknown_rule(word)))
    return word


def _pattern(word: str) -> str:
    if not is_usable(word):
        raise argparse.ArgumentTypeError(". ".join(unusable_pattern(word)))
    return word


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "engram-lint",
        usage="%(prog)s [options] [PATH ...]",
        description="Say what each coding agent will really do with your agent files.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files or folders (default: .)")
    parser.add_argument("--version", action="version", version=f"engram-lint {__version__}")
    add_context(parser, "also check for this host")
    parser.add_argument("--tracked", action="store_true", help="see only the files that git tracks, as a commit does")
    guards_help = "run the hooks' scripts to check the expectations; only for code that you trust"
    parser.add_argument("--run-guards", action="store_true", help=guards_help)
    parser.add_argument("--no-cache", action="store_true", help="neither use the last result nor keep this one")
    parser.add_argument("--stdin-filename", metavar="PATH", help="lint standard input as this file")
    output = parser.add_argument_group("output")
    output.add_argument("--format", choices=reports.FORMATS, default="text")
    output.add_argument("--output-file", metavar="FILE", help="write the findings here")
    output.add_argument("--notes", action="store_true", help="show notes too")
    output.add_argument("--fail-on", choices=_SEVERITIES, help="the lowest severity that exits 1 (default: warning)")
    choice = parser.add_argument_group("rules and files")
    add_list(choice, "--select", _rule, metavar="RULE", help="report only these rules")
    add_list(choice, "--ignore", _rule, metavar="RULE", help="do not report these rules")
    add_list(choice, "--exclude", _pattern, metavar="PATTERN", help="report nothing for these files")
    add_list(choice, "--per-file-ignores", _file_and_rule, metavar="PATTERN:RULE", help="do not report this rule there")
    add_list(choice, "--severity", _rule_and_severity, metavar="RULE=SEVERITY", help="give a rule another severity")
    add_list(choice, "--known-agents", str, metavar="NAME", help="subagents that live outside the repository")
    adopting = parser.add_argument_group("fixes and baseline")
    adopting.add_argument("--fix", action="store_true", help="apply the fixes that have only one possible meaning")
    adopting.add_argument("--unsafe-fixes", action="store_true", help="include fixes that guess or change permissions")
    adopting.add_argument("--diff", action="store_true", help="show the fixes and write nothing")
    adopting.add_argument("--write-baseline", action="store_true", help=f"record today's findings in {BASELINE_FILE}")
    adopting.add_argument("--no-baseline", action="store_true", help="report what the baseline records too")
    return parser


def _file_and_rule(word: str) -> tuple[str, str]:
    pattern, _, rule = word.rpartition(":")
    if not pattern:
        raise argparse.ArgumentTypeError("write PATTERN:RULE")
    return _pattern(pattern), _rule(rule)


def _rule_and_severity(word: str) -> tuple[str, str]:
    rule, _, severity = word.partition("=")
    return _rule(rule), one_of(_SEVERITIES)(severity)


def parse(words: list[str]) -> argparse.Namespace:
    parser = _parser()
    arguments = parser.parse_intermixed_args(words)
    if arguments.stdin_filename:
        if arguments.write_baseline or arguments.tracked or set(arguments.paths) - {"-"}:
            parser.error("--stdin-filename goes with no PATH, --tracked or --write-baseline")
        if sys.stdin is None:
            parser.error("--stdin-filename needs standard input")
    if arguments.diff and arguments.write_baseline:
        parser.error("--diff writes nothing, so it does not go with --write-baseline")
    return arguments


def options_of(arguments: argparse.Namespace) -> Options:
    flags: dict[str, Any] = {}
    for key in _SETTINGS:
        if value := getattr(arguments, key.replace("-", "_")):
            flags[key] = value
    if arguments.per_file_ignores:
        flags["per-file-ignores"] = {}
        for pattern, rule in arguments.per_file_ignores:
            flags["per-file-ignores"].setdefault(pattern, []).append(rule)
    if arguments.severity:
        flags["severity"] = dict(arguments.severity)
    applies_baseline = not (arguments.no_baseline or arguments.write_baseline)
    return Options(flags, arguments.config, arguments.user, arguments.tracked, applies_baseline, arguments.run_guards)
