"""What Windsurf's agent Cascade left to Devin: hooks, which still run, and workflows, which do not."""

import posixpath

from engram_lint.hosts.devin.facts import CASCADE_EVENTS
from engram_lint.hosts.devin.formats import read_root
from engram_lint.loading import hook_maps
from engram_lint.loading.companions import is_set_aside
from engram_lint.loading.handlers import read_handler
from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, Excuse, RuleId, Scope, Standing
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node
from engram_lint.text.wording import did_you_mean, near_miss, quote

_NO_HOOKS = "drops every hook in this file"
_NEVER_RUN = "never runs these hooks"
# Cascade had none of these, so one of them shows that the agent in use is not Cascade.
_ONLY_AFTER_CASCADE = ("config.json", "config.local.json", "hooks.v1.json", "mcp_config.json", "agents")


def load_hooks(loader: Loader, imports_off: set[str]) -> None:
    for scope, home in loader.survey.homes(".devin"):
        _load_hook_file(loader, f"{home}/hooks.json", scope, Standing.OWN)
    if not loader.setup.in_use or "windsurf" in imports_off:
        return
    for scope, home in loader.survey.homes(".windsurf"):
        # The desktop app falls back on this file. Reports on the CLI disagree, so its faults are not Devin's.
        if not loader.repository.is_file(f"{scope.base}/.devin/hooks.json"):
            _load_hook_file(loader, f"{home}/hooks.json", scope, Standing.CONTEXT)


def _load_hook_file(loader: Loader, path: str, scope: Scope, standing: Standing) -> None:
    root = read_root(loader, path, _NO_HOOKS, standing)
    if root is None:
        return
    checked = loader.check(root, "devin/cascade-hooks", _NO_HOOKS)
    members = [*root.members(), *root.members("hooks")]
    for event in [member for member in members if member.key in loader.host.hooks.current_events][:1]:
        fault = f"{event.key} belongs to the format of hooks.v1.json"
        advice = 'Move the events to the top level of .devin/hooks.v1.json, without "hooks" around them'
        defect = Defect(event.key_place, fault, "may never run these hooks", advice, Excuse.UNVERIFIED)
        loader.record(RuleId.HOOK_UNKNOWN_EVENT, defect)
    for event in [member for member in root.members() if member.key in CASCADE_EVENTS][:1]:
        hook_maps.report_unwrapped(loader, event, _NEVER_RUN)
    for event in root.members("hooks"):
        if event.key not in loader.host.hooks.events:
            _report_unknown_event(loader, event)
        elif event.key in CASCADE_EVENTS:
            for handler in filter(checked.keeps, event.elements()):
                hook = read_handler(loader, event, handler, None, scope)
                hook.kind, hook.command = "command", handler.get("command")
                hook.summary = handler.text_at("command") or handler.text_at("powershell")
                hook.starts_in = scope.base
                # This format has no such field.
                hook.timeout = None
                loader.setup.hooks.append(hook)


def _report_unknown_event(loader: Loader, event: Node) -> None:
    if not event.elements():
        return
    defect = Defect(event.key_place, f"{quote(event.key)} is not a known event", _NEVER_RUN, "")
    if meant := near_miss(event.key, CASCADE_EVENTS):
        defect = defect._replace(advice=did_you_mean(meant), fix=edits.rename_key(event, meant, safe=False))
    else:
        advice = "Use one of this file's events, such as pre_run_command or post_write_code"
        defect = defect._replace(advice=advice, severity=Excuse.UNVERIFIED)
    loader.record(RuleId.HOOK_UNKNOWN_EVENT, defect, voids=True)


def report_workflows(loader: Loader, home: str) -> None:
    """One finding for the folder, since one command mends them all."""
    repository = loader.repository
    skills = {skill.name for skill in loader.setup.skills if skill.loaded}
    lost = [
        path
        for path in repository.walk(f"{home}/workflows")
        if path.endswith(".md") and not is_set_aside(repository, path)
        if posixpath.basename(path).removesuffix(".md") not in (*skills, "README")
    ]
    if not lost:
        return
    is_past_cascade = any(name in repository.entries(home) for name in _ONLY_AFTER_CASCADE)
    fault = "this is a workflow" if len(lost) == 1 else f"this is one of {len(lost)} workflows"
    loader.stray(
        lost[0],
        f"{fault} for Windsurf's Cascade",
        "Run devin migrate workflows, which makes a skill of each",
        None if is_past_cascade else Excuse.FOR_ANOTHER_HOST,
        "takes its slash commands from skills alone",
    )
