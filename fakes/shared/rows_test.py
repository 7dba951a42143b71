"""The shared fakes export every row, and name every status as the real libraries do."""

import re
import sys

from tools.testing import harness, simulated

TEXTS = """
import sys
from ctypes import *
library = CDLL(sys.argv[1])
for status in range(1100):
    for name in sys.argv[2:]:
        function, text = getattr(library, name), c_char_p()
        if name.startswith("cuGet"):
            function(status, byref(text))
        else:
            function.restype = c_char_p
            text.value = function(status)
        print((text.value or b"").decode(), end="|")
    print()
"""
CUDART = ["cudaGetErrorName", "cudaGetErrorString"]
LIBRARIES = {
    "hip": ("mi210", "libamdhip64.so"),
    "hsa": ("mi210", "libhsa-runtime64.so.1"),
    "cuda": ("h100", "libcuda.so.1"),
    "nvml": ("h100", "libnvidia-ml.so.1"),
    "level_zero": ("b580", "libze_loader.so.1"),
}


class RowsTest(simulated.TestCase):
    def fake_texts(self, machine, *words):
        return self.lines(self.on(machine, sys.executable, "-c", TEXTS, *words))

    def real_texts(self, folder, file, *functions):
        folder = harness.peers() / folder
        command = [sys.executable, "-c", TEXTS, folder / file, *functions]
        return self.lines(harness.run(*command, env={"LD_LIBRARY_PATH": folder}))

    def test_every_row_is_exported_and_traced(self):
        page = self.output(harness.run("tools/dev/queries"))
        sections = dict(re.findall(r"^## (\w+)\n([^#]*)", page, re.MULTILINE))
        self.assertEqual(set(sections), set(LIBRARIES))
        script = (
            "import ctypes, sys; library = ctypes.CDLL(sys.argv[1])\n"
            "for name in sys.argv[2:]: getattr(library, name)(*[None] * 4)"
        )
        for name, (machine, file) in LIBRARIES.items():
            functions = sorted(
                set(re.findall(r"^\| `(\w+)", sections[name], re.MULTILINE))
            )
            result = self.on(
                machine,
                sys.executable,
                "-c",
                script,
                file,
                *functions,
                flags=["--trace"],
            )
            self.output(result)
            self.assertEqual(re.findall(r"trace: (\w+)", result.stderr), functions)

    def test_hip_names_statuses_as_the_real_one(self):
        functions = ["hipGetErrorName", "hipGetErrorString"]
        real = self.real_texts("rocm6/lib", "libamdhip64.so.6", *functions)
        fake = self.fake_texts("mi210", "libamdhip64.so", *functions)
        self.assertEqual(
            dict(enumerate(fake)).items() ^ dict(enumerate(real)).items(), set()
        )

    def test_cuda_runtime_names_each_status_of_the_driver_as_the_real_one(self):
        real = self.real_texts(
            "cuda/targets/x86_64-linux/lib", "libcudart.so.13", *CUDART
        )
        fake = self.fake_texts("h100", "libcudart.so.13", *CUDART)
        driver = self.fake_texts("h100", "libcuda.so.1", "cuGetErrorString")
        statuses = [35] + [status for status, text in enumerate(driver) if text != "|"]
        self.assertGreater(len(statuses), 100)
        self.assertEqual(
            [fake[status] for status in statuses], [real[status] for status in statuses]
        )


if __name__ == "__main__":
    harness.main()
