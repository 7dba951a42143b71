// Works with the memory of the second of two GPUs.

#include <hip/hip_runtime_api.h>
#include <string.h>

#include "expect.h"

int main(void) {
  size_t before = 0, free = 0, total = 0;
  void *block = NULL, *more = NULL;
  char text[5] = "";
  OK(hipSetDevice(1));
  OK(hipMemGetInfo(&before, &total));
  OK(hipMalloc(&block, before - 1));
  OK(hipMemGetInfo(&free, &total));
  EXPECT(free == 1 && hipMalloc(&more, 2) == hipErrorOutOfMemory);
  OK(hipMemcpy(block, "abcd", 4, hipMemcpyHostToDevice));
  OK(hipMemset((char*)block + 1, '-', 2));
  OK(hipMemcpyDtoH(text, block, 4));
  EXPECT(strcmp(text, "a--d") == 0);

  OK(hipSetDevice(0));
  OK(hipMalloc(&more, 2));
  OK(hipFree(block));
  EXPECT(hipFree(block) == hipErrorInvalidValue);
  puts("done");
  return 0;
}
