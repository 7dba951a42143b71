// A process's simulated GPU memory. Each block is a mapping of the host's, so
// it costs real memory only where it is written.

#ifndef GPUTWIN_FAKES_SHARED_MEMORY_H_
#define GPUTWIN_FAKES_SHARED_MEMORY_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "fakes/shared/ledger.h"

namespace gputwin::fake {

struct Gpu {
  int index;  // In the library's list.
  GpuName name;
  uint64_t total;
  uint64_t taken;  // By programs outside the run.
};

// Any thread may call it.
class Memory {
 public:
  // GPUs hand out their memory in pages of this size.
  static constexpr size_t kGranularity = 2 << 20;

  enum class Kind {
    kDevice,
    kPhysical,  // A GPU's memory that has no address until Map gives it one.
    kMapped,    // Such an address.
    // These do not count against a GPU.
    kManaged,
    kHost,
    kRegistered,  // The program's own memory.
  };

  struct Block {
    char* start;
    size_t size;
    Kind kind;
    int device;
    // Its last copy unmaps the block and returns its bytes to the GPU.
    std::shared_ptr<void> hold = nullptr;
  };

  // `folder` is that of the ledger.
  explicit Memory(std::string folder) : folder_(std::move(folder)) {}

  // Lists this process as one of the GPU's.
  void Join(const Gpu& gpu);
  // Frees all that this process has on a GPU, and takes it off that list.
  void Leave(const Gpu& gpu);
  uint64_t FreeBytes(const Gpu& gpu);

  // Null if the GPU or the host has no room.
  char* Allocate(const Gpu& gpu, Kind kind, size_t size);
  // These return false, and do nothing, if an address is not what they need.
  bool Register(const Gpu& gpu, char* start, size_t size);
  bool Map(char* start, size_t size, char* physical, size_t offset);
  bool Unmap(char* start, size_t size);
  bool Free(const void* start, std::initializer_list<Kind> kinds);

  // The block with that byte, without its hold.
  std::optional<Block> Find(const void* address);
  // Whether blocks cover the whole range.
  bool Covers(const void* start, size_t size);
  // Repeats the `width` low bytes of `value`.
  bool Fill(void* start, uint32_t value, size_t width, size_t count);

  // To be held during a fork.
  std::mutex& mutex() { return mutex_; }

 private:
  std::shared_ptr<Account> AccountOf(const Gpu& gpu);
  const Block* At(const void* address) const;

  const std::string folder_;
  std::mutex mutex_;
  std::map<GpuName, std::shared_ptr<Account>> accounts_;
  std::map<const void*, Block> blocks_;
};

}  // namespace gputwin::fake

#endif  // GPUTWIN_FAKES_SHARED_MEMORY_H_
