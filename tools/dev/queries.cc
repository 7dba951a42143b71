// Prints the page of the manual that lists every row of the vendor libraries.

#include <algorithm>
#include <iostream>

#include "src/abi/forms.h"
#include "src/abi/registry.h"
#include "src/base/text.h"

namespace gputwin {
namespace {

using abi::Scope;
using Use = abi::Row::Use;

constexpr std::string_view kIntroduction = R"(# Queries

These are the calls that a [capture](capture-format.md#libraries) records, that a fake answers, and
that `--fault` can name. A row's key is the name of its answer in a capture. Its facts are those of
`gputwin info --all`. This page is made from the rows in `src/abi`.
)";

std::string_view ScopeName(Scope scope) {
  constexpr std::string_view kNames[] = {"the library", "a device", "an ISA",
                                         "a pool", "a MIG instance"};
  return kNames[static_cast<size_t>(scope)];
}

std::string_view RedactionOf(const abi::Row& row) {
  if (row.changes) return "captured only with `--readings`";
  if (row.privacy.kind == abi::Privacy::kUuid) return "UUIDs are replaced";
  return row.privacy.kind == abi::Privacy::kSerial ? "replaced" : "";
}

std::string FactsOf(const abi::VendorLibrary& library,
                    const abi::Question& question) {
  if (question.need == abi::Need::kNever) return "";
  const Scope scope = question.row->scope;
  const std::string prefix =
      Cat(library.id, scope == Scope::kIsa    ? ".isa.0."
                      : scope == Scope::kPool ? ".pool.0."
                                              : ".");
  std::vector<std::string> names;
  for (const abi::Member& member : question.members()) {
    std::string name = abi::FactOf(question, member, 0, prefix);
    if (scope == Scope::kInstance)
      name.insert(0, abi::InstancePrefix(library, 0));
    if (name.starts_with("capability.")) name = fact::kTarget.name;
    name = Cat("`", name, "`");
    if (!member.hidden && name != "``" && std::ranges::count(names, name) == 0)
      names.push_back(name);
  }
  return Join(names, ", ");
}

void PrintLibrary(const abi::VendorLibrary& library) {
  std::cout << "\n## " << library.id
            << "\n\n| key | about | facts | redaction |\n|---|---|---|---|\n";
  const auto print = [](std::string_view key, const abi::Row& row,
                        std::string_view about, std::string_view facts) {
    std::cout << Cat("| `", key, "` | ", about, " | ", facts, " | ",
                     RedactionOf(row), " |\n");
  };
  for (const abi::Row& row : library.rows) {
    if (row.use == Use::kStatusText || row.use == Use::kStatusName) {
      print(Cat(row.name, ":N"), row, "the status N", "");
    } else if (row.use == Use::kInstance) {
      print(Cat(row.name, ":N"), row, "a device's MIG instance N", "");
    } else if (row.use != Use::kQuery) {
      print(row.name, row,
            row.call == nullptr ? "a list" : ScopeName(row.scope), "");
    }
    for (const auto [first, last] : row.captured_attributes) {
      print(Cat(row.name, ":N"), row,
            Cat("a device; N from ", first, " to ", last), "");
    }
  }
  for (const Scope scope : {Scope::kLibrary, Scope::kDevice, Scope::kIsa,
                            Scope::kPool, Scope::kInstance}) {
    for (const abi::Question& question : abi::QuestionsOf(library, scope)) {
      // A series is listed by one of its numbers.
      if (question.is_numbered() && question.selector != 1) continue;
      const std::string facts = question.is_numbered()
                                    ? "one of a series, by link, peer or fan"
                                    : FactsOf(library, question);
      if (!facts.empty() || question.row->captured_attributes.empty())
        print(question.Key(), *question.row, ScopeName(scope), facts);
    }
  }
}

}  // namespace
}  // namespace gputwin

int main() {
  std::cout << gputwin::kIntroduction;
  for (const gputwin::abi::VendorLibrary* library : gputwin::abi::Libraries())
    gputwin::PrintLibrary(*library);
}
