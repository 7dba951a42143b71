#!/usr/bin/env python3
"""Checks that a build keeps what earlier releases offered.

Each folder here is named after a released commit, and holds captures that it wrote, what its
commands offered, and a caller of its C++ interface. Every option and built-in machine must still
exist, `arch` must print the same bytes, no JSON key may be gone, and each capture must open whole.
"""

import argparse
import gzip
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

HERE = Path(__file__).absolute().parent
COMMANDS = (
    "arch",
    "info",
    "doctor",
    "check",
    "targets",
    "capture",
    "diff",
    "machines",
    "run",
)
# Scripts read these, so they stay the same to the byte.
EXACT = (
    "arch",
    "arch --unique --features",
    "arch --visible",
    "arch --format=clang --generic",
)
# These may gain keys and findings.
JSON = ("arch", "info", "doctor", "targets", "check libk.so k.fatbin")
WITHOUT_MACHINE = (
    "machines",
    "machines --faults",
    "targets",
    "check --list libk.so k.fatbin",
)


def run(gputwin: Path, release: Path, words: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [str(gputwin), *words.split()],
        cwd=release,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=30,
        check=False,
    )


def leaves(
    value: Any, path: str = "", numbered: bool = True
) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from leaves(item, f"{path}/{key}", numbered)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from leaves(item, f"{path}/{index if numbered else '*'}", numbered)
    else:
        yield path, value


def json_keys(text: str) -> list[str]:
    return sorted(
        {path for path, _ in leaves(json.loads(text or "{}"), numbered=False)}
    )


def offers(gputwin: Path, release: Path) -> dict[str, list[str]]:
    """For each command line, the things that a caller may rely on."""
    found: dict[str, list[str]] = {}
    for command in COMMANDS:
        text = run(gputwin, release, f"{command} --help").stdout
        found[f"{command} --help"] = sorted(
            set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))
        )
    for words in WITHOUT_MACHINE:
        found[f"{words} --json"] = json_keys(
            run(gputwin, release, f"{words} --json").stdout
        )
    machines = json.loads(run(gputwin, release, "machines --json").stdout)["machines"]
    names = [machine["name"] for machine in machines]
    captures = [
        f"captures/{path.name}" for path in sorted((release / "captures").iterdir())
    ]
    for machine in names + captures:
        for words in EXACT:
            result = run(gputwin, release, f"{words} --machine={machine}")
            found[f"{words} --machine={machine}"] = [
                f"{result.stdout!r}, status {result.returncode}"
            ]
    for machine in captures:
        for words in JSON:
            line = f"{words} --json --machine={machine}"
            found[line] = json_keys(run(gputwin, release, line).stdout)
    return found


def lost_from_captures(gputwin: Path, release: Path) -> Iterator[tuple[str, list[str]]]:
    for path in sorted((release / "captures").iterdir()):
        line = f"capture --no-redact --machine=captures/{path.name} -o -"
        kept = dict(leaves(json.loads(run(gputwin, release, line).stdout or "{}")))
        stored = leaves(json.loads(gzip.decompress(path.read_bytes())))
        yield (
            line,
            [
                key
                for key, value in stored
                if key != "/version" and kept.get(key) != value
            ],
        )


def check(gputwin: Path) -> int:
    results: list[tuple[str, list[str]]] = []
    for answers in sorted(HERE.glob("*/offers.json.gz")):
        now = offers(gputwin, answers.parent)
        for line, then in json.loads(gzip.decompress(answers.read_bytes())).items():
            results.append((line, sorted(set(then) - set(now.get(line, [])))))
        results += lost_from_captures(gputwin, answers.parent)
    broken = [(line, lost) for line, lost in results if lost]
    for line, lost in broken:
        print(
            f"gputwin {line}: lacks {', '.join(lost[:3])}{' and more' * (len(lost) > 3)}"
        )
    print(f"{len(results) - len(broken)} passed, {len(broken)} failed")
    return 1 if broken or not results else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gputwin", type=Path)
    parser.add_argument(
        "--record", type=Path, metavar="RELEASE", help="write a release's offers"
    )
    options = parser.parse_args()
    gputwin = options.gputwin.resolve()
    if options.record is None:
        return check(gputwin)
    text = json.dumps(offers(gputwin, options.record.resolve()), indent=0)
    (options.record / "offers.json.gz").write_bytes(
        gzip.compress(text.encode(), mtime=0)
    )
    return 0


if __name__ == "__main__":
    sys.exit(main())
