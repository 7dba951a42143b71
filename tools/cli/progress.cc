#include "tools/cli/progress.h"

namespace gputwin {

void Progress::Show() {
  if (!is_wanted_) return;
  const auto now = std::chrono::steady_clock::now();
  if (width_ > 0 && now - shown_at_ < std::chrono::milliseconds(100)) return;
  const std::string line = Cat("\rreading file ", number_, " of ", total_);
  console_.Write(Stream::kError, line).IgnoreError();
  width_ = line.size();
  shown_at_ = now;
}

void Progress::Clear() {
  if (width_ > 0) {
    console_.Write(Stream::kError, Cat("\r", std::string(width_, ' '), "\r"))
        .IgnoreError();
  }
  width_ = 0;
}

}  // namespace gputwin
