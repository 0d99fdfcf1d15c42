"""What a file is, by its name."""

import posixpath

from engram_lint.repository.source import Source

_PROSE = (".md", ".mdc", ".mdx", ".markdown", ".txt", ".rst", ".adoc")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".ico", ".pdf")
# Each with the programs that run it.
_RUN_BY = {
    (".sh", ".bash", ".zsh"): ("sh", "bash", "zsh", "source"),
    (".py",): ("python", "python3", "py", "uv", "poetry"),
    (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"): ("node", "bun", "deno", "npx", "tsx"),
    (".rb",): ("ruby",),
    (".pl",): ("perl",),
    (".php",): ("php",),
    (".go",): ("go",),
    (".ps1",): ("pwsh", "powershell"),
    (".bat", ".cmd"): ("cmd",),
}


def is_prose(path: str) -> bool:
    return path.lower().endswith(_PROSE) or posixpath.basename(path) in ("README", "LICENSE", "NOTICE")


def is_picture(path: str) -> bool:
    return path.lower().endswith(_PICTURES)


def interpreters_of(path: str) -> tuple[str, ...]:
    return next((programs for endings, programs in _RUN_BY.items() if path.endswith(endings)), ())


def is_code(source: Source) -> bool:
    return bool(interpreters_of(source.path)) or source.data.startswith((b"#!", b"\x7fELF"))
