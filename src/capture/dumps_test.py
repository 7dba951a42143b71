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
NODES = {1: b"gfx_target_version 90010\n", 2: b"gfx_target_version 100300\n"}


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

    def test_an_archive_cut_anywhere_is_refused_or_whole(self):
        nodes = {f"nodes/{n}/properties": text for n, text in NODES.items()}
        zipped = io.BytesIO()
        with zipfile.ZipFile(zipped, "w") as archive:
            for name, text in nodes.items():
                archive.writestr(name, text)
        whole = zipped.getvalue()
        cuts = [whole[:size] for size in range(4, len(whole), 7)]
        cuts.append(whole[: whole.rindex(b"PK\3\4")])
        for cut in cuts:
            result = self.arch(self.saved(cut))
            self.assertIn((result.returncode, result.stdout), [(0, BOTH), (2, "")])
        for size in range(512, 2049, 512):
            cut = tar_of(nodes)[:size]
            self.assertIn("damaged archive", self.refusal(cut))
            self.assertIn("damaged archive", self.refusal(gzip.compress(cut)))
        # One block of zeros is enough for an end mark.
        self.assertEqual(self.output(self.arch(self.saved(tar_of(nodes)[:2560]))), BOTH)

    def test_two_machines_are_refused_and_two_copies_are_not(self):
        slot = b"PCI_CLASS=30000\nPCI_SLOT_NAME=0000:03:00.0\nPCI_ID=1002:"
        node = "nodes/1/properties"
        for first, second, content, other in (
            (f"a/{node}", f"b/{node}", NODES[1], NODES[2]),
            (f"a/{KFD}/topology/{node}", f"b/{node}", NODES[1], NODES[2]),
            (f"a/{node}", f"b/c/d/{KFD}/topology/{node}", NODES[1], NODES[2]),
            (node, f"./{node}", NODES[1], NODES[2]),
            ("a/uevent", "b/uevent", slot + b"744C\n", slot + b"73BF\n"),
        ):
            with self.subTest(first=first, second=second):
                two = tar_of({first: content, second: other})
                self.assertIn("more than one machine", self.refusal(two))
                copies = self.saved(tar_of({first: content, second: content}))
                result = harness.gputwin("info", f"--machine={copies}")
                self.assertEqual(self.output(result).count("gfx"), 1)
                self.assertEqual(result.stderr, "")
        joined = tar_of({node: NODES[1]}) + tar_of({node: NODES[2]})
        self.assertIn("two archives", self.refusal(joined))

    def assert_told(self, machine, words):
        """Each command lists the gfx1030, and says what else was lost."""
        for command in ("arch", "info", "doctor"):
            result = harness.gputwin(command, f"--machine={machine}")
            self.assertIn("gfx1030", self.output(result))
            self.assertIn(words, result.stdout + result.stderr)

    def test_a_lost_node_is_told(self):
        node = self.root / KFD / "topology/nodes/1"
        for lose, words in (
            ((node / "properties").unlink, "1/properties: not recorded"),
            (lambda: shutil.rmtree(node), "has no node 1"),
        ):
            lose()
            self.assert_told(self.root, words)
            self.assert_told(
                shutil.make_archive(self.tmp / "a", "zip", self.root), words
            )
            self.assert_told(self.saved(self.capture()), words)

    def test_a_report_beside_a_dump_or_a_capture_is_told_if_it_differs(self):
        other = b"GPU 0: Tesla T4 (UUID: GPU-1)\n"
        words = "is not read, and shows other GPUs (sm_75)"
        capture = self.capture()
        archive = self.saved(tar_of({"a.json": capture, "b": other}))
        self.assert_told(archive, f"./b {words}")
        pasted = self.saved(other + capture)
        self.assert_told(pasted, f"the text before the capture {words}")
        self.assertNotIn("./the text", self.arch(pasted).stderr)
        (self.root / "same.txt").write_text("Name: gfx90a\n")
        self.assertEqual(self.arch(self.root).stderr, "")
        (self.root / "other.txt").write_bytes(other)
        self.assert_told(self.root, f"./other.txt {words}")
        self.assert_told(shutil.make_archive(self.tmp / "a", "tar", self.root), words)
        (self.root / "other.txt").write_bytes(gzip.compress(tar_of({"b": other})))
        self.assert_told(self.root, words)

    def test_each_report_of_an_archive_has_its_own_end(self):
        reports = {"a": b"index, name\n0, NVIDIA A10", "b": b"Name: gfx1030\n"}
        self.assert_told(self.saved(tar_of(reports)), "NVIDIA A10...")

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
