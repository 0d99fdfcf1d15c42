"""Writes a page for each rule, and their index. A test fails while one is out of date."""

from pathlib import Path

from engram_lint.reports.rule_docs import reference

folder = Path(__file__).with_name("rules")
folder.mkdir(exist_ok=True)
for page in folder.glob("*.md"):
    page.unlink()
for name, text in reference().items():
    (folder / name).write_text(text, "utf-8", newline="\n")
