#!/usr/bin/env python3
"""Prints fakes/shared/exports.bzl: the functions that the real vendor libraries export.

Needs the peers (tools/peers/install.sh) and nm.
"""

import os
import re
import subprocess
import sys
import textwrap
from collections.abc import Callable
from pathlib import Path

Exports = dict[str, set[str]]  # Names by symbol version; "" is none.

# HIP and CUDA runtime functions that return no status, but that the fakes implement.
TEXTS_AND_REGISTRATION = re.compile(
    r"(hip|cuda)GetError(Name|String)$"
    r"|__(hip|cuda)(Register|Unregister|InitModule|GetKernel|LaunchKernel|P\w+CallConf)"
)


def exported(library: Path, keep: Callable[[str], object]) -> Exports:
    listing = subprocess.check_output(
        ["nm", "-D", "--defined-only", library], text=True
    )
    exports: Exports = {}
    for name, version in re.findall(r" T (\w+)(?:@@(\S+))?$", listing, re.MULTILINE):
        if keep(name):
            exports.setdefault(version, set()).add(name)
    return exports


def declared(status: str, *headers: Path) -> set[str]:
    text = "".join(header.read_text(errors="replace") for header in headers)
    return set(
        re.findall(rf"\b{status}\s+(?:CUDARTAPI\s+|ZE_APICALL\s+)?(\w+)\s*\(", text)
    )


def with_status(library: Path, names: set[str]) -> Exports:
    """A function that the fakes lack is given a status, so it must return one."""
    return exported(
        library,
        lambda name: (
            re.sub(r"(_v2)?(_pt..)?$|R0[06]00$", "", name) in names
            or TEXTS_AND_REGISTRATION.match(name)
        ),
    )


def collect(peers: Path) -> dict[str, Exports]:
    new = peers / "headers-new/usr/include"
    old = peers / "headers-old/usr/include"
    cuda = peers / "cuda/targets/x86_64-linux"
    stubs = cuda / "lib/stubs"
    hip_names = declared("hipError_t", *new.glob("hip/**/*.h"), *old.glob("hip/**/*.h"))
    tables = {
        "HIP": with_status(peers / "rocm6/lib/libamdhip64.so.6", hip_names),
        "HSA": exported(
            peers / "rocm6/lib/libhsa-runtime64.so.1", re.compile("hsa_").match
        ),
        "CUDA": exported(stubs / "libcuda.so", re.compile("cu[A-Z]").match),
        "NVML": exported(stubs / "libnvidia-ml.so", re.compile("nvml").match),
        "LEVEL_ZERO": {"": declared("ze_result_t", new / "level_zero/ze_api.h")},
    }
    for major, folder in [(12, peers / "cuda12/targets/x86_64-linux"), (13, cuda)]:
        tables[f"CUDART_{major}"] = with_status(
            folder / f"lib/libcudart.so.{major}",
            declared("cudaError_t", *folder.glob("include/cuda_*.h")),
        )
    return tables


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
