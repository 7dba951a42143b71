#include "fakes/matrix/fault_choice.h"

#include <algorithm>
#include <set>

#include "fakes/faults.h"
#include "fakes/sandbox/visible_faults.h"
#include "fakes/situations/situations.h"
#include "fakes/timed_faults.h"
#include "src/abi/registry.h"
#include "src/base/text.h"

namespace gputwin::matrix {
namespace {

using Names = std::set<std::string_view>;

// What a command has called and looked at.
struct Contact {
  explicit Contact(std::span<const std::string> trace) {
    for (std::string_view line : trace) {
      if (TakePrefix(line, "open ")) {
        opened.insert(line);
        paths.insert(line);
      } else if (TakePrefix(line, "stat ")) {
        paths.insert(line);
      } else if (TakePrefix(line, "ioctl ")) {
        has_runtime = true;
      } else {
        functions.insert(TakeField(line, ' '));
      }
    }
    // The trace does not show what the CUDA runtime asks of the driver.
    const auto first = functions.lower_bound("cuda");
    const bool has_cudart =
        first != functions.end() && first->starts_with("cuda");
    for (const abi::VendorLibrary* library : abi::Libraries()) {
      for (const abi::Row& row : library->rows) {
        if (has_cudart && library->id == source::kCuda)
          functions.insert(row.name);
        if (!functions.contains(row.name)) continue;
        libraries.insert(library->id);
        has_runtime = true;
      }
    }
  }

  Names functions;
  Names libraries;
  Names paths;
  Names opened;
  bool has_runtime = false;  // A fake one, or a real one that uses ioctl.
};

// Whether `test` holds for a key that one map lacks, or whose values differ.
template <typename Value, typename Test>
bool AnyChange(const StringMap<Value>& a, const StringMap<Value>& b,
               Test test) {
  const auto differs_from = [&test](const StringMap<Value>& other) {
    return [&](const auto& entry) {
      const auto found = other.find(entry.first);
      return (found == other.end() || found->second != entry.second) &&
             test(entry.first);
    };
  };
  return std::ranges::any_of(a, differs_from(b)) ||
         std::ranges::any_of(b, differs_from(a));
}

bool MeetsLibrary(const Contact& contact, const LibraryRecord& healthy,
                  const LibraryRecord& broken) {
  const auto is_called = [&contact](std::string_view function) {
    return contact.functions.contains(function);
  };
  return healthy.listing != broken.listing ||
         healthy.candidates != broken.candidates ||
         healthy.load_errors != broken.load_errors ||
         healthy.symbols != broken.symbols ||
         AnyChange(healthy.faults, broken.faults, is_called);
}

bool Meets(const Contact& contact, const Snapshot& healthy,
           const Snapshot& broken) {
  if (contact.has_runtime && healthy.environment != broken.environment)
    return true;
  for (const auto& [id, library] : healthy.libraries) {
    const auto other = broken.libraries.find(id);
    if (contact.libraries.contains(id) &&
        (other == broken.libraries.end() ||
         MeetsLibrary(contact, library, other->second))) {
      return true;
    }
  }
  return AnyChange(healthy.files, broken.files, [&](const std::string& path) {
    const auto inside = contact.paths.lower_bound(path + "/");
    return contact.paths.contains(path) ||
           contact.opened.contains(DirName(path)) ||
           (inside != contact.paths.end() && inside->starts_with(path + "/"));
  });
}

bool EndsCaller(const Snapshot& machine) {
  for (const auto& [id, library] : machine.libraries) {
    for (const auto& [function, answer] : library.faults) {
      if (answer.ending != Answer::Ending::kReturned) return true;
    }
  }
  return false;
}

// Each on all GPUs, and on the second alone.
void AddSituations(const Contact&, std::vector<std::string>& faults) {
  for (const FaultKind& kind : FaultKinds()) {
    if (Contains(kind.usage, ":") && !IsSituation(kind.usage)) continue;
    faults.emplace_back(kind.usage);
    faults.push_back(Cat("gpu1.", kind.usage));
  }
}

void AddCalls(const Contact& contact, std::vector<std::string>& faults) {
  for (const std::string_view library : contact.libraries)
    faults.push_back(Cat("library-missing:", library));
  for (const std::string_view function : contact.functions)
    faults.push_back(Cat("call-fails:", function));
}

// Of the files with one name, such as each card's "vendor", only the last.
void AddFiles(const Contact& contact, std::vector<std::string>& faults) {
  std::map<std::string_view, std::string_view> by_name;
  for (const std::string_view path : contact.opened) {
    by_name[BaseName(path)] = path;
  }
  for (const auto& [name, path] : by_name) {
    for (const char* kind : {"missing", "denied", "truncated"})
      faults.push_back(Cat("file-", kind, ":", path));
  }
}

constexpr struct {
  std::string_view name;
  void (*add)(const Contact&, std::vector<std::string>& faults);
} kSets[] = {
    {"situations", AddSituations}, {"calls", AddCalls}, {"files", AddFiles}};

}  // namespace

std::vector<std::string> FaultSetNames() {
  std::vector<std::string> names = {"all"};
  for (const auto& set : kSets) names.emplace_back(set.name);
  return names;
}

bool NamesFaultSet(std::string_view word) {
  return std::ranges::count(FaultSetNames(), word) > 0;
}

absl::Status CheckFault(const std::string& fault, const Snapshot& machine) {
  if (absl::Status status = CheckFaultUnderRun(fault); !status.ok())
    return status;
  Snapshot broken = machine;
  return ApplyTimedFaults({&fault, 1}, broken).status();
}

std::vector<std::string> FaultsMet(std::span<const std::string> wanted,
                                   const Snapshot& machine,
                                   std::span<const std::string> trace) {
  const Contact contact(trace);
  std::vector<std::string> met;
  for (const std::string& word : wanted) {
    const bool is_set = NamesFaultSet(word);
    std::vector<std::string> faults;
    if (!is_set && CheckFault(word, machine).ok()) faults.push_back(word);
    for (const auto& set : kSets) {
      if (word == "all" || word == set.name) set.add(contact, faults);
    }
    Snapshot last;
    for (const std::string& fault : faults) {
      Snapshot broken = machine;
      if (std::ranges::count(met, fault) > 0 ||
          !CheckFaultUnderRun(fault).ok() ||
          !ApplyFault(WithoutTiming(fault), broken).ok() || broken == last ||
          (is_set && EndsCaller(broken)) || !Meets(contact, machine, broken)) {
        continue;
      }
      met.push_back(fault);
      last = std::move(broken);
    }
  }
  return met;
}

}  // namespace gputwin::matrix
