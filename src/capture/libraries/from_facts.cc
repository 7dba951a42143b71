#include "src/capture/libraries/from_facts.h"

#include "src/abi/forms.h"
#include "src/abi/nvml.h"
#include "src/abi/nvml_printed.h"
#include "src/abi/parts.h"
#include "src/base/text.h"
#include "src/snapshot/answers.h"

namespace gputwin {
namespace {

// `start` precedes the name of each fact, and `part` is an instance's number.
void AddAnswers(const abi::VendorLibrary& library,
                std::span<const abi::Question> questions, const Facts& facts,
                Answers& answers, const std::string& start = "",
                size_t part = 0) {
  const auto find = [&](const std::string& name) {
    const Fact* fact = facts.Find(start.empty() ? name : start + name);
    return fact == nullptr ? nullptr : &fact->value;
  };
  const std::string prefix = Cat(library.id, ".");
  const Fact::Value refused = std::string(kNotSupportedValue);
  const auto find_known = [&](const std::string& name) {
    const Fact::Value* value = find(name);
    return value != nullptr && *value == refused ? nullptr : value;
  };
  for (const abi::Question& question : questions) {
    const Fact::Value* first =
        find(abi::FactOf(question, question.members().front(), 0, prefix));
    if (first == nullptr) continue;
    if (*first == refused) {
      answers[question.Key(part)] =
          Answer::Status(library.refusals.not_supported);
    } else if (const auto result =
                   abi::WriteResult(question, prefix, find_known)) {
      answers[question.Key(part)] = AnswerOf(question, *result);
    }
  }
}

void AddInstances(const abi::VendorLibrary& library, const Facts& gpu,
                  Answers& answers) {
  if (gpu.Get(fact::kMig) != true) return;
  for (const abi::Question& get : abi::InstanceQuestions(library)) {
    Answers own;
    AddAnswers(library, abi::QuestionsOf(library, abi::Scope::kInstance), gpu,
               own, abi::InstancePrefix(library, *get.selector), *get.selector);
    if (!own.empty()) own[get.Key()] = Answer::Status(abi::kSuccess);
    for (auto& [key, answer] : own) answers[key] = std::move(answer);
  }
}

// Adds those of NVML's answers that no row describes.
void AddWithoutRows(const abi::VendorLibrary& library, const Facts& gpu,
                    Answers& answers) {
  if (library.id != source::kNvml) return;
  for (const auto& [name, object] : abi::kPrinted) {
    if (const std::optional<std::string> text = gpu.Text(name)) {
      answers[Query(abi::kGetPrinted.name, object)] =
          text == kNotSupportedValue ? Answer::Status(abi::nvml::kNotSupported)
                                     : Answer::Text(*text);
    }
  }
  const std::string lists = gpu.Get(kSupportedClocks).value_or("");
  std::vector<unsigned> memory;
  for (std::string_view list : Split(lists, ";")) {
    memory.push_back(DigitsValue(TakeField(list, ' ')).value_or(0));
    std::vector<unsigned> graphics;
    for (const std::string_view mhz : Split(list, " "))
      graphics.push_back(DigitsValue(mhz).value_or(0));
    answers[Query(abi::nvml::kListGraphicsClocks.name, memory.back())] =
        AnswerOfClocks(graphics);
  }
  if (!memory.empty())
    answers[abi::nvml::kListMemoryClocks.name] = AnswerOfClocks(memory);
}

void AddGpu(const abi::VendorLibrary& library,
            std::span<const abi::Question> questions, const Facts& gpu,
            Answers& answers) {
  AddAnswers(library, questions, gpu, answers);
  AddInstances(library, gpu, answers);
  AddWithoutRows(library, gpu, answers);
}

}  // namespace

void ListFromFacts(const abi::VendorLibrary& library, const Facts& system,
                   std::span<const Facts> gpus, Listing& listing) {
  listing.answers[library.StartKey()] = Answer::Status(abi::kSuccess);
  if (const abi::Row* count = library.Find(abi::Row::Use::kCount))
    listing.answers[count->name] = Answer::Status(abi::kSuccess);
  AddAnswers(library, abi::QuestionsOf(library, abi::Scope::kLibrary), system,
             listing.answers);
  const std::vector<abi::Question> questions =
      abi::QuestionsOf(library, abi::Scope::kDevice);
  for (const Facts& gpu : gpus)
    AddGpu(library, questions, gpu, listing.devices.emplace_back());
}

void AnswerFromFacts(const abi::VendorLibrary& library, const Facts& gpu,
                     Answers& answers) {
  AddGpu(library, abi::QuestionsOf(library, abi::Scope::kDevice), gpu, answers);
}

void AddInstance(Facts& gpu, size_t number, const Facts& instance) {
  const std::string prefix = abi::InstancePrefix(abi::nvml::kLibrary, number);
  for (const auto& [name, fact] : instance.all()) gpu.Put(prefix + name, fact);
}

void SetNvlinks(Facts& gpu, uint64_t first, uint64_t count,
                std::string_view end_type, const std::string& end) {
  for (uint64_t link = first;
       link < abi::nvml::kMaxLinks && link - first < count; ++link) {
    gpu.Put(Cat(fact::kNvlinkActive.name, ".", link), {true});
    if (!end_type.empty()) {
      gpu.SetText(Cat(fact::kNvlinkEndType.name, ".", link),
                  std::string(end_type));
    }
    if (!end.empty()) gpu.SetText(Cat(fact::kNvlinkEnd.name, ".", link), end);
  }
}

void SetPciAddress(Facts& facts, const PciAddress& address) {
  facts.Set(fact::kPciAddress, address.ToString());
  facts.Set(fact::kPciDomain, address.domain);
  facts.Set(fact::kPciBus, address.bus);
  facts.Set(fact::kPciSlot, address.device);
}

void SetCapability(Facts& facts, uint64_t major, uint64_t minor) {
  facts.Set(fact::kCapabilityMajor, major);
  facts.Set(fact::kCapabilityMinor, minor);
}

}  // namespace gputwin
