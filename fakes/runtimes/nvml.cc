#include "src/abi/nvml.h"

#include <algorithm>

#include "fakes/runtimes/api.h"
#include "src/base/text.h"
#include "src/snapshot/answers.h"

namespace gputwin::fake {
namespace {

namespace nvml = abi::nvml;

// Looks at an answer without a call, so that no fault or trace applies.
const Answer* Peek(nvml::Device device, std::string_view query) {
  const auto& devices = ActiveRuntime(nvml::kLibrary).devices();
  const auto index =
      static_cast<size_t>(IndexOf(reinterpret_cast<abi::Word>(device)));
  return index < devices.size() ? FindAnswer(*devices[index], query) : nullptr;
}

uint64_t FreeOf(uint64_t total, const nvml::MemoryV2& taken) {
  return total - std::min(total, taken.reserved + taken.used);
}

// Only the newer function's answer holds the use. A GPU without that reading is
// modelled as idle.
int GetMemory(nvml::Device device, nvml::Memory* memory) {
  const int status =
      ServeQuery(nvml::kLibrary, nvml::kGetMemory.row, device, memory);
  if (status == abi::kSuccess &&
      PartOf(reinterpret_cast<abi::Word>(device)) != 0) {
    memory->free = FreeOf(memory->total, {.used = memory->used});
    return status;
  }
  if (status != abi::kSuccess || memory->free != 0 || memory->used != 0)
    return status;
  nvml::MemoryV2 taken{};
  if (const Answer* newer = Peek(device, nvml::kGetMemoryV2.name))
    newer->data.copy(reinterpret_cast<char*>(&taken), sizeof taken);
  memory->free = FreeOf(memory->total, taken);
  memory->used = memory->total - memory->free;
  return status;
}

int GetMemoryV2(nvml::Device device, nvml::MemoryV2* memory) {
  nvml::MemoryV2 filled{.version = sizeof filled};
  int status =
      ServeQuery(nvml::kLibrary, nvml::kGetMemoryV2.row, device, &filled);
  // A recording may hold only the older function's answer.
  const Answer* older = Peek(device, nvml::kGetMemory.name);
  if (status == nvml::kNotSupported && older != nullptr &&
      Peek(device, nvml::kGetMemoryV2.name) == nullptr) {
    status = static_cast<int>(older->status);
    filled.total = abi::NumberIn(older->data);
  }
  if (status != abi::kSuccess) return status;
  if (memory == nullptr) return nvml::kInvalidArgument;
  *memory = {memory->version, filled.total, filled.reserved,
             FreeOf(filled.total, filled), filled.used};
  return status;
}

int GetBar1Memory(nvml::Device device, nvml::Bar1Memory* memory) {
  const int status =
      ServeQuery(nvml::kLibrary, nvml::kGetBar1Memory.row, device, memory);
  if (status == abi::kSuccess)
    memory->bar1Free = FreeOf(memory->bar1Total, {.used = memory->bar1Used});
  return status;
}

int ValueTypeOf(unsigned field) {
  const auto* known = std::ranges::find(
      nvml::kFieldAttributes, static_cast<int>(field), &abi::Attribute::id);
  if (known == std::end(nvml::kFieldAttributes)) return nvml::kUnsignedValue;
  if (known->value.form == abi::Form::kDecimal) return nvml::kSignedValue;
  return known->value.size == 8 ? nvml::kLongValue : nvml::kUnsignedValue;
}

// Only the fields for power have scopes that the rows tell apart.
std::string KeyOfField(const nvml::FieldValue& field) {
  const std::string key = Query(nvml::kGetFields.name, field.fieldId);
  const bool has_scope = std::ranges::count(nvml::kModuleAttributes,
                                            static_cast<int>(field.fieldId),
                                            &abi::Attribute::id) > 0;
  return has_scope && field.scopeId != 0 ? Cat(key, ":", field.scopeId) : key;
}

// The call succeeds, and each field has a status of its own.
int GetFields(nvml::Device device, unsigned count, nvml::FieldValue* fields) {
  Runtime& runtime = ActiveRuntime(nvml::kLibrary);
  const char* name = nvml::kGetFields.name;
  if (!runtime.is_ready())
    return runtime.Refuse(name, nvml::kUninitialized).status();
  const Reply reply = runtime.SucceedByDefault(
      name, IndexOf(reinterpret_cast<abi::Word>(device)));
  return reply.Write(static_cast<int>(count) > 0 ? fields : nullptr, [&] {
    for (nvml::FieldValue& field : std::span(fields, count)) {
      const Answer* answer = Peek(device, KeyOfField(field));
      if (answer != nullptr && answer->ending != Answer::Ending::kReturned)
        answer = nullptr;
      field.valueType = ValueTypeOf(field.fieldId);
      field.value = answer == nullptr ? 0 : answer->number;
      field.nvmlReturn =
          answer == nullptr
              ? runtime.embedding().NotRecorded(nvml::kNotSupported)
              : static_cast<int>(answer->status);
    }
  });
}

// `count` holds the room in `out`, and then the size of the list.
int ListClocks(const char* name, const std::string& query, nvml::Device device,
               unsigned* count, unsigned* out) {
  Runtime& runtime = ActiveRuntime(nvml::kLibrary);
  if (!runtime.is_ready())
    return runtime.Refuse(name, nvml::kUninitialized).status();
  const Reply reply =
      runtime.Ask(name, IndexOf(reinterpret_cast<abi::Word>(device)), query);
  if (!reply.ok()) return reply.status();
  if (count == nullptr) return nvml::kInvalidArgument;
  const size_t room = out == nullptr ? 0 : *count;
  *count = reply.answer().data.size() / sizeof *out;
  return *count > room ? nvml::kInsufficientSize
                       : reply.Bytes(out, *count * sizeof *out);
}

int ListMemoryClocks(nvml::Device device, unsigned* count, unsigned* out) {
  const char* name = nvml::kListMemoryClocks.name;
  return ListClocks(name, name, device, count, out);
}

int ListGraphicsClocks(nvml::Device device, unsigned memory, unsigned* count,
                       unsigned* out) {
  const char* name = nvml::kListGraphicsClocks.name;
  return ListClocks(name, Query(name, memory), device, count, out);
}

}  // namespace

std::vector<Api::Export> NvmlFunctions() {
  return {{nvml::kGetMemory, GetMemory},
          {nvml::kGetMemoryV2, GetMemoryV2},
          {nvml::kGetBar1Memory, GetBar1Memory},
          {nvml::kGetFields, GetFields},
          {nvml::kListMemoryClocks, ListMemoryClocks},
          {nvml::kListGraphicsClocks, ListGraphicsClocks}};
}

}  // namespace gputwin::fake
