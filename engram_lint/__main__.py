from engram_lint.cli import run

raise SystemExit(run())
