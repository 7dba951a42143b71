#include "fakes/sandbox/remove_symbols.h"

#include <elf.h>

#include <string>

#include "gtest/gtest.h"
#include "src/snapshot/snapshot.h"

namespace gputwin::sandbox {
namespace {

using namespace std::string_view_literals;

// A library that has only a table of two symbols, and their names.
std::string Library(std::string_view names) {
  struct Layout {
    Elf64_Ehdr header;
    Elf64_Shdr sections[2];
    Elf64_Sym symbols[2];
  };
  const Layout layout{
      .header = {.e_shoff = offsetof(Layout, sections), .e_shnum = 2},
      .sections = {{.sh_type = SHT_DYNSYM,
                    .sh_offset = offsetof(Layout, symbols),
                    .sh_size = sizeof(Layout::symbols),
                    .sh_link = 1},
                   {.sh_offset = sizeof(Layout)}},
      .symbols = {{.st_name = 0}, {.st_name = 7}}};
  return std::string(BytesOf(layout)).append(names);
}

constexpr std::string_view kInit[] = {"cuInit"};

TEST(RemoveSymbolsTest, ChangesOnlyTheWholeName) {
  EXPECT_EQ(RemoveSymbols(Library("cuInit\0cuInit_v2\0"sv), kInit),
            Library(".uInit\0cuInit_v2\0"sv));
}

TEST(RemoveSymbolsTest, NeedsNoCopyIfNoNameIsExported) {
  EXPECT_EQ(RemoveSymbols(Library("cuExit\0cuFree\0cuInit\0"sv), kInit),
            std::nullopt);
}

TEST(RemoveSymbolsTest, CutLibraryHasNoSymbols) {
  const std::string library = Library("");
  for (size_t size = 0; size <= library.size(); ++size) {
    EXPECT_EQ(RemoveSymbols(library.substr(0, size), kInit), std::nullopt)
        << size;
  }
}

}  // namespace
}  // namespace gputwin::sandbox
