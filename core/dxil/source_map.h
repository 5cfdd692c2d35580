#pragma once

#include "core/dxil/shader.h"

namespace dxlens::dxil {

struct SourceFile {
    std::string name;
    std::vector<std::string> lines;  ///< empty if its text was not embedded
};

struct SourceLocation {
    uint32_t file = 0;  ///< a position in SourceMap::files
    uint32_t line = 0;  ///< from 1; it may lie past the embedded text
    uint32_t column = 0;
    friend auto operator<=>(const SourceLocation&, const SourceLocation&) = default;
};

/// Which HLSL line each instruction came from. IDs survive patches, so the map of a shader as it was loaded also
/// serves its patched copies.
struct SourceMap {
    std::vector<SourceFile> files;  ///< the main file first
    /// The place itself, then each call that it was inlined through.
    llvm::DenseMap<ir::ValueId, llvm::SmallVector<SourceLocation, 2>> locations;
    /// Of the variables in memory. DXC splits an array of vectors or structs into "lights.0", "lights.1" and so on.
    llvm::DenseMap<ir::ValueId, std::string> localNames;
    bool wasRowMajor = false;  ///< compiled with -Zpr
    bool wasOptimized = true;  ///< not with -Od

    bool empty() const { return locations.empty(); }
    /// By its path as debug information spells it.
    const SourceFile* findFile(std::string_view path) const;
    std::optional<SourceLocation> find(ir::ValueId instruction) const;
    /// "lights.hlsli:7"; empty if the instruction has no location.
    std::string placeOf(ir::ValueId instruction) const;
    /// Empty if that text was not embedded.
    std::string_view lineAt(SourceLocation location) const;
};

struct DebugLocation {
    ir::ValueId instruction;
    ir::MetadataId location;  ///< in the debug module
};

/// `debug` is the same code with debug information, from an ILDB part or a PDB. A function whose code differs between
/// the two gets no locations.
std::vector<DebugLocation> debugLocations(const ir::Module& module, const ir::Module& debug);

/// Whether `debug` has that function with the same instructions, apart from its own.
bool hasSameCode(const ir::Module& module, ir::FunctionId function, const ir::Module& debug);
/// Through those locations.
SourceMap mapSources(const Shader& shader, const ir::Module& debug);

/// Through the container in the shader's PDB, which also has the sources' text.
SourceMap mapSources(const Shader& shader, const container::Container& pdb);

/// Through the shader's ILDB part, or the locations in its own module. Empty if it has neither.
SourceMap mapSources(const Shader& shader);

}  // namespace dxlens::dxil
