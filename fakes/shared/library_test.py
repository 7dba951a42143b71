"""The shared fakes under odd recordings, faults, threads and forks."""

import json
import sys

from tools.testing import harness, simulated

PRELUDE = """
from ctypes import *
cuda, nvml = lambda: CDLL("libcuda.so.1"), lambda: CDLL("libnvidia-ml.so.1")
def written(call):
    buffer = create_string_buffer(b"\\xee" * 70000, 70000)
    assert call(buffer) == 0
    return len(buffer.raw.rstrip(b"\\xee"))
"""
T4 = "name, memory.total [MiB], compute_cap\nTesla T4, 15360 MiB, 7.5\n"


class LibraryTest(simulated.TestCase):
    def printed(self, machine, script, fault=""):
        result = self.on(machine, sys.executable, "-c", PRELUDE + script, fault=fault)
        return self.output(result).split()

    def changed(self, machine, change):
        """A capture of a built-in machine, after `change` has seen its libraries."""
        result = harness.gputwin("capture", f"--machine={machine}", "-o=-")
        capture = json.loads(self.output(result))
        change(capture["libraries"])
        path = self.tmp / "machine.json"
        path.write_text(json.dumps(capture))
        return path

    def test_no_answer_passes_the_callers_buffer(self):
        def inflate(libraries):
            for library in libraries.values():
                for device in library.get("listing", {}).get("devices", []):
                    for query, answer in device.items():
                        if isinstance(answer, str):
                            device[query] = "A" * 66000
                        elif isinstance(answer, dict) and "bytes" in answer:
                            device[query] = {"bytes": "41" * 66000}

        script = """
hip, cu, ml, gpu = CDLL("libamdhip64.so"), cuda(), nvml(), c_void_p()
cu.cuInit(0), ml.nvmlInit_v2(), ml.nvmlDeviceGetHandleByIndex_v2(0, byref(gpu))
for call in [
    lambda b: hip.hipGetDevicePropertiesR0600(b, 0), lambda b: hip.hipGetDevicePropertiesR0000(b, 0),
    lambda b: hip.hipGetDeviceProperties(b, 0), lambda b: hip.hipDeviceGetUuid(b, 0),
    lambda b: hip.hipDeviceGetName(b, 10, 0), lambda b: cu.cuDeviceGetUuid(b, 0),
    lambda b: ml.nvmlDeviceGetPciInfo_v3(gpu, b), lambda b: ml.nvmlDeviceGetMemoryInfo(gpu, b),
]:
    print(written(call))
"""
        self.assertEqual(
            self.printed(self.changed("mixed", inflate), script),
            ["1472", "792", "792", "16", "10", "16", "68", "24"],
        )

    def test_an_isa_name_is_as_long_as_its_length_says(self):
        def make_it_a_number(libraries):
            libraries["hsa"]["listing"]["devices"][0][
                "hsa_isa_get_info_alt:0:NAME"
            ] = -1

        script = """
hsa, isa, length = CDLL("libhsa-runtime64.so.1"), c_uint64(1), c_uint()
hsa.hsa_init(), hsa.hsa_isa_get_info_alt(isa, 0, byref(length))
print(length.value, written(lambda b: hsa.hsa_isa_get_info_alt(isa, 1, b)))
"""
        machine = self.changed("mi210", make_it_a_number)
        self.assertEqual(self.printed(machine, script), ["1", "1"])

    def test_neither_a_fork_nor_a_hung_thread_stops_other_callers(self):
        program = self.tmp / "program"
        source = harness.ROOT / "testdata/programs/fork_while_calling.c"
        self.output(harness.run("cc", source, "-o", program, "-pthread", "-ldl"))
        for fault in ["", "call-hangs:cuDeviceGetName"]:
            result = self.on("t4:2", program, fault=fault)
            self.assertEqual(self.lines(result), ["100 children answered"])

    def test_running_out_of_memory_is_said(self):
        script = """
import itertools, resource
cu, context = cuda(), c_void_p()
cu.cuInit(0), cu.cuCtxCreate_v2(byref(context), 0, 0)
resource.setrlimit(resource.RLIMIT_DATA, (1, 1))
for address in itertools.count(1): cu.cuMemHostRegister_v2(address, 1, 0)
"""
        result = self.on("t4", sys.executable, "-c", PRELUDE + script)
        self.output(result, 2)
        self.assertIn("out of memory", result.stderr)

    def test_a_fault_reaches_every_way_to_make_the_call(self):
        starts = (
            "m = nvml(); print(m.nvmlInit(), m.nvmlInit_v2(), m.nvmlInitWithFlags(0))"
        )
        uuids = """c, b = cuda(), create_string_buffer(16); c.cuInit(0)
print(c.cuDeviceGetUuid(b, 0), c.cuDeviceGetUuid_v2(b, 0))"""
        hip = 'h, b = CDLL("libamdhip64.so"), create_string_buffer(2000)\n'
        for names, script in [
            ("nvmlInit nvmlInit_v2 nvmlInitWithFlags", starts),
            ("cuDeviceGetUuid cuDeviceGetUuid_v2", uuids),
            (
                "hipGetDeviceProperties",
                hip + "print(h.hipGetDevicePropertiesR0600(b, 0))",
            ),
            ("hipInit", hip + "print(h.hipGetDeviceCount(b))"),
            (
                "zeInit",
                'print(CDLL("libze_loader.so.1").zeInitDrivers(byref(c_int()), None, None))',
            ),
        ]:
            self.assertEqual(set(self.printed("mixed", script)), {"0"})
            for name in names.split():
                failed = self.printed("mixed", script, f"call-fails:{name}:9")
                self.assertEqual(set(failed), {"9"}, name)

    def test_only_a_function_that_was_looked_for_can_be_missing(self):
        def forget_two(libraries):
            libraries["cuda"]["symbols"] = ["cuInit"]
            libraries["cuda"]["asked_symbols"] = ["cuInit", "cuDeviceGetName"]

        script = (
            "print(*(hasattr(cuda(), f) for f in ['cuDeviceGetName', 'cuDeviceGet']))"
        )
        machine = self.changed("t4", forget_two)
        self.assertEqual(self.printed(machine, script), ["False", "True"])

    def test_a_recorded_gpu_is_idle(self):
        pasted, swept = self.tmp / "pasted.csv", self.tmp / "swept.json"
        pasted.write_text(T4)
        self.output(self.on(pasted, "gputwin", "capture", "-o", swept))
        query = ["--query-gpu=memory.free,memory.used", "--format=csv,noheader"]
        for machine in [pasted, swept]:
            result = self.on(machine, "nvidia-smi", *query)
            self.assertEqual(self.lines(result), ["15360 MiB, 0 MiB"])

    def test_a_fault_spares_memory_calls_that_it_does_not_name(self):
        script = """
cu, ml, gpu, out = cuda(), nvml(), c_void_p(), create_string_buffer(64)
print(cu.cuInit(0), cu.cuCtxCreate_v2(out, 0, 0), cu.cuMemAlloc_v2(out, 1))
print(ml.nvmlInit(), ml.nvmlDeviceGetHandleByIndex(0, byref(gpu)), ml.nvmlDeviceGetMemoryInfo(gpu, out))
"""
        for name in [
            "cuDeviceGetCount",
            "cuDeviceGetPCIBusId",
            "nvmlDeviceGetPciInfo_v3",
        ]:
            self.assertEqual(
                self.printed("t4", script, f"call-crashes:{name}"), ["0"] * 6
            )

    def test_every_cuda_attribute_has_a_value(self):
        script = """
cu, value = cuda(), c_int()
cu.cuInit(0)
print([n for n in range(1, 149) if cu.cuDeviceGetAttribute(byref(value), n, 0)])
"""
        pasted = self.tmp / "pasted.csv"
        pasted.write_text(T4)
        for machine in [
            "h100",
            "gtx680",
            "jetson-nano",
            "sm_110",
            "wsl-rtx4090",
            pasted,
        ]:
            self.assertEqual(self.printed(machine, script), ["[]"], machine)

    def test_peer_access_is_as_device_query_recorded_it(self):
        script = """
cu, can = cuda(), c_int()
print(cu.cuInit(0), cu.cuDeviceCanAccessPeer(byref(can), 0, 1), can.value)
"""
        for machine, can in {
            "a100:2": 1,
            "rtx6000ada:2": 1,
            "rtx3090:2": 0,
            "rtx4090:2": 0,
        }.items():
            self.assertEqual(self.printed(machine, script), ["0", "0", str(can)])

    def test_peer_access_follows_nvml(self):
        def deny(libraries):
            gpu = libraries["nvml"]["listing"]["devices"][0]
            gpu["nvmlDeviceGetP2PStatus:1"] = 5

        script = """
cu, can = cuda(), c_int()
cu.cuInit(0)
for pair in [(0, 1), (1, 0)]: cu.cuDeviceCanAccessPeer(byref(can), *pair), print(can.value)
"""
        self.assertEqual(self.printed(self.changed("a100:2", deny), script), ["0", "1"])

    def test_a_capture_keeps_the_supported_clocks(self):
        pasted, swept = self.tmp / "pasted.txt", self.tmp / "swept.json"
        clocks = ["Memory : 5001 MHz", "Graphics : 1590 MHz", "Graphics : 300 MHz"]
        clocks += ["Memory : 405 MHz", "Graphics : 645 MHz"]
        start = ["==NVSMI LOG==", "Attached GPUs : 1", "GPU 00000000:03:00.0"]
        lines = [*start, "Product Name : Tesla T4", "Supported Clocks", *clocks]
        pasted.write_text("\n".join([*lines, ""]))
        self.output(self.on(pasted, "gputwin", "capture", "-o", swept))
        shown = self.lines(self.on(swept, "nvidia-smi", "-q", "-d", "SUPPORTED_CLOCKS"))
        self.assertEqual([" ".join(s.split()) for s in shown if "MHz" in s], clocks)

    def test_nvidia_smi_lists_a_process_with_its_memory(self):
        script = """
import os
cu, context = cuda(), c_void_p()
cu.cuInit(0), cu.cuCtxCreate_v2(byref(context), 0, 0), cu.cuMemAlloc_v2(byref(context), 5 << 20)
print(os.getpid(), flush=True)
os.system("nvidia-smi --query-compute-apps=pid,name,used_memory --format=csv,noheader")
"""
        for machine in ["t4", "h100-mig"]:
            pid, *row = self.printed(machine, script)
            self.assertEqual(row, [f"{pid},", f"{sys.executable},", "5", "MiB"])

    def test_another_process_sees_the_memory_until_its_owner_ends(self):
        hold = (
            PRELUDE
            + """
import os
cu, context = cuda(), c_void_p()
cu.cuInit(0), cu.cuCtxCreate_v2(byref(context), 0, 1)
cu.cuMemAlloc_v2(byref(context), c_size_t(3 << 30)), os.system(os.environ["ASK"])
"""
        )
        ask = "nvidia-smi --query-gpu=memory.used --format=csv,noheader,nounits"
        both = ["sh", "-c", '"$0" -c "$1"; $ASK', sys.executable, hold]
        result = self.on("t4:2", *both, env={"ASK": ask})
        self.assertEqual(self.lines(result), ["0", "3072", "0", "0"])

    def test_cuda_answers_when_nvml_really_hangs(self):
        result = self.on("h100", "offload-arch", fault="call-hangs:nvmlInit_v2")
        self.assertEqual(self.lines(result), ["sm_90"])


if __name__ == "__main__":
    harness.main()
