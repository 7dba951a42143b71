"""`gputwin check --list` on the output of real compilers, beside the vendors' tools."""

import re
import shutil

from tools.cli import binaries
from tools.cli.binaries import (
    WINDOWS,
    built,
    code_object,
    hip,
    nvcc,
    ptx,
    source,
    written,
)
from tools.cli.check_cases import (
    BITCODE,
    OBJECTS,
    TWO,
    CheckTestCase,
    bundle,
    compressed_object,
    cuda_library,
    cuda_object,
    fat_binary,
    mixed_library,
    plain_object,
    windows_library,
)
from tools.testing import harness
from tools.testing.harness import LLVM


class AmdListingTest(CheckTestCase):
    def test_code_objects_of_each_version(self):
        for version in (4, 5, 6):
            path = code_object(
                "gfx90a:sramecc-:xnack+", f"-mcode-object-version={version}"
            )
            image = self.files("--list", path)[0]["units"][0]["images"][0]
            self.assertEqual(image["target"], "gfx90a:sramecc-:xnack+")
            self.assertEqual(image["code_object_version"], version)

    def test_bundles_of_every_version_agree_with_the_bundler(self):
        plain, zstd = bundle().read_bytes(), bundle("--offload-compress").read_bytes()
        paths = [
            bundle(),
            bundle("--offload-compress"),
            bundle("--offload-compress", bundle_version=2),
        ]
        paths += [
            written("zlib", binaries.compressed_bundle(plain, v)) for v in (1, 2, 3)
        ]
        size = int.from_bytes(zstd[16:24], "little")
        paths.append(
            written("v1", binaries.compressed_bundle(bytes(size), 1, zstd[32:]))
        )
        for path in paths:
            with self.subTest(path.read_bytes()[:8]):
                self.assertEqual(self.units(path), [OBJECTS])
                ids = self.output(
                    harness.run(
                        LLVM / "clang-offload-bundler",
                        "--list",
                        "--type=o",
                        f"--input={path}",
                    )
                )
                self.assertEqual(
                    self.targets(path), sorted(re.findall(r"--(gfx\S+)", ids))
                )
        row = b"".join(path.read_bytes() for path in paths * 2)
        self.assertEqual(self.units(written("row", row)), [OBJECTS] * len(paths) * 2)

    def test_objects_and_libraries_agree_with_objdump(self):
        library = binaries.shared_library(
            plain_object(), hip("c.o", "gfx11-generic", "-c", "-fPIC")
        )
        self.assertEqual(self.units(library), [OBJECTS, ["gfx11-generic code-object"]])
        for path in (plain_object(), compressed_object(), library):
            copy = shutil.copy(path, self.tmp)  # It writes files beside its input.
            listing = self.output(
                harness.run(LLVM / "llvm-objdump", "--offloading", copy)
            )
            self.assertEqual(
                self.targets(path), sorted(re.findall(r"--(gfx\S+)", listing))
            )

    def test_plain_and_compressed_bundles_share_a_section(self):
        expected = [OBJECTS, ["gfx1100 code-object", "gfx942 code-object"]]
        objects = (plain_object(), compressed_object())
        program = built(
            "k",
            "clang",
            source("main.c"),
            *objects,
            "-Wl,--unresolved-symbols=ignore-all",
            "-o",
            "{}",
        )
        stripped = built(
            "libk.so", "llvm-objcopy", "--strip-sections", mixed_library(), "{}"
        )
        for path in (
            mixed_library(),
            program,
            stripped,
            binaries.static_library(*objects),
        ):
            self.assertEqual(self.units(path), expected, path)

    def test_relocatable_code_on_linux_and_windows(self):
        for host in ((), WINDOWS):
            for driver in ("--no-offload-new-driver", "--offload-new-driver"):
                path = hip("rdc.o", TWO, "-c", "-fgpu-rdc", driver, *host)
                self.assertEqual(self.units(path), [BITCODE], (host, driver))

    def test_windows_objects_and_libraries(self):
        coff = hip("w.obj", TWO, "-c", *WINDOWS)
        archive = built("k.lib", "llvm-lib", "/out:{}", coff)
        for path in (coff, archive, windows_library()):
            self.assertEqual(self.units(path), [OBJECTS], path)

    def test_openmp_agrees_with_objdump(self):
        unlinked = binaries.openmp("gfx90a,gfx942")
        options = [
            "--host-triple=x86_64-unknown-linux-gnu",
            "--linker-path=/usr/bin/ld",
            "--device-compiler=-nogpulib",
            "--device-linker=--unresolved-symbols=ignore-all",
        ]
        linked = built(
            "libomp.so",
            "clang-linker-wrapper",
            *options,
            "-shared",
            unlinked,
            "-o",
            "{}",
        )
        for path, kind in ((unlinked, "bitcode"), (linked, "code-object")):
            self.assertEqual(self.units(path), [[f"gfx90a {kind}", f"gfx942 {kind}"]])
            listing = self.output(
                harness.run(LLVM / "llvm-objdump", "--offloading", path)
            )
            self.assertEqual(
                self.targets(path), sorted(re.findall(r"arch +(\S+)", listing))
            )


class NvidiaListingTest(CheckTestCase):
    def assert_agrees_with_cuobjdump(self, path):
        listing = harness.run(
            harness.peers() / "cuda/bin/cuobjdump", "-lelf", "-lptx", path
        )
        theirs = re.findall(r"\.sm_(\d+a?)f?\.(cubin|ptx)", self.output(listing))
        # It leaves the `f` off a cubin's name.
        ours = re.findall(r"_(\d+a?)f? (cubin|ptx)", str(self.units(path)))
        self.assertEqual(sorted(ours), sorted(theirs))

    def test_every_variant_bare_and_in_a_fat_binary(self):
        for number in ("75", "90", "90a", "100", "100a", "100f", "121"):
            with self.subTest(number):
                target, images = (
                    f"sm_{number}",
                    [f"compute_{number} ptx", f"sm_{number} cubin"],
                )
                cubin = nvcc("k.cubin", "-cubin", f"-arch={target}", ptx(target))
                self.assertEqual(
                    self.units(ptx(target)) + self.units(cubin),
                    [images[:1], images[1:]],
                )
                self.assertEqual(self.units(fat_binary(target)), [images])
                self.assert_agrees_with_cuobjdump(fat_binary(target))

    def test_compression_hides_neither_targets_nor_emptiness(self):
        empty = written("e.ptx", b".version 9.0\n.target sm_80\n.address_size 64\n")
        for mode in ("none", "speed", "size"):
            flags = ("-Xfatbin", "-compress-all", f"--compress-mode={mode}")
            self.assertEqual(
                self.units(fat_binary("sm_80", *flags)),
                [["compute_80 ptx", "sm_80 cubin"]],
            )
            paths = (
                fat_binary("sm_80", *flags),
                nvcc("e.fatbin", "-fatbin", "-arch=sm_80", *flags, empty),
            )
            self.assertEqual(
                [file["units"][0]["empty"] for file in self.files("--list", *paths)],
                [False, True],
                mode,
            )

    def test_objects_and_libraries(self):
        both = ["compute_80 ptx", "sm_80 cubin"]
        device_linked = nvcc("libr.so", "-shared", "-arch=sm_80", cuda_object("-dc"))
        for path, expected in [
            (cuda_object(), [both]),
            (cuda_object("-dc"), [both]),
            (binaries.static_library(cuda_object()), [both]),
            (cuda_library(), [["sm_75 cubin"], both]),
            (device_linked, [["sm_80 cubin"]]),
        ]:
            self.assertEqual(self.units(path), expected)
            self.assert_agrees_with_cuobjdump(path)

    def test_a_relocatable_cubin_with_memory_that_is_not_in_the_file(self):
        text = (
            ptx("sm_90").read_bytes()
            + b".visible .global .b8 big[1000000];\n.visible .shared .b8 tile[40000];\n"
        )
        cubin = nvcc(
            "k.cubin", "-cubin", "-rdc=true", "-arch=sm_90", written("k.ptx", text)
        )
        self.assertEqual(self.units(cubin), [["sm_90 cubin"]])

    def test_offload_binaries_of_each_kind(self):
        cubin = nvcc("k.cubin", "-cubin", "-arch=sm_90", ptx("sm_90"))
        images = {
            "sm_90": cubin,
            "sm_75": written("k.s", ptx("sm_75").read_bytes()),
            "sm_100": fat_binary("sm_100"),
        }
        options = [
            f"--image=file={path},triple=nvptx64-nvidia-cuda,arch={arch},kind=cuda"
            for arch, path in images.items()
        ]
        packed = built("packed.bin", "llvm-offload-binary", "-o", "{}", *options)
        self.assertEqual(
            self.targets(packed), ["compute_100", "compute_75", "sm_100", "sm_90"]
        )


if __name__ == "__main__":
    harness.main()
