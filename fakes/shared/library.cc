#include "fakes/shared/library.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>

#include "fakes/shared/process.h"
#include "src/base/text.h"

namespace gputwin::fake {
namespace {

std::string_view WithoutStream(std::string_view name) {
  for (const std::string_view suffix : {"_ptsz", "_ptds", "_spt"}) {
    if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
  }
  return name;
}

bool IsListed(std::span<const std::string_view> names, std::string_view name) {
  if (name.size() > 3 && name.substr(name.size() - 3, 2) == "_v")
    name.remove_suffix(3);
  return std::ranges::count(names, name) > 0;
}

// HIP, NVML and the CUDA runtime return their texts; compilers' registration
// calls return a handle or nothing.
bool ReturnsStatus(std::string_view name) {
  if (name.starts_with("__")) return name.find("Launch") != name.npos;
  if (name.starts_with("amd_dbgapi") || name.starts_with("hipKernelNameRef") ||
      name == "hipApiName" || name == "hipGetCmdName" ||
      name == "hipGetStreamDeviceId") {
    return false;
  }
  return name.starts_with("cuGet") ||
         !(name.ends_with("ErrorString") || name.ends_with("ErrorName"));
}

// A kernel's code is loaded only to be launched.
bool RunsKernel(std::string_view name) {
  return Contains(name, "Launch") || Contains(name, "ModuleLoad");
}

Word Serve(std::string_view name, const std::array<Word, 8>& words) {
  const Interface& library = ThisLibrary();
  if (void* address = FindFunction(name)) {
    using Forwarded = Word(Word, Word, Word, Word, Word, Word, Word, Word);
    return std::apply(reinterpret_cast<Forwarded*>(address), words);
  }
  const bool creates = IsListed(library.creators, name);
  if (!creates && !IsListed(library.inert, name)) {
    if (RunsKernel(name)) {
      SayOnce("kernel", Cat(name,
                            " fails, because no kernel is executed on a "
                            "simulated GPU"));
    }
    return library.otherwise == nullptr
               ? library.api.library.refusals.not_supported
               : library.otherwise(name);
  }
  const int status = library.ready == nullptr ? abi::kSuccess : library.ready();
  return creates ? Give(status, reinterpret_cast<Word*>(words[0]), NewHandle())
                 : status;
}

// The domain, bus and device.
std::array<unsigned long, 3> PciNumbers(const char* text) {
  std::array<unsigned long, 3> numbers{};
  for (char* end = nullptr; end == nullptr || *end == ':'; text = end + 1)
    numbers = {numbers[1], numbers[2], std::strtoul(text, &end, 16)};
  return numbers;
}

}  // namespace

Word Dispatch(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h,
              const char* name) {
  const Word result = Serve(WithoutStream(name), {a, b, c, d, e, f, g, h});
  if (!ReturnsStatus(name)) {
    TraceCall(name, "");
    return result;
  }
  const auto status = static_cast<int>(result);
  if (status != abi::kSuccess && !std::string_view(name).ends_with("LastError"))
    LastError() = status;
  TraceCall(name, " = " + std::to_string(status));
  return result;
}

void* FindFunction(std::string_view name) {
  for (const Interface::Functions& list : ThisLibrary().functions) {
    const auto own = std::ranges::find(list, name, &Interface::Function::name);
    if (own != list.end()) return own->address;
  }
  return ThisLibrary().api.Find(name);
}

void* FindExport(const std::string& name) {
  Dl_info self{};
  if (dladdr(reinterpret_cast<void*>(FindExport), &self) == 0) return nullptr;
  void* address =
      dlsym(dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD), name.c_str());
  // dlsym also looks in the C library.
  Dl_info owner{};
  return dladdr(address, &owner) != 0 && owner.dli_fbase == self.dli_fbase
             ? address
             : nullptr;
}

int Started() {
  const abi::VendorLibrary& library = ThisLibrary().api.library;
  return ActiveRuntime(library).is_ready() ? abi::kSuccess
                                           : library.refusals.not_started;
}

Word NewHandle() {
  // Small values are the default streams.
  static constinit std::atomic<Word> last = 0x1000;
  return last += 0x100;
}

int& LastError() {
  thread_local int status = abi::kSuccess;
  return status;
}

bool IsSamePciAddress(const char* a, const char* b) {
  return PciNumbers(a) == PciNumbers(b);
}

}  // namespace gputwin::fake
