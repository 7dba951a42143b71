#include "src/capture/libraries/from_facts.h"

#include <map>

#include "fakes/faults.h"
#include "fakes/machine_builder.h"
#include "fakes/runtimes/serve_row.h"
#include "fakes/simulated_host.h"
#include "gtest/gtest.h"
#include "src/abi/forms.h"
#include "src/abi/parts.h"
#include "src/abi/registry.h"
#include "src/base/text.h"
#include "src/capture/format.h"
#include "src/capture/redact.h"
#include "src/capture/sweep.h"
#include "src/inventory/inventory.h"
#include "src/snapshot/answers.h"

namespace gputwin {
namespace {

using abi::Form;
using abi::Question;
using abi::Scope;

constexpr Scope kScopes[] = {Scope::kLibrary, Scope::kDevice, Scope::kIsa,
                             Scope::kPool, Scope::kInstance};

// A value of that form which no built-in machine has.
Fact::Value SampleOf(Form form, uint64_t number) {
  if (form == Form::kFlag || form == Form::kMode) return true;
  if (form == Form::kSigned) return uint64_t{7};
  if (form < Form::kText) return number % 200 + 2;
  if (form == Form::kDecimal) return Cat("-", number % 200 + 2);
  if (form == Form::kBitList) return Cat("0,", number % 200 + 2);
  if (form == Form::kText) return Cat("sample ", number);
  if (form == Form::kAmdUuid) return "GPU-0123456789abcdef";
  const std::string uuid = "01234567-89ab-cdef-0123-456789abcdef";
  if (abi::IsUuid(form)) return form == Form::kUuid ? uuid : "GPU-" + uuid;
  return "0001:c1:02.3";
}

// Takes every query of a library round: from facts to answers, through the fake
// and the sweep into a capture's text, and through the fake back to facts.
class RowsTest : public testing::TestWithParam<const abi::VendorLibrary*> {
 protected:
  RowsTest() {
    for (const Scope scope : kScopes) {
      for (const Question& question : abi::QuestionsOf(library_, scope)) {
        // Of a series, the first is enough. The GPU's only peer has that
        // number.
        if (!question.is_numbered() || question.selector == 0)
          questions_.push_back(question);
      }
    }
    for (const Question& question : questions_) AddSamples(question);
    device_facts_.SetNumber("hsa.device", 1);

    Listing written;
    ListFromFacts(library_, system_facts_, {&device_facts_, 1}, written);
    Listing& listing = machine_.libraries.at(std::string(library_.id)).listing;
    device_ = listing.devices.size() - 1;
    for (const Question& question : questions_) {
      const bool of_library = question.row->scope == Scope::kLibrary;
      const Answer* answer = FindAnswer(
          of_library ? written.answers : written.devices[0], question.Key());
      (of_library ? listing.answers : listing.devices.back())[question.Key()] =
          answer != nullptr ? *answer : WriteOther(question);
    }
    if (const auto instances = abi::InstanceQuestions(library_);
        !instances.empty()) {
      listing.devices.back()[instances[0].Key()] =
          Answer::Status(abi::kSuccess);
    }
  }

  std::string PrefixOf(const Question& question) const {
    const Scope scope = question.row->scope;
    return Cat(library_.id, scope == Scope::kIsa    ? ".isa.0."
                            : scope == Scope::kPool ? ".pool.0."
                                                    : ".");
  }
  Facts& FactsFor(const Question& question) {
    if (question.row->scope == Scope::kInstance) return instance_facts_;
    return question.row->scope == Scope::kLibrary ? system_facts_
                                                  : device_facts_;
  }

  // The names of a question's facts, but for the hidden.
  std::vector<std::string> ShownFacts(const Question& question) const {
    std::vector<std::string> names;
    for (const abi::Member& member : question.members()) {
      for (size_t i = 0; i < member.count && !member.hidden; ++i)
        names.push_back(abi::FactOf(question, member, i, PrefixOf(question)));
    }
    std::erase(names, "");
    return names;
  }

  void AddSamples(const Question& question) {
    Facts& facts = FactsFor(question);
    // Two facts at one offset get the same value.
    const size_t seed = facts.all().size();
    for (const abi::Member& member : question.members()) {
      for (size_t i = 0; i < member.count; ++i) {
        const std::string name =
            abi::FactOf(question, member, i, PrefixOf(question));
        const bool is_uuid =
            name.ends_with("uuid") && member.form == Form::kText;
        const Form form = !is_uuid                          ? member.form
                          : library_.vendor == Vendor::kAmd ? Form::kAmdUuid
                                                            : Form::kNvidiaUuid;
        if (name.empty() || facts.Find(name) != nullptr) continue;
        facts.Put(name, {form == Form::kWord
                             ? std::string(member.words.back())
                             : SampleOf(form, seed + member.offset + i)});
      }
    }
  }

  // For an ISA or a pool, and for a query that has no fact.
  Answer WriteOther(const Question& question) {
    const auto find = [&](const std::string& name) {
      const Fact* fact = FactsFor(question).Find(name);
      return fact == nullptr ? nullptr : &fact->value;
    };
    return AnswerOf(question,
                    abi::WriteResult(question, PrefixOf(question), find)
                        .value_or(std::string(question.size, '\1')));
  }

  static Snapshot ThroughACapture(const Snapshot& machine) {
    return ParseCapture(WriteCapture(SweepWithReadings(SimulatedHost(machine),
                                                       kDefaultTimeout)))
        .value();
  }

  const Answer* AnswerIn(const Snapshot& machine,
                         const Question& question) const {
    const Listing& listing =
        machine.libraries.at(std::string(library_.id)).listing;
    return FindAnswer(question.row->scope == Scope::kLibrary
                          ? listing.answers
                          : listing.devices.at(device_),
                      question.Key());
  }

  // Starts the library, and asks. The result is in `buffer_`.
  int Ask(const SimulatedHost& host, const Question& question) {
    const auto loaded =
        host.loader()
            .Open(host.loader().Find(library_.files, false)->front())
            .value();
    const abi::Row& start = *library_.Find(abi::Row::Use::kStart);
    abi::QuestionOf(start).Ask(loaded->Symbol(start.name), 0, buffer_);
    const abi::Argument* handle =
        question.row->Find(abi::Argument::Role::kHandle);
    const bool is_index = handle != nullptr && handle->size == sizeof(int);
    const abi::Word part = question.row->scope == Scope::kInstance ? 1 : 0;
    return question.Ask(loaded->Symbol(question.row->name),
                        is_index ? device_ : fake::HandleOf(device_, part),
                        buffer_, fake::HandleOf(0));
  }

  const abi::VendorLibrary& library_ = *GetParam();
  Snapshot machine_ = MachineBuilder()
                          .AddGpu("mi210")
                          .AddGpu("h100", {.count = 2})
                          .AddGpu("b580")
                          .Build();
  size_t device_ = 0;
  std::vector<Question> questions_;
  Facts system_facts_;
  Facts device_facts_;
  Facts instance_facts_;
  abi::OutBuffer buffer_;
};

TEST_P(RowsTest, EveryAnswerIsCapturedAndAReadingOnlyOnRequest) {
  const Snapshot captured = ThroughACapture(machine_);
  const Snapshot without = Sweep(SimulatedHost(machine_), kDefaultTimeout);
  ASSERT_FALSE(questions_.empty());
  for (const Question& question : questions_) {
    SCOPED_TRACE(question.Key());
    ASSERT_NE(AnswerIn(captured, question), nullptr);
    EXPECT_EQ(*AnswerIn(captured, question), *AnswerIn(machine_, question));
    EXPECT_EQ(AnswerIn(without, question) == nullptr, question.changes());
  }
}

TEST_P(RowsTest, EveryFactComesBackFromTheFake) {
  const SimulatedHost replay(ThroughACapture(machine_));
  for (const Question& question : questions_) {
    SCOPED_TRACE(question.Key());
    ASSERT_EQ(Ask(replay, question), abi::kSuccess);
    std::map<std::string, Fact::Value> read;
    std::map<std::string, Fact::Value> expected;
    abi::ReadResult(question, question.Result(buffer_), PrefixOf(question),
                    [&](const std::string& name, abi::Value value) {
                      read[name] = std::move(value);
                    });
    for (const std::string& name : ShownFacts(question))
      expected[name] = FactsFor(question).Find(name)->value;
    EXPECT_EQ(read, expected);
  }
}

TEST_P(RowsTest, BackendGivesEveryFactThatItNeeds) {
  const ProbeResult result =
      Detect(SimulatedHost(machine_),
             {.source = FindBackend(library_.id),
              .backend = {.all_facts = true, .readings = true}})
          .sources.front();
  for (const Question& question : questions_) {
    if (question.need == abi::Need::kNever) continue;
    const Facts& facts = question.row->scope == Scope::kLibrary
                             ? result.system
                             : result.devices.back().facts;
    for (const std::string& name : ShownFacts(question)) {
      if (name == fact::kCapabilityMajor.name ||
          name == fact::kCapabilityMinor.name) {
        EXPECT_EQ(facts.Get(fact::kTarget), "sm_77");
        continue;
      }
      const Fact* given =
          facts.Find(question.row->scope == Scope::kInstance
                         ? abi::InstancePrefix(library_, 0) + name
                         : name);
      ASSERT_NE(given, nullptr) << name;
      EXPECT_EQ(given->value, FactsFor(question).Find(name)->value) << name;
    }
  }
}

TEST_P(RowsTest, RedactionChangesExactlyThePrivateAnswers) {
  const Snapshot redacted = Redact(machine_);
  for (const Question& question : questions_) {
    const abi::Privacy privacy = question.row->privacy.kind;
    const bool has_uuid = std::ranges::any_of(
        ShownFacts(question),
        [](const std::string& name) { return name.ends_with("uuid"); });
    EXPECT_EQ(*AnswerIn(redacted, question) != *AnswerIn(machine_, question),
              privacy == abi::Privacy::kSerial || has_uuid)
        << question.Key();
    EXPECT_TRUE(!has_uuid || privacy != abi::Privacy::kNone) << question.Key();
  }
  EXPECT_EQ(Redact(redacted), redacted);
}

TEST_P(RowsTest, EveryQueryCanBeMadeToFail) {
  for (const Question& question : questions_) {
    if (question.selector && question.need == abi::Need::kNever) continue;
    Snapshot broken{.libraries = {*machine_.libraries.find(library_.id)}};
    ASSERT_EQ(ApplyFault(Cat("call-fails:", question.row->name, ":77"), broken),
              absl::OkStatus());
    EXPECT_EQ(Ask(SimulatedHost(std::move(broken)), question), 77)
        << question.Key();
  }
}

INSTANTIATE_TEST_SUITE_P(Each, RowsTest,
                         testing::ValuesIn(abi::Libraries().begin(),
                                           abi::Libraries().end()),
                         [](const auto& test) {
                           return std::string(test.param->id);
                         });

}  // namespace
}  // namespace gputwin
