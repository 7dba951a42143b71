#!/usr/bin/env python3
"""Runs the formatters and linters.

    tools/dev/lint.py [--fix] [CHECK...] [--only PATH...]

Checks: format, seams, shell, python, tidy (default: all). --fix rewrites files with the
formatters, and --only limits the checks to some files or folders. Clean clang-tidy
results are remembered under ~/.cache/gputwin.
"""

import argparse
import functools
import hashlib
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import seams

CACHES = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
CACHE = CACHES / "gputwin"
PEERS = Path(os.environ.get("GPUTWIN_PEERS", CACHES / "gputwin-peers"))
RUFF = CACHE / "ruff/bin/ruff"
TIDY = "clang-tidy-22"
# When this many files of a folder need clang-tidy, as on a new machine, it reads them as one. A few
# edited files are read alone, which also shows whether each includes what it uses.
FEWEST_TO_JOIN = 4
# Test helpers import from the root, and the scripts here and the wheel's package from
# their own folders. The types of pytest come from Debian's python3-pytest.
MYPY_PATH = "MYPYPATH=tools/dev:tools/python"
MYPY = ("env", MYPY_PATH, "mypy", "--strict", "--explicit-package-bases")
only = [Path()]  # The files and folders to check.


def succeeds(*command: str | Path) -> bool:
    return subprocess.run([str(word) for word in command], check=False).returncode == 0


def files(*patterns: str) -> list[Path]:
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output([*command, *patterns], text=True).splitlines()
    paths = [Path(name) for name in names if Path(name).is_file()]
    return [path for path in paths if any(map(path.is_relative_to, only))]


def check_format(fix: bool) -> bool:
    mode = ["-i"] if fix else ["--dry-run", "--Werror"]
    return succeeds("clang-format-22", *mode, *files("*.cc", "*.h", "*.c"))


def check_seams(_: bool) -> bool:
    found = [
        f"{path}:{line}: {name} belongs behind a seam in src/host"
        for path in files("src/*.cc", "src/*.h")
        if seams.applies_to(path)
        for line, name in seams.violations(path.read_text())
    ]
    found += [
        f"{path}:{line}: use a constant of src/base, not a string"
        for path in files("src/*.cc", "src/*.h", "tools/*.cc", "fakes/*.cc")
        if "test" not in path.stem.split("_")
        for line in seams.untyped_names(path.read_text())
    ]
    for message in found:
        print(message)
    return not found


def check_shell(_: bool) -> bool:
    return succeeds("shellcheck", "-x", "bazelw", ".ci/run", *files("*.sh", "*.bash"))


def check_python(fix: bool) -> bool:
    if not RUFF.exists():
        create = ["micromamba", "create", "--quiet", "--yes", "--override-channels"]
        if not succeeds(*create, "-c", "conda-forge", "-p", RUFF.parents[1], "ruff"):
            return False
    scripts = files("*.py")
    sources = [path for path in scripts if not path.name.endswith("_test.py")]
    results = [
        succeeds(RUFF, "format", "-qn", *([] if fix else ["--diff"]), *scripts),
        succeeds(RUFF, "check", "-qn", *(["--fix"] if fix else []), *scripts),
        succeeds(*MYPY, f"--cache-dir={CACHE}/mypy", *sources),
    ]
    return all(results)


@functools.cache
def windows_flags(suffix: str) -> list[str]:
    """MinGW's headers, and those of the kit that --config=windows builds with."""
    subprocess.run(["tools/bazel/kits/install.sh", "windows"], check=True)
    revision = Path("tools/bazel/kits/revision").read_text().strip()
    ask = ["x86_64-w64-mingw32-g++-posix", "-print-file-name=include"]
    standard = Path(subprocess.check_output(ask, text=True).strip(), "c++")
    folders = [
        standard,
        standard / "x86_64-w64-mingw32",
        CACHE / f"kits/windows-{revision}/include",
    ]
    flags = ["--target=x86_64-w64-mingw32", "-D_WIN32_WINNT=0x0A00", "-DNOMINMAX"]
    return flags + [f"-isystem{folder}" for folder in folders if suffix == ".cc"]


def compiler_flags(path: Path) -> list[str]:
    """Library headers are on the compiler's default path, so the flags are few."""
    flags = ["-I."] + (["-std=c++20"] if path.suffix == ".cc" else [])
    if "windows" in path.parts:
        flags += windows_flags(path.suffix)
    if {"programs", "fake_dlls"} & set(path.parts):
        flags += [
            "-D__HIP_PLATFORM_AMD__",
            f"-isystem{PEERS}/headers-new/usr/include",
            f"-isystem{PEERS}/cuda/targets/x86_64-linux/include",
        ]
    return flags


@functools.cache
def digest(path: Path) -> str:
    """Covers a file and the project's files that it includes."""
    text = path.read_text()
    included = [Path(name) for name in re.findall(r'#include "(.*?)"', text)]
    parts = [text, *(digest(other) for other in included if other.is_file())]
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()


def tidy(path: Path, flags: list[str]) -> subprocess.CompletedProcess[str]:
    # libstdc++ 12's stable_sort calls a function that it has deprecated itself.
    command = [TIDY, "--quiet", "--config-file=.clang-tidy", str(path), "--", *flags]
    command.append("-Wno-deprecated-declarations")
    return subprocess.run(command, capture_output=True, text=True, check=False)


def is_self_contained(path: Path) -> bool:
    """Whether all its code is in one unnamed namespace; see tools/bazel/joined.bzl."""
    return path.name.endswith(("_test.cc", "_rules.cc"))


def clean_together(paths: list[Path]) -> bool:
    """Checks the files as one translation unit, which parses their headers only once."""
    with tempfile.NamedTemporaryFile("w", suffix=paths[0].suffix) as unit:
        name = "file" if is_self_contained(paths[0]) else ""
        subprocess.run(["tools/bazel/join.sh", name, *paths], stdout=unit, check=True)
        return tidy(Path(unit.name), compiler_flags(paths[0])).returncode == 0


def clean_alone(path: Path) -> bool:
    result = tidy(path, compiler_flags(path))
    if result.returncode != 0:
        print(result.stdout or result.stderr, end="", flush=True)
    return result.returncode == 0


def tidy_group(stamps: dict[Path, Path]) -> bool:
    """A group that fails as one is checked file by file, which names the real lines."""
    together = len(stamps) >= FEWEST_TO_JOIN and clean_together(list(stamps))
    clean = [path for path in stamps if together or clean_alone(path)]
    for path in clean:
        stamps[path].touch()
    return len(clean) == len(stamps)


def check_tidy(_: bool) -> bool:
    settings = subprocess.check_output([TIDY, "--version"], text=True)
    settings += Path(".clang-tidy").read_text()
    (CACHE / "tidy").mkdir(parents=True, exist_ok=True)
    groups: dict[object, dict[Path, Path]] = {}
    for path in files("*.cc", "*.c"):
        key = f"{settings} {compiler_flags(path)} {path} {digest(path)}"
        stamp = CACHE / "tidy" / hashlib.sha256(key.encode()).hexdigest()
        if not stamp.exists():
            group = (path.parent, path.suffix, is_self_contained(path))
            groups.setdefault(group, {})[path] = stamp
    largest_first = sorted(groups.values(), key=len, reverse=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(tidy_group, largest_first))
    return all(results)


CHECKS: dict[str, Callable[[bool], bool]] = {
    "format": check_format,
    "seams": check_seams,
    "shell": check_shell,
    "python": check_python,
    "tidy": check_tidy,
}


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--fix", action="store_true")
    parser.add_argument("checks", nargs="*", metavar="CHECK", default=list(CHECKS))
    parser.add_argument("--only", nargs="+", metavar="PATH", type=Path, default=only)
    options = parser.parse_args(arguments)
    only[:] = options.only
    if unknown := set(options.checks) - set(CHECKS):
        parser.error(f"no such check: {', '.join(sorted(unknown))}")
    os.chdir(Path(__file__).resolve().parents[2])
    results = [CHECKS[name](options.fix) for name in options.checks]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
