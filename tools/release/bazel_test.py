"""Uses gputwin from another workspace and from another module. Started by check.sh."""

import shutil
import subprocess
from pathlib import Path

from docs import manual
from tools.testing import harness
from tools.testing.harness import ROOT

CAPTURE = 'capture = "//:machine.json"'
BUILD = f"""{manual.example("constants")}
genrule(
    name = "list",
    outs = ["list.txt"],
    cmd = "echo '{{}}' >$@".format([AMD_TARGETS, NVIDIA_TARGETS, CLANG_FLAGS]),
)
cc_binary(name = "user", srcs = ["user.cc"], deps = ["@gputwin//src:detection"])
"""
USER = """#include <cstdio>
#include "src/host/system_host.h"
#include "src/inventory/inventory.h"
int main() {
  for (const auto& gpu : gputwin::Detect(*gputwin::NewSystemHost(), {}).devices)
    std::puts(std::string(gpu.target()).c_str());
}
"""


def forwarding(file, *rules):
    """The files of a rule set whose rules are those built into Bazel 7."""
    text = "".join(f"def {r}(**kwargs):\n    native.{r}(**kwargs)\n" for r in rules)
    return {file: text, str(Path(file).with_name("BUILD")): ""}


# Bazel's own modules come from a registry. These stand in for them without a network.
STAND_INS = {
    "apple_support": {},
    "buildozer": {},
    "protobuf": {},
    "rules_cc": forwarding(
        "cc/defs.bzl",
        "cc_binary",
        "cc_library",
        "cc_test",
        "cc_toolchain",
        "cc_toolchain_suite",
    ),
    "rules_java": {},
    "rules_license": {},
    "rules_proto": {},
    "rules_python": forwarding("python/defs.bzl", "py_binary", "py_library", "py_test"),
    "rules_shell": forwarding("shell/sh_test.bzl", "sh_test"),
    "zlib": {},
}
PLATFORMS = """module(name = "platforms")
use_repo(use_extension("//host:extension.bzl", "host_platform"), "host_platform")
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


class DependentTest(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.user = self.tmp / "user"
        (self.tmp / "gputwin").symlink_to(ROOT)
        self.options = [
            "common --experimental_repository_disable_download",
            f"common --repo_env=GPUTWIN={harness.GPUTWIN}",
            "build --cxxopt=-std=c++20 --incompatible_strict_action_env",
            "build --disk_cache=~/.cache/gputwin/disk --dynamic_mode=off",
            # The sandbox's own /tmp would hide a checkout that lies there.
            "build --noincompatible_sandbox_hermetic_tmp",
        ]
        version = (ROOT / ".bazelversion").read_text()
        write(self.user, {"BUILD": BUILD, "user.cc": USER, ".bazelversion": version})
        self.addCleanup(self.bazel, "clean", "--expunge")

    def bazel(self, *arguments):
        write(self.user, {".bazelrc": "\n".join(self.options)})
        command = [ROOT / "bazelw", *arguments]
        return subprocess.run(
            command, cwd=self.user, capture_output=True, text=True, check=False
        )

    def targets_of(self, *machine):
        self.output(
            harness.gputwin("capture", *machine, "-o", self.user / "machine.json")
        )
        return self.bazel("build", "//:list")

    def declare(self, file, example, attributes):
        write(self.user, {file: example.replace('"gpus")', f'"gpus", {attributes})')})

    def check_gpu_targets(self, file, example):
        write(self.user, {file: example})
        self.output(self.bazel("build", "--repo_env=GPUTWIN_MACHINE=t4", "//:list"))
        self.assertIn(
            '[[], ["sm_75"], ', (self.user / "bazel-bin/list.txt").read_text()
        )
        self.declare(file, example, CAPTURE)
        for machine, expected in (
            ("mi300x:8", '[["gfx942"], [], ["--offload-arch=gfx942"]]\n'),
            ("h100", '[[], ["sm_90"], ["--offload-arch=sm_90"]]\n'),
        ):
            self.output(self.targets_of("--machine", machine))
            self.assertEqual((self.user / "bazel-bin/list.txt").read_text(), expected)

    def test_workspace(self):
        self.options.append("common --noenable_bzlmod")
        example = manual.example("workspace")
        self.check_gpu_targets("WORKSPACE", example)
        self.output(self.bazel("build", "--nobuild", "//:user"))
        failed = self.targets_of(
            "--machine=windows-hip6", "--fault=call-crashes:hipGetDeviceCount"
        )
        self.output(failed, 1)
        self.assertRegex(failed.stderr, r"(?s)gputwin found no target.*SIGSEGV.*fix:")
        self.declare("WORKSPACE", example, f'machines = ["t4", "mi210"], {CAPTURE}')
        self.output(self.targets_of("--machine=h100"))
        listed = (self.user / "bazel-bin/list.txt").read_text()
        self.assertIn('[["gfx90a"], ["sm_75", "sm_90"], ', listed)

    def test_module(self):
        write(self.user, {"MODULE.bazel": ""})
        ask = self.bazel("info", "--noenable_bzlmod", "install_base")
        shutil.copytree(
            Path(self.output(ask).strip(), "platforms"), self.tmp / "platforms"
        )
        write(self.tmp / "platforms", {"MODULE.bazel": PLATFORMS})
        for name, files in STAND_INS.items():
            write(self.tmp / name, {"MODULE.bazel": f'module(name = "{name}")'} | files)
        self.options += [
            f"common --noenable_workspace --lockfile_mode=off --registry=file://{self.tmp}",
            *(
                f"common --override_module={n}={self.tmp / n}"
                for n in (*STAND_INS, "platforms")
            ),
        ]
        self.check_gpu_targets("MODULE.bazel", manual.example("module"))
        self.output(self.bazel("build", "//:user"))
        listed = harness.on_real_runtimes("gfx90a:2", self.user / "bazel-bin/user")
        self.assertEqual(self.output(listed), "gfx90a\n" * 2)
        self.output(self.bazel("build", "--nobuild", "@gputwin//tools:gputwin"))


if __name__ == "__main__":
    harness.main()
