#include "fakes/tools/smi_driver.h"

#include <ctime>

#include "absl/strings/str_format.h"
#include "src/abi/nvml_extras.h"
#include "src/abi/question.h"
#include "src/base/printable.h"
#include "src/base/text.h"

namespace gputwin {

namespace nvml = abi::nvml;

SmiDriver::~SmiDriver() {
  if (is_started_) Call(nvml::kShutdown);
}

int SmiDriver::Start() {
  if (const int status = Call(nvml::kInit); status != abi::kSuccess)
    return status;
  is_started_ = true;
  char text[abi::kTextSize] = {};
  if (Call(nvml::kGetDriverVersion, text, unsigned{sizeof text - 1}) ==
      abi::kSuccess) {
    version_ = Printable(text);
    std::string_view rest = version_;
    branch_ = TakeNumber(rest).value_or(branch_);
    TakePrefix(rest, ".");
    release_ = TakeNumber(rest).value_or(0);
  }
  if (int cuda = 0; Call(nvml::kGetCudaVersion, &cuda) == abi::kSuccess)
    cuda_version_ = Cat(cuda / 1000, ".", cuda % 1000 / 10);
  return Call(nvml::kGetCount, &count_);
}

std::string SmiDriver::Explain(int status) const {
  auto* explain = reinterpret_cast<decltype(nvml::kErrorString)::Function*>(
      library_.Symbol(nvml::kErrorString.name));
  const char* text = explain == nullptr ? nullptr : explain(status);
  return text == nullptr ? "Unknown Error" : Printable(text);
}

std::string SmiDriver::LibraryVersion() const {
  // The library's own starts with CUDA's major version: "13.590.48.01".
  char text[abi::kTextSize] = {};
  const bool is_own = Call(nvml::kSystemGetNvmlVersion, text,
                           unsigned{sizeof text - 1}) == abi::kSuccess;
  const std::vector<std::string_view> parts =
      Split(is_own ? text : version_.c_str(), ".");
  const size_t first = is_own ? 1 : 0;
  return parts.size() < first + 2
             ? ""
             : Printable(Cat(parts[first], ".", parts[first + 1]));
}

std::string SmiDriver::Time(const char* format) const {
  const std::time_t seconds = std::chrono::system_clock::to_time_t(now_);
  char text[64];
  return {text,
          std::strftime(text, sizeof text, format, std::localtime(&seconds))};
}

std::string SmiDriver::Timestamp() const {
  return absl::StrFormat(
      "%s.%03d", Time("%Y/%m/%d %H:%M:%S"),
      now_.time_since_epoch() / std::chrono::milliseconds(1) % 1000);
}

}  // namespace gputwin
