"""`engram-lint lsp`"""

import argparse
from importlib.util import find_spec

from engram_lint.errors import CannotLintError


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        "engram-lint lsp", description="Run the language server on standard input and output."
    )
    parser.add_argument(
        "--stdio", action="store_true", help="accepted because editors pass it; there is no other transport"
    )
    parser.parse_args(words)
    if find_spec("pygls") is None:
        raise CannotLintError(
            "the language server needs the lsp extra, engram-lint[lsp]. In a checkout: pip install '.[lsp]'"
        )
    from engram_lint.lsp.server import create_server

    server = create_server()
    server.start_io()
    return server.exit_code
