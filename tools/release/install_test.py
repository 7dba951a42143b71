"""Installs gputwin in each way and uses it as a user would. Started by check.sh."""

import os
import re
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from docs import manual
from tools.release.packages import SCRATCH, kit, packages, unpacked
from tools.testing import harness
from tools.testing.harness import ROOT, run

AS_ROOT = [] if os.geteuid() == 0 else ["sudo"]
PROJECT = """cmake_minimum_required(VERSION 3.21)
project(user NONE)
find_package(gputwin 0.1 REQUIRED)
gputwin_detect_architectures(%s)
message(STATUS "got [${CMAKE_HIP_ARCHITECTURES}] [${CMAKE_CUDA_ARCHITECTURES}]")
"""


class InstalledTest(harness.TestCase):
    def cmake(self, prefix, arguments="", *options, under=()):
        (self.tmp / "CMakeLists.txt").write_text(PROJECT % arguments)
        folders = ("-S", self.tmp, "-B", tempfile.mkdtemp(dir=self.tmp))
        return run(*under, "cmake", *folders, f"-DCMAKE_PREFIX_PATH={prefix}", *options)


class WaysToInstallTest(InstalledTest):
    def check_installation(self, prefix):
        gputwin = prefix / "bin/gputwin"
        commit = self.output(run("git", "rev-parse", "--short=12", "HEAD")).strip()
        self.assertIn(f"(commit {commit}", self.output(run(gputwin, "--version")))

        names = prefix / "libexec/gputwin"
        env = {"PATH": f"{names}:/usr/bin:/bin", "GPUTWIN_MACHINE": "mi300x:2"}
        for name in ("offload-arch", "rocm_agent_enumerator"):
            self.assertEqual(self.output(run(name, env=env)), "gfx942\n" * 2)

        # LLVM's own tool finds these GPUs only through the installed fake runtimes.
        for machine, target in (("mi300x:2", "gfx942"), ("h100:2", "sm_90")):
            for tool in (harness.LLVM / "offload-arch", names / "offload-arch"):
                listed = run(gputwin, "run", machine, "--", tool)
                self.assertEqual(self.output(listed), f"{target}\n" * 2)

        live = self.cmake(prefix, "HIP", under=(gputwin, "run", "mi300x:2", "--"))
        self.assertIn("got [gfx942] []", self.output(live))

    def test_tarball(self):
        self.check_installation(unpacked())

    def test_debian_package(self):
        self.assertFalse(Path("/usr/bin/gputwin").exists(), "uninstall gputwin first")
        self.output(run(*AS_ROOT, "dpkg", "--install", packages()[1]))
        self.addCleanup(run, *AS_ROOT, "dpkg", "--purge", "gputwin")
        self.check_installation(Path("/usr"))
        files = self.output(run("dpkg", "--listfiles", "gputwin")).splitlines()
        self.assertEqual([f for f in files if "/bin/" in f], ["/usr/bin/gputwin"])

    def test_git_clone(self):
        clone, prefix = self.tmp / "clone", self.tmp / "a prefix"
        self.output(run("git", "clone", f"file://{ROOT}", clone))
        self.addCleanup(run, clone / "bazelw", "clean", "--expunge", cwd=clone)
        # A build can take longer than run() allows.
        subprocess.check_output([clone / "tools/release/install.sh", prefix])
        self.check_installation(prefix)


class ReleaseTest(InstalledTest):
    def test_nothing_needs_more_than_glibc_2_28(self):
        libraries = sorted(unpacked().glob("lib/gputwin/*"))
        self.assertIn("libcuda.so.1", [file.name for file in libraries])
        for file in (*libraries, unpacked() / "bin/gputwin"):
            headers = self.output(run("objdump", "--private-headers", file))
            needs = headers.partition("Version References")[2]
            versions = re.findall(r"^ +0x.* (\S+)$", needs, re.MULTILINE)
            self.assertTrue(versions, file)
            for version in versions:
                self.assertRegex(version, r"^GLIBC_2\.(1?\d|2[0-8])(\.\d+)?$", file)
            self.assertNotRegex(headers, "RPATH|RUNPATH")
        needed = set(re.findall(r"NEEDED +(lib\S+)", headers))
        self.assertLessEqual(
            needed, {"libc.so.6", "libdl.so.2", "libm.so.6", "libpthread.so.0"}
        )

    def test_the_executable_works_alone_on_glibc_2_28(self):
        (glibc,) = kit("release").glob("gcc/*/sysroot/lib64")
        alone = shutil.copy(unpacked() / "bin/gputwin", self.tmp)
        old = (glibc / "ld-linux-x86-64.so.2", "--library-path", glibc, alone)
        capture = self.tmp / "capture.json"
        self.output(run(*old, "capture", "--machine=mi300x", "-o", capture))
        for command in ("arch", "info"):
            self.assertIn(
                "gfx942", self.output(run(*old, command, "--machine", capture))
            )
        probed = run(unpacked() / "bin/gputwin", "run", "h100:1", "--", *old, "arch")
        self.assertEqual(self.output(probed), "sm_90\n")

    def test_the_script_for_owners_of_nvidia_gpus(self):
        folder = shutil.copytree(unpacked(), self.tmp / "gputwin", symlinks=True)
        command = ("run", "h100:2", "--", "sh", "-ec", manual.example("verify"))
        self.output(run(harness.GPUTWIN, *command, cwd=folder))
        self.assertIn("\nequal ", (folder / "gputwin-report/report.txt").read_text())

    def test_the_benchmark_measures_both_sides(self):
        printed = self.output(run(manual.example("benchmark"), "--gpus", "1"))
        for side in ("gputwin", "original"):
            rows = re.findall(rf"(?m), {side} +\d+\.\d+ +\d+\.\d +\d+$", printed)
            self.assertEqual(len(rows), 8, printed)

    def test_an_encrypted_zip_is_refused(self):
        # The fields of WinZip's AES: the method 99, the flag, and an extra record.
        member = zipfile.ZipInfo("topology/generation_id")
        member.extra = b"\x01\x99\x07\x00\x02\x00AE\x03\x00\x00"
        path = self.tmp / "dump.zip"
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(member, bytes(64))
        plain = b"\x14\x00\x00\x00\x00\x00"
        path.write_bytes(path.read_bytes().replace(plain, b"\x14\x00\x01\x00\x63\x00"))
        for words in (["info", "--machine"], ["check", "--list"]):
            result = run(unpacked() / "bin/gputwin", *words, path)
            self.output(result, 2)
            self.assertIn("Passphrase required", result.stderr)

    def test_man_pages_have_every_option(self):
        pages = sorted(unpacked().glob("share/man/man1/gputwin-*.1"))
        self.assertIn("gputwin-arch.1", [page.name for page in pages])
        overview = self.output(run("man", "-l", pages[0].with_name("gputwin.1")))
        drop_ins = overview.partition("OTHER NAMES")[2].partition("EXIT")[0].split()
        for page in pages:
            name = page.stem.removeprefix("gputwin-")
            self.assertIn(name, overview)
            shown = run("man", "--warnings", "-l", page, env={"MANWIDTH": "400"})
            self.assertEqual(shown.stderr, "")
            for section in ("DESCRIPTION", "EXIT STATUS", "EXAMPLES"):
                self.assertIn(f"\n{section}\n", self.output(shown))
            command = [self.tool(name)] if name in drop_ins else [harness.GPUTWIN, name]
            for option in re.findall(
                r"--\w[\w-]*", self.output(run(*command, "--help"))
            ):
                self.assertIn(option, self.output(shown))

    def test_bash_completion(self):
        script = """source "$1"; shift; COMP_WORDS=(gputwin "$@"); COMP_CWORD=$#
            _gputwin gputwin "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}"
        """
        file = unpacked() / "share/bash-completion/completions/gputwin"
        env = {"PATH": f"{unpacked()}/bin:/usr/bin:/bin"}
        for words, expected in (
            (["do"], "doctor"),
            (["arch", "--uni"], "--unique"),
            (["arch", "--format", "c"], "cmake clang"),
            (["arch", "--only", "=", "n"], "nvptx"),
            (["--machine", "windows-hip7"], "windows-hip7"),
            (["run", "mi300x"], "mi300x mi300x-cpx mi300x-node"),
            (["run", "mi300x", "--", "mi"], ""),
        ):
            result = run("bash", "-c", script, "bash", file, *words, env=env)
            self.assertEqual(self.output(result), expected + "\n", words)

    def test_zsh_completion(self):
        script = r"""zmodload zsh/zpty; zpty shell zsh -f
            zpty -w shell 'fpath=($FOLDER $fpath); autoload compinit; compinit -u -D'
            zpty -w shell 'gputwin() { echo "got:$*:$((1 + 1))" }'
            zpty -w shell $'gputwin arc\t--uni\t--only=nv\t'
            zpty -r shell line '*got:*:2*'; print -r -- $line
        """
        env = {"FOLDER": unpacked() / "share/zsh/site-functions", "TERM": "xterm"}
        typed = self.output(run("zsh", "-fc", script, env=env))
        self.assertIn("got:arch --unique --only=nvptx:2", typed)


class CMakeTest(InstalledTest):
    def test_fills_the_variables(self):
        tree = self.kfd_tree("gfx90a:2", "gfx1100:1")
        self.output(
            harness.gputwin("capture", "--machine", tree, "-o", self.tmp / "c.json")
        )
        for arguments, options, expected in (
            ("MACHINE c.json", [], "[gfx90a;gfx1100] []"),
            ("CUDA MACHINE h100:4", [], "[] [90]"),
            ("MACHINE c.json h100 t4", [], "[gfx90a;gfx1100] [75;90]"),
            ("MACHINE c.json", ["-DGPUTWIN_MACHINE=h100"], "[] [90]"),
            ("HIP MACHINE c.json", ["-DCMAKE_HIP_ARCHITECTURES=gfx906"], "[gfx906] []"),
            ("MACHINE h100", ["-DCMAKE_CUDA_ARCHITECTURES=native"], "[] [90]"),
            ("HIP CUDA MACHINE h100 OPTIONS --fallback=gfx942", [], "[gfx942] [90]"),
        ):
            result = self.cmake(unpacked(), arguments, *options)
            self.assertIn("got " + expected, self.output(result))

    def test_fails_with_the_reason(self):
        broken = self.tmp / "broken.json"
        fault = ("--machine=windows-hip6", "--fault=call-crashes:hipGetDeviceCount")
        self.output(harness.gputwin("capture", *fault, "-o", broken))
        doctor = self.output(harness.gputwin("doctor", "--machine", broken), 1)
        for arguments, reason in (
            ("MACHINE broken.json", re.findall("fix: .*", doctor)[0]),
            ("HIP MACHINE h100", "no target for CMAKE_HIP_ARCHITECTURES"),
            ("MACHINE absent.json", "absent.json: no such file"),
            ("SYCL", "unknown or incomplete arguments: SYCL"),
        ):
            result = self.cmake(unpacked(), arguments)
            self.assertNotIn("got [", self.output(result, 1))
            self.assertIn(reason, result.stderr)


if __name__ == "__main__":
    with SCRATCH:
        harness.main()
