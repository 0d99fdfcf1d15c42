"""The rules of Gemini CLI's policy engine. Tool lists and policy files both become these, and the highest one wins."""

from dataclasses import dataclass

from engram_lint.model import Permission

# A rule's priority is its tier, plus a thousandth of the priority in its file.
EXTENSION_TIER = 2
USER_TIER = 4
ADMIN_TIER = 5
# The lists in settings.json have fixed places in the user's tier.
ALLOWED_SERVER = 4.1
TRUSTED_SERVER = 4.2
CORE = 4.25
ALLOWED = 4.3
CONFIRMATION_REQUIRED = 4.35
EXCLUDED = 4.4
# A list that names some commands denies the others, just below its own entries.
JUST_BELOW = 0.01
# A tool that is removed is never offered, whatever a rule allows.
REMOVED = 10.0

OUTSIDE_PLAN_MODE = ("default", "autoEdit", "yolo")


@dataclass(eq=False, repr=False, slots=True, kw_only=True)
class PolicyRule(Permission):
    # What a command must start with, or a pattern that the call's arguments must hold as JSON.
    command_prefix: str | None = None
    pattern: str | None = None
    # Each of these, if set, limits the rule.
    modes: tuple[str, ...] = ()
    subagent: str | None = None
    allows_redirection: bool = False
    allows_substitution: bool = False

    @property
    def looks_at_arguments(self) -> bool:
        return self.command_prefix is not None or self.pattern is not None
