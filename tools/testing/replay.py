"""What the tests of recordings share. They need //testdata/replay as data."""

import json
import shlex
from pathlib import Path

import jsonschema  # type: ignore[import]

from tools.testing import harness

CASES = harness.ROOT / "testdata/replay"
SCHEMA = harness.ROOT / "docs/capture.schema.json"


class TestCase(harness.TestCase):
    def transcript(self, command: str, machine: Path) -> str:
        """A command's output, its messages after "! ", and any status but 0."""
        name, *arguments = shlex.split(command)
        result = harness.run(
            self.tool(name), *arguments, env={"GPUTWIN_MACHINE": machine}
        )
        messages = "".join(f"! {line}\n" for line in result.stderr.splitlines())
        status = f"[exit {result.returncode}]\n" if result.returncode else ""
        return f"$ {command}\n{result.stdout}{messages}{status}"

    def capture(self, machine: Path, *flags: str, name: str = "capture.json") -> Path:
        path = self.tmp / name
        self.output(
            harness.gputwin("capture", f"--machine={machine}", "-o", path, *flags)
        )
        return path

    def check_same_output(self, first: Path, second: Path) -> None:
        for command in (CASES / "commands.txt").read_text().splitlines():
            expected = self.transcript(command, first)
            self.assertNotIn("[exit 2]", expected)
            self.assertEqual(self.transcript(command, second), expected)

    def check_capture(self, machine: Path) -> None:
        """Its capture is valid, replays as it does, and is a fixed point."""
        whole = self.capture(machine, "--no-redact", name="whole.json")
        self.check_same_output(machine, whole)
        again = self.capture(whole, "--no-redact")
        self.assertTrue(again.read_bytes() == whole.read_bytes())
        redacted = self.capture(whole, name="redacted.json")
        self.assertTrue(self.capture(redacted).read_bytes() == redacted.read_bytes())
        self.assertEqual(
            self.transcript("gputwin arch", machine),
            self.transcript("gputwin arch", redacted),
        )
        validator = jsonschema.Draft7Validator(json.loads(SCHEMA.read_text()))
        validator.validate(json.loads(redacted.read_text()))
