import unittest
from pathlib import Path

from tools.dev import seams


class SeamsTest(unittest.TestCase):
    def test_names_calls_and_headers_with_their_lines(self):
        source = (
            '#include <fstream>\nint f = ::open(p, 0);\nstd::getenv ("X");\ndlopen(p);'
        )
        self.assertEqual(
            list(seams.violations(source)),
            [(1, "fstream"), (2, "open"), (3, "getenv"), (4, "dlopen")],
        )

    def test_ignores_comments_strings_and_members(self):
        source = '// open(p)\nf("dlopen(x)", \'"\'); a.open(p); b->stat(p); reopen(p);'
        self.assertEqual(list(seams.violations(source)), [])

    def test_covers_src_but_not_the_seams_themselves(self):
        self.assertTrue(seams.applies_to(Path("src/backends/kfd.cc")))
        self.assertFalse(seams.applies_to(Path("src/host/posix/files.cc")))

    def test_finds_a_name_that_is_spelt_as_a_string(self):
        source = (
            '// Source("x")\nSource(source::kCuda);\nSource("cdua");\nf.code == "x";'
        )
        self.assertEqual(list(seams.untyped_names(source)), [3, 4])


if __name__ == "__main__":
    unittest.main()
