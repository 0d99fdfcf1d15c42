"""Runs the guards before a call, and puts their answers together with the rules as the host would."""

import json
import posixpath
from collections.abc import Callable
from typing import NamedTuple

from engram_lint.analysis.guard_runs.firing import is_in_session, matches
from engram_lint.analysis.hook_code import may_rewrite_calls
from engram_lint.analysis.scripts import scripts_of
from engram_lint.loading.deciding import resolve
from engram_lint.model import Hook, Setup
from engram_lint.model.decisions import Action, Answer, Decision, Question
from engram_lint.model.facts import Moment
from engram_lint.model.guard_runs import GuardRunner, Launch, Response, Stance, ToolCall
from engram_lint.repository import processes
from engram_lint.text import secrets
from engram_lint.text.wording import printable, quote

# Seconds. Where the host would wait longer, we do not know what it would hear.
LONGEST_WAIT = 30
_FROM_WIDEST = (Answer.ALLOWED, Answer.UNKNOWN, Answer.ASKS, Answer.DENIED)


class _Said(NamedTuple):
    hook: Hook
    response: Response


class GuardRuns:
    """One host's guards. Each is run once for each input."""

    def __init__(self, setup: Setup, runner: GuardRunner, by_rules: Callable[[Question], Decision]) -> None:
        self._setup, self._runner, self._by_rules = setup, runner, by_rules
        self._ruled: dict[Question, Decision] = {}
        self._responses: dict[tuple[Hook, str], Response] = {}
        # A policy has hundreds of questions, and a guard that has outlasted us once is not waited for again.
        self._too_slow: set[Hook] = set()

    def decide(self, question: Question, ruled: Decision) -> Decision | None:
        """None if the host's tool is not known. Where the model has several, the call that gets furthest counts."""
        calls = self._runner.calls(self._setup, question)
        if not calls:
            return None
        self._ruled[question] = ruled
        decisions = [self._decide_call(question, call) for call in calls]
        widest = min(decisions, key=lambda decision: _FROM_WIDEST.index(decision.verdict))
        if all(decision.verdict is widest.verdict for decision in decisions):
            return widest
        call = calls[decisions.index(widest)]
        return widest._replace(reason=f"through {f'{call.tool} {call.manner}'.strip()}: {widest.reason}")

    def _decide_call(self, question: Question, call: ToolCall) -> Decision:
        said = self._hear(Moment.BEFORE_TOOL, question, call)
        rewriters = [each for each in said if each.response.rewritten is not None]
        is_chained = self._runner.may_pass_on_input
        if rewriters and rewriters[0] is not said[-1] and is_chained and is_chained(self._setup.hooks):
            unfollowed = Response(Stance.UNKNOWN, "rewrites it, and a later guard may see the new call")
            return self._by_guard(Answer.UNKNOWN, rewriters[0]._replace(response=unfollowed))
        if blocker := _first(said, Stance.BLOCKS):
            return self._by_guard(Answer.DENIED, blocker)
        if self._runner.runs_in_turn:
            rewriters = rewriters[-1:]
        decisions = [self._after_rewrite(question, call, said, rewriter) for rewriter in rewriters]
        if len({decision.verdict for decision in decisions}) > 1:
            reason = "several guards rewrite it at once, and it is not known which of them counts"
            return Decision(Answer.UNKNOWN, reason, decisions[-1].decided_by)
        return decisions[-1] if decisions else self._settle(question, call, said)

    def _after_rewrite(self, question: Question, call: ToolCall, said: list[_Said], rewriter: _Said) -> Decision:
        new_call = call._replace(arguments=rewriter.response.rewritten)
        new_question = _question_after(question, call, new_call)
        if new_question is None:
            unread = Response(Stance.UNKNOWN, "rewrites it into a call that we cannot judge")
            return self._by_guard(Answer.UNKNOWN, rewriter._replace(response=unread))
        decision = self._settle(new_question, new_call, said)
        if new_question == question:
            return decision
        deed = Response(Stance.PASSES, f"rewrites it to {quote(new_question.target)}")
        by_guard = self._by_guard(decision.verdict, rewriter._replace(response=deed))
        rest = decision.reason.removeprefix(f"{self._name(rewriter.hook)} {Stance.PASSES.value}; ")
        return by_guard._replace(reason=f"{by_guard.reason}; {rest}")

    def _settle(self, question: Question, call: ToolCall, said: list[_Said]) -> Decision:
        """What becomes of a call that no guard has blocked."""
        ruled = decision = self._ruled.get(question) or self._by_rules(question)
        if voice := _first(said, Stance.ASKS) or _first(said, Stance.APPROVES):
            verdict = self._runner.weigh(self._setup, question, ruled, voice.response.stance)
            decision = self._by_guard(verdict, voice)
            if verdict is not (Answer.ASKS if voice.response.stance is Stance.ASKS else Answer.ALLOWED):
                place = ruled.decided_by or decision.decided_by
                decision = Decision(verdict, f"{decision.reason}, but that does not settle it: {ruled.reason}", place)
        elif said and ruled.verdict is not Answer.DENIED:
            # A guard that failed is more likely to be what the reader is looking for.
            by_guard = self._by_guard(ruled.verdict, max(said, key=lambda each: bool(each.response.deed)))
            decision = by_guard._replace(reason=f"{by_guard.reason}; {ruled.reason}", slips=ruled.slips)
        for each in said:
            if each.response.stance is Stance.UNKNOWN and self._could_change(each.hook, ruled, decision):
                return self._by_guard(Answer.UNKNOWN, each)
        answered = self._in_place_of_user(question, call) if decision.verdict is Answer.ASKS else None
        if answered and _first(said, Stance.ASKS):
            return Decision(Answer.UNKNOWN, f"{decision.reason}, and another hook may answer", answered.decided_by)
        return answered or decision

    def _could_change(self, hook: Hook, ruled: Decision, decision: Decision) -> bool:
        if decision.verdict is not Answer.DENIED:
            return True
        return hook.kind in ("command", "http") and (ruled.lacks_approval or may_rewrite_calls(self._setup, hook))

    def _in_place_of_user(self, question: Question, call: ToolCall) -> Decision | None:
        said = self._hear(Moment.PERMISSION_REQUEST, question, call)
        verdicts = {Stance.BLOCKS: Answer.DENIED, Stance.UNKNOWN: Answer.UNKNOWN, Stance.APPROVES: Answer.ALLOWED}
        for stance, verdict in verdicts.items():
            if voice := _first(said, stance):
                return self._by_guard(verdict, voice)
        return None

    def _hear(self, moment: Moment, question: Question, call: ToolCall) -> list[_Said]:
        setup, said = self._setup, []
        for hook in setup.hooks:
            if not hook.fires or hook.background or setup.meaning_of(hook) is not moment:
                continue
            if not is_in_session(setup, hook, question) or not matches(setup, hook, call.tool, question):
                continue
            if (response := self._response_if_it_runs(hook, call, question)) is None:
                continue
            said.append(_Said(hook, response))
            if response.stance is Stance.BLOCKS:
                break
            if self._runner.runs_in_turn:
                if response.stance in (Stance.ASKS, Stance.UNKNOWN):
                    break
                call = call if response.rewritten is None else call._replace(arguments=response.rewritten)
        return said

    def _response_if_it_runs(self, hook: Hook, call: ToolCall, question: Question) -> Response | None:
        condition = self._runner.meets_condition
        is_met = condition(self._setup, hook, call, question) if condition else True
        if is_met is False:
            return None
        response = self._response(hook, call, question)
        if is_met is None and (response.stance is not Stance.PASSES or response.rewritten is not None):
            key = self._setup.host.hooks.keys.condition
            return Response(Stance.UNKNOWN, f"would answer, but it is not known whether its {key} covers this form")
        return response

    def _response(self, hook: Hook, call: ToolCall, question: Question) -> Response:
        launch = self._launch(hook, call, question)
        if isinstance(launch, str):
            return Response(Stance.UNKNOWN, f"was not run, since {launch}")
        key = hook, json.dumps([launch.payload, launch.folder])
        if key not in self._responses:
            self._responses[key] = self._run(hook, launch)
        return self._responses[key]

    def _launch(self, hook: Hook, call: ToolCall, question: Question) -> Launch | str:
        if hook.command is None:
            return f"its type is {quote(hook.kind)}"
        if not processes.can_run():
            return "--run-guards needs Linux, macOS or WSL"
        launch = self._runner.launch(self._setup, hook, call, question)
        if isinstance(launch, Launch) and not hook.direct and not processes.is_installed(launch.words[0]):
            return f"{launch.words[0]} is not installed"
        return launch

    def _run(self, hook: Hook, launch: Launch) -> Response:
        if hook not in self._too_slow:
            seconds = hook.timeout.seconds if hook.timeout else self._runner.default_seconds
            given = json.dumps(launch.payload, ensure_ascii=False, separators=(",", ":"))
            limit = min(seconds, LONGEST_WAIT)
            ending = processes.run(launch.words, given, launch.folder, launch.variables, limit, self._runner.linger)
            if ending.failure is not processes.Failure.TIMED_OUT or seconds <= LONGEST_WAIT:
                return self._runner.read(hook, ending)
            self._too_slow.add(hook)
        return Response(Stance.UNKNOWN, f"took more than {LONGEST_WAIT} seconds, and the host would wait longer")

    def _by_guard(self, verdict: Answer, said: _Said) -> Decision:
        hook, response = said
        reason = f"{self._name(hook)} {response.deed or response.stance.value}"
        if lines := response.message.strip().splitlines():
            # A stack trace says most in its last line.
            reason += f" ({quote(lines[-1] if lines[0].startswith('Traceback') else lines[0], 80)})"
        return Decision(verdict, printable(reason), (hook.command or hook.handler).place)

    def _name(self, hook: Hook) -> str:
        for script in scripts_of(self._setup, hook):
            return f"the guard {secrets.mask(posixpath.basename(script.target.path))}"
        return f"the guard {quote(hook.masked_summary, 40)}"


def _first(said: list[_Said], stance: Stance) -> _Said | None:
    return next((each for each in said if each.response.stance is stance), None)


def _question_after(question: Question, call: ToolCall, new_call: ToolCall) -> Question | None:
    """None where the rules would judge something that we cannot read."""
    if new_call.arguments == call.arguments or question.action is Action.CALL:
        return question
    if call.key is None or not isinstance(new_call.arguments, dict):
        return None
    target = new_call.arguments.get(call.key)
    if target == call.arguments[call.key]:
        return question
    if call.action is None or not isinstance(target, str) or not target.strip() or "\0" in target:
        return None
    is_path = call.action in (Action.READ, Action.WRITE)
    return question._replace(action=call.action, target=resolve(target, question.folder) if is_path else target)
