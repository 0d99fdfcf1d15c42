"""Gemini CLI's answer for reading or writing a file."""

import posixpath
import re
import shlex

from engram_lint.hosts.gemini.decisions.commands import decide_command
from engram_lint.hosts.gemini.decisions.session import CannotTellError, Session
from engram_lint.hosts.gemini.values import flag
from engram_lint.model.decisions import Answer, Decision
from engram_lint.repository import Kind, is_within
from engram_lint.syntax.document import Place

_OFF_LIMITS = r"(?i)\.git|node_modules|gha-creds-.*\.json|\.env(?:\.(?!(?:example|sample|template|dist)$).*)?"
_BUILD_FILE = (
    r"BUILD|WORKSPACE|\.b(?:azel|laze)rc|(?:GNUm|[Mm])akefile|CMakeLists\.txt|package(?:-lock)?\.json|pnpm-lock\.yaml"
    r"|yarn\.lock|bun\.lockb|setup\.(?:py|cfg)|pyproject\.toml|go\.(?:mod|sum)|Cargo\.(?:toml|lock)|pom\.xml"
    r"|(?:build|settings)\.gradle(?:\.kts)?|(?:Docker|Container)file(?:\..*)?|.+\.(?i:bzl|bazel|bzlmod|mk|cmake)"
)


def decide_with_tool(session: Session, tool: str, path: str) -> Decision:
    """The answer for one of the file tools."""
    real = session.setup.repository.real(path)
    if refusal := _refusal_as_outside(session, real):
        return refusal
    name = posixpath.relpath(path, session.folder)
    if tool == "grep_search":
        return _decide_search(session, path, name)
    if refusal := _refusal_by_name(session, real):
        return refusal
    if tool == "read_file" and (refusal := _refusal_as_ignored(session, path, name)):
        return refusal
    decision = session.decision_by(session.rule_for(tool, {"file_path": name}), tool)
    if_absolute = session.decision_by(session.rule_for(tool, {"file_path": path}), tool)
    if decision.verdict is not if_absolute.verdict:
        raise CannotTellError("a rule matches the path only if it is relative, or only if it is absolute")
    if tool not in session.setup.host.tools.editing:
        return decision
    if not re.fullmatch(_BUILD_FILE, posixpath.basename(real)):
        session.require_rules_to_hold(tool, decision)
    elif decision.verdict is Answer.ALLOWED:
        return Decision(Answer.ASKS, "it always asks for a build file")
    return decision


def _decide_search(session: Session, path: str, name: str) -> Decision:
    """A search prints a file's lines, even those of .env or of one that .geminiignore covers."""
    decision = session.decision_by(session.rule_for("grep_search", {"include_pattern": name}), "grep_search")
    may_be_skipped = session.setup.repository.is_ignored(path) or re.search(r"(?:^|/)(?:\.git|node_modules)/", name)
    if decision.verdict is not Answer.DENIED and may_be_skipped:
        return Decision(Answer.UNKNOWN, "whether it searches ignored files depends on the grep that is installed")
    return decision


def _refusal_as_outside(session: Session, real: str) -> Decision | None:
    folder = session.setup.repository.real(session.folder)
    if not is_within(real, folder):
        extra = session.setting("context", "includeDirectories")
        if (extra and extra.value) or "/.gemini/" in real:
            raise CannotTellError("it may lie in one of the session's further folders")
        return Decision(Answer.DENIED, "its file tools stay inside the session's folder")
    return None


def _refusal_by_name(session: Session, real: str) -> Decision | None:
    for name in posixpath.relpath(real, session.setup.repository.real(session.folder)).split("/"):
        if re.fullmatch(_OFF_LIMITS, name):
            return Decision(Answer.DENIED, f"it never reads or edits {name}")
    return None


def _refusal_as_ignored(session: Session, path: str, name: str) -> Decision | None:
    from pathspec import GitIgnoreSpec

    def respects(key: str) -> bool:
        return flag(session.setting("context", "fileFiltering", key), default=True)

    repository = session.setup.repository
    custom = session.setting("context", "fileFiltering", "customIgnoreFilePaths")
    if custom and custom.value:
        raise CannotTellError("customIgnoreFilePaths may cover it")
    own_list = f"{session.folder}/.geminiignore"
    if respects("respectGeminiIgnore") and repository.is_file(own_list):
        source = repository.read(own_list)
        try:
            match = GitIgnoreSpec.from_lines(source.text.splitlines()).check_file(name)
        except (ValueError, re.error) as error:
            raise CannotTellError(".geminiignore has an invalid pattern") from error
        if match.include is False:
            raise CannotTellError(".geminiignore makes an exception for it")
        if match.include:
            return Decision(Answer.DENIED, ".geminiignore covers it", Place(source))
    is_checkout = repository.kind(f"{repository.checkout_of(session.folder)}/.git") is not Kind.MISSING
    if respects("respectGitIgnore") and is_checkout and repository.is_ignored(path):
        return Decision(Answer.DENIED, ".gitignore covers it")
    return None


def way_around(session: Session, path: str, *, to_write: bool) -> Decision | None:
    """A plain command that reaches the file without a question, although the file tools do not."""
    name = shlex.quote(posixpath.relpath(path, session.folder))
    lines = [f"echo x > {name}", f"tee {name}"] if to_write else [f"cat {name}", f"head {name}", f"grep . {name}"]
    for line in lines:
        decision = decide_command(session, line)
        if decision.verdict is Answer.ALLOWED:
            return decision._replace(reason=f"{line} runs without asking ({decision.reason})")
    return None
