#include "core/dxil/flag_names.h"

#include "core/support/text.h"

namespace dxlens::dxil {

std::string nameOf(ShaderFlag flag) {
    // clang-format off
    static constexpr std::string_view kNames[] = {
        "no optimizations", "no math refactoring", "doubles", "early depth and stencil", "raw and structured buffers",
        "low precision", "double extensions", "msad", "all resources bound", "array indices before the rasterizer",
        "inner coverage", "stencil reference", "tiled resources", "typed UAV loads", "level 9 comparison filtering",
        "64 UAVs", "UAVs at every stage", "raw buffers in shader model 4", "rasterizer-ordered views",
        "wave operations", "64-bit integers", "view instancing", "barycentrics", "native 16-bit types", "shading rate",
        "ray tracing tier 1.1", "sampler feedback", "64-bit atomics on typed resources",
        "64-bit atomics on group-shared memory", "derivatives in mesh shaders", "resource heap indexing",
        "sampler heap indexing", "64-bit atomics on heap resources", "resources may not alias",
        "advanced texture operations", "writeable multisampled textures", "reserved",
        "comparison sampling with gradient or bias", "extended command information", "derivatives", "needs a group"};
    // clang-format on
    static_assert(std::size(kNames) == static_cast<size_t>(ShaderFlag::RequiresGroup) + 1);
    const auto bit = static_cast<size_t>(flag);
    return bit < std::size(kNames) ? std::string(kNames[bit]) : text("bit {}", bit);
}

}  // namespace dxlens::dxil
