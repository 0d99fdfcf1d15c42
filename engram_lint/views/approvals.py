"""For a call that asks: the rule that nearly allows it, and the one that would."""

from collections import defaultdict

from engram_lint.analysis.decisions import Asker, actor_called
from engram_lint.analysis.demands import demand_for, neighbours_of
from engram_lint.analysis.near_rules import nearest_allow
from engram_lint.engine.project import Project
from engram_lint.model import Setup
from engram_lint.model.decisions import Action, Answer, Question
from engram_lint.syntax.additions import added_to, in_words
from engram_lint.syntax.command_lines import parse, written
from engram_lint.text import secrets
from engram_lint.text.wording import quote
from engram_lint.views.places import View, at


def hints_for(project: Project, setup: Setup, question: Question, actor_name: str | None) -> View:
    return {"nearly": _near_rule(setup, question), "to_allow": _to_allow(project, setup, question, actor_name)}


def _near_rule(setup: Setup, question: Question) -> View | None:
    asker, parts = Asker(setup), [question]
    if question.action is Action.RUN:
        parts = [question._replace(target=written(command.words)) for command in parse(question.target).commands]
    asking = {rule.node.part(rule.text) for rule in setup.permissions if rule.verdict != "allow"}
    for part in parts:
        decision = asker.ask(part).decision
        if (
            decision.verdict is Answer.ASKS
            and decision.decided_by not in asking
            and (rule := nearest_allow(setup, part))
        ):
            return {"rule": secrets.mask(rule.text), "at": at(rule.node.part(rule.text))}
    return None


def _to_allow(project: Project, setup: Setup, question: Question, actor_name: str | None) -> str | None:
    """The rules are tried in memory first, and named only if they do it."""
    before, demand, repository = Asker(setup), demand_for(question, Answer.ALLOWED), setup.repository
    proposal = before.propose(demand)
    if isinstance(proposal, str):
        return None
    by_file = defaultdict(list)
    for addition in proposal.additions:
        by_file[repository.real(addition.path)].append(addition)
    loaded = project.load({path: added_to(repository.read(path), additions) for path, additions in by_file.items()})
    after = next((Asker(each) for each in loaded.setups if each.host is setup.host), None)
    if after is None:
        return None
    actor = actor_called(after.setup, actor_name, question.folder) if actor_name else None

    def is_allowed_now(asked: Question) -> bool:
        return after.ask(asked._replace(actor=actor)).decision.verdict is Answer.ALLOWED

    if not is_allowed_now(question):
        return None
    sentences = [secrets.mask_repeats(in_words(proposal.additions, repository.root), question.target), proposal.remark]
    for other in neighbours_of(demand):
        if is_allowed_now(other) and before.ask(other).decision.verdict is not Answer.ALLOWED:
            shown = quote(other.target.removeprefix(f"{question.folder}/"))
            sentences.append(f"It may then {other.action} {shown} too")
            break
    return ". ".join(filter(None, sentences))
