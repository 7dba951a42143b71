#include "src/abi/hsa.h"

#include <algorithm>

#include "fakes/runtimes/runtime.h"

namespace gputwin::fake {
namespace {

namespace hsa = abi::hsa;

constexpr uint64_t kMaxParts = 0xffff;

Runtime& Hsa() { return ActiveRuntime(HsaApi()); }

// A handle has the agent's index plus one in its upper half, and an ISA's or
// pool's index in its lower.
hsa::Handle HandleOf(uint64_t agent, uint64_t part = 0) {
  return {(agent + 1) << 32 | part};
}
int64_t AgentOf(hsa::Handle handle) {
  return static_cast<int64_t>(handle.handle >> 32) - 1;
}
uint32_t PartOf(hsa::Handle handle) {
  return static_cast<uint32_t>(handle.handle);
}

Reply AskAgent(const char* function, hsa::Handle handle,
               std::string_view query = "") {
  return !Hsa().started() ? Hsa().Refuse(function, hsa::kNotInitialized)
                          : Hsa().AskDevice(function, AgentOf(handle), query);
}

// Of an ISA's name, with its NUL. The caller asks for this size first.
size_t NameSize(const Answer& name) {
  return std::min<size_t>(name.data.size() + 1, 256);
}

// Writes exactly the attribute's size, as the real runtime does. `ask` gives
// the reply for an attribute's name.
template <typename Ask>
int GetAttribute(const char* function,
                 std::span<const hsa::Attribute> attributes, int id,
                 void* value, Ask ask) {
  const auto attribute = std::ranges::find(attributes, id, &hsa::Attribute::id);
  if (attribute == attributes.end())
    return Hsa().Refuse(function, hsa::kInvalidArgument).status();
  const Reply reply = ask(attribute->name);
  return reply.Write(value, [&] {
    const Answer& answer = reply.answer();
    std::string bytes(answer.kind == Answer::Kind::kNumber
                          ? BytesOf(answer.number)
                          : std::string_view(answer.data));
    const size_t size = attribute->count > 0
                            ? attribute->size * attribute->count
                            : NameSize(answer);
    bytes.resize(size);
    if (attribute->is_text) bytes.back() = '\0';
    bytes.copy(static_cast<char*>(value), size);
  });
}

int Init() {
  const Reply reply = Hsa().Ask(hsa::kInit.name);
  if (reply.ok()) Hsa().Start();
  return reply.status();
}

int ShutDown() {
  if (!Hsa().Stop())
    return Hsa().Refuse(hsa::kShutDown.name, hsa::kNotInitialized).status();
  return Hsa().Check(hsa::kShutDown.name).status();
}

int StatusString(int status, const char** text) {
  return Hsa()
      .Ask(hsa::kStatusString.name, Query(hsa::kStatusString.name, status))
      .Text(text);
}

int SystemGetInfo(int id, void* value) {
  const char* function = hsa::kSystemGetInfo.name;
  return GetAttribute(
      function, hsa::kSystemAttributes, id, value, [&](std::string_view name) {
        return !Hsa().started() ? Hsa().Refuse(function, hsa::kNotInitialized)
                                : Hsa().Ask(function, Query(function, name));
      });
}

// Visits `count` handles, until the visitor returns anything but success.
template <typename HandleAt>
int Visit(uint64_t count, hsa::Visitor visit, void* data, HandleAt handle_at) {
  int status = visit == nullptr ? hsa::kInvalidArgument : abi::kSuccess;
  for (uint64_t i = 0; i < count && status == abi::kSuccess; ++i)
    status = visit(handle_at(i), data);
  return status;
}

int IterateAgents(hsa::Visitor visit, void* data) {
  const char* function = hsa::kIterateAgents.name;
  const Reply reply = !Hsa().started()
                          ? Hsa().Refuse(function, hsa::kNotInitialized)
                          : Hsa().Ask(function);
  if (!reply.ok()) return reply.status();
  return Visit(Hsa().devices().size(), visit, data,
               [](uint64_t i) { return HandleOf(i); });
}

template <const hsa::Iterate& kEntry>
int IterateParts(hsa::Handle agent, hsa::Visitor visit, void* data) {
  const Reply reply = AskAgent(kEntry.name, agent);
  if (!reply.ok()) return reply.status();
  return Visit(std::min(reply.answer().number, kMaxParts), visit, data,
               [&](uint64_t i) { return HandleOf(AgentOf(agent), i); });
}

int AgentGetInfo(hsa::Handle agent, int id, void* value) {
  const char* function = hsa::kAgentGetInfo.name;
  return GetAttribute(function, hsa::kAgentAttributes, id, value,
                      [&](std::string_view name) {
                        return AskAgent(function, agent, Query(function, name));
                      });
}

int IsaGetInfo(hsa::Handle isa, int id, void* value) {
  const char* function = hsa::kIsaGetInfo.name;
  const auto ask = [&](std::string_view name) {
    return AskAgent(function, isa, Query(function, PartOf(isa), name));
  };
  if (id != hsa::kIsaNameLength)
    return GetAttribute(function, hsa::kIsaAttributes, id, value, ask);
  const Reply name = ask("NAME");
  return name.Write(
      value, [&] { *static_cast<uint32_t*>(value) = NameSize(name.answer()); });
}

int PoolGetInfo(hsa::Handle pool, int id, void* value) {
  const char* function = hsa::kPoolGetInfo.name;
  return GetAttribute(
      function, hsa::kPoolAttributes, id, value, [&](std::string_view name) {
        return AskAgent(function, pool, Query(function, PartOf(pool), name));
      });
}

}  // namespace

const Api& HsaApi() {
  static const Api::Export kExports[] = {
      {hsa::kInit, Init},
      {hsa::kShutDown, ShutDown},
      {hsa::kStatusString, StatusString},
      {hsa::kSystemGetInfo, SystemGetInfo},
      {hsa::kIterateAgents, IterateAgents},
      {hsa::kAgentGetInfo, AgentGetInfo},
      {hsa::kIterateIsas, IterateParts<hsa::kIterateIsas>},
      {hsa::kIsaGetInfo, IsaGetInfo},
      {hsa::kIteratePools, IterateParts<hsa::kIteratePools>},
      {hsa::kPoolGetInfo, PoolGetInfo},
  };
  static const Api kApi{hsa::kLibrary, kExports, hsa::kInvalidAgent,
                        hsa::kInvalidArgument, hsa::kInvalidArgument};
  return kApi;
}

}  // namespace gputwin::fake
