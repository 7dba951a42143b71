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

std::string OnMachine(const MachineProfile& machine) {
  return machine.name.empty() ? "" : Cat(" on ", Printable(machine.name));
}

std::string GroupName(const GpuGroup& group) {
  std::string name = group.gpu.target.empty()
                         ? Cat(VendorName(group.gpu.vendor), " GPU")
                         : group.gpu.target;
  if (!group.renamed_from.empty()) name = Cat(group.renamed_from, " as ", name);
  if (group.positions.size() > 1) Append(name, " x", group.positions.size());
  return Printable(name);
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
  return Cat(text, Printable(verdict.explanation),
             verdict.fix.empty() ? "" : "\n    fix: ", Printable(verdict.fix));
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

Json VerdictJson(const Judgement& judgement) {
  const GpuGroup& group = *judgement.group;
  const Verdict& verdict = judgement.verdict;
  return {{"machine", OrNull(judgement.machine->name)},
          {"vendor", VendorName(group.gpu.vendor)},
          {"target", OrNull(group.gpu.target)},
          {"count", group.positions.size()},
          {"outcome", OutcomeName(verdict.outcome)},
          {"images", ListOf(verdict.chosen, CodeJson)},
          {"units", verdict.units},
          {"units_that_run", verdict.units_that_run},
          {"reason", OrNull(ReasonName(verdict.reason))},
          {"explanation", OrNull(verdict.explanation)},
          {"flag", OrNull(verdict.flag)},
          {"fix", OrNull(verdict.fix)}};
}

// The element for a file, with `content` under `key` if it could be read.
std::string FileJson(const ScannedFile& file, const char* key, Json content) {
  Json json = {{"path", file.path}};
  if (file.member) json["member"] = *file.member;
  if (file.status.ok()) {
    json[key] = std::move(content);
  } else {
    json["error"] = std::string(file.status.message());
  }
  return report::Dump(json, -1);
}

}  // namespace

std::string ImagesText(const ScannedFile& file) {
  const Units& units = file.binary.units;
  std::string text =
      Cat(file.binary.name, units.empty() ? ": no device code\n" : "\n");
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

std::string VerdictsText(const ScannedFile& file,
                         const FileVerdicts& verdicts) {
  const Units& units = file.binary.units;
  if (!HasDeviceCode(units)) return Cat(file.binary.name, ": no device code\n");
  std::string text = Cat(file.binary.name, "\n");
  for (const Judgement& judgement : verdicts.judgements) {
    Append(text, "  ", GroupName(*judgement.group),
           OnMachine(*judgement.machine), ": ",
           VerdictText(judgement.verdict, units), "\n");
  }
  for (const MachineProfile* machine : verdicts.hiding_machines) {
    Append(text, "  every GPU of its vendor is hidden", OnMachine(*machine),
           "\n");
  }
  return text;
}

std::string NoDeviceCodeText(size_t count, bool others_were_listed) {
  return Cat(count, others_were_listed ? " other" : "",
             count == 1 ? " binary has" : " binaries have",
             " no device code\n");
}

std::vector<std::string> HiddenGpuNotes(const Inventory& inventory) {
  std::vector<std::string> notes;
  for (const Device& device : inventory.devices) {
    if (device.facts.Get(fact::kVisible) == false) {
      notes.push_back(device.Describe() +
                      " is hidden from programs, and is not judged");
    }
  }
  return notes;
}

std::string CheckJsonStart() {
  return Cat("{\"schema_version\": ", report::kSchemaVersion, ", \"files\": [");
}

std::string ImagesJson(const ScannedFile& file) {
  return FileJson(file, "units", ListOf(file.binary.units, UnitJson));
}

std::string VerdictsJson(const ScannedFile& file,
                         const FileVerdicts& verdicts) {
  return FileJson(file, "verdicts", ListOf(verdicts.judgements, VerdictJson));
}

}  // namespace gputwin
