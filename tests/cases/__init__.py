"""Conformance cases: small repositories, each a fault with its mend, or a trap that only looks like one.

In a case, `at` holds the places where the fault may be reported (`path:line` or `path:first-last`), and is absent in a
trap. CONTRIBUTING.md describes the rest.
"""

import tomllib
from pathlib import Path
from typing import NamedTuple

from engram_lint.model.examples import broken_and_mended


class Case(NamedTuple):
    id: str
    host: str
    places: list
    broken: dict
    mended: dict
    says: str = ""


def _case(table):
    places = table.get("at", [])
    places = [places] if isinstance(places, str) else places
    return Case(table["id"], table["host"], places, *broken_and_mended(table), table.get("says", ""))


def _cases_in(path):
    return [_case(table) for table in tomllib.loads(path.read_text("utf-8"))["case"]]


_FOLDER = Path(__file__).parent
CASES_BY_FILE = {path.stem: _cases_in(path) for path in sorted(_FOLDER.glob("*.toml"))}
# Those with evidence of their own, which the host tests replay too.
CASES = [case for cases in CASES_BY_FILE.values() for case in cases]
CASES_BY_FILE |= {f"more-{path.stem}": _cases_in(path) for path in sorted(_FOLDER.glob("more/*.toml"))}
ALL_CASES = [case for cases in CASES_BY_FILE.values() for case in cases]
FAULTS = [case for case in ALL_CASES if case.places]
