// NVIDIA GPUs from the CUDA driver, in the order in which programs get them.

#include "src/abi/cuda.h"

#include "src/backends/nvidia.h"
#include "src/backends/runtime_session.h"
#include "src/base/text.h"

namespace gputwin {
namespace {

namespace cuda = abi::cuda;

struct NumberAttribute {
  int id;
  std::string_view fact;
  int divisor = 1;
};

constexpr NumberAttribute kNumbers[] = {
    {cuda::kMultiprocessorCount, fact::kComputeUnits.name},
    {cuda::kClockRate, fact::kClockMhz.name, 1000},
    {cuda::kMemoryClockRate, fact::kMemoryClockMhz.name, 1000},
    {cuda::kSharedMemoryPerBlock, fact::kSharedMemoryBytes.name},
    {cuda::kWarpSize, fact::kWavefrontSize.name},
    {cuda::kL2CacheSize, "cuda.l2_cache_bytes"},
    {cuda::kMemoryBusWidth, "cuda.memory_bus_width"},
    {cuda::kMaxThreadsPerBlock, "cuda.max_threads_per_block"},
    {cuda::kMaxBlockDimX, "cuda.max_block_dim.0"},
    {cuda::kMaxBlockDimX + 1, "cuda.max_block_dim.1"},
    {cuda::kMaxBlockDimX + 2, "cuda.max_block_dim.2"},
    {cuda::kMaxGridDimX, "cuda.max_grid_dim.0"},
    {cuda::kMaxGridDimX + 1, "cuda.max_grid_dim.1"},
    {cuda::kMaxGridDimX + 2, "cuda.max_grid_dim.2"},
};

void ReportStartFailure(RuntimeSession& session, int status) {
  Finding failure = session.Failure(cuda::kInit.name, status);
  if (status == cuda::kNoDevice) {
    failure.code = code::kRuntimeNoDevice;
    failure.severity = Severity::kNote;
    session.ReportAnswered();
  } else if (status == cuda::kStubLibrary) {
    // The toolkit's stub fails every call, cuGetErrorString too.
    failure.code = code::kCudaStub;
    failure.message = Cat(
        "the library is the toolkit's stub, not a driver (error ", status, ")");
    failure.severity = Severity::kNote;
  } else if (status == cuda::kDriverMismatch) {
    failure.code = code::kDriverMismatch;
  }
  session.Report(failure);
}

// Adds what is known of a device. No failure here hides it.
void Describe(RuntimeSession& session, int device, OutBuffer& buffer,
              Facts& facts) {
  if (session.Try(cuda::kGetName, buffer.Reset(), OutBuffer::kTextSize,
                  device)) {
    facts.Set(fact::kProduct, buffer.Text());
  }
  if (session.Try(cuda::kGetPciBusId, buffer.Reset(), OutBuffer::kTextSize,
                  device)) {
    facts.Set(fact::kPciAddress, NormalisePciAddress(buffer.Text()));
  }
  // Drivers before CUDA 11.4 have only the second.
  const int status = session.Call(cuda::kGetUuidV2, buffer.Reset(), device);
  if ((status != RuntimeSession::kMissingSymbol &&
       session.Note(cuda::kGetUuidV2.name, status)) ||
      session.Try(cuda::kGetUuid, buffer.Reset(), device)) {
    facts.Set(fact::kUuid,
              FormatUuid("GPU-", buffer.Bytes(0, cuda::kUuidSize)));
  }
  int value = 0;
  if (session.Try(cuda::kGetAttribute, &value, cuda::kIntegrated, device)) {
    facts.Set(fact::kIntegrated, value != 0);
  }
  if (!session.options().all_facts) return;
  if (size_t bytes = 0; session.Try(cuda::kTotalMem, &bytes, device)) {
    facts.Set(fact::kMemoryBytes, bytes);
  }
  for (const NumberAttribute& number : kNumbers) {
    if (session.Try(cuda::kGetAttribute, &value, number.id, device) &&
        value >= 0) {
      facts.SetNumber(number.fact, value / number.divisor);
    }
  }
}

}  // namespace

void AskCuda(RuntimeSession& session) {
  session.set_explainer([](RuntimeSession& same, int status) {
    const char* text = nullptr;
    return same.Call(cuda::kGetErrorString, status, &text) == abi::kSuccess
               ? text
               : nullptr;
  });
  if (int version = 0;
      session.Try(cuda::kDriverGetVersion, &version) && version > 0) {
    Facts system;
    system.Set(fact::kCudaVersion, version);
    system.Set(fact::kVersion, Cat(version / 1000, ".", version % 1000 / 10));
    session.ReportSystem(system);
  }
  if (const int status = session.Call(cuda::kInit, 0);
      status != abi::kSuccess) {
    return ReportStartFailure(session, status);
  }
  int count = 0;
  if (!session.Require(cuda::kGetCount, &count) ||
      !session.IsPlausibleCount(cuda::kGetCount.name, count)) {
    return;
  }

  OutBuffer buffer;
  for (int index = 0; index < count; ++index) {
    Device gpu{Vendor::kNvidia};
    gpu.facts.SetNumber("cuda.index", index);
    if (int device = 0; session.Require(cuda::kDeviceGet, &device, index)) {
      int major = 0;
      int minor = 0;
      if (session.Require(cuda::kGetAttribute, &major, cuda::kCapabilityMajor,
                          device) &&
          session.Require(cuda::kGetAttribute, &minor, cuda::kCapabilityMinor,
                          device)) {
        SetComputeCapability(session, cuda::kGetAttribute.name, major, minor,
                             gpu);
      }
      Describe(session, device, buffer, gpu.facts);
    }
    session.Report(gpu);
  }
  session.ReportAnswered();
}

}  // namespace gputwin
