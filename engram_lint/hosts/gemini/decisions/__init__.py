"""Whether Gemini CLI denies a call, asks about it or allows it, in a session with a user."""

from engram_lint.hosts.gemini.decisions import confinement, remote
from engram_lint.hosts.gemini.decisions.commands import decide_command
from engram_lint.hosts.gemini.decisions.files import decide_with_tool, way_around
from engram_lint.hosts.gemini.decisions.session import CannotTellError, Session
from engram_lint.hosts.gemini.facts import EDITING_TOOLS, FETCH, SHELL
from engram_lint.hosts.gemini.values import is_on
from engram_lint.loading.deciding import variants_that, without_tool
from engram_lint.loading.remote_calls import mcp_call
from engram_lint.model import Setup, Subagent
from engram_lint.model.decisions import Action, Answer, Decision, Question, Sandbox

_TOOLS = {Action.RUN: (SHELL,), Action.READ: ("read_file", "grep_search"), Action.WRITE: EDITING_TOOLS}
_FROM_WIDEST = (Answer.ALLOWED, Answer.UNKNOWN, Answer.ASKS, Answer.DENIED)


def decide(setup: Setup, question: Question) -> Decision:
    subagent = question.actor if isinstance(question.actor, Subagent) else None
    session = Session(setup, question.folder, subagent.name if subagent else None)
    if fault := session.fatal_fault():
        return Decision(Answer.UNKNOWN, "Gemini CLI does not start with these settings", fault.place)
    if subagent and subagent.fields is None:
        return Decision(Answer.UNKNOWN, "the tools of a built-in or remote subagent are not known")
    decision = _decide_or_give_up(session, question, subagent)
    is_held_back = decision.verdict in (Answer.DENIED, Answer.ASKS) and decision.decided_by is not None
    if question.action is not Action.RUN or not is_held_back:
        return decision

    def gets_past(variant: str) -> bool:
        other = _decide_or_give_up(session, question._replace(target=variant), subagent)
        return other.verdict is not Answer.UNKNOWN and _width(other) < _width(decision)

    return decision._replace(slips=variants_that(gets_past, question))


def sandbox(setup: Setup, question: Question) -> Sandbox:
    return confinement.sandbox_for(Session(setup, question.folder))


def _width(decision: Decision) -> int:
    return _FROM_WIDEST.index(decision.verdict)


def _decide_or_give_up(session: Session, question: Question, subagent: Subagent | None) -> Decision:
    try:
        decision = _decide(session, question, subagent)
        if session.mode == "plan":
            after_planning = Session(session.setup, session.folder, session.subagent)
            after_planning.mode = "default"
            if _decide(after_planning, question, subagent).verdict is not decision.verdict:
                raise CannotTellError("the answer changes once the user approves a plan")
    except CannotTellError as cause:
        return Decision(Answer.UNKNOWN, str(cause))
    if decision.verdict in (Answer.ALLOWED, Answer.ASKS) and (judge := _further_judge(session)):
        return judge
    return decision


def _decide(session: Session, question: Question, subagent: Subagent | None) -> Decision:
    if question.action is Action.CALL:
        return remote.decide_call(session, mcp_call(session.setup, question), subagent)
    if question.action is Action.FETCH:
        if subagent and not subagent.has(FETCH):
            return without_tool(subagent, FETCH)
        return remote.decide_fetch(session, question.target)
    decisions = []
    for tool in _TOOLS[question.action]:
        if subagent and not subagent.has(tool):
            decisions.append(without_tool(subagent, tool))
        elif tool == SHELL:
            decisions.append(decide_command(session, question.target))
        else:
            decisions.append(decide_with_tool(session, tool, question.target))
    widest = min(decisions, key=_width)
    if widest.verdict is not decisions[0].verdict:
        tool = _TOOLS[question.action][decisions.index(widest)]
        widest = widest._replace(reason=f"through {tool}: {widest.reason}")
    has_shell = subagent is None or subagent.has(SHELL)
    if question.action is not Action.RUN and widest.verdict is not Answer.ALLOWED and has_shell:
        return way_around(session, question.target, to_write=question.action is Action.WRITE) or widest
    return widest


def _further_judge(session: Session) -> Decision | None:
    """What may still stop a call that the rules let through."""
    for path in (("security", "enableConseca"), ("security", "toolSandboxing")):
        node = session.setting(*path)
        if node and is_on(node):
            return Decision(Answer.UNKNOWN, f"{node.key} has the last word", node.place)
    for rule in session.rules:
        if checker := rule.node.document.root.get("safety_checker"):
            return Decision(Answer.UNKNOWN, "a safety checker has the last word", checker.place)
    return None
