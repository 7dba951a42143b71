"""Builds the packages for arm64, and runs their executable under QEMU. Started by check.sh."""

import csv
import functools
import unittest
import zipfile
from pathlib import Path

from tools.release.packages import SCRATCH, kit, packages, unpacked
from tools.testing import harness
from tools.testing.harness import ROOT, run

ARM64 = "--config=arm64"
HAS_CORPUS = (harness.corpus() / "expected.tsv").exists()


@functools.cache
def emulated():
    """The command that runs the executable, on the kit's glibc 2.28."""
    executable = unpacked(ARM64) / "bin/gputwin"
    (sysroot,) = kit("arm64").glob("gcc/*/sysroot")
    return ("qemu-aarch64", "-L", sysroot, executable)


class Arm64Test(harness.TestCase):
    def test_each_package_has_the_same_files_for_arm64(self):
        tarball, deb, wheel = packages(ARM64)
        self.assertRegex(tarball.name, r"-linux-aarch64\.tar\.gz$")
        self.assertRegex(wheel.name, r"-manylinux_2_28_aarch64\.whl$")
        self.assertEqual(
            self.output(run("dpkg-deb", "--field", deb, "Architecture")), "arm64\n"
        )
        self.output(run("dpkg-deb", "--extract", deb, self.tmp))
        files = [
            unpacked(ARM64) / "bin/gputwin",
            *unpacked(ARM64).glob("lib/gputwin/*"),
        ]
        self.assertGreater(len(files), 10)
        with zipfile.ZipFile(wheel) as archive:
            in_wheel = {
                Path(name).name: archive.read(name) for name in archive.namelist()
            }
        for file in files:
            headers = self.output(run("readelf", "-hdV", file))
            self.assertIn("AArch64", headers, file)
            self.assertNotRegex(headers, r"RPATH|RUNPATH|GLIBC_2\.(29|[3-9]\d)|GLIBCXX")
            in_deb = self.tmp / "usr" / file.relative_to(unpacked(ARM64))
            self.assertTrue(in_deb.read_bytes() == file.read_bytes(), file)
            self.assertTrue(in_wheel[file.name] == file.read_bytes(), file)

    def check_as_on_x86(self, *arguments):
        ours, theirs = run(*emulated(), *arguments), harness.gputwin(*arguments)
        self.assertEqual(
            (ours.returncode, ours.stderr, ours.stdout),
            (theirs.returncode, theirs.stderr, theirs.stdout),
            arguments,
        )
        return ours

    @unittest.skipUnless(HAS_CORPUS, "the corpus is absent; set GPUTWIN_CORPUS")
    def test_the_corpus_replays_as_on_x86(self):
        with (harness.corpus() / "expected.tsv").open() as table:
            rows = list(csv.DictReader(table, delimiter="\t"))
        self.assertTrue(rows)
        for row in rows:
            machine = f"--machine={harness.corpus() / row['path']}"
            flags = ["--source=pci"] if row["source"] == "pci" else []
            listed = self.check_as_on_x86("arch", machine, *flags)
            self.assertEqual(listed.returncode == 0, row["targets"] != "-", machine)
        for path in sorted(harness.corpus().glob("[mr]*/*")):
            for command in ("info", "doctor"):
                self.check_as_on_x86(command, "--json", f"--machine={path}")

    def test_captures_and_binaries_are_read_as_on_x86(self):
        for machine in ("mixed", "gh200", "mi300x-cpx"):
            self.output(
                self.check_as_on_x86("info", "--all", "--json", "--machine", machine)
            )
        for capture in sorted(ROOT.glob("testdata/replay/*.json")):
            self.check_as_on_x86("info", "--all", "--machine", capture)
        listed = self.check_as_on_x86("check", "--list", ROOT / "testdata/fuzz/elf")
        self.assertIn("gfx90a", listed.stdout)

    def test_it_detects_gpus_through_its_own_fakes(self):
        # QEMU cannot pass a seccomp filter on, so only the preloaded library can be tried.
        for machine, expected in (("h100:2", "sm_90"), ("mi300x:2", "gfx942")):
            outer = (*emulated(), "run", "--isolation=preload", machine, "--")
            listed = run(*outer, *emulated(), "arch")
            self.assertEqual(self.output(listed), f"{expected}\n" * 2)


if __name__ == "__main__":
    with SCRATCH:
        harness.main()
