#!/usr/bin/env python3
"""Times what `gputwin run` adds to a command, beside umockdev-run with the same files.

    tools/dev/run_benchmark.py GPUTWIN [MACHINE...]

The programs take turns in rounds, and each time is a median. For machines inside one
process, see BuildAndDetect in library_benchmark.cc.
"""

import argparse
import json
import re
import statistics
import subprocess
import tempfile
from pathlib import Path

from benchmark import ROUNDS, turn

RUNS_PER_TURN = 10
DEVICE = re.compile(r"/sys(/devices/(?:virtual/kfd/kfd|pci[^/]+/[^/]+))/(.+)")


def umockdev_description(capture: Path) -> str:
    """A capture's devices with their files and links, and its device nodes.

    umockdev has no form for /proc/driver, /sys/module or the libraries, so it does less.
    """
    devices: dict[str, str] = {}
    for path, record in json.loads(capture.read_text())["files"].items():
        kind = record.get("kind") if isinstance(record, dict) else "text"
        if kind == "device":
            node = path.removeprefix("/dev/")
            place = "/devices/virtual/misc/" + Path(node).name
            devices[place] = (
                f"P: {place}\nN: {node}\nE: SUBSYSTEM=misc\nE: DEVNAME={path}\n"
            )
        found = DEVICE.fullmatch(path)
        if not found or kind not in ("text", "link") or found[2] == "uevent":
            continue
        subsystem = "kfd" if "kfd" in found[1] else "pci"
        devices.setdefault(found[1], f"P: {found[1]}\nE: SUBSYSTEM={subsystem}\n")
        if kind == "link":
            devices[found[1]] += f"L: {found[2]}={record['content']}\n"
        else:
            text = record if isinstance(record, str) else "\n".join([*record, ""])
            devices[found[1]] += f"A: {found[2]}=" + text.replace("\n", "\\n") + "\n"
    return "\n".join(devices.values())


def compare(gputwin: str, machine: str, work: Path) -> None:
    capture, devices = work / "machine.json", work / "machine.umockdev"
    subprocess.run(
        [gputwin, "capture", f"--machine={machine}", "-o", capture],
        check=True,
        stderr=subprocess.DEVNULL,
    )
    devices.write_text(umockdev_description(capture))
    prefixes: dict[str, list[str]] = {
        "alone": [],
        "umockdev-run": ["umockdev-run", "-d", str(devices), "--"],
        **{
            f"gputwin run, {mode}": [
                gputwin,
                "run",
                f"--isolation={mode}",
                machine,
                "--",
            ]
            for mode in ["namespace", "preload"]
        },
    }
    times: dict[str, list[float]] = {label: [] for label in prefixes}
    for _ in range(ROUNDS):
        for label, prefix in prefixes.items():
            times[label] += turn([*prefix, "/bin/true"], RUNS_PER_TURN, work)
    medians = {label: statistics.median(each) * 1000 for label, each in times.items()}
    alone = medians.pop("alone")
    print(f"{machine}: /bin/true alone takes {alone:.2f} ms")
    for label, median in medians.items():
        ratio = (medians["umockdev-run"] - alone) / (median - alone)
        print(f"  {label:24} adds {median - alone:7.2f} ms  {ratio:5.1f} times less")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gputwin", help="the executable, with its libraries in place")
    parser.add_argument("machines", nargs="*", default=["mi300x:8", "h100:8"])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        for machine in arguments.machines:
            compare(str(Path(arguments.gputwin).absolute()), machine, Path(work))


if __name__ == "__main__":
    main()
