"""Installs the wheel outside the checkout, and uses it as a user would. Started by check.sh."""

import email
import functools
import os
import shlex
import shutil
import signal
import subprocess
import tempfile
import textwrap
import time
import zipfile
from pathlib import Path
from xml.etree import ElementTree

from docs import manual
from tools.release.packages import (
    PYTEST_EXAMPLE,
    SCRATCH,
    count_three_gpus,
    packages,
    tool,
    without_an_index,
)
from tools.testing import harness
from tools.testing.harness import run

PIP_INSTALL = ("-m", "pip", "install", "--quiet", "--no-index")


@functools.cache
def venv(base=None):
    """The Python of a new environment with the wheel, over the packages of `base`."""
    base = base or tool("python")
    folder = Path(tempfile.mkdtemp(dir=SCRATCH.name))
    create = [base, "-m", "venv", "--system-site-packages", "--without-pip", folder]
    subprocess.check_call(create)
    python = folder / "bin/python"
    install = [tool("pip"), "--python", python, *PIP_INSTALL[2:], packages()[2]]
    subprocess.check_call(install)
    return python


def survivors(text):
    """The processes whose command line has the text, after up to five seconds."""
    for _ in range(50):
        if not (found := run("pgrep", "-f", text).stdout.split()):
            break
        time.sleep(0.1)
    return found


class WheelTestCase(harness.TestCase):
    def check_executable(self, *gputwin, env=None):
        self.assertEqual(self.output(count_three_gpus(*gputwin, env=env)), "3\n")

    def check_offload_arch(self, prefix):
        command = ("run", "h100:2", "--", prefix / "libexec/gputwin/offload-arch")
        listed = run(prefix / "bin/gputwin", *command, cwd=self.tmp)
        self.assertEqual(self.output(listed), "sm_90\n" * 2)

    def write(self, name, text):
        path = self.tmp / name
        path.parent.mkdir(exist_ok=True)
        path.write_text("import ctypes, os, pytest\n" + textwrap.dedent(text))

    def pytest(self, *arguments, status=0, start=None, env=None):
        """Returns the output, and leaves each test's JUnit entry in `self.cases`."""
        start = start or (venv(), "-m", "pytest")
        options = ("--strict-markers", "--junitxml=junit.xml", *arguments)
        output = self.output(run(*start, *options, cwd=self.tmp, env=env), status)
        cases = ElementTree.parse(self.tmp / "junit.xml").iter("testcase")
        self.cases = {case.get("name"): case for case in cases}
        return output

    def outcomes(self):
        return {
            name: " ".join(e.tag for e in case if e.tag != "properties") or "passed"
            for name, case in self.cases.items()
        }

    def failure(self, name):
        return "".join(self.cases[name].itertext())


class InstallationTest(WheelTestCase):
    def test_the_manuals_example_passes(self):
        for folder, file in (("tests", PYTEST_EXAMPLE), ("third_party", packages()[2])):
            (self.tmp / folder).mkdir()
            shutil.copy(file, self.tmp / folder)
        script, env = manual.example("other-ci"), without_an_index(self.tmp)
        printed = self.output(run("sh", "-ec", script, cwd=self.tmp, env=env))
        self.assertIn("5 passed", printed)
        self.assertIn('tests="5"', (self.tmp / "report.xml").read_text())

    def test_pip_installs_the_executable_itself(self):
        gputwin = venv().with_name("gputwin")
        self.assertEqual(gputwin.read_bytes()[:4], b"\x7fELF")
        self.check_executable(gputwin)
        self.check_offload_arch(venv().parents[1])
        self.check_executable(venv(), "-m", "gputwin")

    def test_pip_user_and_the_pytest_script(self):
        env = {"PYTHONUSERBASE": self.tmp / "home"}
        self.output(run(tool("python"), *PIP_INSTALL, "--user", packages()[2], env=env))
        self.check_executable(self.tmp / "home/bin/gputwin")
        # Unlike `python -m pytest`, the script does not import from the current folder.
        self.write("stray.py", "")
        test = """
            @pytest.mark.gputwin("h100")
            def test_path():
                with pytest.raises(ImportError):
                    import stray
        """
        self.write("tests/test_path.py", test)
        self.pytest(start=[tool("pytest")], env=env)

    def test_uv(self):
        uv = (tool("uv"), "--offline", "--cache-dir", self.tmp / "cache")
        python = self.tmp / "venv/bin/python"
        self.output(run(*uv, "venv", "--python", tool("python"), self.tmp / "venv"))
        self.output(run(*uv, "pip", "install", "--python", python, packages()[2]))
        self.check_executable(python.with_name("gputwin"))
        self.check_executable(python, "-m", "gputwin")
        self.check_offload_arch(self.tmp / "venv")

    def test_metadata(self):
        version = self.output(harness.gputwin("--version")).split()[1]
        info = f"gputwin-{version}.dist-info"
        self.assertRegex(packages()[2].name, r"-py3-none-manylinux_2_28_\w+\.whl$")
        with zipfile.ZipFile(packages()[2]) as wheel:
            names = wheel.namelist()
            metadata = email.message_from_bytes(wheel.read(f"{info}/METADATA"))
        self.assertEqual(metadata["Version"], version)
        licenses = metadata.get_all("License-File")
        self.assertLessEqual({"LICENSE", "libarchive"}, set(licenses))
        wanted = {"gputwin/py.typed", *(f"{info}/licenses/{n}" for n in licenses)}
        self.assertLessEqual(wanted, set(names))


class PluginTest(WheelTestCase):
    def test_the_marker_describes_the_machine(self):
        self.write(
            "tests/test_machines.py",
            """
            import pynvml
            try:
                pynvml.nvmlInit()
                COUNT = pynvml.nvmlDeviceGetCount()
            except pynvml.NVMLError:
                COUNT = 0
            pytestmark = pytest.mark.gputwin("t4:2")

            @pytest.mark.gputwin("beside.json", "root.json", "t4:2")
            class TestCount:
                def test_at_import(self, gputwin_machine):
                    counts = {"t4:2": 2, "beside.json": 3, "root.json": 4}
                    assert COUNT == counts[gputwin_machine.name]

            @pytest.mark.gputwin(
                "h100",
                faults=["call-fails:nvmlDeviceGetName", "library-missing:cuda"],
                settings=["driver=570.1"],
                env={"A": "b", "HOME": None},
            )
            def test_changes(gputwin_machine):
                if not gputwin_machine.faults:
                    pytest.skip("the module's machine")
                assert pynvml.nvmlSystemGetDriverVersion() == "570.1"
                assert (os.environ["A"], os.environ.get("HOME")) == ("b", None)
                with pytest.raises(pynvml.NVMLError):
                    pynvml.nvmlDeviceGetName(pynvml.nvmlDeviceGetHandleByIndex(0))
                with pytest.raises(OSError):
                    ctypes.CDLL("libcuda.so.1")
            """,
        )
        for count, name in ((3, "tests/beside.json"), (4, "root.json")):
            capture = ("capture", f"--machine=h100:{count}", "-o", self.tmp / name)
            self.output(harness.gputwin(*capture))
        self.pytest("-n2")
        changes = "call-fails:nvmlDeviceGetName-library-missing:cuda-driver=570.1"
        self.assertEqual(
            self.outcomes(),
            {
                "test_at_import[t4:2]": "passed",
                "test_at_import[beside.json]": "passed",
                "test_at_import[root.json]": "passed",
                "test_changes[t4:2]": "skipped",
                f"test_changes[h100-{changes}-A=b-HOME]": "passed",
            },
        )

    def check_ordinary_reports(self, python):
        self.write(
            "conftest.py",
            """
            def pytest_addoption(parser):
                parser.addoption("--colour")

            @pytest.fixture(scope="module")
            def colour(request):
                return request.config.getoption("colour")
            """,
        )
        self.write(
            "test_a.py",
            """
            import unittest, warnings
            on_amd = pytest.mark.gputwin("mi300x")

            def test_unmarked(colour, tmp_path):
                (tmp_path / "kept").touch()
                assert "GPUTWIN_RUN_HOME" not in os.environ

            @on_amd
            @pytest.mark.parametrize("word", ["red", "a::b [c]"])
            def test_word(word, colour, tmp_path, record_property):
                print("printed", word)
                warnings.warn("be warned", DeprecationWarning)
                record_property("word", word)
                assert word == colour

            @pytest.mark.gputwin("mi300x", "h100")
            @pytest.mark.skipif(not os.path.exists("/dev/kfd"), reason="needs AMD")
            @pytest.mark.xfail(reason="known", strict=True)
            def test_marks():
                assert False

            class Case(unittest.TestCase):
                @on_amd
                def test_unittest(self):
                    self.assertTrue(os.path.exists("/dev/kfd"))
            """,
        )
        self.write("test_b.py", "def test_next_module(colour): pass")
        arguments = ("--colour", "red", "-rsx", "--basetemp=base")
        output = self.pytest(*arguments, status=1, start=(python, "-m", "pytest"))
        self.assertIn("1 failed, 4 passed, 1 skipped, 1 xfailed, 2 warnings", output)
        for expected in (
            r">\s+assert word == colour\nE\s+AssertionError: assert 'a::b \[c\]' == 'red'",
            r"Captured stdout call -+\nprinted a::b",
            r"test_a.py:\d+: DeprecationWarning: be warned",
            r"SKIPPED \[1\] test_a.py:\d+: needs AMD",
            r"XFAIL test_a.py::test_marks\[mi300x\] - known",
        ):
            self.assertRegex(output, expected)
        self.assertNotIn("printed red", output)
        self.assertEqual(self.cases["test_word[mi300x-red]"][0][0].get("value"), "red")
        self.assertTrue((self.tmp / "base/test_unmarked0/kept").exists())

    def test_reports_are_ordinary(self):
        self.check_ordinary_reports(venv())

    def test_reports_are_ordinary_with_debians_pytest_7(self):
        self.check_ordinary_reports(venv("/usr/bin/python3"))

    def test_selection_and_output_options(self):
        test = """
            @pytest.mark.gputwin("h100:8", "t4", "mi300x")
            def test_x(gputwin_machine):
                print("on", gputwin_machine.name)
                assert gputwin_machine.name != "t4"
        """
        self.write("test_x.py", test)
        self.pytest("-x", status=1)
        failed = {"test_x[t4]": "failure"}
        self.assertEqual(self.outcomes(), {"test_x[h100:8]": "passed", **failed})
        self.pytest("--lf", status=1)
        self.assertEqual(self.outcomes(), failed)
        output = self.pytest("-k", "h100:8", "-s", "--cov=.")
        self.assertEqual(self.outcomes(), {"test_x[h100:8]": "passed"})
        self.assertIn("on h100:8\n", output)
        self.assertEqual(output.count("test session starts"), 1)
        self.assertRegex(output, r"test_x.py +\d+ +0 +100%")

    def test_a_bad_end_fails_that_test_alone(self):
        self.write(
            "test_ends.py",
            """
            import atexit, pynvml
            def broken(how, **more):
                return pytest.mark.gputwin("t4", faults=[f"call-{how}:nvmlInit"], **more)

            @broken("crashes")
            @broken("exits")
            @broken("hangs", timeout=6)
            @pytest.mark.gputwin("h1000", "t4")
            def test_init():
                pynvml.nvmlInit()

            @broken("crashes")
            @pytest.mark.xfail(reason="known")
            def test_known():
                pynvml.nvmlInit()

            @broken("crashes")
            def test_at_exit():
                atexit.register(pynvml.nvmlInit)

            @pytest.mark.gputwin("t4")
            @pytest.mark.parametrize("process", [os.getpid()], ids=lambda pid: f"p{pid}")
            def test_unstable(process):
                os._exit(0)
            """,
        )
        output = self.pytest(status=1)
        self.assertIn("5 failed, 2 passed, 1 xfailed, 1 error", output)
        (unstable,) = [name for name in self.cases if "unstable" in name]
        crash = "test_init[t4-call-crashes:nvmlInit]"
        for name, expected in (
            (crash, r"(?s)killed by SIGSEGV on t4.*line \d+ in test_init"),
            ("test_init[t4-call-hangs:nvmlInit]", r"(?s)time limit.*in test_init"),
            ("test_init[t4-call-exits:nvmlInit]", "exited early with status 1"),
            ("test_init[h1000]", r"(?s)status 2.*gputwin.*h1000.*h100\b"),
            ("test_at_exit[t4-call-crashes:nvmlInit]", "killed by SIGSEGV"),
            (unstable, "is not collected on this machine"),
        ):
            self.assertRegex(self.failure(name), expected)

    def test_a_failure_ends_with_the_command_that_reproduces_it(self):
        test = """
            import pynvml
            @pytest.mark.gputwin("h100", faults=["call-crashes:nvmlInit"])
            def test_init():
                pynvml.nvmlInit()
        """
        self.write("test_gpus.py", test)
        printed = self.output(run(venv(), "-m", "pytest", cwd=self.tmp), 1)
        line = printed.partition("To reproduce:\n")[2].splitlines()[0]
        words = [Path(word).name for word in shlex.split(line)]
        self.assertEqual(words, shlex.split(manual.example("reproduction")))
        again = run("bash", "-c", f"exec {line}", cwd=self.tmp)
        self.output(again, -signal.SIGSEGV)
        self.assertIn("in test_init", again.stderr)

    def test_a_wrong_marker_is_an_error_of_its_test(self):
        cases = {
            "": "expected a machine",
            "['t4']": "a machine is a string or a Path, not ['t4']",
            "'t4', fault=[]": "fault= is not one of faults, settings",
            "'t4', faults='driver-too-old'": "faults= is a list of strings",
            "'t4', env={'A': 1}": "env= maps names to strings",
            "'t4', timeout=0": "positive number of seconds, not 0",
        }
        tests = [
            f"@pytest.mark.gputwin({arguments})\ndef test_{number}(): pass"
            for number, arguments in enumerate(cases)
        ]
        tests += [
            "def test_unmarked(gputwin_machine): pass",
            "import unittest\n@pytest.mark.gputwin('t4', 'h100')",
            "class Case(unittest.TestCase):\n  def test_two(self): pass",
        ]
        self.write("test_wrong.py", "\n".join(tests))
        self.assertIn(" 8 errors", self.pytest(status=1))
        for number, expected in enumerate(cases.values()):
            self.assertIn(expected, self.failure(f"test_{number}"))
        self.assertIn("needs a test with @pytest.mark", self.failure("test_unmarked"))
        self.assertIn("one machine, not 2", self.failure("test_two"))

    def test_a_killed_pytest_leaves_no_process(self):
        test = f"""
            import subprocess
            @pytest.mark.gputwin("t4", options=["--isolation=seccomp"])
            def test_waits():
                subprocess.run(["sh", "-c", "echo started; sleep 60; :", "{self.tmp}"])
        """
        self.write("test_waits.py", test)
        command = [venv(), "-m", "pytest", "-qs", self.tmp]
        with subprocess.Popen(command, cwd=self.tmp, stdout=subprocess.PIPE) as outer:
            self.assertEqual(outer.stdout.readline(), b"started\n")
            outer.kill()
        self.assertEqual(survivors(self.tmp.name), [])


if __name__ == "__main__":
    os.environ.pop("PYTHONPATH")  # Nothing may come from the checkout.
    os.environ.pop("PYTHONDONTWRITEBYTECODE")
    with SCRATCH:
        harness.main()
