// Stands in for Intel's kernel driver, i915, so that Mesa's ANV finds a GPU and compiles for it. Nothing executes.
// It is preloaded into dxlens-runner, on Linux only, and DXLENS_INTEL_PCI_ID says which GPU it is.
#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <drm/i915_drm.h>
#include <string_view>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace {

constexpr uint64_t kPageBytes = 4096;
constexpr uint64_t kMemoryBytes = uint64_t{16} << 30;

uint16_t pciId() {
    const char* id = std::getenv("DXLENS_INTEL_PCI_ID");
    return id ? static_cast<uint16_t>(std::strtoul(id, nullptr, 16)) : 0;
}

/// libdrm's drmDevice. Its node is a sparse file in memory, which also backs every buffer.
struct DrmDevice {
    char** nodes = paths;
    int availableNodes = 1 << 2;  // the render node
    int busType = 0;              // PCI
    const void* busInfo = bus;
    const void* deviceInfo = ids;

    char path[32] = {};
    char* paths[3] = {path, path, path};
    uint16_t bus[3] = {};
    uint16_t ids[5] = {0x8086, pciId(), 0x8086, 0, 0xff};  // the last is the revision: past every early stepping

    DrmDevice() {
        const int file = memfd_create("dxlens-intel-stub", MFD_CLOEXEC);
        if (ftruncate(file, kMemoryBytes) == 0)
            std::snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    }
};

DrmDevice* theDevice() {
    static DrmDevice device;
    return &device;
}

int refuse(int reason) {
    errno = reason;
    return -1;
}

/// A buffer's handle is its first page in the file.
int allocate(uint64_t bytes, uint32_t& handle) {
    static std::atomic<uint64_t> nextPage = 1;
    const uint64_t pages = bytes / kPageBytes + 1;
    const uint64_t first = nextPage.fetch_add(pages);
    handle = static_cast<uint32_t>(first);
    return first + pages <= kMemoryBytes / kPageBytes ? 0 : refuse(ENOMEM);
}

uint32_t nextId() {
    static std::atomic<uint32_t> last = 0;
    return ++last;
}

int parameter(int name) {
    switch (name) {
    case I915_PARAM_CHIPSET_ID: return pciId();
    case I915_PARAM_MMAP_GTT_VERSION: return 4;
    case I915_PARAM_CS_TIMESTAMP_FREQUENCY: return 19'200'000;
    case I915_PARAM_PERF_REVISION: return 0;
    default: return 1;  // the rest ask whether the kernel has some feature
    }
}

/// A query is made twice: for the length, and then for the answer.
template <class Head, class Tail>
void answer(drm_i915_query_item& item, const Head& head, const Tail& tail) {
    if (item.length != 0) {
        auto* data = reinterpret_cast<char*>(item.data_ptr);  // NOLINT(performance-no-int-to-ptr)
        std::memcpy(data, &head, sizeof head);
        std::memcpy(data + sizeof head, &tail, sizeof tail);
    }
    item.length = sizeof head + sizeof tail;
}

void answerQuery(drm_i915_query_item& item) {
    switch (item.query_id) {
    case DRM_I915_QUERY_TOPOLOGY_INFO:
    case DRM_I915_QUERY_GEOMETRY_SUBSLICES: {
        // Made up: one slice of four subslices, with eight execution units in each.
        const uint8_t masks[] = {0x1, 0xf, 0xff, 0xff, 0xff, 0xff};
        return answer(item, drm_i915_query_topology_info{0, 1, 4, 8, 1, 1, 2, 1}, masks);
    }
    case DRM_I915_QUERY_ENGINE_INFO: {
        const drm_i915_engine_info render = {.engine = {I915_ENGINE_CLASS_RENDER, 0}};
        return answer(item, drm_i915_query_engine_info{.num_engines = 1}, render);
    }
    case DRM_I915_QUERY_MEMORY_REGIONS: {
        const drm_i915_memory_region_info regions[] = {
            {.region = {I915_MEMORY_CLASS_SYSTEM, 0}, .probed_size = kMemoryBytes, .unallocated_size = kMemoryBytes},
            {.region = {I915_MEMORY_CLASS_DEVICE, 0}, .probed_size = kMemoryBytes, .unallocated_size = kMemoryBytes}};
        return answer(item, drm_i915_query_memory_regions{.num_regions = 2}, regions);
    }
    default: item.length = -EINVAL;
    }
}

void copyName(std::string_view name, char* target, __kernel_size_t& length) {
    if (target)
        name.copy(target, length);
    length = name.size();
}

template <class Argument>
Argument& as(void* argument) {
    return *static_cast<Argument*>(argument);
}

/// By the request's number alone, since the sizes of the arguments grow with the kernel.
int serve(unsigned long request, void* argument) {
    switch (_IOC_NR(request)) {
    case _IOC_NR(DRM_IOCTL_VERSION): {
        auto& version = as<drm_version>(argument);
        copyName("i915", version.name, version.name_len);
        copyName("0", version.date, version.date_len);
        copyName("stub", version.desc, version.desc_len);
        break;
    }
    case _IOC_NR(DRM_IOCTL_GET_CAP): as<drm_get_cap>(argument).value = 1; break;
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_CREATE): as<drm_syncobj_create>(argument).handle = nextId(); break;
    case _IOC_NR(DRM_IOCTL_I915_GETPARAM):
        *as<drm_i915_getparam>(argument).value = parameter(as<drm_i915_getparam>(argument).param);
        break;
    case _IOC_NR(DRM_IOCTL_I915_QUERY): {
        const auto& query = as<drm_i915_query>(argument);
        auto* items = reinterpret_cast<drm_i915_query_item*>(query.items_ptr);  // NOLINT(performance-no-int-to-ptr)
        for (uint32_t index = 0; index < query.num_items; ++index)
            answerQuery(items[index]);
        break;
    }
    case _IOC_NR(DRM_IOCTL_I915_GEM_CREATE):
    case _IOC_NR(DRM_IOCTL_I915_GEM_CREATE_EXT):  // it starts with the same members
        return allocate(as<drm_i915_gem_create>(argument).size, as<drm_i915_gem_create>(argument).handle);
    case _IOC_NR(DRM_IOCTL_I915_GEM_USERPTR): return allocate(0, as<drm_i915_gem_userptr>(argument).handle);
    case _IOC_NR(DRM_IOCTL_I915_GEM_MMAP_OFFSET):
        as<drm_i915_gem_mmap_offset>(argument).offset = as<drm_i915_gem_mmap_offset>(argument).handle * kPageBytes;
        break;
    case _IOC_NR(DRM_IOCTL_I915_GEM_CONTEXT_CREATE): as<drm_i915_gem_context_create>(argument).ctx_id = nextId(); break;
    case _IOC_NR(DRM_IOCTL_I915_GEM_VM_CREATE): as<drm_i915_gem_vm_control>(argument).vm_id = nextId(); break;
    case _IOC_NR(DRM_IOCTL_I915_GEM_CONTEXT_GETPARAM): {
        auto& asked = as<drm_i915_gem_context_param>(argument);
        asked.value = asked.param == I915_CONTEXT_PARAM_GTT_SIZE ? uint64_t{1} << 48 : 0;
        break;
    }
    case _IOC_NR(DRM_IOCTL_I915_GEM_GET_APERTURE):
        as<drm_i915_gem_get_aperture>(argument) = {kMemoryBytes, kMemoryBytes};
        break;
    default: break;  // submitting, waiting and freeing succeed at once
    }
    return 0;
}

}  // namespace

extern "C" {

int drmGetDevices2(uint32_t /*flags*/, DrmDevice** devices, int capacity) {
    if (devices && capacity > 0)
        devices[0] = theDevice();
    return 1;
}

int drmGetDevice2(int /*file*/, uint32_t /*flags*/, DrmDevice** device) {
    *device = theDevice();
    return 0;
}

void drmFreeDevices(DrmDevice** /*devices*/, int /*count*/) {}

void drmFreeDevice(DrmDevice** /*device*/) {}

int ioctl(int file, unsigned long request, ...) noexcept {
    va_list arguments;
    va_start(arguments, request);
    void* argument = va_arg(arguments, void*);
    va_end(arguments);
    if (_IOC_TYPE(request) == DRM_IOCTL_BASE)
        return serve(request, argument);
    return static_cast<int>(syscall(SYS_ioctl, file, request, argument));
}
}
