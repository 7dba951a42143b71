#include <poll.h>

#include <algorithm>
#include <cerrno>

#include "src/host/posix/probe_child.h"
#include "src/host/posix/seams.h"

namespace gputwin::posix {

void ForkingRunner::Run(std::span<const ProbeRequest> requests,
                        std::chrono::milliseconds timeout,
                        const OnEnd& on_end) const {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + timeout;
  std::vector<std::unique_ptr<ProbeChild>> children(requests.size());
  std::vector<pollfd> signals(requests.size(), {.fd = -1, .events = POLLIN});

  const auto start = [&](size_t index, std::optional<ProbeRequest> request) {
    children[index] = nullptr;
    signals[index].fd = -1;
    while (request && !(children[index] = ProbeChild::Start(*request))) {
      request = on_end(index, {ProbeOutcome::Ending::kNotStarted, errno});
    }
    if (children[index])
      signals[index].fd = children[index]->signal_descriptor();
  };
  for (size_t i = 0; i < requests.size(); ++i) start(i, requests[i]);

  while (std::ranges::any_of(
      children, [](const auto& child) { return child != nullptr; })) {
    // A dying child closes its pipe a moment before it can be reaped, and a
    // helper process of the library may hold the pipe open. So look regularly.
    bool dying = false;
    for (size_t i = 0; i < children.size(); ++i)
      dying |= children[i] && signals[i].fd < 0;
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    poll(
        signals.data(), signals.size(),
        static_cast<int>(std::clamp<int64_t>(left.count(), 0, dying ? 1 : 20)));

    const bool out_of_time = Clock::now() >= deadline;
    for (size_t i = 0; i < children.size(); ++i) {
      if (!children[i]) continue;
      if (signals[i].revents != 0) signals[i].fd = -1;
      if (std::optional<ProbeOutcome> outcome =
              children[i]->Check(out_of_time)) {
        start(i, on_end(i, *std::move(outcome)));
      }
    }
  }
}

}  // namespace gputwin::posix
