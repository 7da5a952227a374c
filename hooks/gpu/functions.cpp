#include "hooks/gpu/functions.h"

#include <array>

namespace whofreed::gpu {
namespace {

using enum Memory;
using trace::GpuWork;

constexpr unsigned kRuntimes = kCudaRuntime | kHip;
constexpr unsigned kDrivers = kCudaDriver | kHip;
constexpr unsigned kCuda = kCudaRuntime | kCudaDriver;
constexpr unsigned kAll = kCuda | kHip;
constexpr unsigned kOldDriver = kCudaDriver | kOnceNarrow;
constexpr unsigned kOldDrivers = kDrivers | kOnceNarrow;

constexpr Meaning allocates(Memory memory) { return {Action::Allocate, GpuWork::Memory, memory}; }
constexpr Meaning releases(Memory memory, Memories others = {}, Memories tolerated = {}) {
  return {Action::Release, GpuWork::Memory, memory, {memory, others, tolerated}};
}
constexpr Meaning copies(Space to, Space from) {
  return {.action = Action::Copy, .work = GpuWork::Copy, .to = to, .from = from};
}
constexpr Meaning fills(uint8_t element_bytes) {
  return {.action = Action::Copy, .work = GpuWork::Fill, .to = Space::Device, .element_bytes = element_bytes};
}

constexpr Meaning kStreamAllocates{
    .action = Action::Allocate, .work = GpuWork::Memory, .memory = Device, .is_stream_ordered = true};
constexpr Meaning kFrees = releases(Device, {Managed, Imported});
constexpr Meaning kStreamFrees = releases(Device, {Imported}, {Managed});
constexpr Meaning kCopies = copies(Space::Any, Space::Any);
constexpr Meaning kUploads = copies(Space::Device, Space::Host);
constexpr Meaning kDownloads = copies(Space::Host, Space::Device);
constexpr Meaning kCopiesOnDevices = copies(Space::Device, Space::Device);
constexpr Meaning kLaunches{Action::Launch, GpuWork::Launch};
constexpr Meaning kWaits{Action::Other, GpuWork::Wait};
constexpr Meaning kReveals{Action::Reveal};
constexpr Meaning kNames{Action::Name};
constexpr Meaning kLoads{.action = Action::Name, .is_probe = true};
constexpr Meaning kProbes{.is_probe = true};
constexpr Meaning kOther{};

// A copy or a fill also stands for its Async form, and each row for its per-thread stream and later versions.
constexpr std::array kRows{
    Row{"Malloc", kRuntimes, allocates(Device), "out size"},
    Row{"ExtMallocWithFlags", kHip, allocates(Device), "out size"},
    Row{"MemAlloc", kOldDriver, allocates(Device), "out size"},
    Row{"MallocPitch", kRuntimes, allocates(Device), "out pitch_out width height"},
    Row{"MemAllocPitch", kOldDrivers, allocates(Device), "out pitch_out width height"},
    Row{"Malloc3D", kRuntimes, allocates(Device), "pitched_out | width height depth"},
    Row{"MallocAsync", kRuntimes, kStreamAllocates, "out size"},
    Row{"MallocFromPoolAsync", kRuntimes, kStreamAllocates, "out size"},
    Row{"MemAllocAsync", kCudaDriver, kStreamAllocates, "out size"},
    Row{"MemAllocFromPoolAsync", kCudaDriver, kStreamAllocates, "out size"},
    Row{"MallocManaged", kRuntimes, allocates(Managed), "out size"},
    Row{"MemAllocManaged", kCudaDriver, allocates(Managed), "out size"},
    Row{"MemPoolImportPointer", kAll, allocates(Imported), "out"},
    Row{"ExternalMemoryGetMappedBuffer", kAll, allocates(Imported), "out"},
    Row{"Free", kCudaRuntime, kFrees, "pointer"},
    Row{"Free", kHip, releases(Device, {Managed, Imported}, {Pinned}), "pointer"},
    Row{"MemFree", kOldDriver, kFrees, "pointer"},
    Row{"FreeAsync", kRuntimes, kStreamFrees, "pointer"},
    Row{"MemFreeAsync", kCudaDriver, kStreamFrees, "pointer"},

    Row{"MallocHost", kRuntimes, allocates(Pinned), "out size"},
    Row{"HostAlloc", kRuntimes, allocates(Pinned), "out size"},
    Row{"HostMalloc", kHip, allocates(Pinned), "out size"},
    Row{"MemAllocHost", kOldDrivers, allocates(Pinned), "out size"},
    Row{"MemHostAlloc", kCudaDriver, allocates(Pinned), "out size"},
    Row{"FreeHost", kRuntimes, releases(Pinned), "pointer"},
    Row{"HostFree", kHip, releases(Pinned), "pointer"},
    Row{"MemFreeHost", kCudaDriver, releases(Pinned), "pointer"},
    Row{"HostRegister", kRuntimes, allocates(Registered), "pointer size"},
    Row{"MemHostRegister", kCudaDriver, allocates(Registered), "pointer size"},
    Row{"HostUnregister", kRuntimes, releases(Registered), "pointer"},
    Row{"MemHostUnregister", kCudaDriver, releases(Registered), "pointer"},

    Row{"MallocArray", kRuntimes, allocates(Array), "out channels width height"},
    Row{"Malloc3DArray", kRuntimes, allocates(Array), "out channels | width height depth"},
    Row{"ArrayCreate", kOldDrivers, allocates(Array), "out array_2d"},
    Row{"Array3DCreate", kOldDrivers, allocates(Array), "out array_3d"},
    Row{"FreeArray", kRuntimes, releases(Array), "pointer"},
    Row{"ArrayDestroy", kDrivers, releases(Array), "pointer"},
    Row{"MallocMipmappedArray", kRuntimes, allocates(Mipmap), "out channels | width height depth"},
    Row{"MipmappedArrayCreate", kDrivers, allocates(Mipmap), "out array_3d"},
    Row{"FreeMipmappedArray", kRuntimes, releases(Mipmap), "pointer"},
    Row{"MipmappedArrayDestroy", kDrivers, releases(Mipmap), "pointer"},

    Row{"IpcOpenMemHandle", kAll, allocates(Ipc), "out"},
    Row{"IpcCloseMemHandle", kAll, releases(Ipc), "pointer"},
    Row{"MemCreate", kDrivers, allocates(Physical), "out size"},
    Row{"MemRetainAllocationHandle", kDrivers, allocates(Physical), "out"},
    Row{"MemImportFromShareableHandle", kDrivers, allocates(Physical), "out"},
    Row{"MemRelease", kDrivers, releases(Physical), "pointer"},
    Row{"MemAddressReserve", kDrivers, allocates(Reserved), "out size"},
    Row{"MemAddressFree", kDrivers, releases(Reserved), "pointer"},
    Row{"MemMap", kDrivers, allocates(Mapped), "pointer size _ physical"},
    Row{"MemUnmap", kDrivers, releases(Mapped), "pointer size"},

    Row{"GetSymbolAddress", kRuntimes, kReveals, "out"},
    Row{"ModuleGetGlobal", kOldDrivers, kReveals, "out"},
    Row{"LibraryGetGlobal", kCuda, kReveals, "out"},
    Row{"HostGetDevicePointer", kRuntimes, kReveals, "out"},
    Row{"MemHostGetDevicePointer", kOldDriver, kReveals, "out"},
    Row{"GraphicsResourceGetMappedPointer", kAll | kOnceNarrow, kReveals, "out"},
    Row{"GraphAddMemAllocNode", kAll, kReveals},
    Row{"GraphAddNode", kAll, kReveals},

    Row{"Memcpy", kRuntimes, kCopies, "to from width kind"},
    Row{"MemcpyWithStream", kHip, kCopies, "to from width kind"},
    Row{"Memcpy", kCudaDriver, kCopies, "to from width"},
    Row{"MemcpyHtoD", kOldDrivers, kUploads, "to from width"},
    Row{"MemcpyDtoH", kOldDrivers, kDownloads, "to from width"},
    Row{"MemcpyDtoD", kOldDrivers, kCopiesOnDevices, "to from width"},
    Row{"MemcpyPeer", kAll, kCopiesOnDevices, "to _ from _ width"},
    Row{"MemcpyToSymbol", kRuntimes, kCopies, "_ from width _ kind"},
    Row{"MemcpyFromSymbol", kRuntimes, kCopies, "to _ width _ kind"},
    Row{"Memcpy2D", kRuntimes, kCopies, "to to_pitch from from_pitch width height kind"},
    Row{"Memcpy2DToArray", kRuntimes, kCopies, "_ _ _ from from_pitch width height kind"},
    Row{"Memcpy2DFromArray", kRuntimes, kCopies, "to to_pitch _ _ _ width height kind"},
    Row{"Memcpy3D", kRuntimes, kCopies, "runtime_3d"},
    Row{"Memcpy3DPeer", kCudaRuntime, kCopiesOnDevices, "runtime_3d_peer"},
    Row{"Memcpy2D", kOldDriver, kCopies, "driver_2d"},
    Row{"Memcpy2DUnaligned", kOldDriver, kCopies, "driver_2d"},
    Row{"Memcpy3D", kOldDriver, kCopies, "driver_3d"},
    Row{"Memcpy3DPeer", kCudaDriver, kCopies, "driver_3d"},
    Row{"MemcpyHtoA", kOldDrivers, kUploads, "_ _ from width"},
    Row{"MemcpyAtoH", kOldDrivers, kDownloads, "to _ _ width"},
    // Only timed: HIP has changed the layout of the first two between versions.
    Row{"MemcpyParam2D", kHip, kCopies},
    Row{"DrvMemcpy3D", kHip, kCopies},
    Row{"MemcpyBatch", kAll, kCopies},
    Row{"MemPrefetch", kAll, kCopies},

    Row{"Memset", kRuntimes, fills(1), "to _ width"},
    Row{"MemsetD8", kOldDrivers, fills(1), "to _ width"},
    Row{"MemsetD16", kOldDrivers, fills(2), "to _ width"},
    Row{"MemsetD32", kOldDrivers, fills(4), "to _ width"},
    Row{"Memset2D", kRuntimes, fills(1), "to to_pitch _ width height"},
    Row{"MemsetD2D8", kOldDrivers, fills(1), "to to_pitch _ width height"},
    Row{"MemsetD2D16", kOldDrivers, fills(2), "to to_pitch _ width height"},
    Row{"MemsetD2D32", kOldDrivers, fills(4), "to to_pitch _ width height"},
    Row{"Memset3D", kRuntimes, fills(1), "| to to_pitch _ to_rows width height depth"},

    Row{"LaunchKernel", kAll, kLaunches, "kernel"},
    Row{"__LaunchKernel", kCudaRuntime, kLaunches, "kernel"},
    Row{"LaunchKernelExC", kRuntimes, kLaunches, "_ kernel"},
    Row{"LaunchKernelEx", kCudaDriver, kLaunches, "_ kernel"},
    Row{"LaunchCooperativeKernel", kAll, kLaunches, "kernel"},
    Row{"ExtLaunchKernel", kHip, kLaunches, "kernel"},
    Row{"LaunchByPtr", kHip, kLaunches, "kernel"},
    Row{"ModuleLaunchKernel", kHip, kLaunches, "kernel"},
    Row{"ExtModuleLaunchKernel", kHip, kLaunches, "kernel",
        "_Z24hipExtModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_j"},
    Row{"GraphLaunch", kAll, kLaunches},

    Row{"DeviceSynchronize", kRuntimes, kWaits},
    Row{"CtxSynchronize", kCudaDriver, kWaits},
    Row{"StreamSynchronize", kAll, kWaits},
    Row{"EventSynchronize", kAll, kWaits},
    Row{"StreamQuery", kAll, kWaits},
    Row{"EventQuery", kAll, kWaits},

    Row{"DeviceReset", kRuntimes, {Action::Reset}},
    Row{"DevicePrimaryCtxReset", kCudaDriver, {Action::Reset}, "device"},
    Row{"DevicePrimaryCtxRetain", kCudaDriver, {Action::RetainPrimary}, "_ device"},
    Row{"DevicePrimaryCtxRelease", kCudaDriver, {Action::ReleasePrimary}, "device"},
    Row{"SetDevice", kRuntimes, {Action::SetDevice}, "device"},
    Row{"CtxCreate", kCudaDriver, {Action::CreateContext}, "out"},
    Row{"CtxSetCurrent", kCudaDriver, {Action::SetContext}, "pointer"},
    Row{"CtxPushCurrent", kCudaDriver, {Action::SetContext}, "pointer"},
    Row{"CtxDestroy", kCudaDriver, {Action::DestroyContext}, "pointer"},
    Row{"StreamBeginCapture", kAll, {Action::BeginCapture}},
    Row{"StreamBeginCaptureToGraph", kAll, {Action::BeginCapture}},
    Row{"StreamEndCapture", kAll, {Action::EndCapture}},

    Row{"__RegisterFatBinary", kRuntimes, {Action::Register}, "image"},
    Row{"__RegisterFunction", kRuntimes, {Action::Register}, "kernel pointer _ name"},
    Row{"__GetKernel", kCudaRuntime, kNames, "out kernel"},
    Row{"GetKernel", kCudaRuntime, kNames, "out kernel"},
    Row{"GetFuncBySymbol", kRuntimes, kNames, "out kernel"},
    Row{"ModuleLoadData", kDrivers, kLoads, "out image"},
    Row{"ModuleLoadDataEx", kDrivers, kLoads, "out image"},
    Row{"ModuleLoadFatBinary", kCudaDriver, kLoads, "out image"},
    Row{"LibraryLoadData", kCuda, kLoads, "out image"},
    Row{"ModuleLoad", kDrivers, kNames, "out"},
    Row{"LibraryGetModule", kCudaDriver, kNames, "out kernel"},
    Row{"KernelGetFunction", kCudaDriver, kNames, "out kernel"},
    Row{"ModuleGetFunction", kDrivers, kNames, "out kernel name"},
    Row{"LibraryGetKernel", kCuda, kNames, "out kernel name"},
    Row{"GetProcAddress", kCudaDriver, {Action::LookUp}, "name out version"},

    Row{"Init", kDrivers, kProbes},
    Row{"GetDeviceCount", kRuntimes, kProbes},
    Row{"GetDeviceProperties", kRuntimes, kProbes},
    Row{"FuncGetAttributes", kRuntimes, kProbes, "_ kernel"},
    Row{"FuncSetAttribute", kAll, kOther, "kernel"},
    Row{"MemGetInfo", kAll, kOther},
    Row{"MemSetAccess", kDrivers, kOther},
    Row{"IpcGetMemHandle", kAll, kOther},
    Row{"DeviceEnablePeerAccess", kRuntimes, kOther},
    Row{"CtxEnablePeerAccess", kCudaDriver, kOther},
    Row{"StreamCreate", kAll, kOther},
    Row{"StreamCreateWithFlags", kRuntimes, kOther},
    Row{"StreamCreateWithPriority", kAll, kOther},
    Row{"StreamDestroy", kAll, kOther},
    Row{"StreamWaitEvent", kAll, kOther},
    Row{"EventCreate", kAll, kOther},
    Row{"EventCreateWithFlags", kRuntimes, kOther},
    Row{"EventRecord", kAll, kOther},
    Row{"EventElapsedTime", kAll, kOther},
    Row{"EventDestroy", kAll, kOther},
    Row{"LaunchHostFunc", kAll, kOther},
    Row{"GraphInstantiate", kAll, kOther},
    Row{"GraphInstantiateWithFlags", kAll, kOther},
};

constexpr std::array<Word<Signature>, 27> kWords{{
    {"out", &Signature::out},
    {"pointer", &Signature::pointer},
    {"size", &Signature::size},
    {"pitch_out", &Signature::pitch_out},
    {"pitched_out", &Signature::pitched_out},
    {"width", &Signature::width},
    {"height", &Signature::height},
    {"depth", &Signature::depth},
    {"channels", &Signature::channels},
    {"array_2d", &Signature::array_2d},
    {"array_3d", &Signature::array_3d},
    {"physical", &Signature::physical},
    {"to", &Signature::to},
    {"to_pitch", &Signature::to_pitch},
    {"to_rows", &Signature::to_rows},
    {"from", &Signature::from},
    {"from_pitch", &Signature::from_pitch},
    {"kind", &Signature::kind},
    {"runtime_3d", &Signature::runtime_3d},
    {"runtime_3d_peer", &Signature::runtime_3d_peer},
    {"driver_2d", &Signature::driver_2d},
    {"driver_3d", &Signature::driver_3d},
    {"device", &Signature::device},
    {"kernel", &Signature::kernel},
    {"name", &Signature::name},
    {"image", &Signature::image},
    {"version", &Signature::version},
}};

}  // namespace

std::span<const Row> rows() { return kRows; }

Signature signature_of(const Row& row) {
  Signature signature;
  for_each_parameter(row.parameters, [&](std::string_view word, Position position) {
    assign(signature, kWords, word, position);
  });
  return signature;
}

}  // namespace whofreed::gpu
