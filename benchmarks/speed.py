"""Measures engram-lint against its targets, beside agnix and the last release. Exits 1 if a target is missed.

    python benchmarks/speed.py [--known FOLDER] [--ordinary FOLDER]

Each FOLDER holds checkouts; checkouts.tsv names them. Needs this project's history, and Linux with
unshare, prlimit and GNU time.
"""

import argparse
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

import editor
import trees
from measure import install_all, once, side_by_side

ROUNDS = 7


def in_each(linters, folder):
    """By name, a list of CPU times with an entry for each checkout in the folder. All see only the tracked files."""
    ours, times = linters["engram-lint"], defaultdict(list)
    for root in sorted(each for each in folder.iterdir() if each.is_dir()):
        with tempfile.TemporaryDirectory() as cache:
            jobs = {
                "first": ([*ours, "--tracked"], root),
                "repeated": ([*ours, "--tracked"], root, cache),
                "after-edit": ([ours[0], "after-edit", "--host", "claude"], root, cache),
                "0.2.0": ([*linters["0.2.0"], "--tracked"], root),
                "agnix": (linters["agnix"], root),
            }
            side_by_side([jobs["repeated"], jobs["after-edit"]], 1)
            for name, cost in zip(jobs, side_by_side(list(jobs.values()), 3), strict=True):
                times[name].append(cost.cpu)
    return times


def times_as_much(ours, theirs):
    return f"{ours:.2f} s against {theirs:.2f} s: {ours / theirs:.2f} times"


def real_repositories(linters, folder, title, combine):
    times = in_each(linters, folder)
    cpu = {name: combine(each) for name, each in times.items()}
    title = title.format(len(times["first"]))
    for ours, theirs, most in (
        ("first", "0.2.0", 1),
        ("first", "agnix", None),
        ("repeated", "agnix", 0.6) if combine is sum else ("repeated", "first", 1 / 3),
        ("after-edit", "repeated", 1),
    ):
        holds = most is None or cpu[ours] <= most * cpu[theirs]
        yield (
            f"{title}: {ours} against {theirs}",
            f"At most {most:.2f} times" if most else "",
            times_as_much(cpu[ours], cpu[theirs]),
            holds,
        )


def gates(lint, make):
    diff, costs = [lint[0], "diff", "HEAD"], {}
    for count in (100, 1000):
        root = make(trees.replaced_rules(count, "a"))
        (root / ".claude/settings.json").write_text(trees.replaced_rules(count, "b")[".claude/settings.json"])
        costs[count] = side_by_side([(diff, root), (lint, root)], ROUNDS)
    (large, linting), (small, _) = costs[1000], costs[100]
    work = "`diff` of 1,000 replaced rules"
    yield f"{work}, against 100", "At most 11 times", times_as_much(large.cpu, small.cpu), large.cpu <= 11 * small.cpu
    yield (
        f"{work}, against a lint",
        "At most 2.5 times",
        times_as_much(large.cpu, linting.cpu),
        large.cpu <= 2.5 * linting.cpu,
    )
    for count, most in ((20, 1.5), (300, 5)):
        files = trees.policy(count, 300)
        without = {name: text for name, text in files.items() if name != ".engram-lint.toml"}
        checking, linting = side_by_side([(lint, make(files)), (lint, make(without))], ROUNDS)
        work = f"{count} expectations with 300 rules, against a lint"
        yield (
            work,
            f"At most {most} times",
            times_as_much(checking.cpu, linting.cpu),
            checking.cpu <= most * linting.cpu,
        )


def other_commands(lint, make):
    root = make(trees.skills(20) | trees.permission_rules(40))
    (root / ".claude/settings.json").write_text(trees.permission_rules(42)[".claude/settings.json"])
    can, diff = [lint[0], "can", "run", "make job1"], [lint[0], "diff", "HEAD"]
    linting, asking, comparing = side_by_side([(lint, root), (can, root), (diff, root)], 3 * ROUNDS)
    for work, cost, most in (("`can`", asking, 1), ("`diff`", comparing, 2.5)):
        ratio = cost.cpu / linting.cpu
        result = f"{cost.cpu:.2f} s: {ratio:.2f} times"
        yield f"{work}, with 20 skills and 80 rules", f"At most {most} times a lint", result, ratio <= most


def scaling(command, make):
    for title, files, count in (
        ("skills", trees.skills, 10_000),
        ("nested AGENTS.md files", trees.nested_instructions, 2000),
        ("hooks", trees.hooks, 2000),
        ("hook scripts", trees.scripts, 2000),
        ("permission rules for each of two hosts", trees.permission_rules, 5000),
        ("expectations", trees.expectations, 2000),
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
    parser = argparse.ArgumentParser()
    parser.add_argument("--known", type=Path, help="large checkouts, whose times are added up")
    parser.add_argument("--ordinary", type=Path, help="checkouts of which the median counts")
    arguments = parser.parse_args()
    linters = install_all()
    ours, missed = linters["engram-lint"], False
    with tempfile.TemporaryDirectory() as scratch:

        def make(files):
            return trees.checkout(Path(tempfile.mkdtemp(dir=scratch)), files)

        parts = []
        if arguments.known:
            parts.append(real_repositories(linters, arguments.known, "{} well-known repositories in all", sum))
        if arguments.ordinary:
            parts.append(real_repositories(linters, arguments.ordinary, "The median of {} ordinary ones", median))
        parts += [
            gates(ours, make),
            other_commands(ours, make),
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
