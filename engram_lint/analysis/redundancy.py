"""Allow rules that approve nothing beyond what another rule does."""

import re
from collections import defaultdict

from engram_lint.analysis.holdings.rules import Rules, plain_text
from engram_lint.model import Permission, Setup


def covered_rules(setup: Setup) -> dict[Permission, Permission]:
    """Each with a rule that stays. All of them can be removed together."""
    rules = sorted(setup.permissions, key=lambda rule: (len(rule.prefix), rule.exact, _is_personal(rule)))
    rank = {rule: number for number, rule in enumerate(rules)}
    # One person's file may lean on the team's, and never the other way round.
    everyones, all_rules = Rules(rule for rule in rules if not _is_personal(rule)), Rules(rules)
    covered: dict[Permission, Permission] = {}
    for rule in rules:
        if rule.verdict != "allow" or not rule.tools:
            continue
        wide = (all_rules if _is_personal(rule) else everyones).stand_in_for(rule)
        # Of two rules that cover each other, the first stays.
        if wide and rank[wide] < rank[rule] and _replaces(setup, wide, rule):
            covered[rule] = covered.get(wide, wide)
    # A rule with alternatives has a record for each, and can go only if all are covered.
    records = defaultdict(list)
    for rule in rules:
        records[rule.node.source, rule.node.path].append(rule)
    whole = [group[0] for group in records.values() if all(rule in covered for rule in group)]
    return {rule: covered[rule] for rule in whole}


def _is_personal(rule: Permission) -> bool:
    return ".local." in rule.node.source.path.rpartition("/")[2]


def _replaces(setup: Setup, wide: Permission, narrow: Permission) -> bool:
    # Ranked rules have further conditions, which only the entries of one list are known to share.
    if narrow.priority and (wide.node.source, wide.node.path[:-1]) != (narrow.node.source, narrow.node.path[:-1]):
        return False
    if plain_text(wide) == plain_text(narrow):
        return True
    if narrow.priority and not wide.prefix:
        return False
    irreplaceable = setup.host.tools.irreplaceable_rules
    if irreplaceable and re.fullmatch(irreplaceable, narrow.text, re.DOTALL):
        return False
    # `src` and `src/**` have one prefix, and only the first matches at any depth.
    return narrow.exact or narrow.prefix != wide.prefix
