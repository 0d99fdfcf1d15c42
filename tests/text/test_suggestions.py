"""A guess among many names is as good as one among few, and its work does not grow with their number."""

import difflib
import itertools

from hypothesis import given
from hypothesis import strategies as st

from engram_lint.text.wording import closest, near_miss
from tests.builders import markdown
from tests.trees import lint, write

WORDS = "api billing cache deploy email frontend graph search token upload video worker".split()
NAMES = ["-".join(words) for words in itertools.permutations(WORDS, 3)]


@given(st.sampled_from(NAMES), st.integers(0, 12))
def test_a_name_with_one_wrong_letter_is_found_among_many(name, position):
    typed = name[:position] + "z" + name[position + 1 :]
    assert near_miss(typed, NAMES) == closest(typed, NAMES) == name


def test_an_unlike_word_gets_no_guess():
    assert closest("quux", NAMES) is None


def test_each_unknown_name_is_compared_with_only_a_few(tmp_path, monkeypatch):
    names, files, comparisons = NAMES[:150], {}, itertools.count()
    for name in names:
        files[f".claude/agents/{name}.md"] = markdown(f"name: {name}\ndescription: Helps.\nskills: [{name}-skill-typo]")
        files[f".claude/skills/{name}/SKILL.md"] = markdown(f"description: A.\ncontext: fork\nagent: {name}-agent-typo")
    compare = difflib.SequenceMatcher.set_seq1

    def counted(matcher, text):
        next(comparisons)
        compare(matcher, text)

    monkeypatch.setattr(difflib.SequenceMatcher, "set_seq1", counted)
    findings = lint(write(tmp_path, files))
    assert len(findings) == 2 * len(names)
    assert 0 < next(comparisons) < 20 * len(findings)
