#include "src/capture/redaction/settings.h"

#include <string>

#include "gtest/gtest.h"

namespace gputwin {
namespace {

TEST(SettingsTest, OnlyKnownVariablesStay) {
  StringMap<std::string> variables = {{"HIP_VISIBLE_DEVICES", "0,wombat"},
                                      {"HIP_WOMBAT", "1"},
                                      {"HSA_OVERRIDE_GFX_VERSION_2", "10.3.0"}};
  Names names;
  RedactVariables(variables, names);
  EXPECT_EQ(variables,
            (StringMap<std::string>{{"HIP_VISIBLE_DEVICES", "0,REMOVED"},
                                    {"HSA_OVERRIDE_GFX_VERSION_2", "10.3.0"}}));
}

TEST(SettingsTest, KernelOptionsStayOnlyForGpuModulesInEitherSpelling) {
  Names names;
  EXPECT_EQ(
      RedactKernelOptions("quiet nomodeset vfio-pci.ids=10de:2204 vfio_pci.x=1 "
                          "nvidia-drm.modeset=1 usb.x=1\n",
                          names),
      "nomodeset vfio-pci.ids=10de:2204 vfio_pci.x=1 nvidia-drm.modeset=1\n");
}

TEST(SettingsTest, ModuleOptionsLoseCommentsAndOtherModules) {
  Names names;
  EXPECT_EQ(
      RedactModuleOptions(
          "blacklist pcspkr\noptions amdgpu ppfeaturemask=1 # by ann\n", names),
      "options amdgpu ppfeaturemask=1\n");
}

}  // namespace
}  // namespace gputwin
