"""`engram-lint can run COMMAND`, `can read PATH`, `can write PATH`, `can fetch URL` and `can call SERVER/TOOL`"""

import sys

from engram_lint.analysis.decisions import actor_called, question_about
from engram_lint.commands.common import report_options, report_parser, say, setups_to_show
from engram_lint.commands.output import write_output
from engram_lint.engine.project import projects_for
from engram_lint.errors import CannotLintError
from engram_lint.model.decisions import Action, Answer
from engram_lint.reports import answers, machine
from engram_lint.reports.terminal import Terminal
from engram_lint.repository import absolute
from engram_lint.text.wording import quote
from engram_lint.views.answers import answer_of


def main(words: list[str]) -> int:
    parser = report_parser("can", "Say whether each host denies what the agent tries, asks, or allows it.")
    parser.add_argument("action", choices=[action.value for action in Action])
    parser.add_argument(
        "target", metavar="TARGET", help="a command line in quotes, a file, a URL or SERVER/TOOL; it is never run"
    )
    parser.add_argument("--as", dest="actor", metavar="NAME", help="ask for this skill or subagent")
    parser.add_argument(
        "--run-guards", action="store_true", help="run the hooks that fire before it; only for code that you trust"
    )
    arguments, surplus = parser.parse_known_intermixed_args(words)
    if surplus:
        advice = '. Put the whole command in quotes, as in: can run "git push"' if arguments.action == "run" else ""
        parser.error(f"unrecognized arguments: {quote(' '.join(surplus))}{advice}")
    folder = absolute(".")
    question = question_about(Action(arguments.action), arguments.target, folder)
    (project,) = projects_for(["."], report_options(arguments))
    setups = [setup for setup in setups_to_show(project, arguments.hosts) if setup.in_use]
    questions = dict.fromkeys(setups, question)
    if arguments.actor:
        questions = {setup: question._replace(actor=actor_called(setup, arguments.actor, folder)) for setup in setups}
        if not any(asked.actor for asked in questions.values()):
            raise CannotLintError(f"no host has a skill or subagent called {quote(arguments.actor)}")
    views = [
        answer_of(setup, asked, arguments.actor, run_guards=arguments.run_guards) for setup, asked in questions.items()
    ]
    for view, (setup, asked) in zip(views, questions.items(), strict=True):
        if view["verdict"] == Answer.ASKS:
            from engram_lint.views.approvals import hints_for

            view |= hints_for(project, setup, asked, arguments.actor)
    if arguments.format == "json":
        write_output(machine.dump({"version": 1, "answers": views}))
    else:
        write_output(answers.as_text(views, Terminal.of(sys.stdout)))
    if not views:
        say("No host is set up here. Name one with --host to see its defaults.")
    return 0
