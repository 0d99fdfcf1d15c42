"""The scratch home and the bare environment that every launch of a real host gets."""

import socket
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

SERVER = Path(__file__).with_name("notes_server.py")
# What each launch finds on its PATH, as a line of shell.
PROGRAMS = dict.fromkeys(("notes-mcp", "engram-mcp"), f'exec "{sys.executable}" "{SERVER}" "$@"')
# Seconds after which a launch counts as stuck. The longest takes under a minute on an idle machine.
PATIENCE = 600


@contextmanager
def scratch_home():
    """Yield (home, environment), with the stand-in MCP server on PATH as notes-mcp and engram-mcp."""
    interfaces = [name for _, name in socket.if_nameindex()]
    if interfaces != ["lo"]:
        raise RuntimeError(
            f"hosts run only where loopback is the sole interface, not {interfaces}: use tests/hosts/run"
        )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        home = Path(directory)
        (home / "bin").mkdir()
        for name, line in PROGRAMS.items():
            (home / "bin" / name).write_text(f"#!/bin/sh\n{line}\n")
            (home / "bin" / name).chmod(0o755)
        (home / "bin" / "python3").symlink_to(sys.executable)
        yield (
            home,
            {
                "HOME": directory,
                "PATH": f"{home}/bin:/usr/bin:/bin",
                "LANG": "C.UTF-8",
                "NOTES_TOKEN": "from-the-environment",
            },
        )
