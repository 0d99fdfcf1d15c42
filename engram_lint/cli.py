"""The command line. Exit 0: clean; 1: findings; 2: could not lint."""

import contextlib
import gc
import importlib
import io
import os
import signal
import sys

from engram_lint.errors import CannotLintError
from engram_lint.text.wording import printable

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
    os._exit(main())


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    name = arguments[0] if arguments and arguments[0] in _COMMANDS else "lint"
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        command = importlib.import_module(f"engram_lint.commands.{name.replace('-', '_')}")
        code: int = command.main(arguments if name == "lint" else arguments[1:])
        return code
    except KeyboardInterrupt:
        return 130
    except CannotLintError as error:
        message = str(error)
    except Exception as error:
        if os.environ.get("ENGRAM_LINT_DEBUG"):
            raise
        message = f"internal error ({type(error).__name__}). Please report it; ENGRAM_LINT_DEBUG=1 shows where it arose"
    if sys.stderr is not None:
        with contextlib.suppress(OSError):
            print(f"engram-lint: {printable(message)}", file=sys.stderr, flush=True)
    return 2
