"""Runs every regression test in testdata/replay."""

import re

from tools.testing import harness, replay


def machines():
    return [
        path
        for path in sorted(replay.CASES.iterdir())
        if path.suffix != ".expected" and path.name != "commands.txt"
    ]


class ReplayTest(replay.TestCase):
    def test_each_machine_gives_its_expected_output(self):
        self.assertTrue(machines())
        for machine in machines():
            with self.subTest(machine.name):
                name = re.sub(r"(\.(json|txt|tar|gz|xz|zst|zip))+$", "", machine.name)
                expected = (replay.CASES / f"{name}.expected").read_text()
                if not expected.startswith("$ "):
                    expected = "$ offload-arch\n" + expected
                commands = re.findall(r"^\$ (.*)", expected, re.MULTILINE)
                found = "".join(self.transcript(c, machine) for c in commands)
                self.assertEqual(found, expected)

    def test_each_machine_survives_capture(self):
        for machine in machines():
            with self.subTest(machine.name):
                self.check_capture(machine)


if __name__ == "__main__":
    harness.main()
