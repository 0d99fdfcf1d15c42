"""Skills that invoke other skills."""

from collections.abc import Iterator

from engram_lint.analysis.calls import Call, CallFinder
from engram_lint.model import Defect, Related, RuleId, Setup
from engram_lint.rules.rule import Subject
from engram_lint.text.wording import did_you_mean

subject = Subject("Orchestration")


@subject.rule(RuleId.SKILL_CALL_FAILS, "warning", own_files_only=True)
def call_fails(setup: Setup) -> Iterator[Defect]:
    """A prompt tells the agent to invoke a skill that the agent cannot invoke.

    Either only the user may invoke the target, or the prompt uses its display name: in Devin the folder's name is the
    identifier. A sentence that tells the user to run the skill is not reported.
    """
    if not setup.host.skills.checks_calls:
        return
    if all(skill.by_model and not skill.display_name for skill in setup.skills):
        return
    finder = CallFinder(setup)
    for caller in setup.skills:
        if not caller.loaded:
            continue
        seen = set()
        for call in finder.calls_of(caller):
            if call.name not in seen and (defect := _failure_of(call)):
                yield defect
            seen.add(call.name)


def _failure_of(call: Call) -> Defect | None:
    target = call.target
    if call.by_display_name:
        fault = f"/{call.name} is only a display name"
        related = (Related(target.name_place, "the display name"),)
        return Defect(call.place, fault, "has no such skill", did_you_mean(f"/{target.name}"), related=related)
    if target.by_model or not target.by_user or target.invocation is None:
        return None
    fault = f"only the user may invoke /{call.name}"
    field = target.invocation
    change = f"add model to its {field.key}" if isinstance(field.value, list) else f"remove its {field.key}"
    advice = f"Have the agent ask the user to run it, or {change} if the agent may run it unasked"
    related = (Related(field.key_place, "set here"),)
    return Defect(call.place, fault, "does not let the agent invoke it", advice, related=related)


subject.recorded(
    RuleId.NESTED_SUBAGENT_RUNS_INLINE,
    "warning",
    """A Devin subagent skill invokes a skill that is meant to run under a profile of its own.

    Orchestration is one level deep. A skill invoked inside a subagent runs inline, with the caller's tools and model,
    whatever its agent field says. Where the target only has subagent: true, no profile is lost and this is a note.
    """,
    own_files_only=True,
)
