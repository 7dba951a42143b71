"""Counts the functions of NVIDIA's nvml.h that the fake NVML answers."""

import json
import re
import sys

from tools.testing import harness, simulated

HEADER = harness.peers() / "cuda/targets/x86_64-linux/include/nvml.h"
# Tries each function with every plausible mix of arguments, and prints those that succeed.
TRY_ALL = """
import itertools, json, sys
from ctypes import *
nvml = CDLL("libnvidia-ml.so.1")
for _ in range(2): nvml.nvmlInit_v2()
def handle(function, *arguments):
    found = c_void_p()
    return [found] if function(*arguments, byref(found)) == 0 else []
def text(function):
    found = create_string_buffer(96)
    function(gpus[0], found, 96)
    return found
gpus = [gpu for i in range(2) for gpu in handle(nvml.nvmlDeviceGetHandleByIndex_v2, i)]
gpus += handle(nvml.nvmlDeviceGetMigDeviceHandleByIndex, gpus[0], 0)
texts = [text(nvml.nvmlDeviceGetUUID), text(nvml.nvmlDeviceGetSerial), b"0000:03:00.0"]
def choices(parameter):
    if "const char" in parameter: return texts
    if "*" in parameter: return [(c_uint * 2000)(start) for start in (1000, 1 << 24 | 8, 0)]
    if "Device_t" in parameter or "Instance_t" in parameter: return gpus
    return [0, 1, 2, 96]
for name, parameters in json.load(sys.stdin).items():
    if any(getattr(nvml, name)(*words) == 0 for words in itertools.islice(
            itertools.product(*map(choices, parameters)), 3000)):
        print(name)
"""


class NvmlTest(simulated.TestCase):
    def answered(self, machine):
        text = re.sub(r"(?s)/\*.*?\*/", "", HEADER.read_text())
        declared = re.findall(
            r"nvmlReturn_t DECLDIR (nvml\w+)\s*\((.*?)\)", text, re.DOTALL
        )
        functions = {
            name: [] if parameters == "void" else parameters.split(",")
            for name, parameters in declared
            if "Wait" not in name
        }
        command = [*self.command(machine), sys.executable, "-c", TRY_ALL]
        return set(self.lines(harness.run(*command, stdin=json.dumps(functions))))

    def test_enough_functions_answer(self):
        node, mig, geforce = map(self.answered, ["h100:2", "h100-mig", "rtx4090:2"])
        print(f"h100:2: {len(node)}; all three: {len(node | mig | geforce)}")
        self.assertGreaterEqual(len(node | mig | geforce), 160)
        self.assertIn("nvmlDeviceGetFanSpeed_v2", geforce - node)
        self.assertIn("nvmlDeviceGetNvLinkState", node - geforce)
        self.assertIn("nvmlGpuInstanceGetInfo", mig - node)


if __name__ == "__main__":
    harness.main()
