"""What the tests that run the real executable share. See script_test in defs.bzl."""

import os
import subprocess
import tempfile
import unittest
from collections.abc import Mapping
from pathlib import Path

Word = str | Path
Result = subprocess.CompletedProcess[str]

LLVM = Path("/usr/lib/llvm-22/bin")
GPUTWIN = Path(os.environ["GPUTWIN_UNDER_TEST"]).absolute()
ROOT = Path.cwd()


def corpus() -> Path:
    return Path(os.environ["GPUTWIN_CORPUS"])


def peers() -> Path:
    return Path(os.environ["GPUTWIN_PEERS"])


def run(
    *command: Word,
    env: Mapping[str, Word] | None = None,
    stdin: str = "",
    cwd: Path | None = None,
) -> Result:
    """Runs a program with `env` added to the test's environment."""
    return subprocess.run(
        [str(word) for word in command],
        env={**os.environ, **{k: str(v) for k, v in (env or {}).items()}},
        input=stdin,
        cwd=cwd,
        capture_output=True,
        text=True,
        errors="backslashreplace",
        timeout=240,
        check=False,
    )


def gputwin(
    *arguments: Word, env: Mapping[str, Word] | None = None, stdin: str = ""
) -> Result:
    return run(GPUTWIN, *arguments, env=env, stdin=stdin)


def in_root(
    root: Path,
    *command: Word,
    mock: bool = False,
    env: Mapping[str, Word] | None = None,
) -> Result:
    """Runs a program that sees the KFD tree of `root`; `mock` lets the real ROCr start."""
    options = ["--mock"] if mock else []
    return run(ROOT / "tools/peers/in_root.sh", *options, root, *command, env=env)


class TestCase(unittest.TestCase):
    """A test with a temporary folder, `self.tmp`."""

    maxDiff = None

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.tmp = Path(folder.name)

    def output(self, result: Result, status: int = 0) -> str:
        """Checks the exit status and returns the standard output."""
        self.assertEqual(
            result.returncode, status, f"{result.args}\n{result.stdout}{result.stderr}"
        )
        return result.stdout

    def tool(self, name: str) -> Path:
        """The executable under a drop-in name."""
        link = self.tmp / "bin" / name
        if not link.exists():
            link.parent.mkdir(exist_ok=True)
            link.symlink_to(GPUTWIN)
        return link

    def kfd_tree(self, *gpus: str) -> Path:
        """A new filesystem root with a KFD topology, from words like 'gfx90a:8'."""
        root = Path(tempfile.mkdtemp(dir=self.tmp))
        self.output(run(ROOT / "tools/peers/fake_tree.py", root, *gpus))
        return root


main = unittest.main
