"""`gputwin targets`, and its tables beside what the real compilers accept and emit."""

import json
import re
import struct

from tools.cli import binaries
from tools.testing import harness
from tools.testing.harness import LLVM, gputwin

CLANG = (LLVM / "clang", "--target=amdgcn-amd-amdhsa", "-nogpulib")


class TargetsTest(harness.TestCase):
    def table(self, vendor):
        rows = json.loads(self.output(gputwin("targets", "--json")))["targets"]
        return {row["name"]: row for row in rows if row["vendor"] == vendor}

    def current_amd(self):
        return {
            name: row for name, row in self.table("AMD").items() if not row["retired"]
        }

    def test_the_amd_processors_are_clangs_and_two_retired_ones(self):
        listing = harness.run(*CLANG, "--print-supported-cpus")
        names = set(re.findall(r"\t(gfx\S+)", listing.stdout + listing.stderr))
        self.assertEqual(set(self.current_amd()), names)
        self.assertEqual(set(self.table("AMD")) - names, {"gfx940", "gfx941"})

    def test_each_row_matches_clangs_code_object_and_features(self):
        for name, row in self.current_amd().items():
            with self.subTest(name):
                path = binaries.code_object(name, "-c")
                (flags,) = struct.unpack_from("<I", path.read_bytes(), 48)
                self.assertEqual(
                    (row["elf_machine"], row["generic"]),
                    (flags & 0xFF, flags >> 24 == 1),
                )
                self.assertIn(
                    f"{name} (code object v6)",
                    self.output(gputwin("check", "--list", path)),
                )
                for feature in ("xnack", "sramecc"):
                    result = harness.run(
                        *CLANG,
                        "-###",
                        f"-mcpu={name}:{feature}+",
                        "-c",
                        binaries.source("k.cl"),
                    )
                    self.assertEqual(
                        row[feature], "invalid target ID" not in result.stderr, feature
                    )

    def test_families_are_those_that_the_real_runtime_reports(self):
        # This runtime does not start on the others.
        table = {
            name: row
            for name, row in self.current_amd().items()
            if re.fullmatch(r"gfx(9..|1[01]..|120.)", name)
        }
        result = harness.in_root(
            self.kfd_tree(*table), harness.peers() / "bin/rocminfo-new", mock=True
        )
        agents = self.output(result).split("\nAgent ")[2:]
        families = [
            "".join(re.findall(r"--(gfx[\d-]+generic)", agent)) or None
            for agent in agents
        ]
        self.assertEqual(
            dict(zip(table, families)),
            {name: row["family"] for name, row in table.items()},
        )

    def test_the_nvidia_table_has_what_nvcc_accepts(self):
        text = self.output(harness.run(harness.peers() / "bin/nvcc", "--help"))
        theirs = set(re.findall(r"'(sm_\d+[af]?)'", text))
        table = self.table("NVIDIA")
        ours = {
            name + suffix
            for name, row in table.items()
            for suffix in ["", *row["variants"]]
        }
        self.assertIn("sm_121f", theirs)
        self.assertEqual(
            {name for name in ours if re.match(r"sm_(75|[89]|1(?!01))", name)}, theirs
        )

    def test_the_text_has_a_row_for_each_target(self):
        text = self.output(gputwin("targets"))
        self.assertRegex(text, r"\ngfx942 +0x4c +sramecc, xnack +gfx9-4-generic\n")
        self.assertRegex(
            text, r"\nsm_103 +compute_103 +Blackwell +sm_103a, sm_103f +sm_100f\n"
        )

    def test_the_cover_compiles_and_runs_on_every_machine(self):
        trees = [
            self.kfd_tree("gfx942:2", "gfx90a"),
            self.kfd_tree("gfx1100"),
            self.kfd_tree("gfx1151", "gfx90a"),
        ]
        machines = [f"--machine={tree}" for tree in trees]
        flag = self.output(gputwin("targets", *machines))
        self.assertEqual(flag, "--offload-arch=gfx90a,gfx942,gfx11-generic\n")
        self.output(
            gputwin(
                "check",
                binaries.hip("k.o", flag.strip().split("=")[1], "-c"),
                *machines,
            )
        )
        cover = json.loads(self.output(gputwin("targets", "--json", *machines)))[
            "cover"
        ]
        self.assertEqual(cover, {"AMD": ["gfx90a", "gfx942", "gfx11-generic"]})

    def test_machines_with_no_gpu_have_no_cover(self):
        self.assertEqual(
            self.output(gputwin("targets", f"--machine={self.kfd_tree()}"), status=1),
            "",
        )


if __name__ == "__main__":
    harness.main()
