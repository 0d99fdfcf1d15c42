"""The trees of the cases and examples, and seeded damage to their files."""

import json

from engram_lint.repository import Source
from engram_lint.rules import RULES
from engram_lint.rules.evidence import examples_of
from engram_lint.syntax.edits import apply_edits
from engram_lint.syntax.json_file import JsonDialect, read_json
from tests.cases import CASES


def source_of(text):
    return Source("/file", "/file", text.encode(), len(text.encode()))


def descendants(node):
    for child in (*node.members(), *node.elements()):
        yield child
        yield from descendants(child)


SCRAPS = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"#$&'()*,-:<>?@[\\]`{|}!%\xff"),
    *(
        b"---",
        b"null",
        b"[]",
        b"{}",
        b"1e999",
        b"-1",
        b'""',
        b"true",
        b"\\u0000",
        b"\\ud800",
        b"../",
        b"\xf0\x9f\x8e\x89",
    ),
    *(b"\xef\xbb\xbf", b"<<: ", b"? ", b"&a ", b"*a", b"hooks", b"\xe2\x80\xa8", b"# engram-lint: ignore[a]"),
]
ODD_VALUES = [
    None,
    True,
    -1,
    1.5,
    "",
    " ",
    "\0",
    "/",
    "..",
    "*",
    [],
    {},
    [[]],
    [None],
    [{}],
    {"": {}},
    ["a"],
    {"hooks": []},
]


def mutated(chance, data):
    """Half the time a JSON value changes its type, since random bytes seldom get past the parser."""
    if data.startswith(b"{\n") and chance.random() < 0.5:
        root = read_json(source_of(data.decode()), JsonDialect()).root
        if nodes := list(descendants(root)):
            edit = (chance.choice(nodes).location.value, json.dumps(chance.choice(ODD_VALUES)))
            return apply_edits(data.decode(), [edit]).encode()
    lines = data.split(b"\n")
    index = chance.randrange(len(lines))
    key, separator, _ = lines[index].partition(b" = " if b" = " in lines[index] else b": ")
    if separator and chance.random() < 0.5:
        lines[index] = key + separator + json.dumps(chance.choice(ODD_VALUES)).encode()
        return b"\n".join(lines)
    for _ in range(chance.randint(1, 3)):
        offset = chance.randint(0, len(data))
        data = data[:offset] + chance.choice(SCRAPS) + data[offset + chance.choice([0, 0, 1, 5]) :]
    return data


TREES = [case.broken for case in CASES] + [
    example.broken for rule in RULES.values() for example in examples_of(rule.id)
]
