#include "fakes/runtimes/rename.h"

#include "src/abi/hip.h"
#include "src/abi/hsa.h"

namespace gputwin::fake {
namespace {

// src/target has these in a table, but needs abseil.
bool HasXnack(std::string_view name) {
  return name.starts_with("gfx9") || name.starts_with("gfx101");
}
bool HasSramecc(std::string_view name) {
  return name == "gfx906" || name == "gfx908" || name == "gfx90a" ||
         name.starts_with("gfx94") || name.starts_with("gfx95") ||
         name.starts_with("gfx125");
}

// `target` is a processor with its features, such as "gfx90a:sramecc+:xnack-".
std::string Renamed(const std::string& target, const std::string& processor,
                    std::optional<bool> xnack) {
  const auto has = [&](const char* part) {
    return target.find(part) != std::string::npos;
  };
  std::string renamed =
      processor.empty() ? target.substr(0, target.find(':')) : processor;
  if (processor.empty() ? has(":sramecc") : HasSramecc(processor))
    renamed += has(":sramecc+") ? ":sramecc+" : ":sramecc-";
  if (processor.empty() ? has(":xnack") : HasXnack(processor))
    renamed += xnack.value_or(has(":xnack+")) ? ":xnack+" : ":xnack-";
  return renamed;
}

}  // namespace

void RenameHipDevice(Answers& device, const std::string& processor,
                     std::optional<bool> xnack) {
  namespace hip = abi::hip;
  for (const char* function :
       {hip::kPropertiesR0600.name, hip::kPropertiesR0000.name,
        hip::kProperties.name}) {
    const auto found = device.find(function);
    if (found == device.end() || found->second.data.size() < hip::kR0000Size)
      continue;
    std::string& bytes = found->second.data;
    const size_t at = hip::kGcnArchName.offset(bytes.size() < hip::kR0600Size
                                                   ? hip::Layout::kR0000
                                                   : hip::Layout::kR0600);
    const std::string old = bytes.substr(at, hip::kGcnArchName.size);
    std::string name = Renamed(old.substr(0, old.find('\0')), processor, xnack);
    name.resize(old.size());
    bytes.replace(at, name.size(), name);
  }
}

void RenameHsaAgent(Answers& agent, const std::string& processor,
                    std::optional<bool> xnack) {
  namespace hsa = abi::hsa;
  for (auto& [query, answer] : agent) {
    if (!query.starts_with(hsa::kIsaGetInfo.name) ||
        !answer.data.starts_with(hsa::kIsaPrefix)) {
      continue;
    }
    answer.data =
        std::string(hsa::kIsaPrefix) +
        Renamed(answer.data.substr(hsa::kIsaPrefix.size()), processor, xnack);
  }
  Answer& name = agent[Query(hsa::kAgentGetInfo.name, "NAME")];
  if (processor.empty()) return;
  name = Answer::Text(processor);
  const auto isas = agent.find(hsa::kIterateIsas.name);
  if (isas != agent.end() && isas->second.number > 1) isas->second.number = 1;
}

}  // namespace gputwin::fake
