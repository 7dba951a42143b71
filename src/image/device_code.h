// Reads what a single image was compiled for. Every reader takes any bytes.

#ifndef GPUTWIN_SRC_IMAGE_DEVICE_CODE_H_
#define GPUTWIN_SRC_IMAGE_DEVICE_CODE_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "src/image/region.h"
#include "src/target/compatibility.h"

namespace gputwin {

// ReadLabelledCode needs this much of an image that is not NVIDIA's.
inline constexpr uint64_t kCodeHeadSize = 64;
inline constexpr std::string_view kBitcodeMagic = "BC\xc0\xde";

// Whether a file that starts with `head` is in that format.
bool IsCodeObject(std::string_view head);
bool IsCubin(std::string_view head);
bool IsPtx(std::string_view head);

// Reads the ELF header only. The target of a processor that the table lacks is
// its ELF machine number, as in "amdgcn-0x7f".
absl::StatusOr<Code> ReadCodeObject(Region image);
absl::StatusOr<Code> ReadCubin(Region image);
// Text that ends inside a function is an error.
absl::StatusOr<Code> ReadPtx(Region image);

// Reads an image that its container labels with an LLVM triple and a target.
// A code object for another processor than its label's is an error.
absl::StatusOr<Code> ReadLabelledCode(std::string_view triple,
                                      std::string_view target, Region image);

// Whether a whole cubin or PTX text is sure to have no function or variable.
bool IsEmptyNvidiaCode(std::string_view image);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_IMAGE_DEVICE_CODE_H_
