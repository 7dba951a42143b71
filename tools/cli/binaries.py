"""Builds GPU binaries with the real compilers, for the tests of `gputwin check`."""

import ctypes
import functools
import hashlib
import struct
import tempfile
import zlib
from pathlib import Path

from tools.testing import harness
from tools.testing.harness import LLVM, Word

SOURCES = {
    "k.cl": "kernel void k(global int *p) { *p = 1; }",
    "k.cu": "__global__ void k(int *p) { *p = 1; }",
    "k.hip": """struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
__attribute__((global)) void k(int *p) { *p = 1; }""",
    "k.c": "void f(int *p) {\n#pragma omp target map(p[:1])\n*p = 1;\n}",
    "main.c": "int main(void) { return 0; }",
}
# Without optimisation, clang 22 crashes on a kernel for a Windows host.
WINDOWS = ("--target=x86_64-pc-windows-msvc", "-O2")


@functools.cache
def _folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


def written(name: str, content: bytes) -> Path:
    """A file with that name and content, which lasts until the test program ends."""
    path = Path(_folder().name) / hashlib.sha256(content).hexdigest()[:12] / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)
    return path


def source(name: str) -> Path:
    return written(name, SOURCES[name].encode() + b"\n")


@functools.cache
def built(name: str, *command: Word) -> Path:
    """Runs a command once, with '{}' standing for a new file of that name."""
    path = Path(tempfile.mkdtemp(dir=_folder().name)) / name
    words = [str(word).replace("{}", str(path)) for word in command]
    result = harness.run(*words, env={"PATH": f"{LLVM}:/usr/bin:/bin"}, cwd=path.parent)
    if result.returncode != 0:
        raise RuntimeError(f"{words}\n{result.stdout}{result.stderr}")
    return path


def code_object(target: str, *flags: str) -> Path:
    options = ["--target=amdgcn-amd-amdhsa", "-nogpulib", f"-mcpu={target}", *flags]
    return built("k.co", "clang", *options, source("k.cl"), "-o", "{}")


def newest_clang() -> tuple[Word, ...]:
    """The start of a command for the clang that the tables follow, with no target yet."""
    return (harness.peers() / "clang23/bin/clang-23", "-nogpulib")


@functools.cache
def _nvrtc() -> ctypes.CDLL:
    return ctypes.CDLL(str(harness.peers() / "nvrtc/lib/libnvrtc.so.13"))


def nvrtc_version() -> str:
    major, minor = ctypes.c_int(), ctypes.c_int()
    _nvrtc().nvrtcVersion(ctypes.byref(major), ctypes.byref(minor))
    return f"{major.value}.{minor.value}"


def nvrtc_processors() -> list[str]:
    count = ctypes.c_int()
    _nvrtc().nvrtcGetNumSupportedArchs(ctypes.byref(count))
    numbers = (ctypes.c_int * count.value)()
    _nvrtc().nvrtcGetSupportedArchs(numbers)
    return [f"sm_{number}" for number in numbers]


def nvrtc(target: str, kind: str) -> Path | None:
    """The newest CUDA's "CUBIN" or "PTX" for a target, or None if it refuses the target."""
    library, program, size = _nvrtc(), ctypes.c_void_p(), ctypes.c_size_t()
    text = SOURCES["k.cu"].encode()
    library.nvrtcCreateProgram(ctypes.byref(program), text, b"k.cu", 0, None, None)
    options = (ctypes.c_char_p * 1)(f"-arch={target}".encode())
    if library.nvrtcCompileProgram(program, 1, options) != 0:
        return None
    library[f"nvrtcGet{kind}Size"](program, ctypes.byref(size))
    output = ctypes.create_string_buffer(size.value)
    library[f"nvrtcGet{kind}"](program, output)
    return written(f"k.{kind.lower()}", output.value if kind == "PTX" else output.raw)


def hip(name: str, targets: str, *flags: str, bundle_version: int = 3) -> Path:
    """The kernel is named after the file, so that several can be linked together."""
    options = ["-x", "hip", "-nogpulib", "-nogpuinc", f"--offload-arch={targets}"]
    options += [f"-Dk=k_{Path(name).stem}", "-fuse-cuid=random", *flags]
    variable = f"COMPRESSED_BUNDLE_FORMAT_VERSION={bundle_version}"
    return built(name, "env", variable, "clang", *options, source("k.hip"), "-o", "{}")


def openmp(targets: str) -> Path:
    options = ["-fopenmp", f"--offload-arch={targets}", "-nogpulib", "-fPIC", "-c"]
    return built("omp.o", "clang", *options, source("k.c"), "-o", "{}")


def nvcc(name: str, *arguments: Word) -> Path:
    return built(name, harness.peers() / "bin/nvcc", *arguments, "-o", "{}")


def ptx(target: str) -> Path:
    """Compiling PTX is ten times quicker than compiling CUDA, so most tests start here."""
    text = nvcc("k.ptx", "-ptx", "-arch=compute_75", source("k.cu")).read_bytes()
    return written(
        "k.ptx", text.replace(b".target sm_75", f".target {target}".encode())
    )


def shared_library(*objects: Path) -> Path:
    return built("libk.so", "clang", "-shared", *objects, "-o", "{}")


def static_library(*objects: Path) -> Path:
    return built("libk.a", "llvm-ar", "rc", "{}", *objects)


def compressed_bundle(plain: bytes, version: int, zstd: bytes | None = None) -> bytes:
    """Makes the headers and the zlib streams that clang no longer writes."""
    stream = zstd or zlib.compress(plain)
    sizes = {
        1: struct.pack("<I", len(plain)),
        2: struct.pack("<II", 24 + len(stream), len(plain)),
        3: struct.pack("<QQ", 32 + len(stream), len(plain)),
    }[version]
    start = b"CCOB" + struct.pack("<HH", version, 1 if zstd else 0)
    return start + sizes + hashlib.md5(plain).digest()[:8] + stream
