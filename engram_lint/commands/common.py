"""The arguments and the output that the commands share."""

import argparse
import sys
from collections.abc import Callable, Sequence
from typing import Any

from engram_lint.commands.output import write_remark
from engram_lint.engine.project import Options, Project
from engram_lint.engine.result import Loaded
from engram_lint.errors import CannotLintError
from engram_lint.hosts import selectable_ids
from engram_lint.model import Setup
from engram_lint.reports.terminal import Terminal
from engram_lint.repository.store import Store
from engram_lint.text.wording import closest, did_you_mean, listed, quote
from engram_lint.views.places import View


def add_list(parser: "argparse._ActionsContainer", flag: str, item: Callable[[str], Any], **options: Any) -> None:
    """A flag that may be repeated, and that takes several values joined by commas."""
    parser.add_argument(
        flag, action="extend", type=lambda text: [item(word.strip()) for word in text.split(",")], **options
    )


def one_of(choices: Sequence[str]) -> Callable[[str], str]:
    def check(word: str) -> str:
        if word not in choices:
            meant = closest(word, choices)
            raise argparse.ArgumentTypeError(
                f"{quote(word)} is unknown. {did_you_mean(meant) if meant else 'Use ' + listed(choices, 'or')}"
            )
        return word

    return check


def add_context(parser: argparse.ArgumentParser, host_help: str, *, with_user: bool = True) -> None:
    ids = selectable_ids()
    add_list(parser, "--host", one_of(ids), dest="hosts", metavar="HOST", help=f"{host_help}: {', '.join(ids)}")
    parser.set_defaults(user=False)
    if with_user:
        parser.add_argument("--user", action="store_true", help="also read your user-level configuration")
    parser.add_argument("--config", metavar="FILE", help="read settings from this file")


def report_parser(
    command: str, description: str, formats: Sequence[str] = ("text", "json"), *, with_user: bool = True
) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(f"engram-lint {command}", description=description, allow_abbrev=False)
    add_context(parser, "show only this host", with_user=with_user)
    parser.add_argument("--format", choices=formats, default="text")
    return parser


def report_options(arguments: argparse.Namespace) -> Options:
    return Options({"hosts": arguments.hosts} if arguments.hosts else {}, arguments.config, arguments.user)


def has_content(view: View) -> bool:
    return any(value for key, value in view.items() if key != "host")


def load_programs(project: Project, store: Store | None = None) -> Loaded:
    loaded = project.load(store=store, programs_only=True)
    if loaded.crashes:
        raise CannotLintError(f"{'; '.join(loaded.crashes)}. Please report it")
    return loaded


def setups_to_show(project: Project, hosts: list[str] | None) -> list[Setup]:
    setups = load_programs(project).setups
    return [setup for setup in setups if setup.host.is_program and (not hosts or setup.host.id in hosts)]


def say(line: str) -> None:
    """A line for the person at the terminal, never part of the results."""
    terminal = Terminal.of(sys.stderr)
    write_remark("".join(terminal.flow(part.split(" ")) + "\n" for part in line.split("\n")))
