// Runs the rules, and folds each consequence under its cause.

#include "src/doctor/doctor.h"

#include <algorithm>
#include <map>

#include "src/doctor/rules.h"

namespace gputwin {
namespace {

using doctor::Examination;
using doctor::Role;
using doctor::Rule;
using doctor::Symptoms;

struct Item {
  const Rule* rule;
  Symptoms symptoms;
};

doctor::Reports Relay(const Rule& rule, const Examination& exam) {
  doctor::Reports reports;
  for (const Finding& finding : exam.inventory().findings) {
    if (finding.code != rule.code) continue;
    const std::optional<Vendor> vendor = FindBackend(finding.source)->vendor;
    // A library that gives no list at all costs the vendor's GPUs.
    const bool fatal =
        rule.role != Role::kStandalone &&
        exam.Is(SourceId(finding.source), ProbeResult::State::kFailed);
    const bool matters = vendor && !exam.GpusOf(*vendor).empty();
    if (finding.severity == Severity::kNote &&
        finding.code == "runtime-error" && !matters) {
      continue;
    }
    reports.push_back(
        {vendor ? doctor::Subject(*vendor) : doctor::Subject(),
         Cat(BaseName(finding.subject), ": ", finding.message),
         {Cat("asking ", finding.source, ": ", doctor::Evidence(finding))},
         std::string(rule.fix),
         fatal && (matters || finding.severity != Severity::kNote)
             ? Severity::kError
             : finding.severity});
  }
  return reports;
}

std::vector<Item> RunRules(const Examination& exam) {
  std::vector<Item> items;
  for (const Rule& rule : doctor::Rules()) {
    for (Symptoms& symptoms :
         rule.check == nullptr ? Relay(rule, exam) : rule.check(exam)) {
      std::erase(symptoms.evidence, "");
      // Images and clusters install every vendor's software on every machine.
      const std::optional<Vendor> vendor = symptoms.subject.vendor;
      if (rule.stage == Stage::kLibrary && vendor && exam.SurelyLacks(*vendor))
        symptoms.severity = Severity::kNote;
      items.push_back({&rule, std::move(symptoms)});
    }
  }
  return items;
}

// A fault in a variable or a binary is no consequence of a broken machine, nor
// its cause: the libraries were asked without either.
int Realm(const Item& item) {
  return std::max(static_cast<int>(item.rule->stage),
                  static_cast<int>(Stage::kLibrary));
}

// Remembers the first cause of each GPU and of each vendor as a whole.
class Causes {
 public:
  explicit Causes(const Examination& exam) : exam_(exam) {}

  void Add(const Item& item, size_t position) {
    const doctor::Subject& subject = item.symptoms.subject;
    first_.try_emplace({Realm(item), subject.vendor, subject.gpu},
                       Cause{position, item.rule});
  }

  std::optional<size_t> Of(const Item& item) const {
    const doctor::Subject& subject = item.symptoms.subject;
    std::optional<size_t> cause = Find(item, subject.vendor, subject.gpu);
    if (!cause) cause = Find(item, subject.vendor, nullptr);
    if (!cause) cause = Find(item, std::nullopt, nullptr);
    if (cause || subject.gpu != nullptr || !subject.vendor) return cause;
    // What concerns a whole vendor is explained if each of its GPUs is.
    for (const Device* gpu : exam_.GpusOf(*subject.vendor)) {
      const std::optional<size_t> own = Find(item, subject.vendor, gpu);
      if (!own) return std::nullopt;
      if (!cause) cause = own;
    }
    return cause;
  }

 private:
  struct Cause {
    size_t position;
    const Rule* rule;
  };

  std::optional<size_t> Find(const Item& item, std::optional<Vendor> vendor,
                             const Device* gpu) const {
    const auto found = first_.find({Realm(item), vendor, gpu});
    if (found == first_.end() || found->second.rule == item.rule)
      return std::nullopt;
    return found->second.position;
  }

  const Examination& exam_;
  std::map<std::tuple<int, std::optional<Vendor>, const Device*>, Cause> first_;
};

// Adds an item to the entry that says the same of other GPUs, or as a new one.
size_t AddTo(std::vector<Diagnosis>& list, const Item& item,
             const Examination& exam) {
  const Symptoms& symptoms = item.symptoms;
  auto same = std::ranges::find_if(list, [&](const Diagnosis& d) {
    return d.code == item.rule->code && d.vendor == symptoms.subject.vendor &&
           d.severity == symptoms.severity && d.summary == symptoms.summary &&
           d.fix == symptoms.fix;
  });
  if (same == list.end()) {
    same = list.insert(same, {.code = std::string(item.rule->code),
                              .severity = symptoms.severity,
                              .stage = item.rule->stage,
                              .vendor = symptoms.subject.vendor,
                              .summary = symptoms.summary,
                              .fix = symptoms.fix});
  }
  if (symptoms.subject.gpu != nullptr) {
    const size_t index = symptoms.subject.gpu - exam.gpus().data();
    if (std::ranges::count(same->gpus, index) == 0) same->gpus.push_back(index);
  }
  for (const std::string& line : symptoms.evidence) {
    if (std::ranges::count(same->evidence, line) == 0)
      same->evidence.push_back(line);
  }
  return same - list.begin();
}

}  // namespace

std::vector<Diagnosis> Diagnose(const Host& host, const Inventory& inventory,
                                std::span<const Binary> binaries) {
  const Examination exam(host, inventory, binaries);
  Causes causes(exam);
  std::vector<Diagnosis> roots;
  for (const Item& item : RunRules(exam)) {
    if (const std::optional<size_t> cause = item.rule->role == Role::kSymptom
                                                ? causes.Of(item)
                                                : std::nullopt) {
      AddTo(roots[*cause].consequences, item, exam);
      continue;
    }
    const size_t position = AddTo(roots, item, exam);
    // A note explains only a GPU that is withheld on purpose.
    const bool explains = item.symptoms.severity != Severity::kNote ||
                          item.rule->stage == Stage::kAccess;
    if (item.rule->role != Role::kStandalone && explains)
      causes.Add(item, position);
  }
  return roots;
}

}  // namespace gputwin
