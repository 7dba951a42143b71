#include "src/capture/libraries/from_facts.h"

#include "src/abi/forms.h"
#include "src/abi/parts.h"
#include "src/base/text.h"
#include "src/snapshot/answers.h"

namespace gputwin {
namespace {

void AddAnswers(const abi::VendorLibrary& library,
                std::span<const abi::Question> questions, const Facts& facts,
                Answers& answers) {
  const auto find = [&facts](const std::string& name) {
    const Fact* fact = facts.Find(name);
    return fact == nullptr ? nullptr : &fact->value;
  };
  const std::string prefix = Cat(library.id, ".");
  for (const abi::Question& question : questions) {
    if (const auto result = abi::WriteResult(question, prefix, find))
      answers[question.Key()] = AnswerOf(question, *result);
  }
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
    AddAnswers(library, questions, gpu, listing.devices.emplace_back());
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
