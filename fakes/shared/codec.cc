#include "fakes/shared/codec.h"

#include <algorithm>

namespace gputwin::fake {
namespace {

class Writer {
 public:
  // Seven bits a byte, the lowest first.
  void Put(uint64_t number) {
    for (; number >= 0x80; number >>= 7)
      bytes_ += static_cast<char>(number | 0x80);
    bytes_ += static_cast<char>(number);
  }
  void Put(const std::string& text) {
    Put(text.size());
    bytes_ += text;
  }
  void Put(const Answer& answer) {
    Put(static_cast<uint64_t>(answer.ending));
    Put(answer.status);
    Put(static_cast<uint64_t>(answer.kind));
    Put(answer.number);
    Put(answer.data);
  }
  template <typename Value>
  void Put(const StringMap<Value>& map) {
    Put(map.size());
    for (const auto& [key, value] : map) {
      Put(key);
      Put(value);
    }
  }
  void Put(const Listing& listing) {
    Put(listing.answers);
    Put(listing.variables);
    Put(listing.devices.size());
    for (const Answers& device : listing.devices) Put(device);
  }

  std::string Take() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

// Past the end of its bytes, it reads zeros and is no longer ok().
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  bool ok() const { return ok_; }
  bool done() const { return rest_.empty(); }

  uint64_t Number() {
    uint64_t number = 0;
    for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<uint8_t>(rest_.front());
      rest_.remove_prefix(1);
      number |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return number;
    }
    return Fail();
  }
  // Of items that take at least a byte each.
  size_t Count() {
    const uint64_t count = Number();
    return count <= rest_.size() ? count : Fail();
  }
  std::string_view Text() {
    const size_t size = Count();
    const std::string_view text = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return text;
  }

  void Get(std::string& text) { text = Text(); }
  void Get(Answer& answer) {
    answer.ending = static_cast<Answer::Ending>(Number());
    answer.status = static_cast<int64_t>(Number());
    answer.kind = static_cast<Answer::Kind>(Number());
    answer.number = Number();
    Get(answer.data);
  }
  template <typename Value>
  void Get(StringMap<Value>& map) {
    for (size_t left = Count(); left > 0 && ok_; --left)
      Get(map.emplace_hint(map.end(), Text(), Value())->second);
  }
  void Get(Listing& listing) {
    Get(listing.answers);
    Get(listing.variables);
    for (size_t left = Count(); left > 0 && ok_; --left)
      Get(listing.devices.emplace_back());
  }

 private:
  uint64_t Fail() {
    ok_ = false;
    rest_ = {};
    return 0;
  }

  std::string_view rest_;
  bool ok_ = true;
};

}  // namespace

std::string EncodeLibraries(const StringMap<LibraryRecord>& libraries) {
  Writer all;
  for (const auto& [id, record] : libraries) {
    if (record.candidates.empty()) continue;
    Writer one;
    one.Put(record.faults);
    one.Put(record.listing);
    one.Put(record.listing_as_set ? 1 : 0);
    if (record.listing_as_set) one.Put(*record.listing_as_set);
    all.Put(id);
    all.Put(one.Take());
  }
  return all.Take();
}

std::optional<StringMap<LibraryRecord>> DecodeLibraries(
    std::string_view bytes, std::span<const std::string_view> ids) {
  StringMap<LibraryRecord> libraries;
  for (Reader all(bytes); !all.done();) {
    const std::string_view id = all.Text();
    Reader one(all.Text());
    if (!all.ok()) return std::nullopt;
    if (std::ranges::count(ids, id) == 0) continue;
    LibraryRecord& record = libraries[std::string(id)];
    one.Get(record.faults);
    one.Get(record.listing);
    if (one.Number() != 0) one.Get(record.listing_as_set.emplace());
    if (!one.ok() || !one.done()) return std::nullopt;
  }
  return libraries;
}

}  // namespace gputwin::fake
