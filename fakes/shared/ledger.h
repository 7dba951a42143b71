// How much GPU memory each process of a run holds. A process keeps one locked
// file for each GPU that it uses, so its share ends with it, however it ends.

#ifndef GPUTWIN_FAKES_SHARED_LEDGER_H_
#define GPUTWIN_FAKES_SHARED_LEDGER_H_

#include <cstdint>
#include <string>
#include <vector>

namespace gputwin::fake {

// MIG instances share an address, and so do AMD's partitions.
struct GpuName {
  std::string address;  // As sysfs spells it.
  std::string part;  // CUDA's UUID, as FormatUuid spells it, or HIP's number.

  auto operator<=>(const GpuName&) const = default;
};

struct Share {
  unsigned pid;
  std::string part;
  uint64_t bytes;
};

// Those of the living processes at a PCI address, in the order of their ids.
std::vector<Share> ReadShares(const std::string& folder,
                              const std::string& address);

// This process's share of one GPU. One thread at a time may use it.
class Account {
 public:
  Account(std::string folder, GpuName gpu);
  Account(const Account&) = delete;
  Account& operator=(const Account&) = delete;
  ~Account();

  // Of all processes, this one included.
  uint64_t Used() const;
  // Does nothing and returns false if all would then use more than `limit`.
  bool Take(uint64_t bytes, uint64_t limit);
  void Return(uint64_t bytes);

 private:
  void Publish();

  const std::string folder_;
  const GpuName gpu_;
  uint64_t bytes_ = 0;
  // Where the folder is closed to this process, only it knows of its share.
  int file_ = -1;
  unsigned pid_ = 0;
};

}  // namespace gputwin::fake

#endif  // GPUTWIN_FAKES_SHARED_LEDGER_H_
