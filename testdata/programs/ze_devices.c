// Names Level Zero's first device, then tries to work with it.

#include <level_zero/ze_api.h>
#include <stdio.h>

int main(void) {
  uint32_t count = 1;
  ze_driver_handle_t driver;
  ze_device_handle_t device;
  ze_device_properties_t gpu = {ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES,
                                .type = ZE_DEVICE_TYPE_CPU};
  ze_context_desc_t context_kind = {ZE_STRUCTURE_TYPE_CONTEXT_DESC};
  ze_command_queue_desc_t queue_kind = {ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC};
  ze_context_handle_t context = NULL;
  ze_command_queue_handle_t queue = NULL;
  if (zeInit(0) || zeDriverGet(&count, &driver) ||
      zeDeviceGet(driver, &count, &device) ||
      zeDeviceGetProperties(device, &gpu) ||
      zeContextCreate(driver, &context_kind, &context) || !context ||
      zeCommandQueueCreate(context, device, &queue_kind, &queue) || !queue) {
    return 1;
  }
  printf("%s\n", gpu.name);
  ze_device_mem_alloc_desc_t kind = {ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
  void* memory = NULL;
  return zeMemAllocDevice(context, &kind, 1, 1, device, &memory) !=
         ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
}
