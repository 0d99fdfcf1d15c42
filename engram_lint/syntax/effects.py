"""Looks up what a key does. The answers are data in schemas/, in the format that is described here.

Each key that a schema lists has an `x-effect`. It is one of these words:

- "none": the host ignores the key, or refuses it from a project.
- "changed": it has an effect, but starts no code, sends no data anywhere new and drops no protection.
- "modelled": analysis/holdings compares it by its meaning.
- "variables": a mapping of environment variables, each of which is looked up in variables.json.
- "unknown": we cannot tell.

Or it is a power, such as `{"power": "code", "wider": "set", "does": "runs this command", "when": "at the start"}`:

- `power`: "code", "data", "protection" or "text". Plain prose is not "text": that is for a value that replaces or hides
  the prompt, or brings a file into it.
- `wider`: which change is the wider one. False, empty and absent all count as not set.
  - "set": a new or edited value, or a new entry of a list or mapping.
  - "unset": removing or editing the value, or an entry.
  - "any": any change, as for a value that gives one thing and takes another.
  - "only": a new entry, or removing the list, whose absence means everything.
  - A ladder of values from the narrowest to the widest, such as `["none", "core", ["all", null]]`. Null stands for
    absent, and an inner list holds values that are equally wide.
- `does`: what the host does with the value. For a ladder, what it does at the wide end.
- `when`, optional: by default, in every session.
- `runs`, optional: the value is, or holds, a command line or the path of code.
- `prints_secret`, optional: what that command prints is a credential.
- `is_server`, optional: the value is the command or the address of an MCP server that the model does not hold.
- `names_plugin`, optional: the value is a plugin's source, which gives nothing by itself if it is in this repository.
- `enables_plugin`, optional: the value turns on the plugin that the second step of its key path names.
- `only_if`, optional: the power is there only if the value holds these values, at these dotted paths.

The lookup follows `properties`, `patternProperties`, `additionalProperties` and `items`, also in the branches under
`allOf`, `then` and `else`. A key that is listed only for its effect goes in a branch under `allOf`, where the search
for misspelt keys does not see it. Where a schema lists keys, they inherit its effect, and any other key is unknown.
Where it lists none, or is "modelled", its effect covers all below it. A key's own effect comes before either.

`<host>/files.json` is for the files that no loader checks against a schema. It maps a glob to one of the following. A
glob starts from the project's folder, or from a plugin's after `<plugin>/`, and the first that matches counts.

- `{"schema": "cursor/sandbox"}`: JSON, with or without comments, or TOML.
- `{"variables": true}`: a .env file. `"others"` gives the effect of the variables that variables.json lacks.
- `{"lines": EFFECT}`: a list, with one entry on each line.
- `{"whole": EFFECT}`: any change to the file.

With `"shared": true` the file belongs to another tool as well, and counts only where the host is in use.

`engram-lint/variables.json` is a list of `{"names": [GLOB], "effect": EFFECT}`, optionally for some `hosts` only. The
first that matches counts, and a variable that none matches is unknown.
"""

import os
import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from engram_lint.syntax.document import KeyPath
from engram_lint.syntax.schema import Schema, load_data, load_schema, schema_folder

# "section" is never written in the data: it stands for a mapping or a list that leaves the answer to what it holds.
Kind = Literal["none", "changed", "modelled", "variables", "unknown", "power", "section"]
Power = Literal["code", "data", "protection", "text"]
Ladder = tuple[tuple[Any, ...], ...]
Wider = Literal["set", "unset", "any", "only"] | Ladder


class Effect(NamedTuple):
    kind: Kind
    # The rest is for the kind "power".
    power: Power | None = None
    wider: Wider = "set"
    does: str = ""
    when: str = "in every session"
    runs: bool = False
    prints_secret: bool = False
    is_server: bool = False
    names_plugin: bool = False
    enables_plugin: bool = False
    only_if: Mapping[str, Any] | None = None


class KeyEffect(NamedTuple):
    effect: Effect
    # How many steps of the key path lead to the value that the effect is about.
    depth: int


def read_effect(written: Any) -> Effect:
    """An effect as a schema, files.json or variables.json gives it."""
    if not isinstance(written, dict):
        return Effect(written)
    wider = written["wider"]
    if isinstance(wider, list):
        wider = tuple(tuple(rung) if isinstance(rung, list) else (rung,) for rung in wider)
    return Effect("power", **written | {"wider": wider})


def known_files(host: str) -> Mapping[str, Mapping[str, Any]]:
    """The entries of a host's files.json."""
    has_them = os.path.exists(os.path.join(schema_folder(), host, "files.json"))
    return load_data(f"{host}/files") if has_them else {}


def effect_of_variable(name: str, host: str, others: str = "unknown") -> Effect:
    for entry in load_data("engram-lint/variables"):
        if host in entry.get("hosts", [host]) and any(fnmatchcase(name, glob) for glob in entry["names"]):
            return read_effect(entry["effect"])
    return read_effect(others)


@lru_cache(maxsize=4096)
def effect_at(schema_name: str, key_path: KeyPath) -> KeyEffect:
    """`key_path` starts from the value that the schema describes."""
    forms = list(_forms(load_schema(schema_name)))
    written, depth = _own_effect(forms), 0
    covers = _covers(written, forms)
    for reached, step in enumerate(key_path, 1):
        listed = _listed(forms, step)
        children = listed or [form["additionalProperties"] for form in forms if form.get("additionalProperties")]
        if not children:
            return KeyEffect(read_effect(written), depth) if covers else KeyEffect(Effect("unknown"), reached)
        forms = [form for child in children for form in _forms(child)]
        own = _own_effect(forms)
        if own or not covers:
            written, depth = own or (written if listed else None), reached
            covers = _covers(written, forms)
    return KeyEffect(read_effect(written or "section"), depth)


def _forms(schema: Schema | bool) -> Iterator[Schema]:
    """The schema and its branches."""
    if isinstance(schema, dict):
        yield schema
        for branch in (*schema.get("allOf", ()), schema.get("then", True), schema.get("else", True)):
            yield from _forms(branch)


def _own_effect(forms: list[Schema]) -> Any:
    return next((form["x-effect"] for form in forms if "x-effect" in form), None)


def _covers(written: Any, forms: list[Schema]) -> bool:
    return written == "modelled" or (bool(written) and not any("properties" in form for form in forms))


def _listed(forms: list[Schema], step: str | int) -> list[Schema | bool]:
    if isinstance(step, int):
        return [form["items"] for form in forms if "items" in form]
    named = [form["properties"][step] for form in forms if step in form.get("properties", ())]
    patterns = (entry for form in forms for entry in form.get("patternProperties", {}).items())
    return named or [child for pattern, child in patterns if re.search(pattern, step)]
