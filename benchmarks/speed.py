"""Measures engram-lint against its targets, beside agnix and skillsaw. Exits 1 if a target is missed.

    python benchmarks/speed.py [FOLDER OF CHECKOUTS]

Needs Linux with unshare, prlimit and GNU time.
"""

import sys
import tempfile
from pathlib import Path

import editor
import trees
from measure import install_all, once, side_by_side

ROUNDS = 7


def against_peers(linters, make):
    for count, peer in ((20, "skillsaw"), (500, "agnix")):
        root = make(trees.skills(count))
        ours, theirs = side_by_side([(linters["engram-lint"], root), (linters[peer], root)], ROUNDS)
        result = f"{ours.cpu:.2f} s against {theirs.cpu:.2f} s: {theirs.cpu / ours.cpu:.1f} times"
        yield f"{count} skills", f"3 times faster than {peer}", result, theirs.cpu >= 3 * ours.cpu


def real_repositories(linters, folder):
    pairs = [side_by_side([(linters["engram-lint"], r), (linters["agnix"], r)], 3) for r in sorted(folder.iterdir())]
    ours, theirs = (sum(cost.cpu for cost in side) for side in zip(*pairs, strict=True))
    yield (
        f"{len(pairs)} real repositories",
        "No more CPU than agnix",
        f"{ours:.1f} s against {theirs:.1f} s",
        ours <= theirs,
    )


def scaling(command, make):
    for title, files, count in (
        ("skills", trees.skills, 10_000),
        ("nested AGENTS.md files", trees.nested_instructions, 2000),
    ):
        large, small = side_by_side([(command, make(files(count))), (command, make(files(count // 10)))], 3)
        result = f"{large.cpu:.2f} s: {large.cpu / small.cpu:.1f} times; {large.megabytes:.0f} MB"
        holds = large.cpu <= 11 * small.cpu and large.megabytes < 200
        yield f"{count:,} {title}", "At most 11 times a tenth as many; under 200 MB", result, holds

    crowded = make(trees.skills(20) | trees.other_files(100_000))
    git = ["git", "ls-files", "-co", "--exclude-standard"]
    large, small, listing = side_by_side(
        [(command, crowded), (command, make(trees.skills(20))), (git, crowded)], ROUNDS
    )
    extra = large.cpu - small.cpu
    result = f"{extra:.2f} s on top: {extra / listing.cpu:.1f} times"
    yield "100,000 other files", "At most twice `git ls-files` on top", result, extra <= 2 * listing.cpu


def in_the_editor(command, make):
    seconds = editor.median_latency(command[0], make(trees.skills(500)), ".claude/skills/skill-1/SKILL.md")
    yield "A change among 500 skills, in the editor", "200 ms", f"{seconds * 1000:.0f} ms", seconds <= 0.2


def hostile_input(command, make):
    for title, files in trees.hostile().items():
        cost = once(command, make(files), memory_cap=2**30)
        result = f"{cost.wall:.1f} s; {cost.megabytes:.0f} MB; exit {cost.code}"
        yield title, "A finding in 5 s, under a 1 GiB cap", result, cost.code == 1 and cost.wall <= 5


def main():
    linters = install_all()
    ours, missed = linters["engram-lint"], False
    with tempfile.TemporaryDirectory() as scratch:

        def make(files):
            return trees.checkout(Path(tempfile.mkdtemp(dir=scratch)), files)

        real = [real_repositories(linters, Path(folder)) for folder in sys.argv[1:]]
        parts = [
            against_peers(linters, make),
            *real,
            scaling(ours, make),
            in_the_editor(ours, make),
            hostile_input(ours, make),
        ]
        print("| Work | Target | Measured |\n|---|---|---|")
        for work, target, result, holds in (row for part in parts for row in part):
            print(f"| {work} | {target} | {result}{'' if holds else ' (missed)'} |", flush=True)
            missed |= not holds
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
