#include "src/abi/registry.h"

#include <set>

#include "gtest/gtest.h"
#include "src/abi/question.h"

namespace gputwin::abi {
namespace {

TEST(RegistryTest, FindsLibrariesById) {
  EXPECT_EQ(FindLibrary("nvml")->files.front(), "libnvidia-ml.so.1");
  EXPECT_EQ(FindLibrary("nvlm"), nullptr);
  EXPECT_EQ(LibraryIds(), "hip, hsa, cuda, nvml or level_zero");
}

TEST(RegistryTest, NoTwoQuestionsShareAKey) {
  std::set<std::string> keys;
  for (const VendorLibrary* library : Libraries()) {
    for (const Scope scope : {Scope::kLibrary, Scope::kDevice, Scope::kIsa,
                              Scope::kPool, Scope::kInstance}) {
      for (const Question& question : QuestionsOf(*library, scope))
        EXPECT_TRUE(keys.insert(question.Key()).second) << question.Key();
    }
  }
}

TEST(RegistryTest, RowsOfOneFunctionAgreeInPrivacy) {
  for (const VendorLibrary* library : Libraries()) {
    for (const Row& row : library->rows) {
      const Row& first = *std::ranges::find(
          library->rows, std::string_view(row.name), &Row::name);
      EXPECT_EQ(row.privacy.kind, first.privacy.kind) << row.name;
    }
  }
}

TEST(RegistryTest, EveryRefusalIsAListedStatus) {
  for (const VendorLibrary* library : Libraries()) {
    const VendorLibrary::Refusals& refusals = library->refusals;
    for (const int status : {refusals.invalid_device, refusals.invalid_argument,
                             refusals.not_supported, refusals.not_started,
                             refusals.text_too_long}) {
      EXPECT_NE(library->FindStatus(status), nullptr)
          << library->id << " " << status;
    }
  }
}

}  // namespace
}  // namespace gputwin::abi
