"""`gputwin matrix`."""

import json
import os
import pty
import signal
import subprocess
import sys
import time
import xml.etree.ElementTree as ET
from pathlib import Path

from tools.testing import harness

PLANTED = [sys.executable, "testdata/programs/planted_faults.py"]
COUNT = ["sh", "-c", "gputwin arch 2>/dev/null | wc -l"]


class MatrixTest(harness.TestCase):
    def matrix(self, *words, status=0):
        return self.output(harness.gputwin("matrix", *words), status)

    def outcomes(self, *words, status=0):
        return json.loads(self.matrix("--json", *words, status=status))["outcomes"]

    def refusal(self, *words):
        result = harness.gputwin("matrix", *words)
        self.assertEqual(self.output(result, 2), "")
        return result.stderr

    def repeat(self, line):
        path = f"{self.tool('gputwin').parent}:{os.environ['PATH']}"
        return harness.run("bash", "-c", line, env={"PATH": path})

    def test_finds_each_planted_fault_with_a_line_that_repeats_it(self):
        flags = ["--faults=situations", "--timeout=8", "--jobs=4"]
        outcomes = self.outcomes(*flags, "--", *PLANTED, status=1)
        self.assertEqual(outcomes[0]["kind"], "hang")
        by_run = {
            (run["machine"], run["fault"]): (outcome, run["reproduce"])
            for outcome in outcomes
            for run in outcome["runs"]
        }
        for machine, sign, place in [
            ("no-gpu", "IndexError", "in main"),
            ("gb10", "ZeroDivisionError", "in nvidia_card"),
            ("mi210-new-layout", "IndexError", "in amd_card"),
        ]:
            with self.subTest(machine):
                outcome, line = by_run[machine, None]
                self.assertRegex(outcome["summary"], f"^traceback: {sign}.*{place}")
                self.assertRegex(self.repeat(line).stderr, f"(?s){place}.*{sign}")
        outcome, line = by_run["mi300x-cpx", None]
        self.assertEqual(outcome["output"], ["cards: 8, the first is gfx942"])
        self.assertEqual(self.repeat(line).stdout.splitlines(), outcome["output"])
        outcome, line = by_run["h100:2", "gpu1.gpu-off-bus"]
        self.assertEqual(outcome["kind"], "hang")
        self.assertEqual(self.repeat("timeout 2 " + line).returncode, 124)

    def test_groups_equal_outcomes_and_puts_crashes_first(self):
        script = "[ -e /dev/kfd ] && kill -SEGV $$; [ -e /dev/nvidiactl ] && date"
        text = self.matrix(
            "--machines=t4,no-gpu,mi210,h100", "sh", "-c", script, status=1
        )
        self.assertEqual(
            [line for line in text.splitlines() if not line.startswith(("  $", "  |"))],
            [
                "crash: SIGSEGV",
                "  on mi210",
                "exit status 1 on no-gpu",
                "exit status 0 on t4, h100",
                "",
                "4 runs gave 3 outcomes, of which 1 is a crash, a hang or a traceback.",
            ],
        )

    def test_tries_only_the_faults_that_the_command_meets(self):
        def tried(*command):
            outcomes = self.outcomes(
                "--machines=mixed", "--faults=calls,files", *command
            )
            return {run["fault"] for each in outcomes for run in each["runs"]} - {None}

        self.assertEqual(tried("true"), set())
        self.assertEqual(
            tried("cat", "/proc/driver/nvidia/version"),
            {
                f"file-{kind}:/proc/driver/nvidia/version"
                for kind in ("missing", "denied", "truncated")
            },
        )
        faults = tried("nvidia-smi", "-L")
        self.assertIn("call-fails:nvmlDeviceGetName", faults)
        self.assertIn("library-missing:nvml", faults)
        self.assertNotRegex(" ".join(faults), "hip|cuInit|FanSpeed")

    def test_a_baseline_fails_only_on_a_change(self):
        saved, junit = self.tmp / "saved.json", self.tmp / "junit.xml"
        machines = "--machines=t4:2,mi210"
        self.matrix(machines, f"--save-baseline={saved}", *COUNT)
        compare = [machines, f"--baseline={saved}", f"--junit={junit}"]
        self.assertIn(
            "No outcome has changed in the 2 runs", self.matrix(*compare, *COUNT)
        )
        saved.write_bytes(saved.read_text().replace("\n", "\r\n").encode("utf-16"))
        text = self.matrix(*compare, "--env=CUDA_VISIBLE_DEVICES=0", *COUNT, status=1)
        self.assertIn(
            "changed on t4:2\n  was: exit status 0\n  | 2\n  now: exit status 0\n  | 1\n",
            text,
        )
        self.assertEqual(
            [
                (c.get("name"), len(c.findall("failure")))
                for c in ET.parse(junit).iter("testcase")
            ],
            [("t4:2", 1), ("mi210", 0)],
        )
        self.assertIn(
            "none of these runs", self.refusal(*compare[1:], "--machines=l4", "true")
        )

    def test_output_stays_text_and_the_line_stays_one_command(self):
        junit = self.tmp / "junit.xml"
        word = '<a b="c">&\'$(false)\\\x1b[2J\nsecond'
        command = ["--machines=t4", f"--junit={junit}", "printf", "%s", word]
        self.assertNotIn("\x1b", self.matrix(*command))
        shown = word.replace("\x1b", "\\x1b") + "\n"
        self.assertEqual(ET.parse(junit).findtext(".//system-out"), shown)
        line = self.outcomes(*command)[0]["runs"][0]["reproduce"]
        self.assertEqual(self.repeat(line).stdout, word)

    def test_a_command_may_be_missing_on_some_machines(self):
        outcomes = self.outcomes("--machines=t4,no-gpu", "nvidia-smi", "-L")
        self.assertEqual(
            [each["summary"] for each in outcomes], ["exit status 127", "exit status 0"]
        )

    def test_endless_output_is_a_hang(self):
        outcomes = self.outcomes("--machines=t4", "--timeout=0.5", "yes", status=1)
        self.assertEqual(outcomes[0]["kind"], "hang")

    def test_an_interrupt_ends_the_runs(self):
        mark = self.tmp / "pid"
        script = f"echo $$ >{mark}.new; mv {mark}.new {mark}; exec sleep 200"
        words = [harness.GPUTWIN, "matrix", "--machines=t4", "sh", "-c", script]
        with subprocess.Popen(words) as matrix:
            while not mark.exists() and matrix.poll() is None:
                time.sleep(0.01)
            matrix.terminate()
            self.assertEqual(matrix.wait(), -signal.SIGTERM)
        while Path("/proc", mark.read_text().strip(), "cwd").exists():
            time.sleep(0.01)

    def test_shows_progress_on_a_terminal(self):
        terminal, end = pty.openpty()
        words = [harness.GPUTWIN, "matrix", "--machines=t4,l4", "true"]
        subprocess.run(words, stdout=subprocess.DEVNULL, stderr=end, check=True)
        self.assertIn(b"\r1 of 2 runs done", os.read(terminal, 4096))
        os.close(end)
        os.close(terminal)

    def test_refuses_what_would_test_nothing(self):
        for words, cause in [
            (["--machines=h1000", "true"], "h1000: no such file"),
            (["--machines=t4", "no-such-program"], "no-such-program"),
            (["--faults=call-fails:cuInnit", "true"], "cuInnit"),
            (["--faults", "--", "true"], "--faults=all"),
            (["--faults=situation", "true"], "did you mean situations?"),
            (["--machines=h1000", "--faults=file", "true"], "h1000: no such file"),
            (["--machines=t4", "--set=colour=red", "true"], "colour"),
            (["--jobs=0", "true"], "--jobs"),
            ([f"--baseline={PLANTED[1]}", "true"], "planted_faults.py: "),
            (["h100", "--", "true"], "expected a command"),
        ]:
            with self.subTest(words):
                self.assertIn(cause, self.refusal(*words))


if __name__ == "__main__":
    harness.main()
