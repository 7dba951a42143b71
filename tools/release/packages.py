"""The packages, and a Python to install the wheel into, for the tests that check.sh starts."""

import functools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from docs import manual
from tools.testing.harness import ROOT, Result, Word, run

SCRATCH = tempfile.TemporaryDirectory(prefix="gputwin packages ")
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "gputwin"
# Raise the folder's number when the list changes.
_TOOLS = CACHE / "python-1"
_PYTHON_PACKAGES = ["python=3.12", "nvidia-ml-py", "pip", "pytest>=9", "uv"]
_PYTHON_PACKAGES += ["pytest-cov", "pytest-xdist"]
PYTEST_EXAMPLE = ROOT / "tools/python/example/gpus_test.py"


@functools.cache
def packages(options: str = "") -> list[Path]:
    """The tarball, the Debian package and the wheel."""
    folder = Path(tempfile.mkdtemp(dir=SCRATCH.name))
    (folder / "tools").symlink_to(ROOT / "tools")
    example = manual.example("packages")
    command = f"{example} {options}"
    paths = subprocess.check_output(command, shell=True, cwd=folder, text=True)
    return [folder / path for path in paths.splitlines()]


@functools.cache
def unpacked(options: str = "") -> Path:
    """The folder of the tarball's files."""
    tarball = packages(options)[0]
    subprocess.check_call(["tar", "-xf", tarball, "-C", tarball.parent])
    return tarball.with_name(tarball.name.removesuffix(".tar.gz"))


def kit(name: str) -> Path:
    revision = (ROOT / "tools/bazel/kits/revision").read_text().strip()
    return CACHE / f"kits/{name}-{revision}"


@functools.cache
def tool(name: str) -> Path:
    """A program of conda-forge's Python."""
    if not (_TOOLS / ".complete").exists():
        shutil.rmtree(_TOOLS, ignore_errors=True)
        create = ["micromamba", "create", "-qy", "--override-channels"]
        subprocess.check_call(
            [*create, "-p", _TOOLS, "-c", "conda-forge", *_PYTHON_PACKAGES]
        )
        (_TOOLS / ".complete").touch()
    return _TOOLS / "bin" / name


def count_three_gpus(*gputwin: Word, env: dict[str, str] | None = None) -> Result:
    """pynvml prints 3 only if the executable has found its fakes."""
    script = "import pynvml as n; n.nvmlInit(); print(n.nvmlDeviceGetCount())"
    return run(*gputwin, "run", "h100:3", "--", tool("python"), "-c", script, env=env)


def without_an_index(folder: Path) -> dict[str, str]:
    """Variables under which `pip install` finds pytest and nvidia-ml-py installed already."""
    script = folder / "pytest"
    script.write_text('#!/bin/sh\nexec python -m pytest "$@"\n')
    script.chmod(0o755)
    return {
        "PATH": f"{folder}:{tool('python').parent}:/usr/bin:/bin",
        "PIP_NO_INDEX": "1",
        "PYTHONPATH": str(_TOOLS / "lib/python3.12/site-packages"),
    }
