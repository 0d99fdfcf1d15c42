"""Writes the rule reference. A test fails while it is out of date."""

from pathlib import Path

from engram_lint.reports.rule_docs import reference

Path(__file__).with_name("rules.md").write_text(reference(), "utf-8", newline="\n")
