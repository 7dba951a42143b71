// A HIP runtime with two GPUs. Its struct is that of the vendor's header that
// it is compiled with, so it shares no offset with gputwin.
//
// The build sets TARGET and MAJOR. FAKE_HIP_FAULT names a way to fail.

#include <hip/hip_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#ifndef TARGET
#define TARGET "gfx1100"
#define MAJOR 6
#endif

// Stand for the DLLs that HIP imports, and that it loads while it runs.
int Imported(void);
static const char kLoadedLater[] = "amd_comgr_fake.dll";

static int HasFault(const char* name) {
  const char* fault = getenv("FAKE_HIP_FAULT");
  return fault != NULL && strcmp(fault, name) == 0;
}

hipError_t hipGetDeviceCount(int* count) {
  if (HasFault("abort")) abort();
  if (HasFault("exit")) exit(7);
  if (HasFault("hang")) Sleep(INFINITE);
  for (int i = 0; HasFault("print") && i < 100000; ++i)
    puts("the driver chatters");
  if (LoadLibraryA(kLoadedLater) == NULL) return hipErrorSharedObjectInitFailed;
  *count = getenv("HIP_VISIBLE_DEVICES") == NULL ? 2 * Imported() : 1;
  return hipSuccess;
}

// From HIP 6 on, the header renames this to hipGetDevicePropertiesR0600.
hipError_t hipGetDeviceProperties(hipDeviceProp_t* out, int device) {
  if (HasFault("crash") && device == 1)
    RaiseException(EXCEPTION_ACCESS_VIOLATION, 0, 0, NULL);
  *out = (hipDeviceProp_t){.name = "Fake Radeon",
                           .totalGlobalMem = 24ULL << 30,
                           .warpSize = 32,
                           .major = 11,
                           .multiProcessorCount = 48,
                           .pciBusID = 3 + device,
                           .integrated = device};
  snprintf(out->gcnArchName, sizeof out->gcnArchName, "%s",
           device == 0 ? TARGET : "gfx1036");
  return hipSuccess;
}

hipError_t hipRuntimeGetVersion(int* version) {
  *version = MAJOR * 10000000;
  return hipSuccess;
}
