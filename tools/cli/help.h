#ifndef GPUTWIN_TOOLS_CLI_HELP_H_
#define GPUTWIN_TOOLS_CLI_HELP_H_

#include <string>
#include <string_view>

#include "tools/cli/command.h"

namespace gputwin {

// `usage` is what starts the command, such as "gputwin arch".
std::string CommandHelp(const Command& command, std::string_view usage);
std::string OverviewHelp();
std::string VersionLine();

}  // namespace gputwin

#endif  // GPUTWIN_TOOLS_CLI_HELP_H_
