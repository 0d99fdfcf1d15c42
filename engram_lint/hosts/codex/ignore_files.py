"""`.codexignore`, which Codex never reads. Only a permissions profile keeps it from a file."""

from engram_lint.loading import ignore_files
from engram_lint.loading.loader import Loader


def report(loader: Loader) -> None:
    advice = "Delete it. To keep Codex from a file, deny its path in a default_permissions profile"
    for entries in ignore_files.entries_by_file(loader, ".codexignore"):
        ignore_files.report(loader, entries[0], advice)
