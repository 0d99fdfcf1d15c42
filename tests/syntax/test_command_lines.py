"""The parser of command lines, and the wrappers in front of a program."""

import pytest

from engram_lint.syntax.command_lines import Feature, parse
from engram_lint.syntax.wrappers import program_at, unwrap


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ('"$A"/b\\ c.sh', [("$A", True), "/b c.sh"]),
        ("$A/$B/c.sh", [("$A", False), "/", ("$B", False), "/c.sh"]),
        ('"é $A $(b "$C")"', ["é ", ("$A", True), " ", ('$(b "$C")', True)]),
        ("'$A'\"\\$B\"\\$C", ["$A$B$C"]),
        ("${A:-$B}/c", [("${A:-$B}", False), "/c"]),
    ],
)
def test_a_word_is_its_text_and_its_expansions(text, parts):
    [command] = parse(text).outer_commands
    [word] = command.words
    assert [part if isinstance(part, str) else (part.written, part.is_quoted) for part in word.parts] == parts


def test_a_command_knows_what_follows_it_and_where_it_stands():
    line = parse("X=$A/$B/c; a $(b; c) 2>log || if d; then e; fi; f")
    found = [(each.words[0].value, each.operator, each.is_conditional) for each in line.outer_commands]
    assert found == [("a", "||", False), ("d", ";", True), ("e", ";", True), ("f", "", False)]
    assert [each.descriptor + each.operator for each in line.redirections] == ["2>"]


@pytest.mark.parametrize("text", ['a "b', "$(" * 1000 + "a" + ")" * 1000], ids=["open quote", "deep"])
def test_a_line_that_cannot_be_followed_has_no_outer_commands(text):
    assert Feature.INVALID in parse(text).features
    assert parse(text).outer_commands == []


@pytest.mark.parametrize(
    ("text", "program"),
    [
        ("timeout -k 1 5 nice -n 5 env -i A=b make test", "make"),
        ("timeout $LIMIT $ROOT/x", "$ROOT/x"),
        ("command -v jq", "command"),
        ("env -C docs make", "env"),
        ("timeout 5", "timeout"),
    ],
)
def test_the_program_stands_behind_its_wrappers(text, program):
    words = text.split()
    assert words[program_at(words)] == program


@pytest.mark.parametrize("text", ["timeout $LIMIT make", "nice $PROGRAM", "nice '-n' 5 make"])
def test_a_word_that_may_be_an_option_stops_unwrapping(text):
    assert unwrap(parse(text).commands[0].words) is None
