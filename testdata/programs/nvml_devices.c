// Finds NVML's second device in each way, and prints its memory.

#include <nvml.h>
#include <stdio.h>

int main(void) {
  nvmlDevice_t device, by_uuid, by_address;
  char uuid[NVML_DEVICE_UUID_V2_BUFFER_SIZE];
  nvmlPciInfo_t pci;
  nvmlMemory_v2_t memory = {.version = nvmlMemory_v2};
  unsigned index = 0, watts = 0;
  if (nvmlInit() || nvmlDeviceGetHandleByIndex(1, &device) ||
      nvmlDeviceGetUUID(device, uuid, sizeof uuid) ||
      nvmlDeviceGetHandleByUUID(uuid, &by_uuid) || by_uuid != device ||
      nvmlDeviceGetPciInfo(device, &pci) ||
      nvmlDeviceGetHandleByPciBusId(pci.busId, &by_address) ||
      by_address != device || nvmlDeviceGetIndex(device, &index) ||
      nvmlDeviceGetMemoryInfo_v2(device, &memory)) {
    return 1;
  }
  printf("%u, %llu GiB, %s\n", index, memory.total >> 30,
         nvmlErrorString(nvmlDeviceGetPowerUsage(device, &watts)));
  return nvmlShutdown();
}
