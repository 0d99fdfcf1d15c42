"""Decides which host checks a file, and how far its view of that file counts. docs/commands.md has the table."""

import re
from collections.abc import Iterable

from engram_lint.loading.survey import SHARED_FOLDER, Survey
from engram_lint.model import Setup, Standing
from engram_lint.model.host import Host
from engram_lint.repository import Source
from engram_lint.syntax.frontmatter import TOLERANT


class Ownership:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self._programs = [host for host in survey.hosts if host.is_program]
        self._configured = {host for host in self._programs if self._has_configuration(host)}
        self._in_use = self._configured | {host for host in self._programs if self._has_instructions(host)}

    def _has_configuration(self, host: Host) -> bool:
        survey = self.survey
        return host.id in survey.named or survey.has_user_folder(host.id) or survey.has_any(host.own)

    def _has_instructions(self, host: Host) -> bool:
        for name in host.own.instruction_files:
            # One that lies in a folder of its own, such as .github, is no file of a session's folder.
            found = self.survey.files(name) if "/" in name else self.survey.instruction_files(name)
            if found:
                return True
        return False

    def uses(self, host: Host) -> bool:
        """Whether the repository shows that the host is used, or the settings say so."""
        return host in self._in_use

    @property
    def uses_any_host(self) -> bool:
        return bool(self._in_use)

    def is_configured(self, host: Host) -> bool:
        """Whether it shows more use of the host than an instruction file."""
        return host in self._configured

    def unused_surfaces(self, host: Host) -> frozenset[str]:
        """Those of the host's programs that only have a say about the host's own files."""
        survey = self.survey
        if host.id in survey.named or survey.has_user_folder(host.id):
            return frozenset()
        return frozenset(name for name, places in host.surfaces.items() if not survey.has_any(places))

    def plugins_meant_for(self, host: Host) -> list[str]:
        """The manifests of the plugins that have a file beside them which only this host would read."""
        ending, survey = host.plugin_file_ending, self.survey
        if ending is None:
            return []
        manifests = []
        for folder in filter(None, (other.plugin_folder for other in self._programs)):
            for root in survey.plugin_roots(folder):
                if any(name.endswith(ending) for name in survey.repository.entries(root)):
                    manifests.append(f"{root}/{folder}/plugin.json")
        return manifests

    def only_others_are_set_up(self, host: Host) -> bool:
        return bool(self._configured) and not self.uses(host)

    def has_something_to_load(self, host: Host) -> bool:
        """If not, the host's code is never imported."""
        if self.uses(host) or self.plugins_meant_for(host):
            return True
        if SHARED_FOLDER in host.default_for and self.survey.has_user_folder("agents"):
            return True
        repository = self.survey.repository
        for name in (*host.default_for, *host.misnamed_files):
            if repository.files_named(name) or repository.folders_named(name):
                return True
            if repository.has_file_entry(f"{repository.root}/{name}"):
                return True
        return False

    def is_left_to_others(self, host: Host, place: str) -> bool:
        """Whether a shared place is evidently there for other hosts: they read it and are set up, and this is not."""
        return not self.uses(host) and any(other.also_reads.includes(place) for other in self._configured)

    def is_read_by_others_in_use(self, host: Host, name: str) -> bool:
        """Whether a file that this host misses does its job for the hosts that are really used."""
        return not self.uses(host) and any(other.also_reads.includes(name) for other in self._in_use)

    def in_shared_place(self, host: Host, place: str, skill: Source | None = None) -> Standing | None:
        """The host's standing in a place such as `.agents` or `.mcp.json`. None if it has no say there."""
        if place in host.default_for:
            if self.is_left_to_others(host, place):
                return None
            if skill is None or self.uses(host):
                return Standing.OWN
            is_for_others = self._is_written_for_a_reader_of(place, skill) or self._is_linked_for_a_host(place, skill)
            return Standing.SHARED if is_for_others else Standing.OWN
        if not self.uses(host):
            return None
        is_its_own = skill and _has_keys_of(host, skill) and not self._has_a_set_of_its_own(host, place, skill)
        return Standing.OWN if is_its_own else Standing.SHARED

    def _has_a_set_of_its_own(self, host: Host, place: str, skill: Source) -> bool:
        """With skills in the host's own folder, the shared one is for others, whose keys may look alike."""
        repository = self.survey.repository
        base, _, below = skill.path.rpartition(f"/{place}/")
        own = f"{base}/{host.folder}"
        if host.id in self.survey.named or repository.real(f"{own}/{below}") == skill.real:
            return False
        return any(repository.is_file(f"{own}/skills/{name}/SKILL.md") for name in repository.entries(f"{own}/skills"))

    def _is_written_for_a_reader_of(self, place: str, skill: Source) -> bool:
        return any(host.also_reads.includes(place) and _has_keys_of(host, skill) for host in self._programs)

    def _is_linked_for_a_host(self, place: str, skill: Source) -> bool:
        """Installers keep skills in the shared folder, and link them into that of each host that is really used."""
        repository = self.survey.repository
        base, _, below = skill.path.rpartition(f"/{place}/")
        return any(repository.real(f"{base}/{host.folder}/{below}") == skill.real for host in self._configured)

    def reports_strays_in(self, host: Host, place: str) -> bool:
        """Whether the host should say what it does not find in a shared place. One host's word is enough."""
        with_a_say = [
            other for other in self._programs if other.also_reads.includes(place) and self.in_shared_place(other, place)
        ]
        with_a_say.sort(key=lambda other: place not in other.default_for)
        return with_a_say[:1] == [host]

    def as_guest(self, host: Host) -> Standing | None:
        """The host's standing in another host's place that it reads too."""
        return Standing.GUEST if self.uses(host) else None

    def in_plugin(self, host: Host, root: str, skill: Source | None = None) -> Standing:
        """A plugin with manifests for several hosts may be written in any one's words."""
        if skill and _has_keys_of(host, skill):
            return Standing.OWN
        return Standing.SHARED if self.shares_plugin(host, root) else Standing.OWN

    def shares_plugin(self, host: Host, root: str) -> bool:
        for other in self._programs:
            if other is not host and self.survey.repository.is_file(f"{root}/{other.plugin_folder}/plugin.json"):
                return True
        return False

    def is_event_of_a_sharer(self, event: str, path: str) -> bool:
        """Whether a plugin's hooks file also serves a host that has this event. Each host skips the other's."""
        root = path.removesuffix("/hooks/hooks.json")
        if root == path:
            return False
        for host in self._programs:
            manifests = [f"{host.plugin_folder}/plugin.json", *(name for name in host.own.files if "/" not in name)]
            if event in host.hooks.events and any(self.survey.repository.is_file(f"{root}/{m}") for m in manifests):
                return True
        return False

    def host_with_skill_key(self, key: str) -> Host | None:
        return next((host for host in self._programs if key in host.skill_keys), None)

    def unclaimed_skills(self, setups: Iterable[Setup]) -> list[str]:
        """The skills that lie where no host looks: published collections, and other tools' folders."""
        survey, repository = self.survey, self.survey.repository
        claimed = {source.real for setup in setups for source in setup.checked_files()}
        unclaimed = []
        for path in repository.files_named("SKILL.md"):
            if not path.endswith("/SKILL.md") or not repository.has_file_entry(path):
                continue
            if survey.only_loose_skills is not None and repository.real(path) not in survey.only_loose_skills:
                continue
            if repository.real(path) in claimed or survey.is_specimen(path) or survey.is_documentation(path):
                continue
            if not survey.is_sample_in_skill(path):
                unclaimed.append(path)
        return unclaimed

    def for_unclaimed_skills(self) -> dict[Host, Standing]:
        """The hosts that the settings name check such skills in full. Otherwise only what fails in all counts."""
        named = [host for host in self._programs if host.id in self.survey.named]
        if named:
            return dict.fromkeys(named, Standing.OWN)
        return {host: Standing.LOOSE for host in self._programs if host.checks_published_skills}


def _has_keys_of(host: Host, skill: Source) -> bool:
    if not host.skill_keys:
        return False
    block = TOLERANT.block.match(skill.text.lstrip("\ufeff"))
    return bool(block and re.search(rf"(?m)^(?:{'|'.join(host.skill_keys)}):", block[1]))
