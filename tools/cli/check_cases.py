"""The binaries and the base class that the tests of `gputwin check` share."""

import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tools.cli import binaries
from tools.cli.binaries import (
    WINDOWS,
    built,
    hip,
    nvcc,
    ptx,
    source,
    written,
)
from tools.testing import harness
from tools.testing.harness import gputwin

TWO = "gfx1100,gfx90a:xnack+"
OBJECTS = ["gfx1100 code-object", "gfx90a:xnack+ code-object"]
BITCODE = ["gfx1100 bitcode", "gfx90a:xnack+ bitcode"]


def bundle(*flags: str, **options: Any) -> Path:
    return hip("k.hipfb", TWO, "--offload-device-only", *flags, **options)


def plain_object() -> Path:
    return hip("a.o", TWO, "-c", "-fPIC")


def compressed_object() -> Path:
    return hip("b.o", "gfx1100,gfx942", "-c", "-fPIC", "--offload-compress")


def mixed_library() -> Path:
    return binaries.shared_library(plain_object(), compressed_object())


def windows_library() -> Path:
    options = ["/dll", "/noentry", "/force:unresolved", "/out:{}"]
    return built("k.dll", "lld-link", *options, hip("w.obj", TWO, "-c", *WINDOWS))


def cuda_object(mode: str = "-c") -> Path:
    return nvcc("n.o", mode, "-arch=sm_80", "-Xcompiler", "-fPIC", source("k.cu"))


def cuda_library() -> Path:
    return nvcc("libn.so", "-shared", cuda_object())


def fat_binary(target: str, *flags: str) -> Path:
    virtual = target.replace("sm_", "compute_")
    code = f"arch={virtual},code=[{target},{virtual}]"
    return nvcc("k.fatbin", "-fatbin", "-gencode", code, *flags, ptx(target))


def wheel(members: Mapping[str, bytes]) -> Path:
    path = written("k-1.0-py3-none-any.whl", repr(members).encode())
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("k/__init__.py", "import k\n")
        for name, content in members.items():
            archive.writestr(name, content)
    return path


class CheckTestCase(harness.TestCase):
    def files(self, *arguments: str | Path, status: int = 0) -> Any:
        return json.loads(self.output(gputwin("check", "--json", *arguments), status))[
            "files"
        ]

    def units(self, path: Path) -> list[list[str]]:
        """The sorted 'TARGET KIND' of each unit's images."""
        return [
            sorted(f"{image['target']} {image['kind']}" for image in unit["images"])
            for file in self.files("--list", path)
            for unit in file["units"]
        ]

    def targets(self, path: Path) -> list[str]:
        return sorted(image.split()[0] for unit in self.units(path) for image in unit)

    def verdict(self, path: Path, target: str, *flags: str, status: int) -> Any:
        return self.files(path, f"--target={target}", *flags, status=status)[0][
            "verdicts"
        ][0]
