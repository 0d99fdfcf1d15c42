"""`engram-lint budget [PATH]`"""

import os
import posixpath
import sys
from collections.abc import Callable

from engram_lint.commands.common import has_content, report_options, report_parser, say, setups_to_show
from engram_lint.commands.output import write_output
from engram_lint.engine.project import projects_for
from engram_lint.reports import budgets, machine
from engram_lint.reports.terminal import Terminal
from engram_lint.views.budgets import budget_of, tokens_of

_DEFAULT_ENCODING = "o200k_base"


def main(words: list[str]) -> int:
    parser = report_parser("budget", "Show how much of each host's limits is used, in the host's own units.")
    parser.add_argument("path", nargs="?", metavar="PATH", help="show sessions in this folder and below (default: .)")
    tokens_help = f"add token counts from tiktoken (default: {_DEFAULT_ENCODING}), which downloads its vocabulary once"
    parser.add_argument("--tokens", nargs="?", const=_DEFAULT_ENCODING, metavar="ENCODING", help=tokens_help)
    arguments = parser.parse_args(words)
    path, encoding = arguments.path, arguments.tokens
    if path is None and encoding and os.path.exists(encoding):
        # In `--tokens .` the dot is the path.
        path, encoding = encoding, _DEFAULT_ENCODING
    (project,) = projects_for([path or "."], report_options(arguments))
    folder = project.paths[0] if os.path.isdir(project.paths[0]) else posixpath.dirname(project.paths[0])
    count = _counter(encoding) if encoding else None
    views = []
    for setup in setups_to_show(project, arguments.hosts):
        view = budget_of(setup, folder)
        tokens = tokens_of(setup, folder, count) if count else {}
        if any(sum(part.values()) for part in tokens.values()):
            view["tokens"] = tokens
        if has_content(view):
            views.append(view)
    if arguments.format == "json":
        write_output(machine.dump({"version": 1, "encoding": encoding, "hosts": views}))
    else:
        write_output(budgets.as_text(views, encoding, Terminal.of(sys.stdout)))
    if not views:
        say("Nothing here counts against a host's limit.")
    return 0


def _counter(encoding: str) -> Callable[[str], int]:
    from engram_lint.views import tokenizer

    tokenizer.require_known(encoding)
    say(f"tiktoken downloads the {encoding} vocabulary once, and then reads it from its cache.")
    return tokenizer.counter(encoding)
