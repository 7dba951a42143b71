#include "src/backends/row_reader.h"

#include <algorithm>

#include "src/abi/forms.h"
#include "src/abi/parts.h"
#include "src/base/text.h"

namespace gputwin {
namespace {

using abi::Need;
using abi::Question;
using Use = abi::Row::Use;

// Asks the library's own questions that work before it has started, or the
// others.
void AskAboutLibrary(RuntimeSession& session, bool before_start) {
  std::vector<Question> questions =
      WantedQuestions(session, abi::Scope::kLibrary);
  std::erase_if(questions, [before_start](const Question& question) {
    return question.row->works_before_start != before_start;
  });
  Facts system;
  AskForFacts(session, questions, 0, system);
  if (const std::optional<uint64_t> cuda = system.Get(fact::kCudaVersion))
    system.Set(fact::kVersion, Cat(*cuda / 1000, ".", *cuda % 1000 / 10));
  session.ReportSystem(system);
}

bool Start(RuntimeSession& session) {
  const abi::Row* row = session.library().Find(Use::kStart);
  int status = session.Ask(abi::QuestionOf(*row));
  if (status == RuntimeSession::kMissingSymbol && row->has_fallback)
    status = session.Ask(abi::QuestionOf(*++row));
  return session.StartedOrReport(row->name, status);
}

// The count or the handle, or nothing after a failure, which is reported.
std::optional<int64_t> AskNumber(RuntimeSession& session, Use use,
                                 abi::Word index = 0) {
  const Question question = abi::QuestionOf(*session.library().Find(use));
  if (!session.SucceededOrReport(question.row->name,
                                 session.Ask(question, index))) {
    return std::nullopt;
  }
  const std::string_view result = question.Result(session.buffer());
  return question.is_signed ? abi::SignedNumberIn(result)
                            : abi::NumberIn(result);
}

// Makes the target from the two parts of a compute capability, or reports that
// `function` gave none.
void JoinCapability(RuntimeSession& session, const char* function,
                    Facts& facts) {
  const std::optional<int64_t> major = facts.Get(fact::kCapabilityMajor);
  const std::optional<int64_t> minor = facts.Get(fact::kCapabilityMinor);
  for (const auto part : {fact::kCapabilityMajor, fact::kCapabilityMinor})
    facts.all().erase(std::string(part.name));
  if (!major || !minor) return;
  if (*major >= 1 && *major <= 99 && *minor >= 0 && *minor <= 9)
    return facts.Set(fact::kTarget, Cat("sm_", *major, *minor));
  session.Report(
      Finding{code::kRuntimeBadAnswer, function,
              Cat(*major, ".", *minor, " is no compute capability")});
}

void AskAboutInstances(RuntimeSession& session, abi::Word device,
                       Facts& facts) {
  const std::vector<Question> questions =
      WantedQuestions(session, abi::Scope::kInstance);
  if (questions.empty() || facts.Get(fact::kMig) != true) return;
  for (const Question& get : abi::InstanceQuestions(session.library())) {
    if (session.Ask(get, device) != abi::kSuccess) continue;
    Facts own;
    AskForFacts(session, questions, abi::NumberIn(get.Result(session.buffer())),
                own);
    const std::string prefix =
        abi::InstancePrefix(session.library(), *get.selector);
    for (const auto& [name, fact] : own.all()) facts.Put(prefix + name, fact);
  }
}

// A struct may hold a reading beside what does not change.
void DropReadings(const Question& question, Facts& facts) {
  for (const abi::Member& member : question.members()) {
    if (member.changes) facts.all().erase(abi::FactOf(question, member));
  }
}

}  // namespace

std::vector<Question> WantedQuestions(const RuntimeSession& session,
                                      abi::Scope scope) {
  const Need least =
      session.options().all_facts ? Need::kOptional : Need::kIdentity;
  std::vector<Question> questions = abi::QuestionsOf(session.library(), scope);
  std::erase_if(questions, [&](const Question& question) {
    return question.need > least ||
           (question.changes() && !session.options().readings);
  });
  return questions;
}

int AskAndReport(RuntimeSession& session, const Question& question,
                 abi::Word object) {
  const abi::Row& row = *question.row;
  const int status = session.Ask(question, object);
  if (question.is_numbered()) return status;
  const bool may_be_lacking =
      status == session.library().refusals.not_supported
          ? row.need == Need::kOptional || row.form == abi::Form::kMode
          : status == RuntimeSession::kMissingSymbol &&
                (row.has_fallback || row.need == Need::kOptional);
  if (question.need == Need::kTarget) {
    session.SucceededOrReport(row.name, status);
  } else if (!may_be_lacking) {
    session.SucceededOrNote(row.name, status);
  }
  return status;
}

void AddFacts(const Question& question, std::string_view result, Facts& facts,
              std::string_view prefix) {
  abi::ReadResult(question, result, prefix,
                  [&facts](const std::string& name, abi::Value value) {
                    facts.Put(name, {std::move(value)});
                  });
}

void AskForFacts(RuntimeSession& session, std::span<const Question> questions,
                 abi::Word object, Facts& facts) {
  for (size_t i = 0; i < questions.size(); ++i) {
    const Question& question = questions[i];
    const int status = AskAndReport(session, question, object);
    if (status == abi::kSuccess) {
      AddFacts(question, question.Result(session.buffer()), facts,
               Cat(session.library().id, "."));
      if (!session.options().readings) DropReadings(question, facts);
      if (question.row->has_fallback) ++i;
    } else if (status == session.library().refusals.not_supported &&
               question.value.form == abi::Form::kMode) {
      facts.Put(question.value.fact.name, {false});
    }
  }
}

void AskByRows(RuntimeSession& session) {
  const abi::VendorLibrary& library = session.library();
  AskAboutLibrary(session, /*before_start=*/true);
  if (!Start(session)) return;
  AskAboutLibrary(session, /*before_start=*/false);
  const std::optional<int64_t> count = AskNumber(session, Use::kCount);
  if (!count ||
      !session.IsPlausibleCount(library.Find(Use::kCount)->name, *count))
    return;
  const std::vector<Question> questions =
      WantedQuestions(session, abi::Scope::kDevice);
  for (int64_t index = 0; index < *count; ++index) {
    Device gpu{library.vendor};
    gpu.facts.SetNumber(Cat(library.id, ".index"), index);
    if (const auto handle = AskNumber(session, Use::kHandle, index)) {
      AskForFacts(session, questions, *handle, gpu.facts);
      JoinCapability(session, questions.front().row->name, gpu.facts);
      AskAboutInstances(session, *handle, gpu.facts);
    }
    session.Report(gpu);
  }
  session.ReportAnswered();
}

}  // namespace gputwin
