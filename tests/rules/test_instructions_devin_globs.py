"""The advice for a Devin rule's globs works when it is followed."""

import pytest

from tests.builders import markdown
from tests.trees import lint

PATH = ".devin/rules/web.md"


@pytest.mark.parametrize(
    ("written", "as_list"),
    [
        ("**/*.ts", '["**/*.ts"]'),
        ("*.ts, *.{js,jsx}  # the web", '["*.ts", "*.{js,jsx}"]'),
        ('"**/*.ts,**/*.js"', '["**/*.ts", "**/*.js"]'),
        ("Makefile", '["Makefile"]'),
    ],
)
def test_globs_that_are_text_become_a_list_of_patterns(repo, cli, written, as_list):
    root = repo({PATH: markdown(f"trigger: glob\nglobs: {written}")})
    (finding,) = lint(root)
    assert finding.message.endswith(f"Write globs: {as_list}")
    cli(root, "--fix", "--unsafe-fixes")
    assert f"globs: {as_list}" in (root / PATH).read_text()
    assert lint(root) == []


def test_a_glob_that_starts_with_a_folder_is_only_a_note(repo):
    (note,) = lint(repo({PATH: markdown('trigger: glob\nglobs: ["src/**"]')}), notes=True)
    assert (note.rule, note.severity) == ("rule-never-loads", "note")
