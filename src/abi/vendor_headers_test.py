"""Compares every row and declaration in this folder with the vendors' own headers.

It writes a static_assert for each, and compiles that. The rows are listed by a small
program; the other declarations name their counterparts (see abi.h). One that names
none fails the test, so none goes unchecked.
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
using gputwin::abi::Argument;
template <class T> constexpr bool Fits(const Argument& argument) {
  using Role = Argument::Role;
  using Written = std::remove_pointer_t<T>;
  if (!argument.is_out()) {
    return sizeof(T) == argument.size &&
           (argument.role == Role::kHandle || argument.role == Role::kPeer || !std::is_pointer_v<T>);
  }
  if constexpr (!std::is_pointer_v<T>) return false;
  else if constexpr (!requires { typename std::array<Written, sizeof(Written)>; })
    return std::is_void_v<Written> && argument.role == Role::kAttributeOut;
  else if (argument.role == Role::kTextOut) return std::is_same_v<Written, char>;
  else if (argument.role == Role::kBitsOut) return std::is_same_v<Written, unsigned long>;
  else return sizeof(Written) == argument.size &&
              std::is_class_v<Written> == (argument.role > Role::kTextOut) &&
              (!std::is_integral_v<Written> || std::is_signed_v<Written> == argument.is_signed);
}
// A row whose arguments have no roles has an Entry, which Alike checks.
template <class R, class... A>
constexpr bool Matches(const gputwin::abi::Row& row, R (*)(A...)) {
  size_t i = 0;
  return sizeof...(A) == row.argument_count &&
         (row.call == nullptr || (Fits<A>(row.all_arguments[i++]) && ...));
}
"""
LISTER = """
#include <iostream>
int main() {
  for (const auto& row : ours::kLibrary.rows) {
    std::cout << "row " << row.name;
    for (const auto& attribute : row.attributes) std::cout << " " << attribute.name;
    std::cout << "\\n";
  }
  for (const auto& status : ours::kLibrary.statuses) std::cout << "status " << status.name << "\\n";
}
"""
VENDOR_INCLUDES = {
    "hip": "#include <hip/hip_runtime_api.h>\n#include <hip/hip_deprecated.h>\n"
    "#include <hip/hiprtc.h>\n"
    # The header hides these two entry points behind a macro.
    "#undef hipGetDeviceProperties\n"
    "extern decltype(hipGetDevicePropertiesR0600) hipGetDeviceProperties;\n"
    "decltype(hipGetDevicePropertiesR0600)& R0000 = hipGetDeviceProperties;\n"
    "#define hipGetDevicePropertiesR0000 R0000",
    "hsa": "#include <hsa/hsa.h>\n#include <hsa/hsa_ext_amd.h>",
    "cuda": "#include <cuda.h>",
    # The header would turn some names into those of later versions.
    "nvml": "#define NVML_NO_UNVERSIONED_FUNC_DEFS\n#include <nvml.h>",
    "ze": "#include <level_zero/ze_api.h>",
}
# What stands before the name of an attribute, as a pattern.
ATTRIBUTE_PREFIXES = {
    "cuDeviceGetAttribute": "CU_DEVICE_ATTRIBUTE",
    "nvmlDeviceGetAPIRestriction": "NVML_RESTRICTED_API",
    "nvmlDeviceGetApplicationsClock": "NVML_CLOCK",
    "nvmlDeviceGetClockInfo": "NVML_CLOCK",
    "nvmlDeviceGetDefaultApplicationsClock": "NVML_CLOCK",
    "nvmlDeviceGetEncoderCapacity": "NVML_ENCODER_QUERY",
    "nvmlDeviceGetFieldValues": "NVML_FI_DEV",
    "nvmlDeviceGetMaxClockInfo": "NVML_CLOCK",
    "nvmlDeviceGetMaxCustomerBoostClock": "NVML_CLOCK",
    "nvmlDeviceGetMemoryErrorCounter": "NVML_MEMORY_LOCATION",
    "nvmlDeviceGetPcieThroughput": "NVML_PCIE_UTIL",
    "nvmlDeviceGetTemperatureThreshold": "NVML_TEMPERATURE_THRESHOLD",
    "hsa_system_get_info": "HSA_(?:AMD_)?SYSTEM_INFO",
    "hsa_agent_get_info": "HSA_(?:AMD_)?AGENT_INFO",
    "hsa_amd_memory_pool_get_info": "HSA_AMD_MEMORY_POOL_INFO",
    "hsa_isa_get_info_alt": "HSA_ISA_INFO",
}
# Where the header's words do not give the type in the usual form.
HSA_TYPES = {
    "HSA_AMD_AGENT_INFO_UUID": "char[21]",
    "HSA_AMD_AGENT_INFO_PRODUCT_NAME": "char[64]",
    "HSA_ISA_INFO_NAME": None,
}
# Some of the words that stand for NVML's constants, in each table of them.
NVML_WORDS = {
    "kBrandWords[NVML_BRAND_GEFORCE]": "GeForce",
    "kBrandWords[NVML_BRAND_TITAN_RTX]": "Titan RTX",
    "kArchitectureWords[NVML_DEVICE_ARCH_KEPLER]": "Kepler",
    "kArchitectureWords[NVML_DEVICE_ARCH_BLACKWELL]": "Blackwell",
    "kComputeModeWords[NVML_COMPUTEMODE_PROHIBITED]": "Prohibited",
    "kVirtualizationWords[NVML_GPU_VIRTUALIZATION_MODE_VGPU]": "VGPU",
    "kDriverModelWords[NVML_DRIVER_MCDM]": "MCDM",
    "kStateWords[NVML_PSTATE_15]": "P15",
    "kLinkEndWords[NVML_NVLINK_DEVICE_TYPE_SWITCH]": "switch",
    "kPathWords[NVML_TOPOLOGY_SINGLE / 10]": "PIX",
    "kPathWords[NVML_TOPOLOGY_SYSTEM / 10]": "SYS",
    "kAddressingWords[NVML_DEVICE_ADDRESSING_MODE_ATS]": "ATS",
    "kOperationModeWords[NVML_GOM_COMPUTE]": "Compute",
    "kHostVgpuWords[NVML_HOST_VGPU_MODE_SRIOV]": "SR-IOV",
    "kPowerSourceWords[NVML_POWER_SOURCE_BATTERY]": "Battery",
    "kBusWords[NVML_BUS_TYPE_PCIE]": "PCIe",
    "kFabricStateWords[NVML_GPU_FABRIC_STATE_COMPLETED]": "Completed",
    "kRecoveryWords[NVML_GPU_RECOVERY_ACTION_DRAIN_P2P]": "Drain P2P",
}
# The version with which the struct of each such function starts.
NVML_VERSIONS = {
    "nvmlDeviceGetAddressingMode": "nvmlDeviceAddressingMode_v1",
    "nvmlDeviceGetCapabilities": "nvmlDeviceCapabilities_v1",
    "nvmlDeviceGetGpuFabricInfoV": "nvmlGpuFabricInfo_v3",
    "nvmlDeviceGetMarginTemperature": "nvmlMarginTemperature_v1",
    "nvmlDeviceGetPciInfoExt": "nvmlPciInfoExt_v1",
    "nvmlDeviceGetPdi": "nvmlPdi_v1",
    "nvmlDeviceGetPlatformInfo": "nvmlPlatformInfo_v2",
    "nvmlDeviceGetRepairStatus": "nvmlRepairStatus_v1",
    "nvmlDeviceGetSramEccErrorStatus": "nvmlEccSramErrorStatus_v1",
}
# Constants that are no part of a header.
NO_COUNTERPART = re.compile(
    r"k(Files|Library|IsaPrefix|FactPrefix|Absent|Chain|IpVersionKey|Isas|Pools|GetInfo"
    r"|CapturedAttributes|DriverOnlyStatuses|\w+Members)"
)
# Tables that are checked through the rows which hold them.
IN_ROWS = re.compile(r"k(Rows|\w*Attributes|Properties\w*)")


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


def row_checks(lines, hsa_headers):
    rows = [words[1:] for words in lines if words[0] == "row"]
    for index, (function, *attributes) in enumerate(rows):
        row = f"ours::kLibrary.rows[{index}]"
        yield f"Matches({row}, std::decay_t<decltype({function})>())"
        if function in NVML_VERSIONS:
            yield f"{row}.all_arguments[1].constant == {NVML_VERSIONS[function]}"
        for place, short in enumerate(attributes):
            name = f"{ATTRIBUTE_PREFIXES[function]}_{short}"
            attribute = f"{row}.attributes[{place}]"
            if function.startswith("hsa"):
                name = re.search(rf"\b{name}\b", hsa_headers)[0]
            yield f"{attribute}.id == {name}"
            c_type = hsa_type(hsa_headers, name) if name.startswith("HSA") else "int"
            # A field's value is a union.
            if c_type and not name.startswith("NVML_FI"):
                size = f"{attribute}.value.size * {attribute}.value.count"
                yield f"{size} == sizeof({c_type})"
    statuses = [words[1] for words in lines if words[0] == "status"]
    for index, name in enumerate(statuses):
        yield f"ours::kLibrary.statuses[{index}].number == {name}"


def hip_field_checks(text, layouts):
    for ours, name in re.findall(r'Field (k\w+)\{\s*"(\w+)"', text):
        for member, struct in layouts.items():
            yield f"ours::{ours}.{member} == offsetof({struct}, {name})"
            yield f"ours::{ours}.size == sizeof({struct}::{name})"
    for index, name in enumerate(re.findall(r'\{"(hipDeviceAttribute\w+)"', text)):
        yield f"ours::kAttributes[{index}].id == {name}"


def general_checks(text):
    for ours, theirs in re.findall(r"constexpr \w+ (k\w+) =[^;]*; *// (.*)", text):
        yield f"ours::{ours} == static_cast<decltype(ours::{ours})>({theirs})"
    for ours, name in re.findall(r'constexpr [^;=]*?(k\w+)\{\s*"(\w+)"\}', text):
        function = f"std::add_pointer_t<decltype(ours::{ours})::Function>()"
        yield f"Alike({function}, std::decay_t<decltype({name})>())"
    for ours, theirs, body in re.findall(
        r"struct (\w+) \{ *// (\w+)(.*?)\n\};", text, re.DOTALL
    ):
        relation = "<=" if f"// The start of {theirs}" in text else "=="
        yield f"sizeof(ours::{ours}) {relation} sizeof({theirs})"
        for member in re.findall(
            r"^  [\w:*]+ (\w+)(?:\[\d+\])?(?: = \w+)?;", body, re.MULTILINE
        ):
            yield f"offsetof(ours::{ours}, {member}) == offsetof({theirs}, {member})"
            yield f"sizeof(ours::{ours}::{member}) == sizeof({theirs}::{member})"


def cudart_checks(text, major):
    yield f"CUDART_VERSION / 1000 == {major}"
    yield f"ours::kPropertiesSize.in({major}) == sizeof(cudaDeviceProp)"
    for index, name in enumerate(re.findall(r'\{\d+, "(cudaError\w+)"', text)):
        yield f"ours::kOwnStatuses[{index}].number == {name}"
    rows = re.findall(r'\{"(\w+)", \d, \d, \{(\w+), (\w+)\}, "(\w+)"', text)
    yield f"std::size(ours::kMembers) == {len(rows)}"
    for index, (name, in_12, in_13, attribute) in enumerate(rows):
        row = f"ours::kMembers[{index}]"
        if {12: in_12, 13: in_13}[major] == "kAbsent":
            yield f"![](auto p) {{ return requires {{ p.{name}; }}; }}(cudaDeviceProp())"
        else:
            yield f"{row}.attribute == CU_DEVICE_ATTRIBUTE_{attribute}"
            yield f"{row}.offset.in({major}) == offsetof(cudaDeviceProp, {name})"
            yield f"{row}.size * {row}.count == sizeof(cudaDeviceProp::{name})"


def unchecked(text, checks):
    declared = set(re.findall(r"inline constexpr [^;={]*?(k\w+)\s*[=\[{]", text))
    names = declared - set(re.findall(r"ours::(k\w+)", " ".join(checks)))
    return {
        n for n in names if not (NO_COUNTERPART.fullmatch(n) or IN_ROWS.fullmatch(n))
    }


class VendorHeadersTest(harness.TestCase):
    def compile(self, header, namespace, includes, checks, folder="headers-new"):
        source = self.tmp / "check.cc"
        source.write_text(
            f'{includes}\n#include "src/abi/row.h"\n#include "{header}"\n{PRELUDE}'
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

    def listed(self, header, namespace):
        """The library's rows and statuses, as the words of a line each."""
        source, program = self.tmp / "list.cc", self.tmp / "list"
        source.write_text(
            f'#include "{header}"\nnamespace ours = gputwin::abi::{namespace};\n{LISTER}'
        )
        self.output(harness.run("g++", "-std=c++20", "-I.", source, "-o", program))
        return [line.split() for line in self.output(harness.run(program)).splitlines()]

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
                layouts = {
                    "r0000": "hipDeviceProp_tR0000",
                    "r0600": "hipDeviceProp_tR0600",
                }
                checks = [
                    *general_checks(text),
                    *hip_field_checks(text, layouts),
                ]
                if namespace[1] == "nvml":
                    checks += [f'ours::{k} == "{v}"' for k, v in NVML_WORDS.items()]
                    version = "ours::kGetMemoryV2.row.all_arguments[1].constant"
                    checks.append(f"{version} == nvmlMemory_v2")
                if "VendorLibrary kLibrary" in text:
                    seen.add(namespace[1])
                    lines = self.listed(header, namespace[1])
                    checks += row_checks(lines, hsa_headers)
                    declared = re.findall(r'(?:\.name = |PropertiesRow\()"(\w+)"', text)
                    self.assertLessEqual(set(declared), {words[1] for words in lines})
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

    def test_every_cuda_attribute_and_property_has_a_row(self):
        def header(folder, name):
            include = harness.peers() / folder / "targets/x86_64-linux/include"
            return re.sub(r"(?s)/\*.*?\*/", "", (include / name).read_text())

        numbers = re.findall(
            r"CU_DEVICE_ATTRIBUTE_\w+ += (\d+)", header("cuda", "cuda.h")
        )
        rows = re.findall(r'\{"\w+", (\d+),', Path("src/abi/cuda.h").read_text())
        self.assertEqual(set(numbers) - set(rows), {"75", "76"})  # These have names.
        rows = re.findall(r'\{"(\w+)"', Path("src/abi/cudart.h").read_text())
        others = {
            "name",
            "uuid",
            "luid",
            "luidDeviceNodeMask",
            "totalGlobalMem",
            "reserved",
        }
        for folder in ["cuda12", "cuda"]:
            types = header(folder, "driver_types.h")
            body = re.search(r"(?s) cudaDeviceProp\s*\{(.*?)\}", types)[1]
            members = re.findall(r"(\w+)(?:\[\d+\])?;", body)
            self.assertEqual(set(members) - set(rows), others)

    def test_a_wrong_row_is_caught(self):
        for tags in [
            "ours::Gpu, Out<uint64_t>",
            "ours::Gpu, Out<int>",
            "Out<unsigned>, ours::Gpu",
            "ours::Gpu, TextOut",
        ]:
            row = f'Query<{tags}>({{.name = "", .privacy = Privacy::kNone}})'
            check = f"[] {{ using namespace gputwin::abi; return Matches({row}, nvmlDeviceGetPowerUsage); }}()"
            includes = VENDOR_INCLUDES["nvml"]
            result = self.compile("src/abi/nvml.h", "nvml", includes, [check])
            self.assertIn("static assertion failed", result.stderr, tags)

    def test_a_row_without_its_privacy_does_not_compile(self):
        check = 'gputwin::abi::Row{.name = "f"}.name != nullptr'
        result = self.compile("src/abi/nvml.h", "nvml", "", [check])
        self.assertIn("StatedPrivacy", result.stderr)

    def test_a_wrong_constant_is_caught(self):
        checks = ["ours::kNoDevice == CUDA_ERROR_INVALID_DEVICE"]
        result = self.compile("src/abi/cuda.h", "cuda", VENDOR_INCLUDES["cuda"], checks)
        self.assertIn("static assertion failed", result.stderr)


if __name__ == "__main__":
    harness.main()
