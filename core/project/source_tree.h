#pragma once

#include "core/hlsl/compiler.h"

// A folder of HLSL as a project.
namespace dxlens::project {

/// "FOG=0,1": a macro and the values that it is compiled with.
struct Permutation {
    std::string macro;
    std::vector<std::string> values;

    static Expected<Permutation> parse(std::string_view spelling);
};

struct SourceOptions {
    std::vector<std::string> includeFolders;  ///< searched before the tree's own
    std::vector<Permutation> permutations;    ///< each applies to the sources that mention its macro
};

/// One source under one choice of macros, with at most one target for each stage.
struct SourceVariant {
    std::string source;
    std::string name;    ///< "lit", or "lit.FOG=1"; unique among those of one folder and stage
    std::string folder;  ///< of the source, below the tree's
    std::vector<hlsl::Target> targets;

    /// "passes/lit.FOG=1.ps.dxil".
    std::string outputOf(const hlsl::Target& target) const;
};

/// The .hlsl and .fx files below a folder, sorted.
std::vector<std::string> sourcesBelow(const std::string& folder);

/// All that a folder of HLSL compiles to. A source's targets come from its `// dxc` comments, else from the stage in
/// its name, else from its functions; one without any is only there to be included. A comment `// permute FOG=0,1`,
/// also in an included file, adds a permutation. Includes are searched in the tree's top and in every folder of it that
/// has a header.
Expected<std::vector<SourceVariant>> variantsBelow(const std::string& folder, const SourceOptions& options = {});

}  // namespace dxlens::project
