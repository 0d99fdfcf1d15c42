"""A host: a program that reads agent files. Its package declares one of these, and the rest is derived from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import NamedTuple

from engram_lint.model.facts import HookFacts, McpFacts, SkillFacts, ToolFacts


class Places(NamedTuple):
    """Names that count in any folder of a repository. A name may hold a slash, as `.github/agents` does."""

    folders: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    # Listed apart, since an instruction file alone shows little use of a host.
    instruction_files: tuple[str, ...] = ()
    # Folders that have other uses too. Each counts only if it holds a file with this ending.
    folders_holding: Mapping[str, str] = MappingProxyType({})

    def includes(self, name: str) -> bool:
        return name in self.folders or name in self.files or name in self.instruction_files


class UserFolder(NamedTuple):
    """Where the user's own configuration is."""

    name: str
    # An environment variable that names the folder itself.
    variable: str | None = None
    # An environment variable that names the folder above it.
    parent_variable: str | None = None
    # Whether it lies in the system's folder for configuration, and not directly in the home folder.
    in_config_folder: bool = False
    # What the host writes there and never in a project, so that a repository's folder with one of them is a user's.
    traces: tuple[str, ...] = ()
    # The folders in it into which the host installs other people's work.
    installs: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Host:
    id: str
    title: str
    # The release that the facts were checked on. The host tests install exactly this one.
    version: str
    # The package that holds its parts.
    package: str
    # False for a specification or a tool that only has a say about the programs' files.
    is_program: bool = True
    # Its main folder in a project, and the folder that holds a plugin's manifest.
    folder: str | None = None
    plugin_folder: str | None = None
    # Whether its main folder has other uses too, so that only its own places in it count.
    shares_folder: bool = False
    user_folder: UserFolder | None = None
    # Their presence shows that the host is in use.
    own: Places = Places()
    # For a host that is several programs: the places that show one of them to be used, by its name in messages.
    surfaces: Mapping[str, Places] = field(default_factory=dict)
    # The ending of a file's name that shows a plugin, whichever host's manifest it has, to be meant for this one.
    plugin_file_ending: str | None = None
    # Shared places, and other hosts' files.
    also_reads: Places = Places()
    # The shared places that it checks even where nothing shows that it is used.
    default_for: tuple[str, ...] = ()
    # Look-alikes of its files, which it reports as never read.
    misnamed_files: tuple[str, ...] = ()
    # Settings that may send it to files in other places, which we do not follow.
    pointing_files: tuple[str, ...] = ()
    # Frontmatter keys that show a skill to be written for this host.
    skill_keys: tuple[str, ...] = ()
    # A skill that lies where no host looks gets a warning if it fails in every host that sets this.
    checks_published_skills: bool = False
    tools: ToolFacts = ToolFacts()
    skills: SkillFacts = SkillFacts()
    hooks: HookFacts = HookFacts()
    mcp: McpFacts = McpFacts()
    # The key path, in its settings, of environment variables whose values it takes as they are written.
    literal_environment: tuple[str, ...] = ()
    # Whether invisible characters in an instruction file reach the model. None where that is not known.
    passes_hidden_text: bool | None = None
    # Whether @path in an instruction file brings that file in.
    expands_imports: bool = False
    # Patterns for a project's files that a session in a subfolder does not get; and those that it gets from the root.
    not_inherited: tuple[str, ...] = ()
    inherited_from_root: tuple[str, ...] = ()
