#include "src/report/check_report.h"

#include <algorithm>

#include "src/base/printable.h"
#include "src/base/text.h"
#include "src/report/json.h"

namespace gputwin {
namespace {

using report::Json;
using report::ListOf;
using report::OrNull;

std::string GroupName(const GpuGroup& group) {
  std::string name = group.gpu.target.empty()
                         ? Cat(VendorName(group.gpu.vendor), " GPU")
                         : Printable(group.gpu.target);
  if (group.count > 1) Append(name, " x", group.count);
  if (!group.machine.empty()) Append(name, " on ", Printable(group.machine));
  return name;
}

std::string UnitName(const Units& units, size_t index) {
  const std::string& member = units[index].member;
  return Cat("unit ", index + 1,
             member.empty() ? "" : Cat(" (", Printable(member), ")"));
}

std::string VerdictText(const Verdict& verdict, const Units& units) {
  std::string text(OutcomeName(verdict.outcome));
  std::ranges::replace(text, '-', ' ');
  if (verdict.outcome == Outcome::kRunsByJit) text = "runs by JIT";
  if (verdict.Runs()) {
    std::vector<std::string> images;
    images.reserve(verdict.chosen.size());
    for (const Code& code : verdict.chosen) images.push_back(Describe(code));
    return Cat(text, ": ", Join(images, ", "),
               verdict.explanation.empty() ? "" : "; ", verdict.explanation);
  }
  text += ": ";
  if (verdict.units_that_run > 0) {
    Append(text, verdict.units_that_run, " of ", verdict.units,
           " translation units run; ", UnitName(units, *verdict.failing_unit),
           ": ");
  }
  return Cat(text, verdict.explanation,
             verdict.fix.empty() ? "" : "\n    fix: ", verdict.fix);
}

std::string ListText(const Units& units) {
  std::string text;
  for (size_t index = 0; index < units.size(); ++index) {
    const Unit& unit = units[index];
    Append(text, "  ", UnitName(units, index), ": ",
           ContainerName(unit.container), " at offset ", unit.offset,
           unit.is_empty ? ", empty\n" : "\n");
    for (const Image& image : unit.images) {
      Append(text, "    ", Describe(image.code), ", ", image.size,
             image.is_compressed ? " bytes when decompressed\n" : " bytes\n");
    }
  }
  return text;
}

Json CodeJson(const Code& code) {
  Json json = {{"target", code.target},
               {"vendor", OrNull(code.vendor ? VendorName(*code.vendor) : "")},
               {"kind", KindName(code.kind)}};
  if (code.code_object_version != 0)
    json["code_object_version"] = code.code_object_version;
  if (code.generic_version != 0) json["generic_version"] = code.generic_version;
  if (code.kind == Code::Kind::kPtx)
    json["ptx_version"] = code.ptx_version.ToString();
  return json;
}

Json UnitJson(const Unit& unit) {
  Json images = Json::array();
  for (const Image& image : unit.images) {
    Json& json = images.emplace_back(CodeJson(image.code));
    json["offset"] = image.offset;
    json["size"] = image.size;
    json["compressed"] = image.is_compressed;
  }
  return {{"container", ContainerName(unit.container)},
          {"offset", unit.offset},
          {"member", OrNull(unit.member)},
          {"empty", unit.is_empty},
          {"images", std::move(images)}};
}

Json VerdictJson(const Verdict& verdict, const GpuGroup& group) {
  return {{"machine", OrNull(group.machine)},
          {"vendor", VendorName(group.gpu.vendor)},
          {"target", OrNull(group.gpu.target)},
          {"count", group.count},
          {"outcome", OutcomeName(verdict.outcome)},
          {"images", ListOf(verdict.chosen, CodeJson)},
          {"units", verdict.units},
          {"units_that_run", verdict.units_that_run},
          {"reason", OrNull(ReasonName(verdict.reason))},
          {"explanation", OrNull(verdict.explanation)},
          {"flag", OrNull(verdict.flag)},
          {"fix", OrNull(verdict.fix)}};
}

}  // namespace

std::string CheckedFile::Name() const {
  return Printable(member ? Cat(path, "(", *member, ")") : path);
}

std::string CheckText(const CheckedFile& file, std::span<const GpuGroup> gpus) {
  const Units& units = *file.units;
  if (gpus.empty() ? units.empty() : !HasDeviceCode(units))
    return Cat(file.Name(), ": no device code\n");
  std::string text =
      Cat(file.Name(), "\n", gpus.empty() ? ListText(units) : "");
  for (size_t index = 0; index < gpus.size(); ++index) {
    Append(text, "  ", GroupName(gpus[index]), ": ",
           VerdictText(file.verdicts[index], units), "\n");
  }
  return text;
}

std::string CheckJsonStart() {
  return Cat("{\"schema_version\": ", report::kSchemaVersion, ", \"files\": [");
}

std::string CheckJson(const CheckedFile& file, std::span<const GpuGroup> gpus) {
  Json json = {{"path", file.path}};
  if (file.member) json["member"] = *file.member;
  if (!file.units.ok()) {
    json["error"] = std::string(file.units.status().message());
  } else if (gpus.empty()) {
    json["units"] = ListOf(*file.units, UnitJson);
  } else {
    for (size_t index = 0; index < gpus.size(); ++index) {
      json["verdicts"].push_back(
          VerdictJson(file.verdicts[index], gpus[index]));
    }
  }
  return report::Dump(json, -1);
}

}  // namespace gputwin
