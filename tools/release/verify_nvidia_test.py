"""verify_nvidia.sh, with a simulated machine in the place of a real one."""

import gzip

from tools.testing import harness, simulated

SCRIPT = harness.ROOT / "tools/release/verify_nvidia.sh"


class VerifyNvidiaTest(simulated.TestCase):
    def verify(self, machine, before=""):
        script = f'{before}"$0" "$1"'
        env = {"GPUTWIN": harness.GPUTWIN, "LIAR": self.tmp}
        return self.on(machine, "sh", "-c", script, SCRIPT, self.tmp / "out", env=env)

    def test_a_twin_agrees_with_itself_and_no_identity_is_kept(self):
        report = self.output(self.verify("h100+t4"))
        self.assertEqual(report.count("\nequal "), 6, report)
        self.assertRegex(report, r"time +arch with cuda: \d+ microseconds")
        query = ["--query-gpu=uuid", "--format=csv,noheader"]
        uuid = self.lines(self.on("h100+t4", "nvidia-smi", *query))[0]
        for file in (self.tmp / "out").iterdir():
            opener = gzip.open if file.suffix == ".gz" else open
            with opener(file, "rt") as text:
                self.assertNotIn(uuid, text.read(), file.name)

    def test_each_difference_is_reported(self):
        liar = self.tmp / "nvidia-smi"
        liar.write_text('#!/bin/sh\n"$REAL" "$@" | sed "s/^7.5/7.0/; s/15360/15361/"\n')
        liar.chmod(0o755)
        result = self.verify("t4", "REAL=$(command -v nvidia-smi) PATH=$LIAR:$PATH ")
        differing = [line[9:] for line in self.lines(result, 1) if "DIFFERS" in line]
        self.assertEqual(
            differing, ["arch", "arch with nvml", "arch with cuda", "info", "twin csv"]
        )

    def test_without_a_gpu(self):
        result = self.verify("no-gpu")
        self.output(result, 2)
        self.assertIn("nvidia-smi is missing", result.stderr)


if __name__ == "__main__":
    harness.main()
