// Calls the NVML functions whose answers follow from others, on a machine with
// an H100 in MIG mode and two T4.

#include <nvml.h>
#include <string.h>
#include <unistd.h>

#include "expect.h"

static void Instances(nvmlDevice_t gpu, nvmlDevice_t plain) {
  nvmlDevice_t instance, other;
  nvmlDeviceAttributes_t size;
  nvmlMemory_t memory;
  char uuid[NVML_DEVICE_UUID_V2_BUFFER_SIZE];
  unsigned number = 9;
  EXPECT(!nvmlDeviceGetMaxMigDeviceCount(gpu, &number) && number == 7);
  EXPECT(!nvmlDeviceGetMaxMigDeviceCount(plain, &number) && number == 0);
  OK(nvmlDeviceGetMigDeviceHandleByIndex(gpu, 1, &instance));
  EXPECT(!nvmlDeviceIsMigDeviceHandle(instance, &number) && number == 1);
  EXPECT(!nvmlDeviceIsMigDeviceHandle(gpu, &number) && number == 0);
  EXPECT(!nvmlDeviceGetIndex(instance, &number) && number == 1);
  OK(nvmlDeviceGetDeviceHandleFromMigDeviceHandle(instance, &other));
  EXPECT(other == gpu);
  OK(nvmlDeviceGetUUID(instance, uuid, sizeof uuid));
  EXPECT(!nvmlDeviceGetHandleByUUID(uuid, &other) && other == instance);
  OK(nvmlDeviceGetAttributes(instance, &size));
  OK(nvmlDeviceGetMemoryInfo(instance, &memory));
  EXPECT(memory.free == size.memorySizeMB << 20 && memory.free > 0);
}

// The way from a MIG device to its profile, as Kubernetes' device plugin goes
// it.
static void Profiles(nvmlDevice_t gpu) {
  nvmlDevice_t device;
  nvmlGpuInstance_t instance, alike[7];
  nvmlComputeInstance_t compute;
  nvmlGpuInstanceInfo_t place;
  nvmlComputeInstanceInfo_t part;
  nvmlGpuInstanceProfileInfo_t profile;
  nvmlComputeInstanceProfileInfo_t share;
  unsigned id = 0, count = 0;
  OK(nvmlDeviceGetMigDeviceHandleByIndex(gpu, 2, &device));
  OK(nvmlDeviceGetGpuInstanceId(device, &id));
  OK(nvmlDeviceGetGpuInstanceById(gpu, id, &instance));
  OK(nvmlGpuInstanceGetInfo(instance, &place));
  EXPECT(place.device == gpu && place.placement.start == 6);
  OK(nvmlDeviceGetGpuInstanceProfileInfo(gpu, NVML_GPU_INSTANCE_PROFILE_1_SLICE,
                                         &profile));
  EXPECT(profile.id == place.profileId && profile.instanceCount == 7);
  EXPECT(!nvmlDeviceGetGpuInstances(gpu, profile.id, alike, &count) &&
         count == 2);
  OK(nvmlDeviceGetComputeInstanceId(device, &id));
  OK(nvmlGpuInstanceGetComputeInstanceById(instance, id, &compute));
  OK(nvmlComputeInstanceGetInfo(compute, &part));
  OK(nvmlGpuInstanceGetComputeInstanceProfileInfo(
      instance, NVML_COMPUTE_INSTANCE_PROFILE_1_SLICE, 0, &share));
  EXPECT(share.id == part.profileId && share.multiprocessorCount == 16);
}

static void Neighbours(nvmlDevice_t gpu) {
  nvmlDevice_t near[3];
  unsigned count = 0;
  OK(nvmlDeviceGetTopologyNearestGpus(gpu, NVML_TOPOLOGY_SYSTEM, &count, NULL));
  EXPECT(count == 2);
  OK(nvmlDeviceGetTopologyNearestGpus(gpu, NVML_TOPOLOGY_SINGLE, &count, near));
  EXPECT(count == 0);
  count = 3;
  EXPECT(!nvmlSystemGetTopologyGpuSet(0, &count, near) && near[2] == gpu);
}

static void Spellings(nvmlDevice_t gpu) {
  nvmlTemperature_t reading = {nvmlTemperature_v1, NVML_TEMPERATURE_GPU};
  nvmlPciInfoExt_t longer = {nvmlPciInfoExt_v1};
  nvmlPciInfo_t pci;
  unsigned first = 0, second = 1;
  char text[NVML_SYSTEM_NVML_VERSION_BUFFER_SIZE];
  EXPECT(!nvmlDeviceGetTemperatureV(gpu, &reading) &&
         reading.temperature == 88);
  OK(nvmlDeviceGetPciInfo(gpu, &pci));
  OK(nvmlDeviceGetPciInfoExt(gpu, &longer));
  EXPECT(!strcmp(pci.busId, longer.busId) && longer.baseClass == 3);
  OK(nvmlDeviceGetDefaultApplicationsClock(gpu, NVML_CLOCK_MEM, &first));
  OK(nvmlDeviceGetClock(gpu, NVML_CLOCK_MEM, NVML_CLOCK_ID_APP_CLOCK_DEFAULT,
                        &second));
  EXPECT(first == second);
  OK(nvmlSystemGetNVMLVersion(text, sizeof text));
  EXPECT(!strcmp(text, "12.535.183.01"));
  OK(nvmlSystemGetProcessName(getpid(), text, 2));
  EXPECT(!strcmp(text, "/"));
}

static void Events(nvmlDevice_t gpu) {
  nvmlEventSet_t set;
  nvmlEventData_t event;
  unsigned long long types = 0;
  OK(nvmlEventSetCreate(&set));
  OK(nvmlDeviceGetSupportedEventTypes(gpu, &types));
  EXPECT(types & nvmlEventTypeXidCriticalError);
  OK(nvmlDeviceRegisterEvents(gpu, types, set));
  EXPECT(nvmlEventSetWait(set, &event, 1) == NVML_ERROR_TIMEOUT);
  OK(nvmlEventSetFree(set));
}

int main(void) {
  nvmlDevice_t h100, t4;
  unsigned count = 0;
  EXPECT(nvmlUnitGetCount(&count) == NVML_ERROR_UNINITIALIZED);
  OK(nvmlInit());
  OK(nvmlDeviceGetHandleByIndex(0, &h100));
  OK(nvmlDeviceGetHandleByIndex(2, &t4));
  EXPECT(nvmlDeviceGetComputeRunningProcesses(NULL, &count, NULL) ==
         NVML_ERROR_INVALID_ARGUMENT);
  Instances(h100, t4);
  Profiles(h100);
  Neighbours(t4);
  Spellings(h100);
  Events(t4);
  puts("done");
  return 0;
}
