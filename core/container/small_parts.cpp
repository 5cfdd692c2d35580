#include "core/container/small_parts.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MD5.h>

namespace dxlens::container {
namespace {

constexpr std::array<std::string_view, 33> kFeatureNames = {
    "doubles",
    "raw and structured buffers in shader model 4",
    "UAVs at every stage",
    "64 UAV slots",
    "minimum precision",
    "extended double operations",
    "msad4",
    "level 9 comparison filtering",
    "tiled resources",
    "stencil reference output",
    "inner coverage",
    "more typed UAV load formats",
    "rasterizer-ordered views",
    "viewport and render target index from any stage",
    "wave operations",
    "64-bit integers",
    "view instancing",
    "barycentrics",
    "native 16-bit types",
    "shading rate",
    "ray tracing tier 1.1",
    "sampler feedback",
    "64-bit atomics on typed resources",
    "64-bit atomics on group-shared memory",
    "derivatives in mesh and amplification shaders",
    "resource heap indexing",
    "sampler heap indexing",
    "wave matrices",
    "64-bit atomics on heap resources",
    "advanced texture operations",
    "writeable multisampled textures",
    "comparison sampling with gradient or bias",
    "start vertex and instance location",
};
/// RDAT adds these for single functions.
constexpr size_t kFirstFunctionFeature = 40;
constexpr std::array<std::string_view, 2> kFunctionFeatureNames = {"derivatives", "a thread group"};

struct PartPurpose {
    std::string_view name;
    std::string_view purpose;
};
constexpr PartPurpose kPurposes[] = {
    {"DXIL", "code"},
    {"ILDB", "code with debug information"},
    {"ILDN", "name of the PDB"},
    {"STAT", "reflection and statistics"},
    {"SFI0", "required features"},
    {"ISG1", "input signature"},
    {"ISGN", "input signature"},
    {"OSG1", "output signature"},
    {"OSG5", "output signature"},
    {"OSGN", "output signature"},
    {"PSG1", "patch-constant or primitive signature"},
    {"PCSG", "patch-constant signature"},
    {"PSV0", "pipeline state validation"},
    {"RDAT", "library runtime data"},
    {"RTS0", "root signature"},
    {"HASH", "shader hash"},
    {"VERS", "compiler version"},
    {"PRIV", "private data"},
    {"SRCI", "sources and arguments"},
    {"PDBI", "sources and arguments"},
    {"SHDR", "shader model 4 code"},
    {"SHEX", "shader model 5 code"},
    {"RDEF", "resource definitions"},
};

/// An absent part reads like an empty one.
ByteReader readerOf(const Container& container, std::string_view name) {
    return ByteReader(container.find(name).value_or(Bytes()));
}

}  // namespace

std::optional<uint64_t> readFeatures(const Container& container) {
    ByteReader reader = readerOf(container, "SFI0");
    const uint64_t features = reader.u64();
    return reader.overran() ? std::nullopt : std::optional(features);
}

std::vector<std::string> featureNames(uint64_t features) {
    std::vector<std::string> names;
    for (size_t bit = 0; bit < 64; ++bit) {
        if ((features >> bit & 1) == 0)
            continue;
        if (bit < kFeatureNames.size())
            names.emplace_back(kFeatureNames[bit]);
        else if (bit - kFirstFunctionFeature < kFunctionFeatureNames.size())
            names.emplace_back(kFunctionFeatureNames[bit - kFirstFunctionFeature]);
        else
            names.push_back(text("unknown feature {}", bit));
    }
    return names;
}

std::optional<ShaderHash> readShaderHash(const Container& container) {
    ByteReader reader = readerOf(container, "HASH");
    ShaderHash hash{.includesSource = (reader.u32() & 1) != 0};
    std::ranges::copy(reader.take(hash.digest.size()), hash.digest.begin());
    return reader.overran() ? std::nullopt : std::optional(hash);
}

ByteBuffer writeShaderHash(Bytes bitcode) {
    ByteWriter part;
    part.u32(0);
    part.append(llvm::MD5::hash({bitcode.data(), bitcode.size()}));
    return part.take();
}

std::string toHex(const Digest& digest) {
    return llvm::toHex(digest, /*LowerCase=*/true);
}

std::optional<std::string> readDebugName(const Container& container) {
    ByteReader reader = readerOf(container, "ILDN");
    reader.u16();
    const std::string_view name = asText(reader.take(reader.u16()));
    return reader.overran() ? std::nullopt : std::optional(std::string(name));
}

ByteBuffer writeDebugName(std::string_view name) {
    ByteWriter part;
    part.u16(0);
    part.u16(name.size());
    part.terminatedText(name);
    part.padTo(4);
    return part.take();
}

std::optional<CompilerVersion> readCompilerVersion(const Container& container) {
    ByteReader reader = readerOf(container, "VERS");
    CompilerVersion version{
        .major = reader.u16(), .minor = reader.u16(), .flags = reader.u32(), .commitCount = reader.u32()};
    ByteReader strings(reader.take(reader.u32()));
    version.commit = strings.terminatedText();
    version.description = strings.terminatedText();
    return reader.overran() ? std::nullopt : std::optional(std::move(version));
}

std::string_view describePart(std::string_view name) {
    const auto* found = std::ranges::find(kPurposes, name, &PartPurpose::name);
    return found != std::end(kPurposes) ? found->purpose : std::string_view();
}

}  // namespace dxlens::container
