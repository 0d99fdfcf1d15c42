from engram_lint.cli import main

raise SystemExit(main())
