"""Compares every declaration in this folder with the vendors' own headers.

It reads the names that the declarations give for their counterparts (see abi.h),
writes a static_assert for each, and compiles that. A declaration that names no
counterpart fails the test, so none goes unchecked.
"""

import re
from pathlib import Path

from tools.testing import harness

PRELUDE = """
#include <cstddef>
#include <type_traits>
template <class T> constexpr size_t Shape() {
  if constexpr (std::is_void_v<T>) return 0;
  else return sizeof(T) * 2 + std::is_pointer_v<T>;
}
template <class R, class... A, class S, class... B>
constexpr bool Alike(R (*)(A...), S (*)(B...)) {
  if constexpr (sizeof...(A) != sizeof...(B)) return false;
  else return Shape<R>() == Shape<S>() && ((Shape<A>() == Shape<B>()) && ...);
}
"""
VENDOR_INCLUDES = {
    "hip": "#include <hip/hip_runtime_api.h>\n#include <hip/hip_deprecated.h>\n"
    # The header hides these two entry points behind a macro.
    "#undef hipGetDeviceProperties\n"
    "extern decltype(hipGetDevicePropertiesR0600) hipGetDeviceProperties;\n"
    "decltype(hipGetDevicePropertiesR0600)& R0000 = hipGetDeviceProperties;\n"
    "#define hipGetDevicePropertiesR0000 R0000",
    "hsa": "#include <hsa/hsa.h>\n#include <hsa/hsa_ext_amd.h>",
    "cuda": "#include <cuda.h>",
    "nvml": "#include <nvml.h>",
    "ze": "#include <level_zero/ze_api.h>",
}
HSA_PREFIXES = {
    "System": "(?:AMD_)?SYSTEM",
    "Agent": "(?:AMD_)?AGENT",
    "Pool": "AMD_MEMORY_POOL",
    "Isa": "ISA",
}
# Where the header's words do not give the type in the usual form.
HSA_TYPES = {
    "HSA_AMD_AGENT_INFO_UUID": "char[21]",
    "HSA_AMD_AGENT_INFO_PRODUCT_NAME": "char[64]",
    "HSA_ISA_INFO_NAME": None,
}
# Constants that are no part of a header.
NO_COUNTERPART = {"kFiles", "kLibrary", "kIsaPrefix", "kAbsent"}


def hsa_type(headers, name):
    """The type that the comment above an attribute gives."""
    if name in HSA_TYPES:
        return HSA_TYPES[name]
    before = headers[: re.search(rf"^\s*{name} =", headers, re.MULTILINE).start()]
    words = " ".join(before[before.rindex("/**") :].replace("*", " ").split())
    found = re.search(
        r"(?:(?:type|size) of this attribute|value type) is (?:a NUL-terminated |an? )?(?:::)?(\w+(?: ?\[\d+\])?)",
        words,
        re.IGNORECASE,
    )
    assert found, f"{name}: {words}"
    return found[1]


def hsa_attribute_checks(text, headers):
    for kind, prefix in HSA_PREFIXES.items():
        table = re.search(rf"k{kind}Attributes\[\] = \{{(.*?)\n\}};", text, re.DOTALL)
        for index, short in enumerate(
            re.findall(r'"(\w+)"', table[1] if table else "")
        ):
            name = re.search(rf"\bHSA_{prefix}_INFO_{short}\b", headers)[0]
            row = f"ours::k{kind}Attributes[{index}]"
            yield f"{row}.id == {name}"
            if c_type := hsa_type(headers, name):
                yield f"{row}.size * {row}.count == sizeof({c_type})"


def hip_field_checks(text, layouts):
    for ours, name in re.findall(r'Field (k\w+)\{\s*"(\w+)"', text):
        for member, struct in layouts.items():
            yield f"ours::{ours}.{member} == offsetof({struct}, {name})"
            yield f"ours::{ours}.size == sizeof({struct}::{name})"
    for index, name in enumerate(re.findall(r'\{"(hipDeviceAttribute\w+)"', text)):
        yield f"ours::kAttributes[{index}].id == {name}"


def general_checks(text):
    for ours, theirs in re.findall(r"constexpr \w+ (k\w+) =[^;]*;\s*// (.*)", text):
        yield f"ours::{ours} == static_cast<decltype(ours::{ours})>({theirs})"
    for ours, name in re.findall(r'constexpr [^;=]*?(k\w+)\{\s*"(\w+)"\}', text):
        function = f"std::add_pointer_t<decltype(ours::{ours})::Function>()"
        yield f"Alike({function}, std::decay_t<decltype({name})>())"
    for ours, theirs, body in re.findall(
        r"struct (\w+) \{ *// (\w+)(.*?)\n\};", text, re.DOTALL
    ):
        yield f"sizeof(ours::{ours}) == sizeof({theirs})"
        for member in re.findall(
            r"^  [\w:*]+ (\w+)(?:\[\d+\])?(?: = \w+)?;", body, re.MULTILINE
        ):
            yield f"offsetof(ours::{ours}, {member}) == offsetof({theirs}, {member})"
            yield f"sizeof(ours::{ours}::{member}) == sizeof({theirs}::{member})"


def cudart_checks(text, major):
    yield f"CUDART_VERSION / 1000 == {major}"
    yield f"ours::kPropertiesSize.in({major}) == sizeof(cudaDeviceProp)"
    rows = re.findall(r'\{"(\w+)", \d+, \{\d+, (\w+)\}, "(\w+)"', text)
    yield f"std::size(ours::kMembers) == {len(rows)}"
    for index, (name, in_13, attribute) in enumerate(rows):
        row = f"ours::kMembers[{index}]"
        yield f"{row}.attribute == cudaDevAttr{attribute}"
        if major == 13 and in_13 == "kAbsent":
            yield f"![](auto p) {{ return requires {{ p.{name}; }}; }}(cudaDeviceProp())"
        else:
            yield f"{row}.offset.in({major}) == offsetof(cudaDeviceProp, {name})"
            yield f"{row}.size == sizeof(cudaDeviceProp::{name})"


def unchecked(text, checks):
    declared = set(re.findall(r"inline constexpr [^;={]*?(k\w+)\s*[=\[{]", text))
    return (
        declared - set(re.findall(r"ours::(k\w+)", " ".join(checks))) - NO_COUNTERPART
    )


class VendorHeadersTest(harness.TestCase):
    def compile(self, header, namespace, includes, checks, folder="headers-new"):
        source = self.tmp / "check.cc"
        source.write_text(
            f'{includes}\n#include "{header}"\n{PRELUDE}'
            f"namespace ours = gputwin::abi::{namespace};\n"
            + "".join(f"static_assert({check});\n" for check in checks)
        )
        return harness.run(
            *(
                "g++",
                "-std=c++20",
                "-fsyntax-only",
                "-w",
                "-I.",
                "-D__HIP_PLATFORM_AMD__",
            ),
            f"-isystem{harness.peers()}/{folder}/usr/include",
            f"-isystem{harness.peers()}/cuda/targets/x86_64-linux/include",
            source,
        )

    def test_every_declaration_agrees(self):
        hsa = (harness.peers() / "headers-new/usr/include/hsa").glob("hsa*.h")
        hsa_headers = "".join(path.read_text() for path in sorted(hsa))
        seen = set()
        for header in sorted(Path("src/abi").glob("*.h")):
            text = header.read_text()
            namespace = re.search(r"namespace gputwin::abi::(\w+)", text)
            if not namespace or namespace[1] == "cudart":  # It has a test below.
                continue
            with self.subTest(header=header.name):
                seen.add(namespace[1])
                layouts = {
                    "r0000": "hipDeviceProp_tR0000",
                    "r0600": "hipDeviceProp_tR0600",
                }
                checks = [
                    *general_checks(text),
                    *hip_field_checks(text, layouts),
                    *hsa_attribute_checks(text, hsa_headers),
                ]
                self.assertEqual(unchecked(text, checks), set())
                self.output(
                    self.compile(
                        header, namespace[1], VENDOR_INCLUDES[namespace[1]], checks
                    )
                )
        self.assertEqual(seen, set(VENDOR_INCLUDES))

    def test_old_layout_is_that_of_hip_5(self):
        header = Path("src/abi/hip.h")
        checks = [
            "ours::kR0000Size == sizeof(hipDeviceProp_t)",
            *hip_field_checks(header.read_text(), {"r0000": "hipDeviceProp_t"}),
        ]
        includes = "#include <hip/hip_runtime_api.h>"
        self.output(self.compile(header, "hip", includes, checks, "headers-old"))

    def test_cuda_runtime_of_each_version(self):
        text = Path("src/abi/cudart.h").read_text()
        for major, folder in [(12, "cuda12"), (13, "cuda")]:
            checks = [*general_checks(text), *cudart_checks(text, major)]
            self.assertEqual(unchecked(text, checks), set())
            source = self.tmp / "check.cc"
            source.write_text(
                "#include <cuda.h>\n#include <cuda_runtime_api.h>\n"
                '#include "src/abi/cudart.h"\n'
                "namespace ours = gputwin::abi::cudart;\n"
                + "".join(f"static_assert({check});\n" for check in checks)
            )
            # nvcc adds the compiler's own headers, which these include.
            result = harness.run(
                *(harness.peers() / "bin/nvcc", "-std=c++20", "-w", "-c", "-I."),
                f"-I{harness.peers()}/{folder}/targets/x86_64-linux/include",
                *(source, "-o", self.tmp / "check.o"),
            )
            self.output(result)

    def test_a_wrong_constant_is_caught(self):
        checks = ["ours::kNoDevice == CUDA_ERROR_INVALID_DEVICE"]
        result = self.compile("src/abi/cuda.h", "cuda", VENDOR_INCLUDES["cuda"], checks)
        self.assertIn("static assertion failed", result.stderr)


if __name__ == "__main__":
    harness.main()
