#include "src/capture/json.h"

#include <nlohmann/json.hpp>
#include <utility>

#include "src/base/printable.h"
#include "src/base/text.h"
#include "src/capture/encoding.h"
#include "src/capture/limits.h"

namespace gputwin {
namespace {

using Type = Json::Type;
using Printed = nlohmann::ordered_json;

// The library's SAX interface.
class TreeBuilder {
 public:
  bool null() { return Add(Type::kNull); }
  bool boolean(bool value) { return Add(Type::kBoolean, value); }
  bool number_integer(int64_t value) {
    return Add(value < 0 ? Type::kNegative : Type::kUnsigned, value);
  }
  bool number_unsigned(uint64_t value) { return Add(Type::kUnsigned, value); }
  bool number_float(double, const std::string&) { return Add(Type::kFraction); }
  bool binary(Printed::binary_t&) { return false; }
  bool string(const std::string& value) {
    if (!Add(Type::kString)) return false;
    values_.back().text = UnescapeBytes(value);
    return true;
  }
  bool key(const std::string& name) {
    key_ = UnescapeBytes(name);
    return true;
  }
  bool start_object(size_t) { return Open(Type::kObject); }
  bool start_array(size_t) { return Open(Type::kArray); }
  bool end_object() { return Close(); }
  bool end_array() { return Close(); }
  bool parse_error(size_t, const std::string&, const std::exception& error) {
    // "[json.exception.parse_error.101] parse error at line 3, column 1: ..."
    std::string_view message = error.what();
    message.remove_prefix(message.find("] ") + 2);
    message = message.substr(0, message.find("; last read"));
    status_ = absl::InvalidArgumentError(Printable(message.substr(0, 200)));
    return false;
  }

  absl::StatusOr<Json> Finish() {
    if (!status_.ok()) return status_;
    return std::move(values_.front());
  }

 private:
  bool Add(Type type, uint64_t number = 0) {
    if (++count_ > kMaxValues) status_ = OverLimit(kMaxValues, "JSON values");
    Json& value = values_.emplace_back();
    value.type = type;
    value.number = number;
    value.key.swap(key_);
    return status_.ok();
  }

  bool Open(Type type) {
    if (open_.size() == kMaxJsonDepth)
      status_ = OverLimit(kMaxJsonDepth, "levels of JSON");
    open_.push_back(values_.size());
    return Add(type);
  }

  bool Close() {
    const auto parent = values_.begin() + static_cast<ptrdiff_t>(open_.back());
    open_.pop_back();
    parent->items.assign(std::make_move_iterator(parent + 1),
                         std::make_move_iterator(values_.end()));
    values_.erase(parent + 1, values_.end());
    return true;
  }

  std::vector<Json> values_;  // Each open container, followed by its items.
  std::vector<size_t> open_;  // Where those containers are.
  std::string key_;
  size_t count_ = 0;
  absl::Status status_;
};

Printed ToPrinted(const Json& json) {
  switch (json.type) {
    case Type::kBoolean:
      return json.number != 0;
    case Type::kUnsigned:
      return json.number;
    case Type::kNegative:
      return static_cast<int64_t>(json.number);
    case Type::kString:
      return EscapeBytes(json.text);
    case Type::kArray: {
      Printed array = Printed::array();
      for (const Json& item : json.items) array.push_back(ToPrinted(item));
      return array;
    }
    case Type::kObject: {
      // Appending skips the library's linear search for an equal key.
      Printed::object_t members;
      members.reserve(json.items.size());
      for (const Json& item : json.items)
        members.emplace_back(EscapeBytes(item.key), ToPrinted(item));
      return members;
    }
    default:
      return nullptr;
  }
}

}  // namespace

absl::StatusOr<Json> ParseJson(std::string_view text) {
  TreeBuilder builder;
  Printed::sax_parse(text.data(), text.data() + text.size(), &builder);
  return builder.Finish();
}

std::string PrintJson(const Json& json) {
  return ToPrinted(json).dump(1) + "\n";
}

}  // namespace gputwin
