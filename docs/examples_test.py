"""Runs the manual's examples, and checks its links, its picture and its JSON schema.

    ./bazelw run //docs:examples_test -- --update     # writes today's outputs into the pages

Each page's examples run in order in one new folder, which starts with a copy of testdata/replay,
testdata/fuzz and the files in docs/examples/files. gputwin is installed under ~/.local.

  console   Each line that starts with "$ " is run by bash. The lines below it must be its standard
            output and error, followed by "[exit status N]" unless that is 0.
  sh        The block is run by `bash -e`, and must succeed.

Any other block fails the test, unless a line `<!-- KEY: VALUE -->` above it accounts for it:

  file: NAME              It is saved under that name, for a later command that names it.
  excerpt: PATH           It is a part of that file, which CI builds or runs.
  run-by: PATH NAME       The test PATH reads it with manual.example("NAME"), and runs it.

These further keys set the scene:

  machine: MACHINE        It stands in for the real machine.
  before: COMMAND         Is run first, to make the files that the example takes as given.
  after: COMMAND          Is run last, to use or check the block's result.
  path: FOLDER            This folder of the checkout goes on PATH.
  needs: WHAT             "git", "peers", "programs" or "torch". Without it the block is skipped,
                          or fails if GPUTWIN_EVERY_EXAMPLE is set.

A command can name $SOURCES, the checkout; $PROGRAMS, the real programs; and $PYTHON.
"""

import json
import os
import pwd
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import jsonschema

from docs import manual
from docs.manual import SOURCES
from tools.testing import harness

UPDATE = manual.take_flag("--update")
REFRESH = "if this output is right, run: ./bazelw run //docs:examples_test -- --update"

ELSEWHERE = {"excerpt", "run-by"}
KEYS = ELSEWHERE | {"file", "machine", "before", "after", "path", "needs"}
DROP_INS = ["offload-arch", "nvptx-arch", "rocminfo", "rocm_agent_enumerator"]
BAZELW = """#!/bin/sh
# Stands in for `./bazelw run //tools:NAME [-- ARGUMENT...]`.
[ "$1" = run ] || exit 125
name=$(echo "${2#//tools:}" | tr _ -)
shift 2
[ "${1-}" != -- ] || shift
exec "$name" "$@"
"""


def cache_folder(variable, name):
    # Bazel gives a test a HOME of its own.
    home = Path(pwd.getpwuid(os.getuid()).pw_dir)
    cache = Path(os.environ.get("XDG_CACHE_HOME") or home / ".cache")
    return Path(os.environ.get(variable) or cache / name)


PEERS = cache_folder("GPUTWIN_PEERS", "gputwin-peers")
PROGRAMS = cache_folder("GPUTWIN_PROGRAMS", "gputwin-programs")
# The programs that each need stands for, whose folders go on PATH, and what installs them.
NEEDS = {
    "git": ([Path(shutil.which("git") or "/usr/bin/git")], "your package manager"),
    "peers": (
        [harness.LLVM / "clang", PEERS / "bin/rocminfo-new"],
        "tools/peers/install.sh",
    ),
    "programs": (
        [PROGRAMS / p for p in ("bin/lspci", "tools/bin/ray", "cuda/bin/nvcc")],
        "install.sh light, of the real programs",
    ),
    "torch": (
        [PROGRAMS / "torch/bin/torchrun"],
        "install.sh torch, of the real programs",
    ),
}


class Shell:
    """A new folder, and a home in which gputwin is installed."""

    def __init__(self, root):
        self.folder, self.home = root / "work", root / "home"
        shutil.copytree(SOURCES / "docs/examples/files", self.folder)
        for data in ("testdata/replay", "testdata/fuzz"):
            shutil.copytree(SOURCES / data, self.folder / data)
        (self.folder / "bazelw").write_text(BAZELW)
        (self.folder / "bazelw").chmod(0o755)
        self.path = [self.home / ".local/libexec/gputwin", self.home / ".local/bin"]
        for folder, names in zip(self.path, (DROP_INS, ["gputwin"])):
            folder.mkdir(parents=True)
            for name in names:
                (folder / name).symlink_to(harness.GPUTWIN)
        shutil.copytree(
            SOURCES / "tools/release/cmake", self.home / ".local/lib/cmake/gputwin"
        )

    def run(self, script, markers, *options):
        """Returns the exit status, and the standard output and error together."""
        programs, _ = NEEDS.get(markers.get("needs"), ([], ""))
        path = [*self.path, *(p.parent for p in programs), os.environ["PATH"]]
        if "path" in markers:
            path.insert(0, SOURCES / markers["path"])
        env = {
            **os.environ,
            "HOME": str(self.home),
            "PATH": ":".join(map(str, path)),
            "LC_ALL": "C",
            "PROGRAMS": str(PROGRAMS),
            "PYTHON": sys.executable,
            "SOURCES": str(SOURCES),
            # The peers' clang has neither HIP's headers nor its device libraries.
            "CCC_OVERRIDE_OPTIONS": "# +-nogpuinc +-nogpulib",
        }
        for variable in ("PYTHONPATH", "PYTHONSAFEPATH", "GPUTWIN_MACHINE"):
            env.pop(variable, None)
        if "machine" in markers:
            env["GPUTWIN_MACHINE"] = markers["machine"]
        result = subprocess.run(
            ["bash", *options, "-c", script],
            cwd=self.folder,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=240,
            check=False,
        )
        return result.returncode, result.stdout

    def transcript(self, block):
        """The console block as it is when its commands are run now."""
        text = ""
        for command in re.findall(r"^\$ ((?:.*\\\n)*.*)", block.text, re.MULTILINE):
            status, output = self.run(command, block.markers)
            text += f"$ {command}\n" + re.sub(r"(?m) +$", "", output)
            text += f"[exit status {status}]\n" if status else ""
        return text


def words(text):
    return " ".join(text.split())


class PageTestCase(harness.TestCase):
    def new_shell(self):
        return Shell(Path(tempfile.mkdtemp(dir=self.tmp)))

    def succeed(self, shell, script, markers):
        status, output = shell.run(script, markers, "-e")
        self.assertEqual(status, 0, f"\n{script}\n{output}")

    def check_tie(self, block):
        if "excerpt" in block.markers:
            path, text = block.markers["excerpt"], block.text
        else:
            path, _, name = block.markers["run-by"].partition(" ")
            text = f'manual.example("{name}")'
        self.assertTrue(text.strip(), "it is empty")
        source = words((SOURCES / path).read_text())
        self.assertTrue(words(text) in source, f"{path} does not have:\n{text}")

    def check_block(self, shell, block, later=()):
        """Runs a block, and returns the text that it should have."""
        markers, text = block.markers, block.text
        self.assertEqual(markers.keys() - KEYS, set(), "unknown keys")
        if markers.keys() & ELSEWHERE:
            self.check_tie(block)
            return text
        self.assertNotRegex(
            text, r"(?m)^(\$ )?sudo ", "a test must not change the system"
        )
        if "needs" in markers:
            programs, installer = NEEDS[markers["needs"]]
            if not all(program.exists() for program in programs):
                reason = f"it needs {markers['needs']} ({installer})"
                self.assertFalse(os.environ.get("GPUTWIN_EVERY_EXAMPLE"), reason)
                self.skipTest(reason)
        if "before" in markers:
            self.succeed(shell, markers["before"], markers)
        if "file" in markers:
            users = markers.get("after", "") + "".join(b.text for b in later)
            self.assertIn(markers["file"], users, "no command uses this file")
            (shell.folder / markers["file"]).write_text(text)
        elif block.language == "console":
            self.assertTrue(text.startswith("$ "), "it has no command")
            text = shell.transcript(block)
        elif block.language == "sh":
            self.succeed(shell, text, markers)
        else:
            self.fail("no test runs this block; see the top of docs/examples_test.py")
        if "after" in markers:
            self.succeed(shell, markers["after"], markers)
        return text


class ExamplesTest(PageTestCase):
    def test_every_example_is_true(self):
        for page in manual.PAGES:
            shell, text, changes = self.new_shell(), page.read_text(), []
            blocks = manual.blocks_of(text)
            for index, block in enumerate(blocks):
                with self.subTest(f"{manual.name_of(page)}:{block.line}"):
                    right = self.check_block(shell, block, blocks[index + 1 :])
                    if not UPDATE:
                        self.assertEqual(block.text, right, REFRESH)
                    elif right != block.text:
                        changes.append((block, right))
            for block, right in reversed(changes):
                start, end = block.span
                text = text[:start] + textwrap.indent(right, block.indent) + text[end:]
            if changes:
                page.write_text(text)
                print(f"updated {manual.name_of(page)}", file=sys.stderr)

    def test_links_lead_somewhere(self):
        for page in manual.PAGES:
            links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text())
            for path, anchor in links:
                with self.subTest(page=manual.name_of(page), link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
                        anchors = [
                            re.sub(r"[^\w -]", "", h).lower().replace(" ", "-")
                            for h in headings
                        ]
                        self.assertIn(anchor, anchors)

    def test_the_readme_leads_to_every_page(self):
        readme, *pages = manual.PAGES
        linked = set(re.findall(r"\]\((docs/[\w-]+\.md)", readme.read_text()))
        self.assertEqual(linked, set(map(manual.name_of, pages)))

    def test_the_picture_is_what_the_command_draws(self):
        drawn = self.output(harness.gputwin("info", "--svg", "--machine=h100:4"))
        picture = SOURCES / "docs/topology.svg"
        if UPDATE:
            picture.write_text(drawn)
        self.assertEqual(picture.read_text(), drawn, REFRESH)

    def test_info_follows_its_schema(self):
        schema = json.loads((SOURCES / "docs/info.schema.json").read_text())
        for machine in ("mixed", "mi250x", "testdata/replay/real-hip-6.3.json"):
            result = harness.gputwin("info", "--json", f"--machine={machine}")
            jsonschema.validate(json.loads(self.output(result)), schema)


class RunnerTest(PageTestCase):
    """The checks above can fail."""

    def check(self, page):
        return self.check_block(self.new_shell(), manual.blocks_of(page)[0])

    def test_a_transcript_has_the_real_output_and_status(self):
        commands = "$ echo a >f\n$ cat f | tr a b; echo c >&2; exit 3\n"
        self.assertEqual(
            self.check(f"```console\n{commands}stale\n```\n"),
            commands + "b\nc\n[exit status 3]\n",
        )

    def test_a_block_that_nothing_runs_is_refused(self):
        for page in (
            "```\noutput\n```",
            "1. a list\n\n   ```cpp\n   int a;\n   ```",
            "```sh\nfalse\ntrue\n```",
            "```console\nno command\n```",
            "<!-- file: unused.py -->\n```python\npass\n```",
            "<!-- excerpt: LICENSE -->\n```cpp\nint a;\n```",
            "<!-- excerpt: LICENSE -->\n```sh\n```",
            "<!-- run-by: LICENSE absent -->\n```sh\ntrue\n```",
            "<!-- after: false -->\n```sh\ntrue\n```",
            "<!-- misspelt: key -->\n```sh\ntrue\n```",
        ):
            with self.subTest(page), self.assertRaises(AssertionError):
                self.check(page)

    def test_a_fence_that_is_not_closed_is_refused(self):
        with self.assertRaisesRegex(ValueError, "line 2"):
            manual.blocks_of("text\n```sh\ntrue\n")


if __name__ == "__main__":
    # This verbosity names each example that is skipped, with the reason.
    harness.main(verbosity=2)
