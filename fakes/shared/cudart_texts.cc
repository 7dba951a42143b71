#include "fakes/shared/cudart_texts.h"

#include <algorithm>
#include <map>

#include "src/abi/cuda.h"
#include "src/abi/cudart.h"
#include "src/base/text.h"

namespace gputwin::fake {
namespace {

namespace cuda = abi::cuda;
namespace cudart = abi::cudart;

constexpr char kUnrecognized[] = "unrecognized error code";

// The driver's status with that number, unless the runtime lacks it.
const abi::Status* DriverStatus(int status) {
  return std::ranges::count(cudart::kDriverOnlyStatuses, status) > 0
             ? nullptr
             : cuda::kLibrary.FindStatus(status);
}

// "CUDA_ERROR_NO_DEVICE" gives "cudaErrorNoDevice".
std::string RuntimeName(std::string_view driver_name) {
  std::string name = Lower(TakeField(driver_name, '_'));
  for (const std::string_view word : Split(driver_name, "_"))
    Append(name, word.substr(0, 1), Lower(word.substr(1)));
  return name;
}

std::map<int, std::string> NamesOfStatuses() {
  std::map<int, std::string> names;
  for (const abi::Status& own : cudart::kOwnStatuses)
    names.emplace(own.number, own.name);
  for (const abi::Status& known : cuda::kStatuses) {
    if (DriverStatus(known.number) != nullptr)
      names.emplace(known.number, RuntimeName(known.name));
  }
  return names;
}

// Made as the library loads, and never destroyed: programs call their runtimes
// from exit handlers.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
const auto& kNames = *new std::map(NamesOfStatuses());

}  // namespace

const char* ErrorName(int status) {
  const auto found = kNames.find(status);
  return found == kNames.end() ? kUnrecognized : found->second.c_str();
}

const char* ErrorString(int status) {
  if (const abi::Status* known = DriverStatus(status)) return known->text;
  const abi::Status* own =
      std::ranges::find(cudart::kOwnStatuses, status, &abi::Status::number);
  return own == std::end(cudart::kOwnStatuses) ? kUnrecognized : own->text;
}

}  // namespace gputwin::fake
