"""Explains why a host lacks something at one revision that it has at another, where a fault is to blame."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from engram_lint.analysis.cuts import Cut, cuts_in, first_lost
from engram_lint.analysis.holdings.record import Holding, Key
from engram_lint.model import Defect, Hook, Setup
from engram_lint.repository import Source, is_within
from engram_lint.syntax.document import first_line


class Causes:
    def __init__(self, setup: Setup, holdings: Mapping[Key, Holding]) -> None:
        self._files_in_force = {holding.source.path for holding in holdings.values()}
        self._policy_files = {file.source.path for file in setup.policy_files}
        # By file, a fault that keeps the whole host from starting.
        self.fatal: dict[str, Defect] = {}
        for fault in setup.fatal_faults():
            self.fatal.setdefault(fault.place.source.path, fault)
        self._of_hooks = {hook.summary: defect for hook in setup.hooks if (defect := _why_idle(hook))}
        self._by_file: defaultdict[str, list[Defect]] = defaultdict(list)
        for defect in (*setup.unloaded, *_lost_instructions(setup)):
            self._by_file[defect.place.source.path].append(defect)
        self._dropped = {source.path: _cut(cut) for cut in cuts_in(setup) for source in _never_read(cut)}
        self._manifests = {
            path.partition(f"/{setup.host.plugin_folder}/")[0]: defects[0]
            for path, defects in self._by_file.items()
            if path.endswith(f"/{setup.host.plugin_folder}/plugin.json")
        }

    def for_lacking(self, holding: Holding) -> Defect | None:
        """`holding` is from the other revision. None means that it was simply removed, or not yet there."""
        path = holding.source.path
        if holding.key.command in self._of_hooks:
            return self._of_hooks[holding.key.command]
        if holding.key.kind == "instructions" and path in self._dropped:
            return self._dropped[path]
        for defect in self._by_file.get(path, ()):
            names_it = holding.key.name in defect.place.path or holding.key.event in defect.place.path
            if names_it or path not in self._files_in_force:
                return defect
        if path in self._policy_files and path not in self._files_in_force:
            # A host may turn every such file off for a fault in one.
            for other in sorted(self._policy_files & self._by_file.keys()):
                return self._by_file[other][0]
        for root, defect in self._manifests.items():
            if is_within(path, root) and holding.key.within.startswith("the plugin"):
                return defect
        return None


def _why_idle(hook: Hook) -> Defect | None:
    if hook.fires or hook.matcher is None:
        return hook.skipped
    return hook.skipped or Defect(hook.matcher.place, f"its matcher never matches ({hook.matching.reason})", "", "")


def _lost_instructions(setup: Setup) -> Iterator[Defect]:
    for source, hider in setup.hidden:
        yield Defect(first_line(source), f"{setup.repository.relative(hider.path)} is read instead", "", "")


def _never_read(cut: Cut) -> list[Source]:
    return cut.dropped if cut.link.kept else [cut.link.source, *cut.dropped]


def _cut(cut: Cut) -> Defect:
    return Defect(first_lost(cut.link.source, cut.link.kept), "the AGENTS.md files pass their size limit here", "", "")
