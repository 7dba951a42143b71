"""Reads what the vendors' tools printed on real machines."""

import csv
import json

from tools.testing import harness, replay


def recordings():
    return harness.corpus() / "recordings"


def rows():
    with (recordings() / "expected.tsv").open() as table:
        return list(csv.DictReader(table, delimiter="\t"))


class RecordingsTest(replay.TestCase):
    def info(self, machine, *flags):
        result = harness.gputwin("info", "--json", f"--machine={machine}", *flags)
        return json.loads(self.output(result))

    def test_every_expected_answer_holds(self):
        self.assertGreater(len(rows()), 100)
        for row in rows():
            with self.subTest(row["path"]):
                target, _, count = row["targets"].partition("*")
                flags = ["--source=pci"] if "--source=pci" in row["basis"] else []
                machine = f"--machine={recordings() / row['path']}"
                found = self.output(harness.gputwin("arch", machine, *flags)).split()
                if target == "intel":
                    found = ["intel" for _ in found]
                self.assertEqual(found, [target] * int(count or 1))

    def test_each_folder_is_one_machine_and_keeps_its_values_in_a_capture(self):
        counts = {
            row["path"].split("/")[0]: int(row["targets"].partition("*")[2] or 1)
            for row in rows()
        }
        for name, count in counts.items():
            with self.subTest(name):
                folder = recordings() / name
                self.assertEqual(len(self.info(folder)["devices"]), count)
                for flags in ([], ["--readings"]):
                    capture = self.capture(folder, "--no-redact", *flags)
                    self.assertEqual(
                        self.info(capture, *flags), self.info(folder, *flags)
                    )

    def test_a_busy_machine_gives_the_bytes_of_an_idle_one(self):
        idle, busy = (
            recordings() / "h100-590" / f / "nvidia-smi-q.txt" for f in ("", "load")
        )
        for flags, equal in ([], True), (["--readings"], False):
            first = self.capture(idle, *flags).read_bytes()
            self.assertEqual(self.capture(busy, *flags).read_bytes() == first, equal)

    def test_eight_h100_are_small(self):
        for machine in (recordings() / "h100-x8-565", "h100-node"):
            capture = self.capture(machine, "--readings", name="capture.json.gz")
            self.assertLess(capture.stat().st_size, 100 * 1024)

    def test_the_query_and_the_csv_of_one_gpu_agree(self):
        for table in sorted(recordings().glob("*/nvidia-smi-list.txt")):
            with self.subTest(table.parent.name):
                query, row = (
                    self.info(table.with_name(name))["devices"][0]["facts"]
                    for name in ("nvidia-smi-q.txt", "query-gpu.csv")
                )
                shared = {name for name in row if name.startswith("nvml.")} & set(query)
                self.assertGreater(len(shared), 15)
                self.assertEqual(
                    {n: query[n] for n in shared}, {n: row[n] for n in shared}
                )

    def test_the_links_are_those_of_the_recorded_matrix(self):
        for name in ("h100-x8-p5", "a100-x8-p4d", "v100-x8-p3"):
            lines = (recordings() / name / "topo-m.txt").read_text().splitlines()[1:9]
            expected = [[c for c in line.split()[1:9] if c != "X"] for line in lines]
            gpus = self.info(recordings() / name)["devices"]
            self.assertEqual(
                [[link["type"] for link in gpu["links"]] for gpu in gpus], expected
            )

    def test_each_gpu_of_a_dgx2_has_six_links_to_every_other(self):
        for gpu in self.info(recordings() / "v100-x16-dgx2")["devices"]:
            self.assertEqual([link["type"] for link in gpu["links"]], ["NV6"] * 15)

    def test_a_driver_serves_the_cuda_that_real_ones_do(self):
        for log in sorted(recordings().glob("*/nvidia-smi-q*")):
            with self.subTest(log.parent.name):
                real = json.loads(self.capture(log).read_text())["libraries"]["nvml"][
                    "listing"
                ]
                driver = real["answers"]["nvmlSystemGetDriverVersion"]
                twin = json.loads(
                    self.capture("t4", f"--set=driver={driver}").read_text()
                )
                key = "nvmlSystemGetCudaDriverVersion"
                self.assertEqual(
                    twin["libraries"]["nvml"]["listing"]["answers"][key],
                    real["answers"][key],
                )


if __name__ == "__main__":
    harness.main()
