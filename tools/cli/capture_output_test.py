"""Where `capture -o` writes. No test names anything in the real /dev."""

import json
import os
import stat

from tools.testing import harness

CAPTURE = [harness.GPUTWIN, "capture", "--machine=no-gpu", "-o"]


class OutputTest(harness.TestCase):
    def link(self, name, target):
        (self.tmp / name).symlink_to(target)
        return self.tmp / name

    def shell(self, script):
        """Runs a script in which "$@" is the capture command up to its -o."""
        return harness.run("sh", "-c", script, "-", *CAPTURE, cwd=self.tmp)

    def assert_capture(self, text):
        self.assertEqual(json.loads(text)["format"], "gputwin-capture")

    def test_a_link_to_standard_output_adds_to_a_log(self):
        self.link("fd", "/proc/self/fd")
        for name, target in [("stdout", "/proc/self/fd/1"), ("indirect", "fd/1")]:
            link = self.link(name, target)
            for redirect, first in [(">>", "old"), (">", "before")]:
                (self.tmp / "log").write_text("old\n")
                script = f'{{ echo before; "$@" {name}; echo after; }} {redirect} log'
                self.output(self.shell(script))
                log = (self.tmp / "log").read_text()
                self.assertEqual((log.split()[0], log.split()[-1]), (first, "after"))
                self.assert_capture(log[log.index("{") : log.rindex("}") + 1])
                self.assertTrue(link.is_symlink())

    def test_a_link_to_a_closed_descriptor_is_an_error(self):
        link = self.link("stdout", "/proc/self/fd/1")
        result = self.shell('"$@" stdout >&-')
        self.output(result, 2)
        self.assertIn("stdout: Bad file descriptor", result.stderr)
        self.assertEqual(list(self.tmp.iterdir()), [link])
        self.assertTrue(link.is_symlink())

    def test_a_file_that_another_process_has_open_keeps_its_content(self):
        with (self.tmp / "log").open("w") as log:
            print("old", file=log, flush=True)
            self.output(harness.run(*CAPTURE, f"/proc/{os.getpid()}/fd/{log.fileno()}"))
        self.assertRegex((self.tmp / "log").read_text(), r"\Aold\n\{")

    def test_links_stay_and_the_file_behind_them_gets_the_capture(self):
        (self.tmp / "sub").mkdir()
        target = self.tmp / "sub/real.json"
        links = [self.link("sub/near", "real.json"), self.link("far", "sub/near")]
        for _ in ["the file is missing", "the file is there"]:
            self.output(harness.run(*CAPTURE, links[1]))
            self.assertTrue(all(link.is_symlink() for link in links))
            self.assert_capture(target.read_text())
            target.write_text("old")

    def test_a_loop_of_links_is_an_error(self):
        link = self.link("loop", "loop")
        self.output(harness.run(*CAPTURE, link), 2)
        self.assertTrue(link.is_symlink())

    def test_a_replaced_file_keeps_its_mode(self):
        path = self.tmp / "old.json"
        path.write_text("old")
        path.chmod(0o664)
        self.output(self.shell('umask 077; "$@" old.json'))
        self.assertEqual(stat.S_IMODE(path.stat().st_mode), 0o664)

    def test_a_read_only_file_is_not_replaced(self):
        path = self.tmp / "old.json"
        path.write_text("old")
        path.chmod(0o444)
        as_user = ["unshare", "--map-user=1234", "--map-group=1234"]
        self.output(harness.run(*as_user, *CAPTURE, path), 2)
        self.assertEqual(path.read_text(), "old")

    def test_two_outputs_are_refused(self):
        self.output(self.shell('"$@" a.json -o b.json'), 2)
        self.assertEqual(list(self.tmp.iterdir()), [])

    def test_a_trace_to_standard_output_adds_to_a_log(self):
        self.link("stdout", "/proc/self/fd/1")
        (self.tmp / "log").write_text("old\n")
        self.output(self.shell('"$1" run --trace-file=stdout t4 nvidia-smi >> log'))
        self.assertRegex((self.tmp / "log").read_text(), r"\Aold\nnvmlInit")


if __name__ == "__main__":
    harness.main()
