"""The vendors' and LLVM's own programs, under `gputwin run`."""

import re

from tools.testing import harness, simulated
from tools.testing.harness import LLVM

BIN = harness.peers() / "bin"
KERNEL = "__attribute__((global)) void k(int *p) { *p = 1; }\n"


class ListingTest(simulated.TestCase):
    def test_offload_arch(self):
        for machine, targets in {
            "mi300x:8": ["gfx942"] * 8,
            "apu-and-discrete": ["gfx1100", "gfx1036"],
            "h100:2": ["sm_90"] * 2,
            "no-gpu": [],
        }.items():
            with self.subTest(machine):
                theirs = self.on(machine, LLVM / "offload-arch")
                self.assertEqual(self.lines(theirs), targets)
                self.assertEqual(self.on(machine, "offload-arch").stdout, theirs.stdout)

    def test_offload_arch_differs_only_in_naming_intel_gpus_for_clang(self):
        product = "Intel(R) Arc(TM) B580 Graphics"
        for machine, others in {"b580": [], "mixed": ["gfx1100", "sm_89"]}.items():
            theirs = self.lines(self.on(machine, LLVM / "offload-arch"))
            self.assertEqual(theirs, [product, *others])
            ours = self.lines(self.on(machine, "offload-arch"))
            self.assertEqual(ours, [*others, "bmg_g21"])

    def test_llvm_offload_device_info(self):
        for machine, names in {
            "mi300x:2": ["gfx942"] * 2,
            "rtx4090": ["NVIDIA GeForce RTX 4090"],
            "b580": [],
            "mixed": ["gfx1100", "NVIDIA GeForce RTX 4090"],
        }.items():
            with self.subTest(machine):
                theirs = self.output(self.on(machine, BIN / "llvm-offload-device-info"))
                listed = re.findall(r"^Name: (.*)", theirs, re.MULTILINE)
                self.assertEqual(listed, [*names, "Virtual Host Device"])
                ours = self.on(machine, "llvm-offload-device-info")
                self.assertEqual(self.output(ours), theirs)

    def test_llvm_offload_device_info_differs_only_in_telling_parts_apart(self):
        for machine in ["mi300x-cpx", "a100-mig"]:
            theirs, ours = (
                re.sub(r"UID: .*", "", self.output(self.on(machine, program)))
                for program in [
                    BIN / "llvm-offload-device-info",
                    "llvm-offload-device-info",
                ]
            )
            self.assertEqual(ours, theirs)

    def test_rocminfo(self):
        for machine, targets in {
            "mi300x-cpx": ["gfx942"] * 8,
            "mi210-rocm5": ["gfx90a"],
            "radeon780m": ["gfx1103"],
            "mixed": ["gfx1100"],
            "wsl-rx7900xtx": ["gfx1100"],
        }.items():
            with self.subTest(machine):
                ours = self.on(machine, "rocminfo")
                theirs = self.on(machine, BIN / "rocminfo-new")
                listed = re.findall(r"^  Name: +(gfx\w+)", theirs.stdout, re.MULTILINE)
                self.assertEqual(listed, targets)
                self.assertEqual(self.output(ours), self.output(theirs))

    def test_rocminfo_with_no_amd_gpu(self):
        # It needs the ROCr that it brings, which the preloaded library shuts out.
        self.isolation = "namespace"
        for machine in ["h100", "b580"]:
            theirs = self.output(self.on(machine, BIN / "rocminfo-new"), 1)
            self.assertEqual(self.output(self.on(machine, "rocminfo"), 1), theirs)

    def test_older_rocminfo(self):
        text = self.output(self.on("mi210:2", "/usr/bin/rocminfo"))
        self.assertEqual(len(re.findall(r"Name: +gfx90a ", text)), 2)

    def test_rocm_agent_enumerator(self):
        old = self.on("mi210:2", "/usr/bin/rocm_agent_enumerator")
        self.assertEqual(self.lines(old), ["gfx000", "gfx90a", "gfx90a"])
        new = self.on("mi355x:2", BIN / "rocm_agent_enumerator-new")
        self.assertEqual(self.lines(new), ["gfx950", "gfx950"])


class SeccompListingTest(ListingTest):
    isolation = "seccomp"


class PreloadedListingTest(ListingTest):
    isolation = "preload"


class CompilerTest(simulated.TestCase):
    def setUp(self):
        super().setUp()
        self.source = self.tmp / "k.cu"
        self.source.write_text(KERNEL)

    def test_clang(self):
        # With no CUDA toolkit to ask, clang would choose too old a version of PTX.
        for machine, flags, target in [
            ("rx9070xt", ["-xhip"], "amdgcn-amd-amdhsa--gfx1201"),
            ("h100", ["-xcuda", "--cuda-feature=+ptx78"], ".target sm_90"),
        ]:
            result = self.on(
                *(machine, LLVM / "clang", *flags, "--offload-arch=native"),
                *("-nogpulib", "-nogpuinc", "--offload-device-only", "-S", "-o-"),
                self.source,
            )
            self.assertIn(target, self.output(result))

    def test_nvcc(self):
        cubin = self.tmp / "k.cubin"
        command = [BIN / "nvcc", "-arch=native", "-cubin", self.source, "-o", cubin]
        self.output(self.on("rtx4090", *command))
        self.assertIn(
            "sm_89", self.output(harness.run(self.cuobjdump(), "-lelf", cubin))
        )

    def cuobjdump(self):
        return harness.peers() / "cuda/bin/cuobjdump"

    def cmake(self, machine, project, *options):
        (self.tmp / "CMakeLists.txt").write_text(
            f"cmake_minimum_required(VERSION 3.25)\n{project}\n"
        )
        build = self.tmp / "build"
        self.output(self.on(machine, "cmake", "-S", self.tmp, "-B", build, *options))
        self.output(self.on(machine, "cmake", "--build", build))
        return build / "libk.a"

    def test_nvcc_through_cmake(self):
        library = self.cmake(
            "b200",
            "project(k CUDA)\nadd_library(k k.cu)",
            f"-DCMAKE_CUDA_COMPILER={BIN}/nvcc",
            *("-DCMAKE_CUDA_ARCHITECTURES=OFF", "-DCMAKE_CUDA_FLAGS=-arch=native"),
        )
        images = self.output(harness.run(self.cuobjdump(), "-lelf", library))
        self.assertEqual(re.findall(r"sm_\d+", images), ["sm_100"])

    def test_clang_through_cmake(self):
        (self.tmp / "k.cc").write_text(
            "struct dim3 { unsigned x, y, z; };\n"
            'extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, '
            "unsigned long, void *);\n" + KERNEL
        )
        library = self.cmake(
            "mi300x",
            "project(k CXX)\nadd_library(k k.cc)\ntarget_compile_options(k PRIVATE "
            "-xhip -nogpulib -nogpuinc --offload-arch=native)",
            f"-DCMAKE_CXX_COMPILER={LLVM}/clang++",
        )
        self.assertIn(b"amdgcn-amd-amdhsa--gfx942", library.read_bytes())


if __name__ == "__main__":
    harness.main()
