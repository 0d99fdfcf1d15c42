"""`engram-lint inspect [PATH ...]`"""

import argparse
import sys

from engram_lint.commands.common import has_content, report_options, report_parser, say, setups_to_show
from engram_lint.commands.output import write_output
from engram_lint.engine.project import Project, projects_for
from engram_lint.model import Standing
from engram_lint.reports import comparison, inspection, machine
from engram_lint.reports.terminal import Terminal
from engram_lint.repository import Source
from engram_lint.text.wording import counted
from engram_lint.views.comparison import compare
from engram_lint.views.inspection import Selection, inspect_host


def main(words: list[str]) -> int:
    parser = report_parser("inspect", "Show what each host ends up with: skills and their tools, hooks, servers.")
    path_help = "show what these files define, and for a folder what an agent started there gets (default: .)"
    parser.add_argument("paths", nargs="*", metavar="PATH", help=path_help)
    parser.add_argument("--all", action="store_true", help="show skills and subagents with only defaults in full too")
    parser.add_argument("--compare", action="store_true", help="one table, with a column for each host in use")
    arguments = parser.parse_intermixed_args(words)
    projects = projects_for(arguments.paths or ["."], report_options(arguments))
    if not arguments.compare:
        _inspect(projects, arguments)
    elif len(projects) == 1:
        _compare(projects[0], arguments)
    else:
        parser.error("--compare takes paths of one repository, under one settings file")
    return 0


def _selection(project: Project) -> Selection:
    return Selection(project.covers_source, project.session_folders(), with_loose=project.root not in project.paths)


def _inspect(projects: list[Project], arguments: argparse.Namespace) -> None:
    views = []
    left_out: set[Source] = set()
    for project in projects:
        selection = _selection(project)
        for setup in setups_to_show(project, arguments.hosts):
            views.append(inspect_host(setup, selection))
            if not selection.with_loose:
                left_out |= {skill.source for skill in setup.skills if setup.standing[skill.source] is Standing.LOOSE}
    views = [view for view in views if has_content(view)]
    if arguments.format == "json":
        write_output(machine.dump({"version": 1, "hosts": views}))
    else:
        write_output(inspection.as_text(views, Terminal.of(sys.stdout), fold=not arguments.all))
    if left_out:
        skills = counted(len(left_out), "skill")
        say(f"Not shown: {skills} where no host looks. Name their folder, or a host with --host.")
    elif not views:
        say("No agent files found.")


def _compare(project: Project, arguments: argparse.Namespace) -> None:
    setups = [setup for setup in setups_to_show(project, arguments.hosts) if setup.in_use]
    selection = _selection(project)
    rows = compare(setups, selection.shows)
    if arguments.format == "json":
        write_output(machine.dump({"version": 1, "rows": rows}))
    else:
        write_output(comparison.as_text(rows, Terminal.of(sys.stdout)))
    if len(setups) < 2:
        say("Fewer than two hosts are set up here. Name the ones to compare with --host.")
    elif not rows:
        say("These hosts load nothing to compare.")
