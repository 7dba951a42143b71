"""Runs the GitHub Action's steps with the variables that a runner gives. Started by check.sh."""

import os
import re
import shutil
from pathlib import Path

import yaml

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
from tools.testing.harness import ROOT, run

ACTION = ROOT / "tools/release/action.sh"


class ActionTest(harness.TestCase):
    def action(self, *arguments, script=ACTION):
        files = {name: self.tmp / name for name in ("GITHUB_OUTPUT", "GITHUB_PATH")}
        for file in files.values():
            file.write_text("")
        return run(script, *arguments, env={"RUNNER_TEMP": self.tmp, **files})

    def written(self, name):
        return (self.tmp / name).read_text().removesuffix("\n")

    def test_installs_a_wheel_or_a_tarball(self):
        tarball, _, wheel = packages()
        for package, output in ((wheel.with_name("*.whl"), wheel), (tarball, "")):
            self.output(self.action("install", package))
            self.assertEqual(self.written("GITHUB_OUTPUT"), f"wheel={output}")
            counted = count_three_gpus(
                "gputwin", env={"PATH": self.written("GITHUB_PATH")}
            )
            self.assertEqual(self.output(counted), "3\n")

    def test_names_what_is_wrong_with_a_package(self):
        for package, expected in (
            (self.tmp / "absent.whl", "but found 0"),
            (packages()[1], "neither a .whl nor a .tar.gz"),
        ):
            result = self.action("install", package)
            self.output(result, 1)
            self.assertIn(expected, result.stderr)
            self.assertEqual(self.written("GITHUB_PATH"), "")

    def test_the_key_follows_the_sources_alone(self):
        keys = []
        for folder, file in (("a", None), ("b", ".git"), ("c", "main.cc")):
            (self.tmp / folder / "tools/release").mkdir(parents=True)
            script = shutil.copy(ACTION, self.tmp / folder / "tools/release")
            if file:
                (self.tmp / folder / file).write_text("new")
            self.output(self.action("key", script=script))
            keys.append(self.written("GITHUB_OUTPUT"))
        self.assertEqual([key == keys[0] for key in keys], [True, True, False])


class WorkflowTest(harness.TestCase):
    """Plays a runner whose cache is empty, so that the condition of every step holds."""

    def play(self, steps, values, env):
        """Runs the steps, and adds their outputs to `values`, which fill in each ${{ NAME }}."""

        def filled(text, values=values):
            return re.sub(r"\$\{\{ (\S+) }}", lambda found: values[found[1]], text)

        for step in steps:
            outputs = {}
            if "run" in step:
                more = {k: filled(v) for k, v in step.get("env", {}).items()}
                outputs = self.play_command(filled(step["run"]), env | more)
            elif not step["uses"].startswith("actions/"):
                folder = self.tmp / step["uses"]
                action = yaml.safe_load((folder / "action.yml").read_text())
                own = {f"inputs.{k}": v["default"] for k, v in action["inputs"].items()}
                self.play(
                    action["runs"]["steps"], own, env | {"GITHUB_ACTION_PATH": folder}
                )
                outputs = {
                    k: filled(v["value"], own) for k, v in action["outputs"].items()
                }
            values |= {f"steps.{step['id']}.outputs.{k}": v for k, v in outputs.items()}

    def play_command(self, script, env):
        """Returns the step's outputs."""
        env["GITHUB_OUTPUT"].write_text("")
        path = ":".join([*env["GITHUB_PATH"].read_text().splitlines(), env["PATH"]])
        self.printed += self.output(
            run("bash", "-ec", script, cwd=self.tmp, env=env | {"PATH": path})
        )
        lines = env["GITHUB_OUTPUT"].read_text().splitlines()
        return dict(line.split("=", 1) for line in lines)

    def test_the_manuals_workflow_passes(self):
        for folder in ("tests", "third_party", "runner"):
            (self.tmp / folder).mkdir()
        (self.tmp / "third_party/gputwin").symlink_to(ROOT)
        shutil.copy(PYTEST_EXAMPLE, self.tmp / "tests/test_gpus.py")
        runner = self.tmp / "runner"
        env = without_an_index(runner) | {"RUNNER_TEMP": runner}
        env["PATH"] += ":" + str(Path(shutil.which("micromamba")).parent)
        env |= {name: runner / name for name in ("GITHUB_OUTPUT", "GITHUB_PATH")}
        # This is the work of actions/setup-python.
        self.output(run(tool("python"), "-m", "venv", runner / "python"))
        env["GITHUB_PATH"].write_text(f"{runner}/python/bin\n")

        self.printed = ""
        (job,) = yaml.safe_load(manual.example("workflow"))["jobs"].values()
        self.play(job["steps"], {}, env)
        self.assertIn("5 passed", self.printed)
        self.assertIn("<testcase ", (self.tmp / "matrix.xml").read_text())


if __name__ == "__main__":
    os.environ.pop("PYTHONPATH")  # Nothing may come from the checkout.
    with SCRATCH:
        harness.main()
