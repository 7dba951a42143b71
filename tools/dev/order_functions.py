#!/usr/bin/env python3
"""Writes the linker script that puts the functions of an `offload-arch` run side by side.

    ./bazelw build --config=release //tools:offload_arch
    tools/dev/order_functions.py bazel-bin/tools/offload_arch > tools/release/hot_functions.ld

Scattered over the executable, they cost a page fault each 64 KiB, which is much of the
run. A name that no longer exists does no harm. Needs valgrind.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

PEER_KIT = Path(__file__).resolve().parents[1] / "peers"
# These files have no section for each function.
START_CODE = [
    "*crt1.o(.text) *crtbegin.o(.text) *libc_nonshared.a:*(.text)",
    "*:ascii.cc.o(.text) *:numbers.cc.o(.text) *:str_cat.cc.o(.text)",
    "*(.text.startup .text.startup.*) *lean_start.o(.text .text.*)",
]
LIBRARIES = [
    "backends",
    "capture",
    "cli",
    "device",
    "host",
    "inventory",
    "report",
    "system",
]
FILES_WITH_CONSTANTS = [
    *["*main.o", "*:amd.o", "*:ascii.cc.o", "*:numbers.cc.o"],
    *(f"*lib{name}.a:*" for name in LIBRARIES),
]


def functions_run_by(program: Path) -> list[str]:
    with tempfile.TemporaryDirectory() as work:
        tree, profile = Path(work, "tree"), Path(work, "profile")
        subprocess.run([PEER_KIT / "fake_tree.py", tree, "gfx90a:8"], check=True)
        callgrind = [
            "valgrind",
            "-q",
            "--tool=callgrind",
            "--demangle=no",
            "--compress-strings=no",
        ]
        subprocess.run(
            [
                PEER_KIT / "in_root.sh",
                tree,
                *callgrind,
                f"--callgrind-out-file={profile}",
                program,
            ],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        called = set(re.findall(r"^fn=([\w.]+)", profile.read_text(), re.MULTILINE))
    listing = subprocess.check_output(["nm", "--defined-only", program], text=True)
    symbols = [line.split() for line in listing.splitlines()]
    # A constructor has two names, and its section may have either.
    places = {place for place, _, name in symbols if name in called}
    return sorted({name for place, _, name in symbols if place in places})


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    functions = functions_run_by(Path(sys.argv[1]).absolute())
    code = [*START_CODE, *(f"*(.text.{name})" for name in functions)]
    constants = [f"{file}(.rodata .rodata.*)" for file in FILES_WITH_CONSTANTS]
    constants.append("*(.rodata._ZN7gputwin3abi* .rodata._ZN7gputwin4fact*)")
    print("/* Written by tools/dev/order_functions.py. */\nSECTIONS {")
    for section, inputs in [(".text.start", code), (".rodata.start", constants)]:
        print(f"  {section} : {{", *inputs, sep="\n    ")
        print("  }")
    print("} INSERT BEFORE .text;")


if __name__ == "__main__":
    main()
