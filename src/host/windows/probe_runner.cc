#include <algorithm>

#include "src/host/windows/probe_child.h"
#include "src/host/windows/seams.h"

namespace gputwin::windows {

void SpawningRunner::Run(std::span<const ProbeRequest> requests,
                         std::chrono::milliseconds timeout,
                         const OnEnd& on_end) const {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  std::vector<std::optional<ProbeChild>> children(requests.size());
  const auto start = [&](size_t index, std::optional<ProbeRequest> request) {
    while (request && !children[index].emplace().Start(*request)) {
      request =
          on_end(index, {ProbeOutcome::Ending::kNotStarted, LastErrorNumber()});
    }
    if (!request) children[index].reset();
  };
  for (size_t i = 0; i < requests.size(); ++i) start(i, requests[i]);

  while (true) {
    std::vector<HANDLE> running;
    for (const std::optional<ProbeChild>& child : children) {
      if (child) running.push_back(child->process());
    }
    if (running.empty()) return;
    constexpr DWORD kLookAgainMs = 10;
    WaitForMultipleObjects(
        std::min<DWORD>(running.size(), MAXIMUM_WAIT_OBJECTS), running.data(),
        FALSE, kLookAgainMs);
    const bool late = std::chrono::steady_clock::now() >= deadline;
    for (size_t i = 0; i < children.size(); ++i) {
      std::optional<ProbeChild>& child = children[i];
      if (auto outcome = child ? child->Check(late) : std::nullopt)
        start(i, on_end(i, *std::move(outcome)));
    }
  }
}

}  // namespace gputwin::windows
