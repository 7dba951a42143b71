"""Dumps in every root and wrapping, damaged and oversized input, and writing."""

import gzip
import io
import lzma
import shutil
import tarfile
import zipfile

from tools.testing import harness

KFD = "sys/devices/virtual/kfd/kfd"
BOTH = "gfx90a\ngfx1030\n"


def tar_of(entries):
    """Bytes are a file's content, and a string is a link's target."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as tar:
        for name, content in entries.items():
            info = tarfile.TarInfo(name)
            if isinstance(content, str):
                info.type, info.linkname = tarfile.SYMTYPE, content
                tar.addfile(info)
            else:
                info.size = len(content)
                tar.addfile(info, io.BytesIO(content))
    return packed.getvalue()


class DumpsTest(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.root = self.kfd_tree("gfx90a", "gfx1030")

    def arch(self, machine):
        return harness.gputwin("arch", f"--machine={machine}")

    def saved(self, content, name="report"):
        (self.tmp / name).write_bytes(content)
        return self.tmp / name

    def refusal(self, content):
        result = self.arch(self.saved(content))
        self.output(result, 2)
        self.assertIn("report: ", result.stderr)
        return result.stderr

    def capture(self):
        command = ("capture", f"--machine={self.root}", "-o", "-")
        return self.output(harness.gputwin(*command)).encode()

    def test_any_root_in_any_wrapping(self):
        below = [".", "sys", f"{KFD}/..", KFD, f"{KFD}/topology"]
        roots = dict.fromkeys([*below, f"{KFD}/topology/nodes"], BOTH)
        roots[f"{KFD}/topology/nodes/2"] = "gfx1030\n"
        for number, (root, expected) in enumerate(roots.items()):
            wrapper = self.tmp / f"wrapper{number}"
            inner = wrapper / "größe" / "dump"
            shutil.copytree(self.root / root, inner, symlinks=True)
            machines = [inner, wrapper]
            for form, folder in (("tar", inner), ("gztar", wrapper), ("zip", wrapper)):
                machines.append(shutil.make_archive(f"{wrapper}{form}", form, folder))
            for machine in machines:
                with self.subTest(root=root, machine=machine):
                    self.assertEqual(self.output(self.arch(machine)), expected)

    def test_a_capture_in_any_wrapping(self):
        capture = self.capture()
        zipped = io.BytesIO()
        with zipfile.ZipFile(zipped, "w") as archive:
            archive.writestr("gpu.json.gz", gzip.compress(capture))
        # A zstd frame with one block that is stored as it is.
        block = (len(capture) << 3 | 1).to_bytes(3, "little")
        for content in (
            gzip.compress(capture[:99]) + gzip.compress(capture[99:]),
            lzma.compress(capture),
            b"\x28\xb5\x2f\xfd\x00\x40" + block + capture,
            zipped.getvalue(),
            capture.decode().replace("\n", "\r\n").encode("utf-16"),
            b"My machine:\n```json\n" + capture + b"```\n",
        ):
            self.assertEqual(self.output(self.arch(self.saved(content))), BOTH)
        piped = harness.gputwin("arch", "--machine=-", stdin=capture.decode())
        self.assertEqual(self.output(piped), BOTH)

    def test_nothing_leads_out_of_a_dump(self):
        outside = self.root / KFD / "topology/nodes/1"
        archive = tar_of(
            {
                "nodes/1": str(outside),
                "nodes/2/properties": "../" * 20 + f"{outside}/properties",
                "nodes/3/loop": "..",
                "../../nodes/3/properties": b"gfx_target_version 110000\n",
            }
        )
        self.assertEqual(self.output(self.arch(self.saved(archive))), "gfx1100\n")
        folder = self.tmp / "dump/nodes"
        shutil.copytree(self.root / KFD / "topology/nodes/2", folder / "2")
        (folder / "1").symlink_to(outside)
        self.assertEqual(self.output(self.arch(folder)), "gfx1030\n")

    def test_damage_is_placed(self):
        node = {"nodes/1/properties": b"gfx_target_version 90010\n" * 99}
        packed = gzip.compress(tar_of(node))
        self.assertIn("cut short", self.refusal(packed[:-20]))
        self.assertIn("at byte", self.refusal(packed[:-8] + b"\0" * 8))
        self.assertIn("/nodes/1/properties", self.refusal(tar_of(node)[:900]))
        self.assertIn("damaged", self.refusal(lzma.compress(tar_of(node))[:-40]))
        self.assertRegex(self.refusal(self.capture()[:900]), r"line \d+")
        self.assertIn("only links", self.refusal(tar_of({"kfd/kfd": "../../x"})))
        two = {f"{name}/{path}": text for name in "ab" for path, text in node.items()}
        self.assertIn("more than one machine", self.refusal(tar_of(two)))

    def test_limits(self):
        nested = b"text"
        for _ in range(5):
            nested = gzip.compress(nested)
        for content in (
            nested,
            gzip.compress(bytes(1 << 20)) * 257,
            tar_of({"a/" * 65 + "b": b""}),
            b"\n" * 2_000_001 + b"x",
        ):
            self.assertIn("which is the limit", self.refusal(content))

    def test_a_failed_capture_leaves_the_old_file(self):
        old = self.saved(b"old", "old.json")
        broken = self.saved(b"no machine")
        self.output(harness.gputwin("capture", f"--machine={broken}", "-o", old), 2)
        self.assertEqual(old.read_bytes(), b"old")
        missing = self.tmp / "none/a.json"
        result = harness.gputwin("capture", f"--machine={self.root}", "-o", missing)
        self.output(result, 2)
        self.assertIn(f"{missing}: No such file", result.stderr)


if __name__ == "__main__":
    harness.main()
