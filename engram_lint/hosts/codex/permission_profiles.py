"""The named profiles under [permissions] in config.toml, and the one that default_permissions selects."""

import re
from collections.abc import Callable

from engram_lint.hosts.codex import profile_globs
from engram_lint.hosts.codex.facts import FATAL
from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, Excuse, RuleId
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node
from engram_lint.text.wording import did_you_mean, listed, near_miss, quote

_BUILT_IN = (":read-only", ":workspace", ":danger-full-access")
_CAN_BE_EXTENDED = (":read-only", ":workspace")
_SPECIAL_PATHS = (":workspace_roots", ":project_roots", ":root", ":minimal", ":tmpdir", ":slash_tmp")
# Words for the project that Codex does not know.
_FOR_THE_PROJECT = (":workspace", ":project", ":cwd", ":repo", ":workdir")
# /etc, :tmpdir, ~ and ~/x; and C:\x and \\server\x, which are absolute on Windows.
_ANCHORED_PATH = r"[/:]|~($|[/\\])|[A-Za-z]:[/\\]|\\\\"

# Gives the value in force at a key path, from this file or one that it is laid over.
Setting = Callable[..., Node | None]


def check(loader: Loader, root: Node, setting: Setting) -> None:
    name = setting("default_permissions")
    if name is None:
        if (profiles := root.members("permissions")) and not setting("sandbox_mode"):
            _report_none_selected(loader, profiles[0])
        return
    built_in: tuple[str, ...] = _BUILT_IN
    seen = set()
    while name and name.text not in built_in and name.text not in seen:
        seen.add(name.text)
        profile = setting("permissions", name.text)
        if profile is None:
            if name.document is root.document:
                _report_undefined(loader, name, [*built_in, *(member.key for member in root.members("permissions"))])
            return
        if profile.document is root.document:
            _check_paths(loader, profile)
        name, built_in = profile.get("extends"), _CAN_BE_EXTENDED


def _unless_the_user(loader: Loader, defect: Defect, condition: str) -> Defect:
    """The project's config.toml is laid over the user's own, which is seen only with --user."""
    if loader.survey.user_folders:
        return defect
    return defect._replace(effect=f"{FATAL}, unless the user's own configuration {condition}", severity="warning")


def _report_none_selected(loader: Loader, profile: Node) -> None:
    fault = f"the profile {quote(profile.key)} is defined, but default_permissions is not set"
    advice = f"Add default_permissions = {quote(profile.key)} above the first header"
    defect = _unless_the_user(loader, Defect(profile.key_place, fault, FATAL, advice), "sets it or sandbox_mode")
    loader.record(RuleId.MISSING_KEY, defect, voids=True)


def _report_undefined(loader: Loader, name: Node, known: list[str]) -> None:
    fault = f"{name.key} is {quote(name.text)}, which is not a permission profile that can be used here"
    # "workspace-write" is the sandbox_mode that the built-in ":workspace" stands for.
    as_built_in = ":" + name.text.lstrip(":").removesuffix("-write")
    meant = as_built_in if as_built_in in known else near_miss(name.text, known)
    if meant:
        defect = Defect(name.place, fault, FATAL, did_you_mean(meant), fix=edits.set_value(name, meant, safe=False))
    elif name.text.startswith(":"):
        defect = Defect(name.place, fault, FATAL, f"Write {listed(known, 'or')}")
    else:
        defect = _unless_the_user(loader, Defect(name.place, fault, FATAL, "Define it under [permissions]"), "has it")
    loader.record(RuleId.INVALID_VALUE, defect, voids=True)


def _check_paths(loader: Loader, profile: Node) -> None:
    """Codex looks at a profile's paths only if it is in force."""
    for entry in profile.members("filesystem"):
        if entry.key == "glob_scan_max_depth":
            if entry.value == 0:
                defect = Defect(entry.place, f"{entry.key} is 0", FATAL, "Write 1 or more")
                loader.record(RuleId.INVALID_VALUE, defect, voids=True)
        elif not re.match(_ANCHORED_PATH, entry.key):
            fault = f"the path {quote(entry.key)} does not start with a slash, ~/ or a colon"
            advice = 'Write the full path, or put a path of the project under filesystem.":workspace_roots"'
            loader.record(RuleId.INVALID_VALUE, Defect(entry.key_place, fault, FATAL, advice), voids=True)
        elif entry.key.startswith(":") and entry.key not in _SPECIAL_PATHS:
            _report_unknown_special_path(loader, entry)
        for leaf in entry.members() or [entry]:
            if leaf.text in ("read", "write") and profile_globs.is_glob(leaf.key.removesuffix("/**")):
                fault = f"{quote(leaf.key)} is a glob, which can only be denied"
                advice = f"Name each file or folder that is {quote(leaf.text)}"
                loader.record(RuleId.INVALID_VALUE, Defect(leaf.key_place, fault, FATAL, advice), voids=True)
        for inner in entry.members():
            if inner.key.startswith(("./", "/")) or ".." in inner.key.split("/"):
                fault = f"the path {quote(inner.key)} is not a plain path below {quote(entry.key)}"
                advice = 'Remove each ".." from it, and any "./" or "/" at its start'
                loader.record(RuleId.INVALID_VALUE, Defect(inner.key_place, fault, FATAL, advice), voids=True)


def _report_unknown_special_path(loader: Loader, entry: Node) -> None:
    meant = _SPECIAL_PATHS[0] if entry.key in _FOR_THE_PROJECT else near_miss(entry.key, _SPECIAL_PATHS)
    fault, effect = f"{quote(entry.key)} is not one of the special paths", "ignores all that is set for it"
    if meant:
        fix = edits.rename_key(entry, meant, safe=False)
        defect = Defect(entry.key_place, fault, effect, did_you_mean(meant), "warning", fix)
    else:
        defect = Defect(entry.key_place, fault, effect, f"Write {listed(_SPECIAL_PATHS, 'or')}", Excuse.UNVERIFIED)
    loader.record(RuleId.INVALID_VALUE, defect, voids=True)
