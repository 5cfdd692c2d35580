#include "core/pipeline/fixed_state.h"

#include <llvm/ADT/StringExtras.h>

namespace dxlens::pipeline {
namespace {

/// Those that some device can render to, as channels and their endings.
constexpr std::pair<llvm::StringRef, llvm::StringRef> kColorFormats[] = {
    {"R32G32B32A32 R32G32B32 R32G32 R32", "FLOAT UINT SINT"},
    {"R16G16B16A16 R16G16 R16", "FLOAT UINT SINT UNORM SNORM"},
    {"R8G8B8A8 R8G8 R8", "UINT SINT UNORM SNORM"},
    {"R8G8B8A8 B8G8R8A8 B8G8R8X8", "UNORM UNORM_SRGB"},
    {"R10G10B10A2", "UNORM UINT"},
    {"R11G11B10", "FLOAT"},
    {"R9G9B9E5", "SHAREDEXP"},
    {"A8 B5G6R5 B5G5R5A1 B4G4R4A4 A4B4G4R4", "UNORM"},
};
constexpr llvm::StringRef kDepthFormats = "D16_UNORM D24_UNORM_S8_UINT D32_FLOAT D32_FLOAT_S8X24_UINT";

bool hasWord(llvm::StringRef words, llvm::StringRef word) {
    return llvm::is_contained(llvm::split(words, ' '), word);
}

}  // namespace

TargetKind targetKindOf(std::string_view format) {
    const std::string upper = llvm::StringRef(format).upper();
    llvm::StringRef name = upper;
    name.consume_front("DXGI_FORMAT_");
    if (name == "UNKNOWN")
        return TargetKind::None;
    if (hasWord(kDepthFormats, name))
        return TargetKind::Depth;
    const auto [channels, ending] = name.split('_');
    for (const auto& [knownChannels, endings] : kColorFormats)
        if (hasWord(knownChannels, channels) && hasWord(endings, ending))
            return ending == "UINT" ? TargetKind::Unsigned : ending == "SINT" ? TargetKind::Signed : TargetKind::Float;
    return TargetKind::Unusable;
}

}  // namespace dxlens::pipeline
