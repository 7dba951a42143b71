// The words that a redacted capture may hold. Whatever is not known to be
// harmless could be a name or a password, and is removed.

#ifndef GPUTWIN_SRC_CAPTURE_REDACTION_VOCABULARY_H_
#define GPUTWIN_SRC_CAPTURE_REDACTION_VOCABULARY_H_

#include <string_view>

namespace gputwin {

// Whether a term such as "HSA_STATUS_ERROR", "580.95.05" or "gfx11-generic" has
// only short numbers and words of GPU software's messages and settings.
bool IsKnownTerm(std::string_view term);

// Whether the name of a file or folder is one that systems and GPU software
// give, such as "lib64", "rocm-6.4.1" or "libnuma.so.1".
bool IsKnownFileName(std::string_view name);

// Four numbers below 256, between dots.
bool IsIpAddress(std::string_view term);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_REDACTION_VOCABULARY_H_
