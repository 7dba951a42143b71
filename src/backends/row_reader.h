// Gets facts from a vendor library by its rows.

#ifndef GPUTWIN_SRC_BACKENDS_ROW_READER_H_
#define GPUTWIN_SRC_BACKENDS_ROW_READER_H_

#include <span>
#include <string_view>

#include "src/abi/question.h"
#include "src/backends/runtime_session.h"

namespace gputwin {

// The questions of a scope that the session's options call for.
std::vector<abi::Question> WantedQuestions(const RuntimeSession& session,
                                           abi::Scope scope);

// Asks one question, reports a failure as its need demands, and returns the
// status. The result is in the session's buffer.
int AskAndReport(RuntimeSession& session, const abi::Question& question,
                 abi::Word object);

// Adds the facts in a result. For `prefix`, see abi::FactOf.
void AddFacts(const abi::Question& question, std::string_view result,
              Facts& facts, std::string_view prefix = "");

// Asks each question about `object`, and adds the facts. No failure stops it.
void AskForFacts(RuntimeSession& session,
                 std::span<const abi::Question> questions, abi::Word object,
                 Facts& facts);

// The whole backend of a library that starts, counts its devices, and gives a
// handle for each.
void AskByRows(RuntimeSession& session);

// The backends of the libraries that list their devices in other ways.
void AskHip(RuntimeSession& session);
void AskHsa(RuntimeSession& session);
void AskLevelZero(RuntimeSession& session);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_BACKENDS_ROW_READER_H_
