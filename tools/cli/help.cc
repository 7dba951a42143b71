#include "tools/cli/help.h"

#include "src/base/text.h"
#include "tools/cli/commands.h"
#include "tools/release/stamp.h"

namespace gputwin {
namespace {

constexpr size_t kWidth = 80;

// A term and its explanation, which is wrapped in a column of its own.
std::string Entry(std::string_view term, std::string_view explanation,
                  size_t column) {
  std::string text;
  std::string line = Cat("  ", term);
  for (const std::string_view word : Split(explanation, " ")) {
    const bool first = text.empty() && line.size() == term.size() + 2;
    if (first ? line.size() + 2 > column
              : line.size() + 1 + word.size() > kWidth) {
      Append(text, line, "\n");
      line.clear();
    }
    line.resize(std::max(line.size() + 1, column), ' ');
    line += word;
  }
  return Cat(text, line, "\n");
}

}  // namespace

std::string CommandHelp(const Command& command, std::string_view usage) {
  std::string text =
      Cat("usage: ", usage, " [OPTION...]", command.operands.empty() ? "" : " ",
          command.operands, "\n\n");
  Append(text, Entry("", command.summary, 4).substr(4), "\noptions:\n");
  for (const Flag& flag : FlagsOf(command)) {
    const std::string short_form =
        flag.short_name.empty() ? "" : Cat("-", flag.short_name, ", ");
    text += Entry(Cat(short_form, "--", flag.name,
                      flag.ValueName().empty() ? "" : "=", flag.ValueName()),
                  flag.help, 23);
  }
  return text;
}

std::string OverviewHelp() {
  std::string text =
      "usage: gputwin [COMMAND] [OPTION...]\n\n"
      "Tells which GPUs a machine has: this one, a recorded one or a simulated "
      "one.\n\n"
      "commands:\n";
  for (const Command* command : Commands())
    text += Entry(command->name, command->summary, 12);
  text +=
      "\n'gputwin COMMAND --help' lists a command's options.\n\nStarted under "
      "one of these names, it behaves as that tool:\n";
  for (const DropIn& drop_in : DropIns())
    Append(text, "  ", drop_in.name, "\n");
  return text +
         "\nExit status: 0 yes; 1 no; 2 bad usage or unreadable input; 3 a GPU "
         "seems\n"
         "present but could not be named.\n";
}

std::string VersionLine() {
  return Cat("gputwin ", kVersion, " (commit ", kCommit, ")\n");
}

}  // namespace gputwin
