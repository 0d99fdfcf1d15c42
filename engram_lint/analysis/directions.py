"""Which way a change goes, and what kind of power it is about."""

from typing import Literal

from engram_lint.analysis.differences import Pair
from engram_lint.analysis.holdings.record import PRESENT, Holding
from engram_lint.syntax.effects import Power

Direction = Literal["wider", "unknown", "changed", "narrower"]
# Both by risk.
DIRECTIONS: tuple[Direction, ...] = ("wider", "unknown", "narrower", "changed")
POWERS: tuple[Power, ...] = ("code", "data", "text", "protection")
UNEXPLAINED = "we do not know what it does"


def direction_of(pair: Pair) -> Direction:
    old, new = pair
    if new and old is None and _is_plain(new):
        return "changed"
    if pair.gives_more or pair.stops_less or pair.runs_other_code:
        return "wider"
    if (new and new.is_unknown) or (old and old.is_unknown and not _is_idle_script(old)):
        return "unknown"
    return "narrower" if pair.is_narrower else "changed"


def _is_plain(holding: Holding) -> bool:
    """Whether it is a skill or a subagent that can do only what the agent could do anyway."""
    if holding.key.kind == "skill":
        return not holding.allows.samples
    return holding.key.kind == "subagent" and holding.grants == PRESENT


def _is_idle_script(holding: Holding) -> bool:
    """Any other file that goes may have been a protection."""
    return holding.key.kind == "file" and holding.state == "a script"


def power_of(holding: Holding) -> Power | None:
    if holding.effect:
        return holding.effect.power
    if holding.runs:
        return "data" if holding.runs.lstrip("'").startswith(("http://", "https://")) else "code"
    if holding.key.kind in ("permission", "mode", "sandbox"):
        return "protection"
    return "protection" if holding.key.kind in ("skill", "subagent") and not _is_plain(holding) else None
