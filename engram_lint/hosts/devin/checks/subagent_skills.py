"""What a skill loses by running as a subagent."""

from collections.abc import Iterator

from engram_lint.analysis.calls import CallFinder
from engram_lint.analysis.restrictions import unenforced_claim
from engram_lint.model import Defect, Excuse, Related, Setup


def nested_subagent(setup: Setup) -> Iterator[Defect]:
    callers = [skill for skill in setup.skills if skill.calls_run_inline]
    if not callers:
        return
    finder = CallFinder(setup)
    for caller in callers:
        for call in finder.calls_of(caller):
            target = call.target
            if target.delegation and target.by_model and not call.by_display_name:
                has_own_subagent = target.delegation.key == "agent" and target.subagent != caller.subagent
                yield Defect(
                    call.place,
                    f"this skill is a subagent itself, so /{call.name} gets no subagent",
                    f"runs it inline under {caller.subagent}"
                    + (f", not {target.subagent}" if has_own_subagent else ""),
                    "Run this skill inline, so that it can orchestrate",
                    None if has_own_subagent else Excuse.LITTLE_LOST,
                    related=(Related(target.delegation.key_place, "not applied"),),
                )


def ignored_in_subagent(setup: Setup) -> Iterator[Defect]:
    for candidate in setup.skills:
        if not candidate.loaded or candidate.permissions_apply:
            continue
        claimed = unenforced_claim(setup, candidate)
        for node in filter(None, map(candidate.fields.get, ("allowed-tools", "permissions"))):
            if node.value in (None, {}) or (claimed and claimed.is_evident and node.key == "allowed-tools"):
                continue
            everything = (subagent := setup.subagent_of(candidate)) and subagent.tools is None
            effect = f"gives it {'every tool, from' if everything else 'the tools of'} {candidate.subagent}"
            advice = "Remove it, and set agent to a subagent that lists its own tools"
            related = (Related(candidate.delegation.key_place, "runs as a subagent"),) if candidate.delegation else ()
            yield Defect(
                node.key_place, f"{node.key} is not applied to a subagent skill", effect, advice, related=related
            )
