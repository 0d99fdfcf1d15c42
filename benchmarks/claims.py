"""Measures how well the rules on read-only claims agree with labels of real skills and subagents.

    python benchmarks/claims.py LABELS FOLDER_OF_CHECKOUTS

LABELS is a table such as benchmarks/claims-held-out.tsv. The checkout of owner/name is the folder owner+name.
"""

import argparse
import contextlib
import csv
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import engram_lint

CLAIM_RULES = {"allowed-tools-not-a-restriction", "subagent-not-read-only"}
RULES_BY_KIND = {"skill": CLAIM_RULES, "subagent": CLAIM_RULES | {"restriction-ignored"}}
OUTCOMES = {("fault", True): "found", ("fault", False): "missed", ("fine", True): "false", ("fine", False): "silent"}


def alarms_in(checkout):
    """The file and the rule of each warning or error."""
    with contextlib.chdir(checkout):
        findings = engram_lint.lint()
        return {(Path(finding.path).resolve(), finding.rule) for finding in findings if finding.severity != "note"}


def share(part, whole):
    return f"{part} of {whole}" + (f" ({part / whole:.0%})" if whole else "")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labels", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    with arguments.labels.open(encoding="utf-8", newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
    alarms, counts = {}, Counter()
    for row in rows:
        checkout = arguments.folder / row["repository"].replace("/", "+")
        path = (checkout / row["path"]).resolve()
        if not path.is_file():
            parser.error(f"{path} is labelled, but missing")
        if checkout not in alarms:
            alarms[checkout] = alarms_in(checkout)
        is_reported = any((path, rule) in alarms[checkout] for rule in RULES_BY_KIND[row["kind"]])
        outcome = OUTCOMES[row["label"], is_reported]
        counts[outcome] += 1
        if outcome != "silent":
            print(outcome, row["kind"], row["stratum"], row["repository"], row["path"], sep="\t")
    print(f"{len(rows)} files in {len(alarms)} repositories")
    print("Precision:", share(counts["found"], counts["found"] + counts["false"]))
    print("Recall:", share(counts["found"], counts["found"] + counts["missed"]))


if __name__ == "__main__":
    main()
