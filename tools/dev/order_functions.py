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
    own = subprocess.check_output(["nm", "--defined-only", "-j", program], text=True)
    return sorted(called & set(own.split()))


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(
        "/* Written by tools/dev/order_functions.py. */\nSECTIONS {\n  .text.start : {"
    )
    print(
        "    *crt1.o(.text) *crtbegin.o(.text) *libc_nonshared.a:*(.text) *(.text.startup .text.startup.*)"
    )
    for name in functions_run_by(Path(sys.argv[1]).absolute()):
        print(f"    *(.text.{name})")
    print("  }\n} INSERT BEFORE .text;")


if __name__ == "__main__":
    main()
