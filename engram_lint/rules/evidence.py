"""Gathers each rule's examples from the hosts. Only `explain`, the editor and tests import this."""

import tomllib
from collections import defaultdict
from functools import cache
from importlib.resources import files
from pathlib import Path

from engram_lint.hosts import HOSTS
from engram_lint.model import RuleId
from engram_lint.model.examples import Evidence, Example, broken_and_mended


@cache
def _examples_in(package: str, host: str) -> dict[RuleId, list[Example]]:
    examples = defaultdict(list)
    for path in sorted(Path(str(files(package))).glob("examples/*.toml")):
        by_rule = tomllib.loads(path.read_text("utf-8"))
        usual_evidence = by_rule.pop("evidence")
        for rule, tables in by_rule.items():
            for table in tables:
                evidence = Evidence[table.get("evidence", usual_evidence).upper()]
                form, remark = table.get("form", ""), table.get("remark", "")
                examples[RuleId(rule)].append(Example(host, evidence, *broken_and_mended(table), form, remark))
    return examples


def examples_of(rule: RuleId) -> list[Example]:
    packages = {host.package: host.id for host in HOSTS.values()} | {"engram_lint.rules": "engram-lint"}
    return [example for package, host in packages.items() for example in _examples_in(package, host).get(rule, [])]
