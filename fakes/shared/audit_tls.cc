#include "fakes/shared/audit_tls.h"

#include <fcntl.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace gputwin::fake {
namespace {

constexpr char kTunables[] = "GLIBC_TUNABLES";
constexpr char kRoomTunable[] = "glibc.rtld.optional_static_tls=";
// What glibc has to spare without it.
constexpr size_t kUsualRoom = 1024;

char** arguments = nullptr;
[[gnu::constructor]] void KeepArguments(int, char** words) {
  arguments = words;
}

size_t StaticStorageOf(const link_map& library) {
  bool is_static = false;
  for (const ElfW(Dyn)* entry = library.l_ld; entry->d_tag != DT_NULL;
       ++entry) {
    if (entry->d_tag == DT_FLAGS)
      is_static = (entry->d_un.d_val & DF_STATIC_TLS) != 0;
  }
  // The program itself has no name here, and glibc has counted its variables.
  const int file = is_static ? open(library.l_name, O_RDONLY | O_CLOEXEC) : -1;
  if (file < 0) return 0;
  const auto read_at = [file](auto& part, size_t offset) {
    return pread(file, &part, sizeof part, static_cast<off_t>(offset)) > 0;
  };
  size_t size = 0;
  ElfW(Ehdr) header{};
  read_at(header, 0);
  for (size_t i = 0; i < header.e_phnum; ++i) {
    if (ElfW(Phdr) segment{};
        read_at(segment, header.e_phoff + i * sizeof segment) &&
        segment.p_type == PT_TLS) {
      size = segment.p_memsz + segment.p_align;
    }
  }
  close(file);
  return size;
}

// The last setting counts.
size_t RoomIn(const char* tunables) {
  size_t room = kUsualRoom;
  while ((tunables = strstr(tunables, kRoomTunable)) != nullptr) {
    tunables += strlen(kRoomTunable);
    room = strtoul(tunables, nullptr, 0);
  }
  return room;
}

}  // namespace

void MakeRoomForVariablesOf(const link_map& library) {
  static size_t needed = 0;
  needed += StaticStorageOf(library);
  const char* tunables = getenv(kTunables);
  // A program that was started through the loader's own name has lost that.
  if (needed <= RoomIn(tunables == nullptr ? "" : tunables) ||
      getauxval(AT_BASE) == 0) {
    return;
  }
  char program[PATH_MAX];
  char* more = nullptr;
  if (realpath("/proc/self/exe", program) == nullptr ||
      asprintf(&more, "%s%s%s%zu", tunables == nullptr ? "" : tunables,
               tunables == nullptr ? "" : ":", kRoomTunable,
               needed + kUsualRoom) < 0) {
    return;
  }
  setenv(kTunables, more, 1);
  free(more);
  execv(program, arguments);
}

}  // namespace gputwin::fake
