"""The committed PCI table is what the generator makes of the corpus's pci.ids."""

import sys

from tools.testing import harness

GENERATOR = harness.ROOT / "tools/dev/pci_table.py"


class PciTableTest(harness.TestCase):
    def test_the_table_is_up_to_date(self):
        result = harness.run(
            sys.executable, "-BE", GENERATOR, harness.corpus() / "pci.ids"
        )
        committed = (harness.ROOT / "src/target/pci_table.inc").read_text()
        self.assertEqual(self.output(result).splitlines(), committed.splitlines())

    def test_another_file_is_refused(self):
        result = harness.run(
            sys.executable, "-BE", GENERATOR, harness.corpus() / "expected.tsv"
        )
        self.assertEqual(self.output(result, status=2), "")
        self.assertIn("expected.tsv: no 'Version:' line", result.stderr)


if __name__ == "__main__":
    harness.main()
