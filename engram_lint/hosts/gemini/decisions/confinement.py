"""Whether Gemini CLI runs commands in a sandbox. The source is its docs."""

from engram_lint.hosts.gemini.decisions.session import Session
from engram_lint.hosts.gemini.values import is_on
from engram_lint.model.decisions import Sandbox
from engram_lint.syntax.document import Place, first_line


def sandbox_for(session: Session) -> Sandbox:
    """The whole program runs in it, so no command is left out. It has a network, and sees all of the project."""
    if fault := session.fatal_fault():
        return Sandbox(None, "Gemini CLI does not start with these settings", fault.place)
    if override := overriding_file(session):
        return Sandbox(None, "GEMINI_SANDBOX overrides the settings", override)
    setting = session.setting("tools", "sandbox")
    switch = setting.get("enabled") if setting and isinstance(setting.value, dict) else setting
    if switch and switch.value and switch.text.lower() not in ("false", "0"):
        return Sandbox(True, "tools.sandbox is on", switch.place)
    if (of_tools := session.setting("security", "toolSandboxing")) and is_on(of_tools):
        return Sandbox(None, "it is not known which commands toolSandboxing confines", of_tools.place)
    return Sandbox(False, f"tools.sandbox is {'off' if setting else 'not set'}", setting.place if setting else None)


def overriding_file(session: Session) -> Place | None:
    repository = session.setup.repository
    for path in (f"{session.folder}/.gemini/.env", f"{session.folder}/.env"):
        if repository.is_file(path) and b"GEMINI_SANDBOX=" in repository.read(path).data.replace(b" ", b""):
            return first_line(repository.read(path))
    return None
