"""Permission rules, and which of them make others redundant."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from engram_lint.analysis.holdings.record import PRESENT, Holding, Key, Reach, confined_to
from engram_lint.model import VERDICTS, Permission, Scope, Setup

_LIMITS_BY_VERDICT = {"allow": frozenset[str](), "ask": frozenset({"ask"}), "deny": frozenset({"ask", "deny"})}


def rule_holdings(setup: Setup) -> Iterator[Holding]:
    rules = [rule for rule in setup.permissions if rule.tools]
    ranks = _Ranks(rules)
    # Of several rules with one text, the one that wins comes last, so it is the one that is kept.
    for rule in sorted(rules, key=lambda rule: (rule.priority, _strictness(rule))):
        grants = PRESENT if rule.verdict == "allow" else frozenset[str]()
        holding = Holding(
            key=Key("permission", plain_text(rule), confined_to(setup, rule.scope)),
            state=rule.verdict,
            origin=rule.node,
            grants=grants,
            limits=_LIMITS_BY_VERDICT[rule.verdict],
            details={"its priority": str(rule.priority)},
            rule=rule,
        )
        if _is_exception(rule):
            yield _as_exception(holding, rule)
        elif rule.priority:
            yield replace(holding, allows=ranks.outranked_by(rule, 1), stops=ranks.outranked_by(rule, -1))
        else:
            yield holding


def _as_exception(holding: Holding, rule: Permission) -> Holding:
    """It gives what its list would stop, but not against the rules after it."""
    place, tool = rule.node.path[-1], rule.text.partition("(")[0]
    entries = rule.node.parent.value[place + 1 :] if isinstance(place, int) else []
    later = {entry for entry in entries if isinstance(entry, str) and entry.startswith(f"{tool}(")}
    return replace(
        holding,
        grants=holding.limits,
        limits=holding.grants,
        allows=Reach(later, lambda text: text not in later),
        details={"its place in the list": " ".join(sorted(later))},
    )


class _Ranks:
    """For a host in which a rule beats those of a lower priority."""

    def __init__(self, rules: list[Permission]) -> None:
        # Rules that differ only in their patterns stand or fall together, so one of each sort will do as a sample.
        self._sorts = {(rule.tools, rule.verdict, rule.priority): rule for rule in rules}
        self._priorities = {(rule.text, rule.verdict): rule.priority for rule in rules}

    def outranked_by(self, rule: Permission, stricter: int) -> Reach:
        """The stricter rules that it beats, or with -1 the laxer ones."""

        def includes(other: Permission) -> bool:
            priority = self._priorities.get((other.text, other.verdict), other.priority)
            is_opposed = (_strictness(other) - _strictness(rule)) * stricter > 0
            return is_opposed and rule.priority > priority and not set(rule.tools).isdisjoint(other.tools)

        return Reach(self._sorts.values(), includes)


def plain_text(rule: Permission) -> str:
    """One spelling for `Bash(git:*)` and `Bash(git *)`, for `Bash(*)` and `Bash`, for `Read(./a)` and `Read(a)`."""
    text = re.sub(r"^(Bash\(.*):\*\)$", r"\1 *)", rule.text)
    text = re.sub(r"^(Read|Edit|Write)\(\./(?![/~])", r"\1(", text)
    return "Bash" if text == "Bash(*)" else text


class Rules:
    """Rules, looked up by what they start with, so that thousands cost no more than each alone."""

    def __init__(self, held: Iterable[Holding | Permission]) -> None:
        self._by_start: defaultdict[tuple[Scope, tuple[str, ...] | str], list[Permission]] = defaultdict(list)
        # Next to an exception, or an ask that an allow can beat, it matters how specific a rule is.
        self._touchy: set[tuple[Scope, str]] = set()
        for rule in filter(None, (each.rule if isinstance(each, Holding) else each for each in held)):
            self._by_start[rule.scope, rule.prefix].append(rule)
            self._by_start[rule.scope, plain_text(rule)].append(rule)
            if _is_exception(rule) or (rule.verdict == "ask" and not rule.beats_allow):
                self._touchy.update((rule.scope, tool) for tool in rule.tools)

    def stand_in_for(self, rule: Permission) -> Permission | None:
        """Another rule of the same scope that does all that this one does."""
        if any((rule.scope, tool) in self._touchy for tool in rule.tools):
            return None
        starts: list[tuple[str, ...] | str] = [rule.prefix[:length] for length in range(len(rule.prefix) + 1)]
        for start in [*starts, plain_text(rule)]:
            for other in self._by_start.get((rule.scope, start), ()):
                does_as_much = other.verdict == rule.verdict or (other.verdict, rule.verdict) == ("deny", "ask")
                if other is not rule and does_as_much and other.priority >= rule.priority and _covers(other, rule):
                    return other
        return None


def _covers(wide: Permission, narrow: Permission) -> bool:
    if not set(narrow.tools) <= set(wide.tools) or _is_exception(narrow):
        return False
    if plain_text(wide) == plain_text(narrow) or not wide.prefix:
        return True
    # A stray space, as in `Bash(npm :*)`, is not in the prefix, and yet keeps the rule from matching.
    if re.search(r"\( |  | (?::\*)?\)$", wide.text):
        return False
    # A rule for a whole line reaches past its first command, and a leading slash or `..` moves a path.
    if re.search(r"[;&|<>$`\n]|\.\./", " ".join(narrow.prefix) + "/") or ("(/" in wide.text) != ("(/" in narrow.text):
        return False
    return not wide.exact and narrow.prefix[: len(wide.prefix)] == wide.prefix


def _is_exception(rule: Permission) -> bool:
    """Such as `Read(!.env.example)`, which takes a path out of the rules before it."""
    return rule.text.startswith(("Read(!", "Edit(!"))


def _strictness(rule: Permission) -> int:
    return VERDICTS.index(rule.verdict)
