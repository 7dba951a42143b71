// A Level Zero loader with one GPU, compiled with the vendor's header.

#include <level_zero/ze_api.h>
#include <stdio.h>

static int object;  // Its address is every handle.

ze_result_t zeInit(ze_init_flags_t flags) {
  (void)flags;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGet(uint32_t* count, ze_driver_handle_t* drivers) {
  *count = 1;
  if (drivers != NULL) *drivers = (ze_driver_handle_t)&object;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGet(ze_driver_handle_t driver, uint32_t* count,
                        ze_device_handle_t* devices) {
  *count = 1;
  if (devices != NULL) *devices = (ze_device_handle_t)driver;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetProperties(ze_device_handle_t device,
                                  ze_device_properties_t* out) {
  if (device == NULL) return ZE_RESULT_ERROR_INVALID_NULL_HANDLE;
  out->type = ZE_DEVICE_TYPE_GPU;
  snprintf(out->name, sizeof out->name, "Fake Arc");
  ze_device_ip_version_ext_t* ip = out->pNext;
  if (ip != NULL && ip->stype == ZE_STRUCTURE_TYPE_DEVICE_IP_VERSION_EXT)
    ip->ipVersion = 20U << 22 | 1U << 14;
  return ZE_RESULT_SUCCESS;
}
