#include "fakes/sandbox/remove_symbols.h"

#include <elf.h>

#include <algorithm>

namespace gputwin::sandbox {
namespace {

// Zeros past the end.
template <typename T>
T At(std::string_view bytes, size_t offset) {
  T value{};
  if (offset < bytes.size())
    bytes.copy(reinterpret_cast<char*>(&value), sizeof value, offset);
  return value;
}

}  // namespace

std::optional<std::string> RemoveSymbols(
    std::string_view library, std::span<const std::string_view> names) {
  if (names.empty()) return std::nullopt;
  const auto header = At<Elf64_Ehdr>(library, 0);
  const auto section = [&](size_t index) {
    return At<Elf64_Shdr>(library, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  std::optional<std::string> copy;
  for (size_t i = 0; i < header.e_shnum; ++i) {
    const Elf64_Shdr table = section(i);
    if (table.sh_type != SHT_DYNSYM) continue;
    const size_t end =
        std::min(table.sh_offset + table.sh_size, library.size());
    const size_t texts = section(table.sh_link).sh_offset;
    for (size_t at = table.sh_offset; at < end; at += sizeof(Elf64_Sym)) {
      const size_t start = texts + At<Elf64_Sym>(library, at).st_name;
      if (start >= library.size() ||
          std::ranges::count(
              names,
              library.substr(start, library.find('\0', start) - start)) == 0) {
        continue;
      }
      // The tables stay valid, and the name is one that no program asks for.
      if (!copy) copy.emplace(library);
      (*copy)[start] = '.';
    }
  }
  return copy;
}

}  // namespace gputwin::sandbox
