"""`engram-lint audit [PATH]`"""

import os
import sys

from engram_lint.commands.common import load_programs, report_options, report_parser, say
from engram_lint.commands.output import write_output
from engram_lint.engine.project import Project, root_of
from engram_lint.errors import CannotLintError
from engram_lint.reports import audit as audit_report
from engram_lint.reports import machine
from engram_lint.reports.summary import skipped_line
from engram_lint.reports.terminal import Terminal
from engram_lint.repository import absolute
from engram_lint.views.audit import audit

_OF_UNKNOWN = ("host", "subject", "effect", "place")


def main(words: list[str]) -> int:
    description = "Show what these files make an agent run, and where they send data. Nothing is run."
    parser = report_parser("audit", description)
    parser.add_argument("path", nargs="?", default=".", metavar="PATH", help="a repository or a folder of skills")
    parser.add_argument("--all", action="store_true", help="do not fold long lists")
    arguments = parser.parse_intermixed_args(words)
    if not os.path.lexists(arguments.path):
        raise CannotLintError(f"{arguments.path}: no such file or folder")
    path = absolute(arguments.path)
    # The settings of the tree under audit have no say in it.
    project = Project(root_of(path), [path], arguments.config, report_options(arguments))
    loaded = load_programs(project)
    views = audit(loaded, project.covers_source)
    views = [view for view in views if not arguments.hosts or view["host"] in arguments.hosts]
    if arguments.format == "json":
        unknown = [{name: view[name] for name in _OF_UNKNOWN} for view in views if not view["power"]]
        powers = [view for view in views if view["power"]]
        write_output(machine.dump({"version": 1, "powers": powers, "unknown": unknown}))
    else:
        write_output(audit_report.as_text(views, Terminal.of(sys.stdout), fold=not arguments.all))
    say(audit_report.summary(views))
    if skipped := [folder for folder in loaded.skipped_folders if project.covers(folder)]:
        say(skipped_line(skipped))
    return 0
