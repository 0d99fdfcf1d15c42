"""`engram-lint diff BASE [HEAD]`"""

import argparse
import contextlib
import sys
from typing import NamedTuple

from engram_lint.commands.common import load_programs, report_options, report_parser, say
from engram_lint.commands.output import write_output
from engram_lint.engine.diagnostic import TOOL
from engram_lint.engine.project import Options, Project, projects_for
from engram_lint.engine.result import Loaded
from engram_lint.reports import changes, machine
from engram_lint.reports.terminal import Terminal
from engram_lint.repository import Repository
from engram_lint.repository.changed_files import ChangedFiles
from engram_lint.repository.checkout import TrackedStore
from engram_lint.repository.commit import CommitStore
from engram_lint.repository.revisions import commit_of, merge_base
from engram_lint.repository.store import Store
from engram_lint.views.changes import changes_of
from engram_lint.views.places import View


def main(words: list[str]) -> int:
    description = "Show what a change gives to each host, or takes from it. Nothing is checked out or run."
    parser = report_parser("diff", description, formats=("text", "json", "markdown"), with_user=False)
    parser.add_argument("base", metavar="BASE", help="the branch or commit that the change is made against")
    parser.add_argument("head", nargs="?", metavar="HEAD", help="the change (default: the working tree)")
    parser.add_argument("--fail-on", choices=("wider", "any"), help="exit 1 on a wider or unknown change, or on any")
    parser.add_argument("--all", action="store_true", help="do not fold long runs of rows")
    arguments = parser.parse_intermixed_args(words)
    views = _changes(arguments)
    if arguments.format == "json":
        write_output(machine.dump({"version": 1, "changes": views}))
    elif arguments.format == "markdown":
        write_output(changes.as_markdown(views))
    else:
        write_output(changes.as_text(views, Terminal.of(sys.stdout), fold=not arguments.all))
    say(changes.summary(views))
    if arguments.fail_on == "wider":
        return int(any(view["direction"] in ("wider", "unknown") for view in views))
    return int(arguments.fail_on == "any" and bool(views))


def _changes(arguments: argparse.Namespace) -> list[View]:
    (here,) = projects_for(["."], report_options(arguments))
    root = here.root
    # Today's settings say which hosts count, so that naming one gives it nothing.
    named = list(here.read_settings(Repository(root)).hosts)
    base = merge_base(root, arguments.base, arguments.head or "HEAD")
    with contextlib.ExitStack() as stores:
        old = stores.enter_context(CommitStore(root, base))
        # An ignored file, such as settings.local.json, is no part of any change.
        new: CommitStore | TrackedStore = TrackedStore(root, with_new_files=True, since=base)
        if arguments.head:
            new = stores.enter_context(CommitStore(root, commit_of(root, arguments.head), since=base))
        before, after = _load_both(root, named, old, new)
        if newcomers := _uses_in(before) ^ _uses_in(after):
            # A host reads shared files whether or not the repository shows its use, so its first or last own file
            # neither gives nor takes those.
            before, after = _load_both(root, [*named, *sorted({use.host for use in newcomers})], old, new)
        views = changes_of(before, after, ChangedFiles(root, old, new))
    return [view for view in views if not arguments.hosts or view["host"] in (*arguments.hosts, TOOL)]


def _load_both(root: str, named: list[str], old: Store, new: Store) -> tuple[Loaded, Loaded]:
    project = Project(root, [root], None, Options({"hosts": named}))
    return load_programs(project, old), load_programs(project, new)


class _Use(NamedTuple):
    host: str
    is_configured: bool


def _uses_in(loaded: Loaded) -> set[_Use]:
    return {_Use(setup.host.id, setup.is_configured) for setup in loaded.setups if setup.in_use}
