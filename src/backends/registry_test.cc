#include "src/abi/registry.h"

#include "gtest/gtest.h"
#include "src/backends/backend.h"

namespace gputwin {
namespace {

TEST(BackendRegistryTest, EveryLibraryHasABackendOfItsName) {
  for (const abi::VendorLibrary* library : abi::Libraries()) {
    ASSERT_NE(FindBackend(library->id), nullptr) << library->id;
    EXPECT_EQ(FindBackend(library->id)->library, library);
  }
  EXPECT_EQ(FindBackend("cdua"), nullptr);
}

TEST(BackendRegistryTest, OnlyNvmlIsForManagement) {
  for (const Backend& backend : Backends())
    EXPECT_EQ(IsManagementLibrary(backend.name), backend.name == source::kNvml);
}

}  // namespace
}  // namespace gputwin
