"""Measures how well the rules on read-only claims agree with labels of real skills and subagents.

    python benchmarks/claims.py held-out FOLDER_OF_CHECKOUTS

The labels are in claims.tsv. The checkout of owner/name is the folder owner+name, at the commit that the table gives.
"""

import argparse
import contextlib
import csv
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import engram_lint

LABELS = Path(__file__).with_name("claims.tsv")
CLAIM_RULES = {"allowed-tools-not-a-restriction", "subagent-not-read-only"}
RULES_BY_KIND = {"skill": CLAIM_RULES, "command": CLAIM_RULES, "subagent": CLAIM_RULES | {"restriction-ignored"}}
OUTCOMES = {("fault", True): "found", ("fault", False): "missed", ("fine", True): "false", ("fine", False): "silent"}


def alarms_in(checkout):
    """The file and the rule of each warning or error."""
    with contextlib.chdir(checkout):
        findings = engram_lint.lint()
        return {(Path(finding.path).resolve(), finding.rule) for finding in findings if finding.severity != "note"}


def commit_of(checkout):
    answer = subprocess.run(["git", "-C", checkout, "rev-parse", "HEAD"], capture_output=True, text=True, check=False)
    return answer.stdout.strip()


def share(part, whole):
    return f"{part} of {whole}" + (f" ({part / whole:.0%})" if whole else "")


def summary(counts):
    found = counts["found"]
    precision, recall = share(found, found + counts["false"]), share(found, found + counts["missed"])
    return f"{counts.total()} files, precision {precision}, recall {recall}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("set", choices=["development", "held-out"])
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    with LABELS.open(encoding="utf-8", newline="") as table:
        rows = [
            row for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE) if row["set"] == arguments.set
        ]
    alarms, total, parts = {}, Counter(), defaultdict(Counter)
    for row in rows:
        checkout = arguments.folder / row["repository"].replace("/", "+")
        path = (checkout / row["path"]).resolve()
        if not path.is_file():
            parser.error(f"{path} is labelled, but missing")
        if checkout not in alarms:
            if commit_of(checkout) != row["commit"]:
                parser.error(f"{checkout} is not at the labelled commit, {row['commit']}")
            alarms[checkout] = alarms_in(checkout)
        is_reported = any((path, rule) in alarms[checkout] for rule in RULES_BY_KIND[row["kind"]])
        outcome = OUTCOMES[row["label"], is_reported]
        for counts in (total, parts[f"kind {row['kind']}"], parts[f"stratum {row['stratum']}"]):
            counts[outcome] += 1
        if outcome != "silent":
            print(outcome, row["kind"], row["stratum"], row["repository"], row["path"], sep="\t")
    for name, counts in sorted(parts.items()):
        print(f"{name}: {summary(counts)}")
    print(f"{len(alarms)} repositories: {summary(total)}")


if __name__ == "__main__":
    main()
