"""Prompts that do not reach the model as they were meant to."""

from collections.abc import Iterator
from itertools import groupby

from engram_lint.analysis.hidden_text import hidden_in, prompts_of
from engram_lint.model import Defect, RuleId, Setup
from engram_lint.rules.rule import Subject
from engram_lint.syntax.document import Edit, Fix

subject = Subject("Prompts")

subject.recorded(
    RuleId.ARGUMENT_OFF_BY_ONE,
    "warning",
    """A skill or command counts its arguments from $1, and Claude Code counts from $0.

    $1 then gets the second argument, and the first is lost. With a single argument, $1 stays in the prompt as it is.
    A prompt that uses $0 or names its arguments is not reported. Where the one argument may have several words, the
    cure is $ARGUMENTS. It is a note where $1 is in no command and the one argument arrives anyway: $ARGUMENTS gives it,
    or $1 only heads its description.
    """,
)
subject.recorded(
    RuleId.ARGUMENT_OVERWRITES_TEXT,
    "warning",
    """A $1 that belongs to some code or to a price is replaced by one of the skill's arguments.

    Claude Code replaces $0 to $9 anywhere in the prompt, code blocks included, once the arguments have that many
    words. It keeps \\$1, ${1}, $(1), $10, $1.50, US$1 and the plain awk '{print $1}'. Where the skill expects no
    arguments, or too few to reach the number, this is a note: the model may still pass some.
    """,
)
subject.recorded(
    RuleId.UNKNOWN_SUBAGENT_TYPE,
    "warning",
    """A prompt tells the model to start a subagent_type that no subagent has.

    Claude Code refuses the call and lists the valid names, so the model has to guess. It ignores letter case and
    separators, but a file's name is not the subagent's name, and a plugin's subagent needs the plugin's prefix even
    inside that plugin. A name that resembles none in the repository may be the user's own, and is a note,
    unless a file outside .claude/agents defines that very name.
    """,
)


@subject.rule(RuleId.HIDDEN_TEXT, "warning")
def hidden_text(setup: Setup) -> Iterator[Defect]:
    """A prompt or an instruction file holds text that the model reads and a reviewer does not see.

    Tag characters and long runs of other invisible characters can spell whole instructions, and a direction override
    shows a line in another order than it is read. Emoji, flags and right-to-left prose are not reported. Copilot CLI
    removes such characters from its instruction files.
    """
    effect = f"{'gives' if setup.host.passes_hidden_text else 'may give'} the model text that a reviewer does not see"
    for source in prompts_of(setup):
        for _, on_one_line in groupby(hidden_in(source), lambda run: run[0].line):
            (place, description), *others = on_one_line
            edits = tuple(Edit(each.span, "") for each, _ in ((place, description), *others))
            fix = Fix("Remove the hidden characters", edits, safe=False)
            yield Defect(place, f"this line holds {description}", effect, "Remove what is hidden", fix=fix)
