"""Grades each defect. A host reports the loss, and this one pass may excuse it, with a reason that the note shows."""

import posixpath
from collections import defaultdict
from functools import cached_property

from engram_lint.loading.companions import gives_orders, is_copy, is_hollow, is_set_aside, restates
from engram_lint.loading.servers import is_server
from engram_lint.loading.survey import is_users_folder
from engram_lint.loading.vocabulary import INSTRUCTION_FILES, is_instruction_file
from engram_lint.model import Defect, Excuse, Grade, Loss, RuleId, Setup, Standing
from engram_lint.repository import Source
from engram_lint.rules.rule import Rule
from engram_lint.syntax.document import Place
from engram_lint.syntax.json_file import JsonDialect, read_json

# These faults cost nothing in a file that nobody uses. Others, such as a duplicate name, harm its neighbours.
_HARMLESS_IF_UNUSED = frozenset(
    {
        RuleId.ARGUMENT_OFF_BY_ONE,
        RuleId.ARGUMENT_OVERWRITES_TEXT,
        RuleId.FILE_NOT_READ,
        RuleId.FRONTMATTER_CUT_SHORT,
        RuleId.FRONTMATTER_NOT_READ,
        RuleId.IMPORT_NOT_LOADED,
        RuleId.INSTRUCTION_LINK_MISSING,
        RuleId.INVALID_SYNTAX,
        RuleId.INVALID_VALUE,
        RuleId.MISSING_KEY,
        RuleId.RULE_NEVER_LOADS,
        RuleId.SKILL_COMMAND_NOT_APPROVED,
        RuleId.SKILL_LINK_MISSING,
        RuleId.SKILL_NAME_UNUSABLE,
        RuleId.UNKNOWN_PRELOADED_SKILL,
    }
)
# What these lose is a file's text, which may reach the model in another way.
_UNSENT = (RuleId.FILE_NOT_READ, RuleId.RULE_NEVER_LOADS)
# So many files have these names that a mention says nothing of which one is meant.
_COMMON_NAMES = ("skill.md", *map(str.lower, INSTRUCTION_FILES))
# Nobody would act on a note with one of these reasons.
_IDLE = (
    Excuse.COPY,
    Excuse.SET_ASIDE,
    Excuse.POINTED_TO,
    Excuse.THERE_ANYWAY,
    Excuse.LITTLE_LOST,
    Excuse.HOST_NOT_IN_USE,
    Excuse.USERS_FOLDER,
    Excuse.ONLY_THE_SPECIFICATION,
)
# Nor with these, unless a whole file or entry is lost.
_IDLE_FOR_A_PART = (Excuse.FOR_ANOTHER_HOST, Excuse.WORKS_IN_SOME_HOSTS)


def is_idle(rule: Rule, defect: Defect, excuse: Excuse | None) -> bool:
    """Whether a note is left out, unless the user asks for its rule."""
    # A lost restriction is worth knowing of in any host that is used, and some rules exist to tell of a small loss.
    if excuse is rule.grade or (excuse is Excuse.FOR_ANOTHER_HOST and rule.id is RuleId.RESTRICTION_IGNORED):
        return False
    # A hook is one part of its file, though all of it is lost.
    is_a_part = defect.loss is Loss.PART or rule.id is RuleId.HOOK_NEVER_RUNS
    return excuse in _IDLE or (excuse in _IDLE_FOR_A_PART and is_a_part)


class Excuses:
    def __init__(self, setup: Setup, setups: list[Setup]) -> None:
        self._setup, self._setups = setup, setups

    def grade(self, rule: Rule, defect: Defect) -> Grade | None:
        """None if it is not reported at all."""
        grade = self._by_standing(rule, defect)
        if grade is None or grade in _IDLE:
            return grade
        return self._for_lack_of_use(rule, defect) or self._for_lack_of_loss(rule, defect) or grade

    def _for_lack_of_use(self, rule: Rule, defect: Defect) -> Excuse | None:
        """Whether the repository shows that anyone gives this file to the program that fails on it."""
        setup, source = self._setup, defect.place.source
        is_shared = setup.standing.get(source) in (Standing.SHARED, Standing.GUEST)
        if is_shared and defect.actor in setup.unused_surfaces:
            return Excuse.HOST_NOT_IN_USE
        if self._is_left_to_its_owner(defect):
            return Excuse.FOR_ANOTHER_HOST
        if rule.id in (RuleId.FILE_NOT_READ, RuleId.USER_ONLY_KEY) and self._lies_in_a_users_folder(source):
            return Excuse.USERS_FOLDER
        if rule.id is RuleId.UNKNOWN_TOOL and self._approves_another_hosts_tool(defect.place):
            return Excuse.FOR_ANOTHER_HOST
        name = posixpath.basename(source.path)
        # In lower case the name is a plain word, so the text must show too that it is meant for an agent.
        is_known_by_a_word = not setup.in_use and name.islower() and is_instruction_file(name)
        if rule.id is RuleId.FILE_NOT_READ and is_known_by_a_word and not gives_orders(source):
            return Excuse.HOST_NOT_IN_USE
        return None

    def _is_left_to_its_owner(self, defect: Defect) -> bool:
        """Whether one of this host's programs drops another host's definition, which nobody seems to want there.

        Subagents and commands are written in their host's words. Skills are often kept in one place for all.
        """
        setup, source = self._setup, defect.place.source
        is_dropped = defect.loss is Loss.WHOLE and defect.actor in setup.host.surfaces and source.path.endswith(".md")
        if not is_dropped or setup.is_named or setup.standing.get(source) is not Standing.GUEST:
            return False
        has_own_skills = any(setup.standing.get(skill.source) is Standing.OWN for skill in setup.skills)
        return has_own_skills or not source.path.endswith("/SKILL.md")

    def _lies_in_a_users_folder(self, source: Source) -> bool:
        """Only as far as a user's folder is read in another way: a misplaced skill or command is lost in both."""
        host = self._setup.host
        above, inside, name = source.path.rpartition(f"/{host.folder}/")
        if not inside or name.startswith(("skills/", "agents/", "commands/")):
            return False
        return is_users_folder(self._setup.repository, host, f"{above}/{host.folder}")

    def _approves_another_hosts_tool(self, place: Place) -> bool:
        """In a file that is linked into the folders of both, the other name would only move the loss there."""
        return any((place.source.real, place.text) in _approvals_of(other) for other in self._setups if other.in_use)

    def _for_lack_of_loss(self, rule: Rule, defect: Defect) -> Excuse | None:
        source = defect.place.source
        if rule.id in _HARMLESS_IF_UNUSED and is_set_aside(self._setup.repository, source.path):
            return Excuse.SET_ASIDE
        if rule.id is RuleId.FILE_NOT_READ and is_hollow(source):
            return Excuse.LITTLE_LOST
        if rule.id is RuleId.IMPORT_NOT_LOADED and self._names_a_file_that_loads(defect.place):
            return Excuse.THERE_ANYWAY
        if rule.id in _UNSENT and source.path.endswith((".md", ".mdc")):
            if rule.id is RuleId.FILE_NOT_READ and self._has_a_copy_that_loads(source):
                return Excuse.COPY
            if any(restates(source, other) for other in self._always_sent if other.real != source.real):
                return Excuse.THERE_ANYWAY
            # A host states the severity where the file's own fields ask for more than a pointer gives.
            if defect.severity is None and defect.place.span.start <= 1 and self._is_pointed_to(source):
                return Excuse.POINTED_TO
        if rule.id is RuleId.IGNORED_KEY and self._holds_only_servers_that_start(defect.place):
            return Excuse.THERE_ANYWAY
        if rule.id is RuleId.FILE_NOT_READ and source.path.endswith(".json") and self._has_run_its_servers(source):
            return Excuse.MAY_BE_ELSEWHERE
        return None

    def _has_run_its_servers(self, source: Source) -> bool:
        """A host saves an approval in its local settings when a tool is called, so it got that server somehow."""
        folder = posixpath.dirname(source.path)
        saved = [
            rule.node.text
            for rule in self._setup.permissions
            if rule.verdict == "allow" and ".local." in posixpath.basename(rule.node.source.path)
            if folder in (rule.scope.base, posixpath.dirname(rule.node.source.path))
        ]
        servers = read_json(source, JsonDialect()).root.members("mcpServers") if saved else []
        return bool(servers) and all(any(f"__{server.key}__" in text for text in saved) for server in servers)

    def _names_a_file_that_loads(self, place: Place) -> bool:
        """Whether a failed import means an instruction file that the host sends by itself, in that file's folder."""
        written = place.text.lower().lstrip("@/").rstrip(".,:;!?)")
        starts = (posixpath.dirname(place.source.path), self._setup.repository.root)
        meant = {posixpath.normpath(f"{start.lower()}/{written}") for start in starts}
        return any(
            file.scope and file.source.path.lower() in meant and posixpath.dirname(file.source.path) == file.scope.base
            for file in self._setup.instructions
            if is_instruction_file(posixpath.basename(file.source.path))
        )

    def _holds_only_servers_that_start(self, place: Place) -> bool:
        for file in self._setup.settings:
            if (
                file.root.source is place.source
                and (node := file.root.get(*place.path))
                and (entries := node.members())
            ):
                names = {server.name for server in self._setup.running_servers() if server.scope.meets(file.scope)}
                return all(is_server(entry) and entry.key in names for entry in entries)
        return False

    @cached_property
    def _always_sent(self) -> list[Source]:
        root = self._setup.repository.root
        return [file.source for file in self._setup.instructions if file.scope and file.scope.reaches(root)][:20]

    def _by_standing(self, rule: Rule, defect: Defect) -> Grade | None:
        """What a host's finding counts for, given how far the file is meant for that host."""
        standing = self._setup.standing.get(defect.place.source, Standing.OWN)
        grade = defect.severity or rule.grade
        if standing is Standing.OWN:
            return grade
        # A doubt about a word is worth a note only where the file is written for this host.
        if standing is Standing.CONTEXT or (rule.own_files_only and defect.is_excused):
            return None
        if isinstance(grade, Excuse):
            return grade
        if standing is Standing.GUEST and defect.loss is not Loss.PART:
            return "warning" if self._setup.is_configured else Excuse.HOST_NOT_IN_USE
        if standing is Standing.GUEST or (standing is Standing.SHARED and rule.own_files_only):
            return Excuse.FOR_ANOTHER_HOST
        return grade

    @cached_property
    def _loaded(self) -> list[Source]:
        setup = self._setup
        subagents = [each.fields.source for each in setup.subagents if each.loaded and each.fields]
        return [*(skill.source for skill in setup.skills if skill.loaded), *subagents, *self._instructions]

    @cached_property
    def _instructions(self) -> list[Source]:
        return [file.source for file in self._setup.instructions]

    @cached_property
    def _by_likeness(self) -> dict[object, list[Source]]:
        """A copy has the same name or the same text, so each unread file is compared with few."""
        found: dict[object, list[Source]] = defaultdict(list)
        for source in self._loaded:
            found[_name_of(source)].append(source)
            found[_text_of(source)].append(source)
        return found

    def _has_a_copy_that_loads(self, source: Source) -> bool:
        alike = [*self._by_likeness.get(_name_of(source), ()), *self._by_likeness.get(_text_of(source), ())]
        others = (other for other in (*alike, *self._instructions[:20]) if other is not source)
        return bool(source.data.strip()) and any(is_copy(source, other) for other in others)

    @cached_property
    def _pointers(self) -> list[Source]:
        """The texts from which this host's agent may learn of a file."""
        repository = self._setup.repository
        everyones = [file.source for setup in self._setups for file in setup.instructions]
        settings = [repository.read(f"{repository.root}/{name}") for name in self._setup.host.pointing_files]
        return list(dict.fromkeys([*self._loaded, *everyones, *settings]))

    def _is_pointed_to(self, source: Source) -> bool:
        """By its path or name, or by its folder where the host finds nothing there by itself."""
        steps = self._setup.repository.relative(source.path).split("/")
        name = steps[-1] if steps[-1].lower() not in _COMMON_NAMES else "/".join(steps[-3:])
        folder = posixpath.dirname(source.path.removesuffix("/SKILL.md"))
        mentions = [name] if name.lower() not in _COMMON_NAMES else []
        is_collection = folder.count("/") > self._setup.repository.root.count("/") + 1
        if is_collection and not any(other.path.startswith(f"{folder}/") for other in self._loaded):
            mentions.append("/".join(folder.split("/")[-2:]))
        needles = [mention.encode(errors="replace") for mention in mentions]
        return any(needle in other.data for other in self._pointers if other is not source for needle in needles)


def _approvals_of(setup: Setup) -> set[tuple[str, str]]:
    """Each of the host's own tools that a file approves, with that file."""

    def compute() -> set[tuple[str, str]]:
        known = (entry for entry in setup.tool_names if entry.name in setup.host.tools.names)
        return {(entry.node.source.real, entry.name) for entry in known if entry.use == "allow"}

    return setup.derive("approvals", compute)


def _name_of(source: Source) -> str:
    return posixpath.basename(source.path.removesuffix("/SKILL.md")).partition(".")[0].lower()


def _text_of(source: Source) -> bytes:
    return b" ".join(source.data.split())
