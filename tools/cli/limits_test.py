"""Each stated limit under a cap on memory and processor time, and failed writes."""

import gzip
import json
import resource
import signal
import struct
import subprocess
import tarfile
import zipfile
import zlib

from tools.testing import harness

MIB = 1 << 20


def capped(*words, memory=1024 * MIB, file_size=resource.RLIM_INFINITY, stdin=None):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_size, file_size))

    command = [harness.GPUTWIN, *words]
    return subprocess.run(
        command,
        preexec_fn=limit,
        stdin=stdin,
        capture_output=True,
        text=True,
        check=False,
    )


def tar_entry(name, content=b""):
    info = tarfile.TarInfo(name)
    info.size = len(content)
    return info.tobuf() + content + bytes(-len(content) % 512)


def bundle(images):
    name = b"hipv4-amdgcn-amd-amdhsa--gfx90a"
    entry = struct.pack("<QQQ", 0, 0, len(name)) + name
    return b"__CLANG_OFFLOAD_BUNDLE__" + struct.pack("<Q", images) + entry * images


class LimitsTest(harness.TestCase):
    def saved(self, content):
        path = self.tmp / "input"
        path.write_bytes(content)
        return path

    def assert_refused(self, result, words):
        self.assertEqual(self.output(result, 2), "")
        self.assertIn(words, result.stderr)

    def test_recordings(self):
        capture = json.loads(
            self.output(harness.gputwin("capture", "--machine=t4", "-o", "-"))
        )
        start = json.dumps(capture)[:-1].encode() + b', "extra": '
        crowded = json.loads(json.dumps(capture))
        crowded["libraries"]["cuda"]["listing"]["devices"] = [{}] * 4097
        zeros = gzip.compress(bytes(MIB))
        nested = b"text"
        for _ in range(5):
            nested = gzip.compress(nested)
        entries = b"".join(tar_entry(f"nodes/{i}") for i in range(1000))
        for words, content in [
            ("limit", zeros * 257),
            ("limit", gzip.compress(b"x" * MIB) * 65),
            ("2000000", start + b"[" + b"0," * 2_000_001 + b"0]}"),
            ("2000000", b"\n" * 2_000_001 + b"x"),
            ("32", start + b"[" * 100_000),
            ("250000", gzip.compress(entries) * 251),
            ("64", tar_entry("a/" * 65 + "b") + bytes(1024)),
            ("4096", json.dumps(crowded).encode()),
            ("4", nested),
        ]:
            with self.subTest(content[:40]):
                result = capped("arch", f"--machine={self.saved(content)}")
                self.assert_refused(result, words)
                self.assertIn("limit", result.stderr)

    def test_a_huge_or_endless_file(self):
        with self.saved(b"").open("wb") as sparse:
            sparse.truncate(64 << 30)
        self.assert_refused(
            capped("arch", f"--machine={sparse.name}", memory=32 * MIB), "limit"
        )
        with open("/dev/zero", "rb") as endless:
            self.assert_refused(capped("arch", "--machine=-", stdin=endless), "limit")

    def test_an_oversized_file_in_a_dump_hides_no_other_gpu(self):
        root = self.kfd_tree("gfx90a", "gfx1030")
        with (root / "sys/class/kfd/kfd/topology/nodes/1/properties").open(
            "wb"
        ) as huge:
            huge.truncate(64 << 30)
        result = capped("arch", f"--machine={root}", memory=32 * MIB)
        self.assertEqual(self.output(result), "gfx1030\n")
        self.assertIn("File too large", result.stderr)

    def test_binaries(self):
        stream = zlib.compress(bundle(1))
        bomb = (
            b"CCOB" + struct.pack("<HHQQQ", 3, 0, 32 + len(stream), 1 << 40, 0) + stream
        )
        for content in (bundle(4097), bomb):
            result = capped("check", "--list", self.saved(content), memory=64 * MIB)
            self.output(result, 2)
            self.assertRegex(result.stderr, r"4096")

    def test_a_wheel_that_expands_too_far(self):
        wheel = self.tmp / "bomb.whl"
        with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("lib.so", b"\x7fELF" + bytes(128 * MIB))
        result = capped("check", "--list", wheel, memory=512 * MIB)
        self.output(result, 2)
        self.assertIn("limit", result.stderr)

    def test_running_out_of_memory(self):
        text = self.saved(b"amdgpu: a line of the kernel log\n" * MIB)
        for words in [
            ["arch", f"--machine={text}"],
            ["capture", f"--machine={text}", "-o", self.tmp / "out.json"],
            ["run", "mi300x:512", "true"],
        ]:
            self.assert_refused(capped(*words, memory=8 * MIB), "out of memory")
        self.assertEqual(list(self.tmp.iterdir()), [text])

    def test_a_capture_that_does_not_fit_leaves_the_old_file(self):
        old = self.saved(b"old")
        result = capped("capture", "--machine=mi210", "-o", old, file_size=1000)
        self.assert_refused(result, f"{old}: File too large")
        self.assertEqual([path.read_bytes() for path in self.tmp.iterdir()], [b"old"])

    def test_a_capture_that_is_killed_as_it_writes_leaves_the_old_file(self):
        source, killer = self.tmp / "kill.c", self.tmp / "kill.so"
        source.write_text(
            "#include <signal.h>\nint fsync(int fd) { return raise(SIGKILL); }"
        )
        self.output(harness.run("cc", "-shared", "-fPIC", source, "-o", killer))
        folder = self.tmp / "out"
        folder.mkdir()
        (folder / "old.json").write_text("old")
        result = harness.gputwin(
            "capture",
            "--machine=mi210",
            "-o",
            folder / "old.json",
            env={"LD_PRELOAD": killer},
        )
        self.output(result, -signal.SIGKILL)
        self.assertEqual([path.read_text() for path in folder.iterdir()], ["old"])


if __name__ == "__main__":
    harness.main()
