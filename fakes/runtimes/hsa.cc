#include "src/abi/hsa.h"

#include <algorithm>

#include "fakes/runtimes/api.h"

namespace gputwin::fake {
namespace {

namespace hsa = abi::hsa;

constexpr uint64_t kMaxParts = 0xffff;

Runtime& Hsa() { return ActiveRuntime(hsa::kLibrary); }

Reply Ask(const char* function, std::optional<int64_t> agent = std::nullopt,
          std::string_view query = "") {
  return Hsa().is_ready() ? Hsa().Ask(function, agent, query)
                          : Hsa().Refuse(function, hsa::kNotInitialized);
}

// Visits `count` handles, until the visitor returns anything but success.
template <typename HandleAt>
int Visit(uint64_t count, hsa::Visitor visit, void* data, HandleAt handle_at) {
  int status = visit == nullptr ? hsa::kInvalidArgument : abi::kSuccess;
  for (uint64_t i = 0; i < count && status == abi::kSuccess; ++i)
    status = visit({handle_at(i)}, data);
  return status;
}

int IterateAgents(hsa::Visitor visit, void* data) {
  const Reply reply = Ask(hsa::kIterateAgents.name);
  if (!reply.ok()) return reply.status();
  return Visit(Hsa().devices().size(), visit, data,
               [](uint64_t i) { return HandleOf(i); });
}

template <const hsa::Iterate& kEntry>
int IterateParts(hsa::Handle handle, hsa::Visitor visit, void* data) {
  const int64_t agent = IndexOf(handle.handle);
  const Reply reply = Ask(kEntry.name, agent);
  if (!reply.ok()) return reply.status();
  return Visit(std::min(reply.answer().number, kMaxParts), visit, data,
               [agent](uint64_t i) { return HandleOf(agent, i); });
}

int IsaGetInfo(hsa::Handle isa, int id, void* value) {
  if (id != hsa::kIsaNameLength) {
    return ServeQuery(hsa::kLibrary, hsa::kIsaGetInfo.row, isa.handle, id,
                      value);
  }
  const char* function = hsa::kIsaGetInfo.name;
  const Reply name = Ask(function, IndexOf(OwnerOf(isa.handle)),
                         Query(function, PartOf(isa.handle), "NAME"));
  return name.Write(value, [&] {
    *static_cast<uint32_t*>(value) = SizeOfText(name.answer());
  });
}

}  // namespace

std::vector<Api::Export> HsaFunctions() {
  return {{hsa::kIterateAgents, IterateAgents},
          {hsa::kIterateIsas, IterateParts<hsa::kIterateIsas>},
          {hsa::kIteratePools, IterateParts<hsa::kIteratePools>},
          {hsa::kIsaGetInfo, IsaGetInfo}};
}

}  // namespace gputwin::fake
