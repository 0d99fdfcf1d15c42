"""The command line. Exit 0: clean; 1: findings; 2: could not lint."""

import contextlib
import gc
import importlib
import io
import os
import signal
import sys
from functools import partial

from engram_lint.errors import CannotLintError

# Each is a module of commands/, imported only when it is asked for.
_COMMANDS = ("audit", "can", "diff", "explain", "inspect", "budget", "after-edit", "lsp")


def run() -> int:
    """The entry point of the process."""
    if sys.argv[1:2] == ["lsp"]:
        return main()
    # Nearly all that a one-shot command builds lives until it ends, so looking for garbage is wasted, and so is
    # taking it all apart at exit. write_output and say have flushed what they wrote.
    gc.disable()
    # As with Ctrl-C, a file that is half written is then cleared away.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    os._exit(main(with_cache=True))


def main(arguments: list[str] | None = None, *, with_cache: bool = False) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    name = arguments[0] if arguments and arguments[0] in _COMMANDS else "lint"
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        if name != "lint":
            return _run(name, arguments[1:])
        return _cached_lint(arguments) if with_cache else _run(name, arguments)
    except KeyboardInterrupt:
        return 130
    except CannotLintError as error:
        message = str(error)
    except Exception as error:
        if os.environ.get("ENGRAM_LINT_DEBUG"):
            raise
        message = f"internal error ({type(error).__name__}). Please report it; ENGRAM_LINT_DEBUG=1 shows where it arose"
    from engram_lint.text.wording import printable

    if sys.stderr is not None:
        with contextlib.suppress(OSError):
            print(f"engram-lint: {printable(message)}", file=sys.stderr, flush=True)
    return 2


def _run(name: str, words: list[str]) -> int:
    code: int = importlib.import_module(f"engram_lint.commands.{name.replace('-', '_')}").main(words)
    return code


def _cached_lint(words: list[str]) -> int:
    """If the cache serves it, no host, rule or schema library is imported."""
    from engram_lint.commands import cache
    from engram_lint.commands.output import write_output, write_remark

    if not cache.applies_to(words):
        return _run("lint", words)
    outcome = cache.outcome_of(words, partial(_run, "lint"))
    write_output(outcome.output)
    write_remark(outcome.remarks)
    return outcome.code
