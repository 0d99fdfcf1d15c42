"""What a team demands of its agents in the settings. The engine checks it, since only the engine has the settings."""

from engram_lint.model import RuleId
from engram_lint.rules.rule import Subject

subject = Subject("Expectations")

subject.recorded(
    RuleId.EXPECTATION_NOT_MET,
    "error",
    """A host does not deny, ask about or allow something as an [[expect]] table in the settings demands.

    The answer is that of engram-lint can. The finding is on the line that decides it, or else on the expectation, and
    names the spelling that gets through and the rule to add. What is not proved is not met: an unknown answer, a guard
    that only may block, and an expectation that applies to no host are errors too. No comment or pattern hides it.
    """,
)
