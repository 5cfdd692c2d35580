#pragma once

#include "core/container/container.h"

// The parts that hold one fact each. A reader gives nothing if its part is absent or truncated.
namespace dxlens::container {

/// SFI0: the optional features of D3D12 that the shader needs, as D3D_SHADER_REQUIRES bits.
std::optional<uint64_t> readFeatures(const Container& container);
/// A phrase for each set bit, such as "wave operations".
std::vector<std::string> featureNames(uint64_t features);

/// HASH: what tools know a shader by, and the default name of its PDB.
struct ShaderHash {
    bool includesSource = false;  ///< it covers the bitcode with debug information, not the DXIL part's
    Digest digest = {};
};
std::optional<ShaderHash> readShaderHash(const Container& container);
ByteBuffer writeShaderHash(Bytes bitcode);
/// 32 lower-case hexadecimal digits.
std::string toHex(const Digest& digest);

/// ILDN: the name of the shader's PDB.
std::optional<std::string> readDebugName(const Container& container);
ByteBuffer writeDebugName(std::string_view name);

/// VERS: the compiler that made a library or a PDB.
struct CompilerVersion {
    uint16_t major = 0;
    uint16_t minor = 0;
    uint32_t flags = 0;
    uint32_t commitCount = 0;
    std::string commit;
    std::string description;
};
std::optional<CompilerVersion> readCompilerVersion(const Container& container);

/// What a part is for, in a few words; empty for a name that we do not know.
std::string_view describePart(std::string_view name);

}  // namespace dxlens::container
