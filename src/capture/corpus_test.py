"""Replays published dumps and reports."""

import csv
import gzip
import json
import shutil

from tools.testing import harness, replay


class CorpusTest(replay.TestCase):
    def test_every_expected_answer_holds(self):
        with (harness.corpus() / "expected.tsv").open() as table:
            rows = list(csv.DictReader(table, delimiter="\t"))
        self.assertTrue(rows)
        for row in rows:
            with self.subTest(row["path"]):
                expected = []
                for word in row["targets"].split():
                    target, _, count = word.partition("*")
                    expected += [] if word == "-" else [target] * int(count or 1)
                flags = ["--source=pci"] if row["source"] == "pci" else []
                machine = f"--machine={harness.corpus() / row['path']}"
                result = harness.run(self.tool("offload-arch"), machine, *flags)
                found = self.output(result, 0 if expected else 1).splitlines()
                if "intel" in expected:
                    found = [name and "intel" for name in found]
                self.assertEqual(found, expected)

    def test_every_report_survives_capture(self):
        for report in sorted(harness.corpus().glob("reports/*")):
            with self.subTest(report.name):
                self.check_capture(report)

    def test_every_dump_survives_capture(self):
        for archive in sorted(harness.corpus().glob("[am]*/*.tar.gz")):
            if "x63" in archive.name:
                continue  # Slow without optimisation; see the next test.
            with self.subTest(f"{archive.parent.name}/{archive.name}"):
                folder = self.tmp / archive.parent.name / archive.stem
                shutil.unpack_archive(archive, folder)
                self.check_capture(folder)
                # So the archive replays as the folder does.
                packed = self.capture(archive, "--no-redact", name="packed.json")
                unpacked = self.capture(folder, "--no-redact")
                self.assertEqual(packed.read_text(), unpacked.read_text())

    def test_the_largest_server_is_small(self):
        archive = harness.corpus() / "machines/mi300x-cpx-x63.tar.gz"
        whole = self.capture(archive, "--no-redact")
        command = "gputwin info --json"
        self.assertTrue(
            self.transcript(command, archive) == self.transcript(command, whole)
        )
        # Its publisher left out the caches, which are half of such a tree.
        capture = json.loads(whole.read_text())
        nodes = "/sys/devices/virtual/kfd/kfd/topology/nodes"
        for i in range(5120):
            capture["files"][f"{nodes}/{2 + i % 63}/caches/{i}/properties"] = [
                f"processor_id_low {2147487744 + 7 * i}",
                *(f"key_{key} {i % (key + 1)}" for key in range(8)),
                "sibling_map " + ",".join(str(i >> bit & 1) for bit in range(256)),
            ]
        whole.write_text(json.dumps(capture))
        packed = self.capture(whole, name="big.json.gz").read_bytes()
        self.assertLess(len(packed), 1_000_000)
        self.assertEqual(
            json.loads(gzip.decompress(packed))["files"].keys(), capture["files"].keys()
        )


if __name__ == "__main__":
    harness.main()
