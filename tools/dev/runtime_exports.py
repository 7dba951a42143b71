#!/usr/bin/env python3
"""Prints fakes/shared/exports.bzl: the functions that the real vendor libraries export.

Needs the peers (tools/peers/install.sh) and nm.
"""

import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

Exports = dict[str, set[str]]  # Names by symbol version; "" is none.


def exported(library: Path) -> Exports:
    listing = subprocess.check_output(
        ["nm", "-D", "--defined-only", library], text=True
    )
    exports: Exports = {}
    for name, version in re.findall(r" T (\w+)(?:@@(\S+))?$", listing, re.MULTILINE):
        exports.setdefault(version, set()).add(name)
    return exports


def declared(header: Path) -> set[str]:
    text = header.read_text(errors="replace")
    return set(re.findall(r"\bze_result_t\s+(?:ZE_APICALL\s+)?(\w+)\s*\(", text))


def collect(peers: Path) -> dict[str, Exports]:
    level_zero = peers / "headers-new/usr/include/level_zero/ze_api.h"
    cuda = peers / "cuda/targets/x86_64-linux/lib"
    return {
        "HIP": exported(peers / "rocm6/lib/libamdhip64.so.6"),
        "HSA": exported(peers / "rocm6/lib/libhsa-runtime64.so.1"),
        "CUDA": exported(cuda / "stubs/libcuda.so"),
        "NVML": exported(cuda / "stubs/libnvidia-ml.so"),
        "LEVEL_ZERO": {"": declared(level_zero)},
        "CUDART_12": exported(
            peers / "cuda12/targets/x86_64-linux/lib/libcudart.so.12"
        ),
        "CUDART_13": exported(cuda / "libcudart.so.13"),
    }


def main() -> None:
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    tables = collect(Path(os.environ.get("GPUTWIN_PEERS", cache / "gputwin-peers")))
    out = sys.stdout
    out.write(
        '"""Exported functions by symbol version. Written by tools/dev/runtime_exports.py."""\n'
    )
    for table, exports in tables.items():
        out.write(f"\n{table} = {{\n")
        for version, names in sorted(exports.items()):
            words = textwrap.fill(" ".join(sorted(names)), 160)
            out.write(f'    "{version}": """\n{words}\n""",\n')
        out.write("}\n")


if __name__ == "__main__":
    main()
