"""Runs each row of testdata/cases/cases.tsv in that folder.

`status` lists the right exit statuses. `output` has conditions between " & ": a regular
expression that standard output or error must match, or after "!" must not; or after "=" the
exact lines of standard output.
"""

import csv
import shlex

from tools.testing import harness

CASES = harness.ROOT / "testdata/cases"


class CasesTest(harness.TestCase):
    def check(self, condition, result):
        everything = result.stdout + result.stderr
        if condition.startswith("="):
            self.assertEqual(result.stdout.splitlines(), condition[1:].split())
        elif condition.startswith("!"):
            self.assertNotRegex(everything, "(?m)" + condition[1:])
        else:
            self.assertRegex(everything, "(?m)" + condition)

    def test_every_row(self):
        with (CASES / "cases.tsv").open(newline="") as table:
            rows = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
        self.assertGreaterEqual(len(rows), 20)
        for row in rows:
            with self.subTest(row["why"], arguments=row["arguments"]):
                words = shlex.split(row["arguments"])
                result = harness.run(harness.GPUTWIN, *words, cwd=CASES)
                self.assertIn(
                    str(result.returncode), row["status"].split(), result.stderr
                )
                for condition in filter(None, row["output"].split(" & ")):
                    self.check(condition, result)


if __name__ == "__main__":
    harness.main()
