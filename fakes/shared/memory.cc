#include "fakes/shared/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace gputwin::fake {
namespace {

constexpr int kUnbacked = MAP_ANONYMOUS | MAP_NORESERVE;

// Zeros cost nothing: whole pages go back to the system.
void Clear(char* start, size_t size) {
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  const size_t head =
      std::min(size, -reinterpret_cast<uintptr_t>(start) % page);
  const size_t body = (size - head) / page * page;
  const bool dropped = madvise(start + head, body, MADV_DONTNEED) == 0;
  std::memset(start, 0, dropped ? head : head + body);
  std::memset(start + head + body, 0, size - head - body);
}

}  // namespace

std::shared_ptr<Account> Memory::AccountOf(const Gpu& gpu) {
  std::shared_ptr<Account>& account = accounts_[gpu.name];
  if (!account) account = std::make_shared<Account>(folder_, gpu.name);
  return account;
}

const Memory::Block* Memory::At(const void* address) const {
  const auto next = blocks_.upper_bound(address);
  if (next == blocks_.begin()) return nullptr;
  const Block& block = std::prev(next)->second;
  return address < block.start + block.size ? &block : nullptr;
}

void Memory::Join(const Gpu& gpu) {
  const std::scoped_lock lock(mutex_);
  AccountOf(gpu);
}

void Memory::Leave(const Gpu& gpu) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(blocks_, [&gpu](const auto& entry) {
    return entry.second.device == gpu.index;
  });
  accounts_.erase(gpu.name);
}

uint64_t Memory::FreeBytes(const Gpu& gpu) {
  const std::scoped_lock lock(mutex_);
  return gpu.total - std::min(gpu.total, gpu.taken + AccountOf(gpu)->Used());
}

char* Memory::Allocate(const Gpu& gpu, Kind kind, size_t size) {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<Account> account = AccountOf(gpu);
  const uint64_t counted =
      kind == Kind::kDevice || kind == Kind::kPhysical ? size : 0;
  if (!account->Take(counted, gpu.total - std::min(gpu.total, gpu.taken)))
    return nullptr;
  // Only a shared mapping can be shown at a second address.
  void* start = mmap(
      nullptr, size, PROT_READ | PROT_WRITE,
      kUnbacked | (kind == Kind::kPhysical ? MAP_SHARED : MAP_PRIVATE), -1, 0);
  if (start == MAP_FAILED) {
    account->Return(counted);
    return nullptr;
  }
  const auto release = [account, counted, size](void* mapping) {
    munmap(mapping, size);
    account->Return(counted);
  };
  blocks_[start] = {static_cast<char*>(start), size, kind, gpu.index,
                    std::shared_ptr<void>(start, release)};
  return static_cast<char*>(start);
}

bool Memory::Register(const Gpu& gpu, char* start, size_t size) {
  const std::scoped_lock lock(mutex_);
  const auto next = blocks_.upper_bound(start);
  if (At(start) != nullptr ||
      (next != blocks_.end() && next->first < start + size)) {
    return false;
  }
  blocks_[start] = {start, size, Kind::kRegistered, gpu.index};
  return true;
}

bool Memory::Map(char* start, size_t size, char* physical, size_t offset) {
  const std::scoped_lock lock(mutex_);
  const Block* source = At(physical);
  if (source == nullptr || source->kind != Kind::kPhysical ||
      size > source->size || offset > source->size - size ||
      At(start) != nullptr ||
      mremap(physical + offset, 0, size, MREMAP_MAYMOVE | MREMAP_FIXED,
             start) == MAP_FAILED) {
    return false;
  }
  // The address stays reserved, and the memory lives while it is mapped.
  const auto release = [size, kept = source->hold](void* mapping) {
    [[maybe_unused]] const void* reserved = mmap(
        mapping, size, PROT_NONE, kUnbacked | MAP_PRIVATE | MAP_FIXED, -1, 0);
  };
  blocks_[start] = {start, size, Kind::kMapped, source->device,
                    std::shared_ptr<void>(start, release)};
  return true;
}

bool Memory::Unmap(char* start, size_t size) {
  const std::scoped_lock lock(mutex_);
  return std::erase_if(blocks_, [=](const auto& entry) {
           const Block& block = entry.second;
           return block.kind == Kind::kMapped && block.start >= start &&
                  block.start + block.size <= start + size;
         }) > 0;
}

bool Memory::Free(const void* start, std::initializer_list<Kind> kinds) {
  const std::scoped_lock lock(mutex_);
  const auto found = blocks_.find(start);
  if (found == blocks_.end() ||
      std::ranges::count(kinds, found->second.kind) == 0) {
    return false;
  }
  blocks_.erase(found);
  return true;
}

std::optional<Memory::Block> Memory::Find(const void* address) {
  const std::scoped_lock lock(mutex_);
  const Block* block = At(address);
  if (block == nullptr) return std::nullopt;
  return Block{block->start, block->size, block->kind, block->device};
}

bool Memory::Covers(const void* start, size_t size) {
  const std::scoped_lock lock(mutex_);
  const char* next = static_cast<const char*>(start);
  while (const Block* block = At(next)) {
    const auto room = static_cast<size_t>(block->start + block->size - next);
    if (size <= room) return true;
    // Only mapped blocks are neighbours on purpose.
    if (block->kind != Kind::kMapped) break;
    next += room;
    size -= room;
  }
  return false;
}

bool Memory::Fill(void* start, uint32_t value, size_t width, size_t count) {
  const std::optional<Block> block = Find(start);
  if (!block || count > SIZE_MAX / width || !Covers(start, count * width))
    return false;
  char* const bytes = static_cast<char*>(start);
  if (value == 0 && block->kind == Kind::kDevice) {
    Clear(bytes, count * width);
  } else if (width == 1) {
    std::memset(bytes, static_cast<int>(value), count);
  } else {
    for (size_t i = 0; i < count; ++i)
      std::memcpy(bytes + i * width, &value, width);
  }
  return true;
}

}  // namespace gputwin::fake
