"""gputwin loads the file that the system's loader gives to a program."""

import json
import shutil

from tools.testing import harness

PRINT_LOADED = r"""
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
int main(int argc, char** argv) {
  void* library = dlopen(argv[1], RTLD_LAZY);
  struct link_map* map;
  if (!library || dlinfo(library, RTLD_DI_LINKMAP, &map)) return 1;
  fputs(map->l_name, stdout);
}
"""
CUDA = "libcuda.so.1"
HIP = "libamdhip64.so.7"
LEVELS = ["x86-64-v2", "x86-64-v3", "x86-64-v4", "x86-64-v9"]
NO_ROCM = dict.fromkeys(
    ["ROCM_PATH", "HIP_PATH", "VIRTUAL_ENV", "CONDA_PREFIX", "PYTHONPATH", "HOME"], ""
)


class SearchTest(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.program = self.tmp / "program"
        self.compile(PRINT_LOADED, "-o", self.program, "-ldl")
        self.mounts = {}

    def compile(self, source, *options):
        self.output(harness.run("cc", "-xc", "-", *options, stdin=source))

    def install(self, *paths):
        for path in (self.tmp / path for path in paths):
            path.parent.mkdir(parents=True, exist_ok=True)
            source = "int cuInit(void) { return 100; }"
            self.compile(source, "-shared", f"-Wl,-soname,{path.name}", "-o", path)

    def start(self, *command, env):
        mounts = [f"mount --bind {new} {old}" for old, new in self.mounts.items()]
        script = " && ".join([*mounts, 'exec "$@"'])
        private = ["unshare", "-rm", "sh", "-c", script, "-"]
        return harness.run(*private, *command, env=NO_ROCM | env, cwd=self.tmp)

    def candidates(self, library, env):
        result = self.start(harness.GPUTWIN, "capture", "--no-redact", "-o=-", env=env)
        return json.loads(self.output(result))["libraries"][library]["candidates"]

    def assert_same_as_loader(self, **env):
        theirs = self.tmp / self.output(self.start(self.program, CUDA, env=env))
        self.assertEqual(self.tmp / self.candidates("cuda", env)[0], theirs)
        return str(theirs.relative_to(self.tmp))

    def use_cache_of(self, *folders):
        """Gives the test a loader's cache of its own."""
        configuration, cache = self.tmp / "ld.so.conf", self.tmp / "ld.so.cache"
        configuration.write_text("".join(f"{self.tmp / f}\n" for f in folders))
        (self.tmp / "aux").mkdir(exist_ok=True)
        self.mounts["/var/cache/ldconfig"] = self.tmp / "aux"
        ldconfig = ["/sbin/ldconfig", "-X", "-f", configuration, "-C", cache]
        self.output(self.start(*ldconfig, env={}))
        self.mounts["/etc/ld.so.cache"] = cache

    def test_the_toolkits_stubs_do_not_hide_the_driver(self):
        self.install("stubs/libcuda.so", f"driver/{CUDA}")
        on_path = self.assert_same_as_loader(LD_LIBRARY_PATH="stubs:driver")
        self.assertEqual(on_path, f"driver/{CUDA}")
        self.use_cache_of("driver")
        self.assertEqual(self.assert_same_as_loader(LD_LIBRARY_PATH="stubs"), on_path)

    def test_separators_and_empty_entries(self):
        self.install(CUDA, f"a/{CUDA}", f"b/{CUDA}")
        self.use_cache_of("b")
        found = [
            self.assert_same_as_loader(LD_LIBRARY_PATH=path)
            for path in ["none;a", "a/:b", ":a", "none::a", "none:", "", "none"]
        ]
        self.assertEqual(set(found), {CUDA, f"a/{CUDA}", f"b/{CUDA}"})

    def test_glibc_hwcaps_on_the_path_and_in_the_cache(self):
        self.install(*(f"a/glibc-hwcaps/{level}/{CUDA}" for level in LEVELS))
        self.install(f"a/{CUDA}")
        for level in reversed(LEVELS):
            self.use_cache_of("a")
            for path in ["a", ""]:
                self.assert_same_as_loader(LD_LIBRARY_PATH=path)
            shutil.rmtree(self.tmp / "a/glibc-hwcaps" / level)

    def test_a_level_that_is_switched_off_is_not_searched(self):
        self.install(*(f"a/glibc-hwcaps/{level}/{CUDA}" for level in LEVELS))
        self.install(f"a/{CUDA}")
        for feature in ["AVX512F", "AVX2", "SSE4_2"]:
            self.assert_same_as_loader(
                LD_LIBRARY_PATH="a", GLIBC_TUNABLES=f"glibc.cpu.hwcaps=-{feature}"
            )

    def test_a_file_at_which_the_loader_stops_is_reported(self):
        self.install(f"a/{CUDA}", f"b/{CUDA}")
        env = {"LD_LIBRARY_PATH": "a:b"}
        first = self.tmp / "a" / CUDA
        whole = first.read_bytes()
        for content, stops in [(whole[:4] + b"\1" + whole[5:], False), (b"", True)]:
            first.write_bytes(content)
            self.output(self.start(self.program, CUDA, env=env), int(stops))
            result = self.start(
                harness.GPUTWIN, "arch", "--source=cuda", "--json", env=env
            )
            severities = {
                finding["code"]: finding["severity"]
                for finding in json.loads(result.stdout)["findings"]
            }
            self.assertEqual(severities["runtime-load-failed"] != "note", stops)

    def test_rocm_releases_below_opt_rocm_come_newest_first(self):
        self.install(*(f"opt/rocm/core-{v}/lib/{HIP}" for v in ["7.9", "7.10"]))
        self.mounts["/opt"] = self.tmp / "opt"
        self.assertEqual(
            self.candidates("hip", {})[-2:],
            [f"/opt/rocm/core-{v}/lib/{HIP}" for v in ["7.10", "7.9"]],
        )

    def test_rocm_from_pip(self):
        packages = "venv/lib/python3.12/site-packages"
        self.install(f"{packages}/_rocm_sdk_core/lib/{HIP}", "venv/bin/python3")
        for env in [
            {"VIRTUAL_ENV": self.tmp / "venv"},
            {"PATH": f"{self.tmp}/venv/bin:/usr/bin:/bin"},
            {"PYTHONPATH": self.tmp / packages},
        ]:
            self.assertEqual(
                self.candidates("hip", env)[-1:],
                [f"{self.tmp}/{packages}/_rocm_sdk_core/lib/{HIP}"],
            )


if __name__ == "__main__":
    harness.main()
