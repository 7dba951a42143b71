#include "src/abi/hsa.h"

#include <vector>

#include "src/capture/libraries/questioner.h"
#include "src/capture/limits.h"

namespace gputwin {
namespace {

namespace hsa = abi::hsa;
using Handles = std::vector<hsa::Handle>;

int Collect(hsa::Handle handle, void* handles) {
  if (static_cast<Handles*>(handles)->size() == kMaxDevices) return hsa::kError;
  static_cast<Handles*>(handles)->push_back(handle);
  return abi::kSuccess;
}

// `object` is the handle that the function takes first, if it takes one.
template <typename Entry, typename... Object>
void AskAll(Questioner& ask, int agent, const std::string& prefix,
            std::span<const hsa::Attribute> attributes, Entry entry,
            Object... object) {
  for (const hsa::Attribute& attribute : attributes) {
    const auto read = [&attribute](std::string_view bytes) {
      if (attribute.is_text) {
        return AsText(attribute.count > 0 ? bytes.substr(0, attribute.count)
                                          : bytes);
      }
      if (attribute.count == 1)
        return Answer::Number(UnsignedIn(bytes, attribute.size));
      return Answer::Bytes(bytes.substr(0, attribute.size * attribute.count));
    };
    ask.Value(agent, Query(prefix, attribute.name), read, entry, object...,
              attribute.id, ask.buffer<void>());
  }
}

void AskParts(Questioner& ask, int index, hsa::Handle agent,
              hsa::Iterate iterate, hsa::GetInfo get_info,
              std::span<const hsa::Attribute> attributes) {
  Handles parts;
  const auto count = [&parts](std::string_view) {
    return Answer::Number(parts.size());
  };
  if (!ask.Value(index, iterate.name, count, iterate, agent, Collect, &parts))
    return;
  for (size_t i = 0; i < parts.size(); ++i)
    AskAll(ask, index, Query(get_info.name, i), attributes, get_info, parts[i]);
}

void AskAgents(Questioner& ask) {
  Handles agents;
  if (!ask.Status(Questioner::kLibrary, hsa::kIterateAgents, Collect, &agents))
    return;
  const int count = ask.Count(std::ssize(agents));
  // The table starts with the agent's kind and its name.
  const std::span<const hsa::Attribute> attributes = hsa::kAgentAttributes;
  for (int i = 0; i < count; ++i) {
    AskAll(ask, i, hsa::kAgentGetInfo.name, attributes.first(2),
           hsa::kAgentGetInfo, agents[i]);
    AskParts(ask, i, agents[i], hsa::kIterateIsas, hsa::kIsaGetInfo,
             hsa::kIsaAttributes);
  }
  for (int i = 0; i < count; ++i) {
    AskAll(ask, i, hsa::kAgentGetInfo.name, attributes.subspan(2),
           hsa::kAgentGetInfo, agents[i]);
    AskParts(ask, i, agents[i], hsa::kIteratePools, hsa::kPoolGetInfo,
             hsa::kPoolAttributes);
  }
}

void AskHsa(Questioner& ask) {
  if (ask.Status(Questioner::kLibrary, hsa::kInit)) {
    AskAgents(ask);
    AskAll(ask, Questioner::kLibrary, hsa::kSystemGetInfo.name,
           hsa::kSystemAttributes, hsa::kSystemGetInfo);
  }
  constexpr int kErrors[] = {hsa::kError, hsa::kInvalidArgument,
                             hsa::kInvalidAgent, hsa::kOutOfResources,
                             hsa::kNotInitialized};
  ask.Explain(hsa::kStatusString, kErrors);
}

constexpr const char* kSymbols[] = {
    hsa::kInit.name,          hsa::kShutDown.name,      hsa::kStatusString.name,
    hsa::kSystemGetInfo.name, hsa::kIterateAgents.name, hsa::kAgentGetInfo.name,
    hsa::kIterateIsas.name,   hsa::kIsaGetInfo.name,    hsa::kIteratePools.name,
    hsa::kPoolGetInfo.name};

}  // namespace

constinit const LibrarySweep kHsaSweep{&hsa::kLibrary, kSymbols, AskHsa};

}  // namespace gputwin
