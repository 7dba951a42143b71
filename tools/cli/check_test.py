"""`gputwin check` on the output of real compilers, and beside the vendors' listing tools."""

import json
import os
import pty
import random
import re
import shutil
import subprocess
import zipfile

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
from tools.testing import harness
from tools.testing.harness import LLVM, gputwin

TWO = "gfx1100,gfx90a:xnack+"
OBJECTS = ["gfx1100 code-object", "gfx90a:xnack+ code-object"]
BITCODE = ["gfx1100 bitcode", "gfx90a:xnack+ bitcode"]


def bundle(*flags, **options):
    return hip("k.hipfb", TWO, "--offload-device-only", *flags, **options)


def plain_object():
    return hip("a.o", TWO, "-c", "-fPIC")


def compressed_object():
    return hip("b.o", "gfx1100,gfx942", "-c", "-fPIC", "--offload-compress")


def mixed_library():
    return binaries.shared_library(plain_object(), compressed_object())


def windows_library():
    options = ["/dll", "/noentry", "/force:unresolved", "/out:{}"]
    return built("k.dll", "lld-link", *options, hip("w.obj", TWO, "-c", *WINDOWS))


def cuda_object(mode="-c"):
    return nvcc("n.o", mode, "-arch=sm_80", "-Xcompiler", "-fPIC", source("k.cu"))


def cuda_library():
    return nvcc("libn.so", "-shared", cuda_object())


def fat_binary(target, *flags):
    virtual = target.replace("sm_", "compute_")
    code = f"arch={virtual},code=[{target},{virtual}]"
    return nvcc("k.fatbin", "-fatbin", "-gencode", code, *flags, ptx(target))


def wheel(members):
    path = written("k-1.0-py3-none-any.whl", repr(members).encode())
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("k/__init__.py", "import k\n")
        for name, content in members.items():
            archive.writestr(name, content)
    return path


class CheckTestCase(harness.TestCase):
    def files(self, *arguments, status=0):
        return json.loads(self.output(gputwin("check", "--json", *arguments), status))[
            "files"
        ]

    def units(self, path):
        """The sorted 'TARGET KIND' of each unit's images."""
        return [
            sorted(f"{image['target']} {image['kind']}" for image in unit["images"])
            for file in self.files("--list", path)
            for unit in file["units"]
        ]

    def targets(self, path):
        return sorted(image.split()[0] for unit in self.units(path) for image in unit)

    def verdict(self, path, target, *flags, status):
        return self.files(path, f"--target={target}", *flags, status=status)[0][
            "verdicts"
        ][0]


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


class VerdictTest(CheckTestCase):
    def test_the_text_gives_the_image_or_the_reason_and_the_fix(self):
        targets = "--target=gfx1100,gfx942,gfx90a:xnack-,gfx1201,gfx1399"
        self.assertEqual(
            self.output(gputwin("check", mixed_library(), targets), status=1),
            f"""\
{mixed_library()}
  gfx1100: runs: gfx1100 (code object v6)
  gfx942: partial: 1 of 2 translation units run; unit 1: no code for gfx942, only for gfx1100, gfx90a:xnack+
    fix: compile with --offload-arch=gfx942
  gfx90a:xnack-: does not run: the code is for gfx90a:xnack+, but the GPU is gfx90a:xnack-
    fix: compile with --offload-arch=gfx90a in place of gfx90a:xnack+
  gfx1201: does not run: no code for gfx1201, only for gfx1100, gfx90a:xnack+, gfx942
    fix: compile with --offload-arch=gfx1201
  gfx1399: unknown: gfx1399 is not in the table of targets; the code is for gfx1100, gfx90a:xnack+, gfx942
    fix: compile with --offload-arch=gfx1399
""",
        )

    def test_the_suggested_flags_fix_it(self):
        flag = self.verdict(plain_object(), "gfx90a:xnack-", status=1)["flag"]
        fixed = hip("f.o", "gfx1100", "-c", flag)
        self.assertEqual(
            self.verdict(fixed, "gfx90a:xnack-", status=0)["outcome"], "runs"
        )
        flag = self.verdict(cuda_object(), "sm_75", status=1)["flag"]
        fixed = nvcc("f.fatbin", "-fatbin", *flag.split(), ptx("sm_75"))
        self.assertEqual(self.verdict(fixed, "sm_75", status=0)["outcome"], "runs")

    def test_the_empty_image_from_linking_does_not_count(self):
        self.assertEqual(
            self.verdict(cuda_library(), "sm_86", status=0)["outcome"], "runs"
        )
        self.assertEqual(
            self.verdict(cuda_library(), "sm_75", status=1)["outcome"], "does-not-run"
        )

    def test_jit_depends_on_the_driver(self):
        verdict = self.verdict(cuda_library(), "sm_120", status=0)
        self.assertEqual(verdict["outcome"], "runs-by-jit")
        self.assertRegex(
            verdict["explanation"], r"needs a driver for CUDA 13\.\d or later"
        )
        verdict = self.verdict(cuda_library(), "sm_90", "--cuda-driver=12.4", status=1)
        self.assertEqual(verdict["reason"], "ptx-too-new")

    def test_ptx_rules_agree_with_ptxas(self):
        for code in ("sm_80", "sm_100f", "sm_103f", "sm_120f"):
            for gpu in ("sm_75", "sm_100", "sm_103", "sm_110", "sm_121"):
                compiled = harness.run(
                    harness.peers() / "bin/nvcc",
                    "-cubin",
                    f"-arch={gpu}",
                    ptx(code),
                    "-o",
                    self.tmp / "k.cubin",
                    env={"PATH": "/usr/bin:/bin"},
                )
                ours = gputwin("check", ptx(code), f"--target={gpu}")
                self.assertEqual(
                    ours.returncode, int(compiled.returncode != 0), (code, gpu)
                )

    def test_each_machine_gives_one_verdict_for_each_kind_of_gpu(self):
        machines = [self.kfd_tree("gfx1100:2", "gfx1151"), self.kfd_tree("gfx942")]
        result = gputwin(
            "check", code_object("gfx11-generic"), *(f"--machine={m}" for m in machines)
        )
        lines = self.output(result, status=1).splitlines()
        self.assertEqual(
            lines[1],
            f"  gfx1100 x2 on {machines[0]}: runs: gfx11-generic (code object v6)",
        )
        self.assertEqual(
            lines[2],
            f"  gfx1151 on {machines[0]}: runs: gfx11-generic (code object v6)",
        )
        self.assertRegex(
            lines[3], r"  gfx942\S* on .*: does not run: no code for gfx942"
        )

    def test_a_machine_with_no_gpu_is_a_no(self):
        result = gputwin("check", plain_object(), f"--machine={self.kfd_tree()}")
        self.assertEqual(self.output(result, status=1), "")
        self.assertIn("--target", result.stderr)

    def test_a_file_with_no_device_code_says_so(self):
        result = gputwin("check", harness.GPUTWIN, "--target=gfx1100")
        self.assertEqual(
            self.output(result, status=1), f"{harness.GPUTWIN}: no device code\n"
        )
        self.output(
            gputwin("check", harness.GPUTWIN, plain_object(), "--target=gfx1100")
        )

    def test_bad_usage(self):
        for words in (
            [],
            ["f", "--target=gfx11-generic"],
            ["f", "--target="],
            ["f", "--target=sm_80", "--cuda-driver=new"],
            ["f", "--list", "--target=sm_80"],
        ):
            result = gputwin("check", *words)
            self.assertEqual(self.output(result, status=2), "")
            self.assertNotEqual(result.stderr, "")


class ScanTest(CheckTestCase):
    def test_a_folder_is_walked_once_and_a_bad_file_does_not_stop_it(self):
        library = mixed_library().read_bytes()
        (self.tmp / "lib").mkdir()
        (self.tmp / "lib/libk.so.1").write_bytes(library)
        (self.tmp / "lib/libk.so").symlink_to("libk.so.1")
        (self.tmp / "lib/loop").symlink_to("..")
        (self.tmp / "lib/outside.o").symlink_to(plain_object())
        (self.tmp / "a-cut.so").write_bytes(library[:5000])
        (self.tmp / "README").write_text("text")
        os.mkfifo(self.tmp / "pipe")
        files = self.files(self.tmp, "--target=gfx1100", status=2)
        self.assertEqual(
            [os.path.relpath(file["path"], self.tmp) for file in files],
            ["a-cut.so", "lib/libk.so.1", "lib/outside.o"],
        )
        self.assertRegex(files[0]["error"], "at offset 5000: .* section table")
        self.assertEqual(files[1]["verdicts"][0]["outcome"], "runs")

    def test_a_wheel_is_checked_member_by_member(self):
        library = mixed_library().read_bytes()
        path = wheel(
            {
                "k/cut.so": library[:999],
                "k/é\x1b.so": library,
                "k/n.o": cuda_object().read_bytes(),
            }
        )
        files = self.files(path, "--target=gfx1100", status=2)
        self.assertEqual([file["member"] for file in files][::2], ["k/cut.so", "k/n.o"])
        self.assertIn("at offset 999", files[0]["error"])
        self.assertEqual(
            [file["verdicts"][0]["outcome"] for file in files[1:]],
            ["runs", "does-not-run"],
        )
        self.assertIn(f"{path}(k/é\\x1b.so)\n", gputwin("check", "--list", path).stdout)

    def test_a_wheel_that_expands_without_bound_is_refused(self):
        files = self.files(
            "--list", wheel({"big.so": b"\x7fELF" + bytes(100 << 20)}), status=2
        )
        self.assertIn("200 times the wheel's size", files[0]["error"])

    def test_files_that_cannot_be_read_are_named(self):
        for path, cause in [
            (self.tmp / "absent", "No such file"),
            (source("k.cu"), "not an executable"),
            (written("empty", b""), "empty"),
        ]:
            result = gputwin("check", "--list", path)
            self.output(result, status=2)
            self.assertRegex(result.stderr, f"{path}: .*{cause}")

    def test_progress_is_shown_on_a_terminal_only(self):
        for name in "abc":
            shutil.copy(plain_object(), self.tmp / name)
        self.assertEqual(gputwin("check", "--list", self.tmp).stderr, "")
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        subprocess.run(
            [harness.GPUTWIN, "check", "--list", self.tmp],
            stdout=subprocess.DEVNULL,
            stderr=theirs,
            check=True,
        )
        self.assertRegex(os.read(ours, 4096), rb"^\rreading file 1 of 3")

    def samples(self):
        plain = bundle().read_bytes()
        paths = [
            code_object("gfx11-generic"), bundle(), bundle("--offload-compress"), mixed_library(), windows_library(),
            hip("w.obj", TWO, "-c", *WINDOWS), binaries.openmp("gfx90a,gfx942"), binaries.static_library(cuda_object()),
            cuda_object("-dc"), fat_binary("sm_90"), wheel({"k.hipfb": plain}),
            built("packed.bin", "llvm-offload-binary", "-o", "{}", f"--image=file={code_object('gfx11-generic')},triple=amdgcn-amd-amdhsa,arch=gfx11-generic"),
        ]  # fmt: skip
        return [path.read_bytes() for path in paths] + [
            binaries.compressed_bundle(plain, 1)
        ]

    def scan(self, contents):
        for number, content in enumerate(contents):
            (self.tmp / f"{number:04}").write_bytes(content)
        return self.files(self.tmp, "--target=gfx90a,sm_90", status=2)

    def test_every_cut_file_gives_an_error_with_an_offset(self):
        cuts = [
            whole[:size]
            for whole in self.samples()
            for size in [
                *range(24, 80, 7),
                *range(80, len(whole) - 1, len(whole) // 40),
            ]
        ]
        cubin = nvcc("k.cubin", "-cubin", "-arch=sm_90", ptx("sm_90")).read_bytes()
        cuts += [
            cubin[:30],
            cubin[:-1],
            cubin[:999],
            ptx("sm_90").read_bytes().rstrip()[:-1],
        ]
        files = self.scan(cuts)
        self.assertEqual(len(files), len(cuts))
        for file in files:
            self.assertRegex(file.get("error", file["path"]), r"at offset \d+: ")

    def test_corrupted_files_give_a_verdict_or_an_offset(self):
        generator, contents = random.Random(1), []
        for whole in self.samples():
            starts = [
                0,
                len(whole) - 200,
                *(
                    m.start()
                    for m in re.finditer(
                        rb"__CLANG|CCOB|\x50\xed\x55|\x10\xff\x10|\x7fELF", whole
                    )
                ),
            ]
            for _ in range(150):
                content = bytearray(whole)
                at = generator.choice(starts) + generator.randrange(160)
                content[at : at + 4] = generator.choice(
                    [bytes(4), b"\xff" * 4, generator.randbytes(4)]
                )
                contents.append(content)
        errors = [file["error"] for file in self.scan(contents) if "error" in file]
        self.assertGreater(len(errors), 300)
        for error in errors:
            self.assertRegex(error, r"at offset \d+: [ -~]+$")


if __name__ == "__main__":
    harness.main()
