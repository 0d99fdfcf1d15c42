"""Runs a linter in isolation and measures it, and installs the linters to be measured."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

PROJECT = Path(__file__).resolve().parent.parent
AGNIX = "agnix==0.59.3"
LAST_RELEASE = "ebc9b7c"
ARGUMENTS = ["--format", "json", "."]


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float
    code: int


def install(name, *requirements):
    """Into an environment of its own under .cache. Returns the folder of its commands."""
    folder = PROJECT / ".cache/benchmarks" / name
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin/pip", "install", "--quiet", *requirements], check=True, stderr=subprocess.DEVNULL)
    return folder / "bin"


def install_all():
    """Returns each linter's command line."""
    programs = {
        "engram-lint": install("engram-lint", f"{PROJECT}[lsp]") / "engram-lint",
        "0.2.0": install("0.2.0", f"git+{PROJECT.as_uri()}@{LAST_RELEASE}") / "engram-lint",
        "agnix": install("agnix", AGNIX) / "agnix",
    }
    return {name: [program, *ARGUMENTS] for name, program in programs.items()}


def once(command, folder, cache=None, memory_cap=None):
    """With an empty environment, a scratch home and no network. Without a `cache` folder it is a first run.

    CPU time includes threads and children.
    """
    isolation = ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else [])]
    isolation += ["prlimit", f"--as={memory_cap}"] if memory_cap else []
    with tempfile.TemporaryDirectory() as home:
        # A child's peak memory starts at its parent's, so GNU time stands between this process and the linter.
        report = Path(home, "peak")
        timed = ["/usr/bin/time", "--quiet", "--format=%M", f"--output={report}", *command]
        environment = {"PATH": "/usr/bin:/bin", "HOME": home, "LANG": "C.UTF-8", "XDG_CACHE_HOME": cache or home}
        # What after-edit would be given. The other commands read nothing.
        stdin, feed = os.pipe()
        os.write(feed, b'{"tool_name": "Edit", "tool_input": {"file_path": "README.md"}}')
        os.close(feed)
        start = time.perf_counter()
        quiet = {"stdin": stdin, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen([*isolation, *timed], cwd=folder, env=environment, **quiet)
        os.close(stdin)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        wall = time.perf_counter() - start
        return Cost(usage.ru_utime + usage.ru_stime, wall, int(report.read_text()) / 1024, process.returncode)


def side_by_side(jobs, rounds):
    """The median cost of each (command, folder), taking turns so that drift falls on all alike."""
    samples = [[once(*job) for job in jobs] for _ in range(rounds)]
    return [Cost(*map(statistics.median, zip(*column, strict=True))) for column in zip(*samples, strict=True)]
