// What the declarations of the vendors' interfaces share.
//
// Every declaration in this folder names its counterpart in the vendor's
// header, in its row or in a trailing comment. vendor_headers_test.py reads
// those names and compiles a comparison against the real headers.

#ifndef GPUTWIN_SRC_ABI_ABI_H_
#define GPUTWIN_SRC_ABI_ABI_H_

#include <cstddef>

namespace gputwin::abi {

// An exported function of a vendor library.
template <typename Signature>
struct Entry {
  using Function = Signature;
  const char* name;
};

// A larger count of devices or the like is taken for corruption.
inline constexpr size_t kMaxCount = 4096;

// Every vendor's status for success.
inline constexpr int kSuccess = 0;

// No vendor's status. An in-process fake returns it for a question that its
// snapshot cannot answer.
inline constexpr int kNotRecorded = 0x7fff0001;

}  // namespace gputwin::abi

#endif  // GPUTWIN_SRC_ABI_ABI_H_
