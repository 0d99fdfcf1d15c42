"""Skills that load, and still do not work as written."""

import re
from collections.abc import Iterator

from engram_lint.analysis.clashes import clashes_in
from engram_lint.loading.companions import is_copy
from engram_lint.model import Defect, Excuse, Related, RuleId, Setup, Skill, Subagent
from engram_lint.rules.rule import Subject
from engram_lint.syntax.document import first_line
from engram_lint.text.wording import counted, quote

subject = Subject("Skills")


@subject.rule(RuleId.SKILL_NOT_INVOCABLE, "error", own_files_only=True)
def not_invocable(setup: Setup) -> Iterator[Defect]:
    """Neither the user nor the model can invoke the skill.

    Devin's triggers takes the words user and model, not activation phrases. In Claude Code, disable-model-invocation
    together with user-invocable: false leaves nobody. A Codex policy whose products leave out codex is a note.
    """
    for skill in setup.skills:
        node = skill.invocation
        if node is None or not skill.loaded or skill.by_user or skill.by_model:
            continue
        if node.key == "products":
            fault, advice = f"{node.key} leaves out {setup.host.id}", "Add it, if it should"
            yield Defect(node.key_place, fault, "does not offer the skill", advice, Excuse.MAY_BE_MEANT)
        elif isinstance(node.value, list):
            fault = f"{node.key} holds neither user nor model"
            advice = "Write [user, model], and put phrases in the description"
            yield Defect(node.key_place, fault, "lets nobody invoke the skill", advice)
        else:
            fault = f"{node.key} is set, and user-invocable is not true"
            yield Defect(node.key_place, fault, "lets nobody invoke the skill", "Remove one of the two")


subject.recorded(
    RuleId.INVALID_PLACEHOLDER,
    "warning",
    """A prompt holds a placeholder that the host cannot fill in.

    Claude Code fills in ${CLAUDE_SKILL_DIR} only with its braces, and ${CLAUDE_PLUGIN_ROOT} only in a plugin.

    In Gemini CLI a subagent's prompt is a template, code blocks included, so one unknown ${WORD} fails every call. A
    command knows {{args}}, @{path} and !{command}, and sends Claude Code's !`command` as text. $ARGUMENTS is a note,
    since what the user typed is appended anyway.
    """,
)
subject.recorded(
    RuleId.SKILL_NAME_UNUSABLE,
    "warning",
    """A skill has a name that a user cannot type, or that keeps it from loading.

    In Codex a typed $name fails if the name holds a space, a dot or an accent. Claude Code leaves a skill whose folder
    has a space in its name out of the user's commands. In Devin a built-in command, such as /handoff, takes the name.
    """,
)


@subject.rule(RuleId.DUPLICATE_NAME, "warning")
def duplicate_name(setup: Setup) -> Iterator[Defect]:
    """Two skills, commands, subagents or plugins have one name, or one takes a built-in name.

    Codex lists both skills and loads neither when the name is typed, and drops a repeated agent. Claude Code keeps one
    of two subagents, and prefers a skill to a command, except in a plugin. Devin loads every copy of a skill under a
    prefix, and skips a subagent that takes a built-in name. A command that only points to its skill, or has the
    same prompt, is a note. So is a skill that loses only a second name, and still runs under that of its folder.
    """
    for clash in clashes_in(setup):
        fault = f"{quote(clash.name)} is also the name of {setup.repository.relative(clash.rival.source.path)}"
        related = (Related(clash.rival, "the other one"),)
        defect = Defect(clash.place, fault, clash.effect, "Rename or remove one", related=related)
        winner, loser = clash.winner, clash.loser
        if isinstance(winner, Skill) and isinstance(loser, Skill) and winner.is_command != loser.is_command:
            defect = defect._replace(effect=f"runs only the {'command' if winner.is_command else 'skill'}")
            if _is_one_prompt(winner, loser):
                defect = defect._replace(severity=Excuse.COPY)
        elif isinstance(loser, Skill) and clash.name != loser.name:
            defect = defect._replace(severity=Excuse.LITTLE_LOST)
        yield defect._replace(severity=Excuse.THERE_ANYWAY) if _only_forwards(loser) else defect


def _is_one_prompt(winner: Skill, loser: Skill) -> bool:
    """Whether the one that runs has every line of the other's prompt, or names the other's file."""
    if "/".join(loser.source.path.split("/")[-2:]) in winner.source.text and winner.is_command:
        return True
    return is_copy(loser.source, winner.source)


def _only_forwards(loser: Skill | Subagent) -> bool:
    """Whether it is a command that sends the agent to the skill of its name, which then runs anyway."""
    if not isinstance(loser, Skill) or not loser.is_command:
        return False
    name = re.escape(loser.name)
    return re.search(rf"(?i)\b{name}\W{{1,4}}skill\b|\bskills?\W{{1,4}}{name}\b", loser.source.text) is not None


@subject.rule(RuleId.SKILL_DESCRIPTION_TOO_LONG, "warning")
def description_too_long(setup: Setup) -> Iterator[Defect]:
    """A description is over the host's limit, so its end or the whole skill is lost.

    Claude Code cuts description and when_to_use together at 1,536 characters. Codex cuts a description at 1,024. It
    lists no descriptions by default, so there this is a note unless the project turns them on.
    """
    for listing in setup.listings:
        for skill, _ in listing.costs:
            length, limit = len(skill.description), listing.description_limit
            if length > limit and skill.scope == listing.scope and (node := skill.fields.get("description")):
                effect = f"cuts it at {limit:,}, before {quote(skill.description[limit:], 40)}"
                severity = None if listing.described else Excuse.UNVERIFIED
                yield Defect(
                    node.key_place,
                    f"the description has {length:,} characters",
                    effect,
                    "Shorten it",
                    severity,
                    amount=length,
                )


@subject.rule(RuleId.SKILL_LISTING_TOO_LARGE, "warning")
def listing_too_large(setup: Setup) -> Iterator[Defect]:
    """Together the skills' names and descriptions exceed what the host lists to the model.

    Claude Code gives the list 1% of the context window, 30,000 characters on its default model, of which bundled skills
    take about 6,000; past that, some skills are listed by name alone. Codex gives it 2%, or 5,440 tokens, and shortens
    descriptions before it leaves skills out. The finding is on the skill with the longest entry.
    """
    for listing in setup.listings:
        total = sum(entry.cost for entry in listing.costs)
        own = [entry for entry in listing.costs if entry.skill.scope == listing.scope]
        if total <= listing.budget or not own or listing.scope.level == "loose":
            continue
        longest = max(own, key=lambda entry: entry.cost).skill
        description = longest.fields.get("description")
        place = description.key_place if description else first_line(longest.source)
        skills = counted(len(listing.costs), "skill")
        fault = f"listing {skills} takes {total:,} {listing.unit} of a budget of {listing.budget:,}"
        yield Defect(
            place, fault, listing.effect, listing.advice, None if listing.described else Excuse.UNVERIFIED, amount=total
        )
