"""The shared fakes, as linkers and programs built for the real libraries meet them."""

import re
from pathlib import Path

from tools.testing import harness, simulated

FAKES = harness.ROOT / "fakes/shared"
PROGRAMS = harness.ROOT / "testdata/programs"
SYSTEM = Path("/usr/lib/x86_64-linux-gnu")
PEERS = harness.peers()
CUDA = PEERS / "cuda/targets/x86_64-linux"
CUDA_12 = PEERS / "cuda12/targets/x86_64-linux"
HIP_5 = SYSTEM / "libamdhip64.so.5"
HIP_6 = PEERS / "rocm6/lib/libamdhip64.so.6"
REAL = {
    "libamdhip64.so.5": None,  # It also has what HIP 5.3 to 5.7 added.
    "libamdhip64.so.6": HIP_6,
    "libamdhip64.so.7": HIP_6,
    "libcuda.so.1": CUDA / "lib/stubs/libcuda.so",
    "libcudart.so.12": CUDA_12 / "lib/libcudart.so.12",
    "libcudart.so.13": CUDA / "lib/libcudart.so.13",
    "libhsa-runtime64.so.1": PEERS / "rocm6/lib/libhsa-runtime64.so.1",
    "libnvidia-ml.so.1": CUDA / "lib/stubs/libnvidia-ml.so",
    "libze_loader.so.1": None,
}
MI210 = "AMD Instinct MI210, 64 GiB, 'gfx90a:sramecc+:xnack-'"
HIP_REFUSALS = ["hipErrorOutOfMemory", "hipErrorOutOfMemory", "hipSuccess"]
H100 = "NVIDIA H100 80GB HBM3, 79 GiB, sm_90"


class LibrariesTest(harness.TestCase):
    def exports(self, library, kinds="[^A]"):
        listing = self.output(harness.run("nm", "-D", "--defined-only", library))
        return set(re.findall(rf" {kinds} (\S+)$", listing, re.MULTILINE))

    def test_sonames_and_needs(self):
        for name in [*REAL, "libgputwin_audit.so", "libgputwin_preload.so"]:
            with self.subTest(name):
                headers = self.output(harness.run("objdump", "-p", FAKES / name))
                for needed in re.findall(r"NEEDED +(\S+)", headers):
                    self.assertRegex(needed, r"^(lib(c|m|dl|pthread)\.so|ld-linux)")
                if name in REAL:
                    self.assertEqual(re.findall(r"SONAME +(\S+)", headers), [name])

    def test_exports_are_the_vendors_with_their_versions(self):
        for name, real in REAL.items():
            with self.subTest(name):
                ours = self.exports(FAKES / name)
                self.assertGreater(len(ours), 100)
                if real:
                    self.assertEqual(ours, self.exports(real, kinds="T"))
                else:
                    for symbol in ours:
                        self.assertRegex(symbol, r"^(__|_Z24)?(hip|amd_dbgapi|ze)")

    def test_hip_5_has_only_the_old_entry_point(self):
        def entry_points(library):
            return {s for s in self.exports(library) if "GetDeviceProperties" in s}

        self.assertEqual(entry_points(FAKES / "libamdhip64.so.5"), entry_points(HIP_5))


class ProgramsTest(simulated.TestCase):
    def build(self, source, include, *libraries, compiler="gcc"):
        program = self.tmp / f"program{len(list(self.tmp.iterdir()))}"
        options = ["-w", "-D__HIP_PLATFORM_AMD__", f"-I{include}", "-o", program]
        if compiler == "gcc":
            options.append("-Wl,--allow-shlib-undefined,-z,now")
        self.output(harness.run(compiler, *options, PROGRAMS / source, *libraries))
        return program

    def hip(self, headers, library):
        include = PEERS / f"headers-{headers}/usr/include"
        return self.build("hip_devices.c", include, library)

    def test_hip_6(self):
        program = self.hip("new", HIP_6)
        listed = self.lines(self.on("mi210:2", program))
        self.assertEqual(listed, [MI210, MI210, *HIP_REFUSALS])
        hidden = self.on("mi210:2", program, env={"HIP_VISIBLE_DEVICES": "5"})
        self.assertEqual(self.lines(hidden, 1), ["hipErrorNoDevice"])

    def test_hip_5_on_its_own_runtime_and_a_later_one(self):
        program = self.hip("old", HIP_5)
        for machine in ["mi210-rocm5", "mi210"]:
            listed = self.lines(self.on(machine, program))
            self.assertEqual(listed, [MI210, *HIP_REFUSALS])
        self.assertIn("libamdhip64.so.5", self.on("h100", program).stderr)

    def test_old_layout_from_a_runtime_that_writes_the_new_one(self):
        program = self.hip("old", HIP_6)
        self.assertEqual(self.lines(self.on("mi210", program))[0], MI210)
        machine = "mi210-new-layout"
        self.assertRegex(self.lines(self.on(machine, program))[0], r"MI210, .* ''$")
        for options in [[], ["--source=hip"]]:
            ours = self.on(machine, "offload-arch", *options)
            self.assertEqual(self.lines(ours), ["gfx90a"])

    def test_cuda_driver(self):
        program = self.build("cuda_devices.c", CUDA / "include", REAL["libcuda.so.1"])
        listed = self.lines(self.on("h100:2", program))
        self.assertEqual(listed, [H100, H100, "CUDA_SUCCESS"])
        old = self.on("h100", program, fault="driver-too-old")
        self.assertEqual(self.lines(old, 1), ["CUDA_ERROR_SYSTEM_DRIVER_MISMATCH"])
        lacking = self.on("h100", program, fault="symbol-missing:cuDeviceGetName")
        self.output(lacking, 127)
        self.assertIn("undefined symbol: cuDeviceGetName", lacking.stderr)

    def test_nvcc_with_the_shared_runtime(self):
        nvcc = PEERS / "bin/nvcc"
        program = self.build("launch.cu", PROGRAMS, "-cudart=shared", compiler=nvcc)
        twice = self.on("h100", "sh", "-c", '"$0"; "$0"', program)
        self.assertEqual(
            self.lines(twice),
            [f"{H100}, 132 units, grid 65535", "cudaSuccess", "cudaErrorNotSupported"]
            * 2,
        )
        self.assertEqual(twice.stderr.count("no kernel is executed"), 1)
        without_driver = self.lines(self.on("no-gpu", program), 1)
        self.assertEqual(without_driver, ["cudaErrorInsufficientDriver"])
        hidden = self.on("h100", program, flags=["--env=CUDA_VISIBLE_DEVICES="])
        self.assertEqual(self.lines(hidden, 1), ["cudaErrorNoDevice"])

    def test_cuda_memory_and_shared_state(self):
        libraries = [f"-L{CUDA}/lib/stubs", "-lcuda", "-lnvidia-ml", "-cudart=shared"]
        nvcc = PEERS / "bin/nvcc"
        program = self.build(
            "cuda_memory.cu", CUDA / "include", *libraries, compiler=nvcc
        )
        self.assertEqual(self.lines(self.on("h100:2", program)), ["done"])

    def test_hip_memory(self):
        include = PEERS / "headers-new/usr/include"
        program = self.build("hip_memory.c", include, HIP_6)
        for machine in ["mi210:2", "mi300x-cpx"]:
            self.assertEqual(self.lines(self.on(machine, program)), ["done"])

    def test_limits_are_those_of_nvidias_header(self):
        program = self.build(
            "cuda_limits.cu",
            CUDA / "include",
            *(f"-I{CUDA}/include/cccl", "-cudart=shared"),
            "-DCCCL_DISABLE_CTK_COMPATIBILITY_CHECK",
            compiler=PEERS / "bin/nvcc",
        )
        known = "60 61 62 70 75 80 86 87 88 89 90 100 103 110 120 121"
        for target in [f"sm_{number}" for number in known.split()]:
            listed = self.on(target, program, flags=["--set=cuda=13.0"])
            self.assertEqual(self.lines(listed), [target])

    def test_cuda_12_runtime(self):
        program = self.build(
            "cudart_devices.c",
            CUDA_12 / "include",
            *("-cudart=none", f"-L{CUDA_12}/lib", "-l:libcudart.so.12"),
            compiler=PEERS / "bin/nvcc",
        )
        listed = self.lines(self.on("h100", program))
        self.assertEqual(listed, [f"{H100}, 132 units, grid 65535"])

    def test_nvml(self):
        library = REAL["libnvidia-ml.so.1"]
        program = self.build("nvml_devices.c", CUDA / "include", library)
        listed = self.lines(self.on("t4:3", program))
        self.assertEqual(listed, ["1, 15 GiB, Success"])

    def test_nvml_functions_that_follow_from_others(self):
        library = REAL["libnvidia-ml.so.1"]
        program = self.build("nvml_derived.c", CUDA / "include", library)
        flags = ["--set=temperature=88", "--set=driver=535.183.01"]
        listed = self.lines(self.on("h100-mig+t4:2", program, flags=flags))
        self.assertEqual(listed, ["done"])

    def test_level_zero(self):
        include = PEERS / "headers-new/usr/include"
        program = self.build("ze_devices.c", include, FAKES / "libze_loader.so.1")
        listed = self.lines(self.on("b580", program))
        self.assertEqual(listed, ["Intel(R) Arc(TM) B580 Graphics"])


if __name__ == "__main__":
    harness.main()
