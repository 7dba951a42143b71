// Parts of hsa/hsa.h that only the shared fake uses.

#ifndef GPUTWIN_SRC_ABI_HSA_EXTRAS_H_
#define GPUTWIN_SRC_ABI_HSA_EXTRAS_H_

#include <cstdint>

namespace gputwin::abi::hsa {

inline constexpr int kAgentIsa = 19;  // HSA_AGENT_INFO_ISA

struct Queue {  // hsa_queue_t
  uint32_t type;
  uint32_t features;
  void* base_address;
  uint64_t doorbell_signal;
  uint32_t size;
  uint32_t reserved1;
  uint64_t id;
};

}  // namespace gputwin::abi::hsa

#endif  // GPUTWIN_SRC_ABI_HSA_EXTRAS_H_
