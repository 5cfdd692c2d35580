#pragma once

#include "core/project/resolve.h"
#include "core/support/progress.h"

namespace dxlens::project {

/// What many files hold, in so little memory that all of a project's fit.
struct Survey {
    struct File {
        std::string path;
        std::string error;  ///< why it, or some of its shaders, cannot be read
        bool isRootSignature = false;
        bool isCache = false;         ///< its shaders do not form one pipeline
        std::vector<size_t> shaders;  ///< positions in `shaders`, like all numbers below
    };
    struct Shader {
        std::string path;
        dxil::Stage stage = dxil::Stage::Vertex;
        dxil::ShaderPtr signatures;   ///< its interface; null unless it is a graphics stage
        std::string code;             ///< a digest; empty for a form without DXIL bytes
        std::optional<size_t> group;  ///< in `consumers`, if a stage can come before it
    };
    /// Shaders with the same inputs.
    struct Consumers {
        std::vector<size_t> shaders;
        std::vector<size_t> fedBy;  ///< positions in `producers`
    };

    std::vector<File> files;
    std::vector<Shader> shaders;                 ///< sorted by path
    std::vector<std::vector<size_t>> producers;  ///< shaders with the same outputs
    std::vector<Consumers> consumers;
    std::vector<std::vector<size_t>> duplicates;  ///< shaders with the same code

    /// Ascending.
    std::vector<size_t> feedersOf(const Consumers& group) const;
    /// Whether it needs a stage before it, and none of the shaders fits.
    bool isUnfed(const Shader& shader) const;
};

/// Reads each file once, on all cores. Shaders are grouped by their signatures, and only groups that have the same
/// semantics are linked. If it is cancelled, it has the files that were read.
Survey surveyFiles(std::span<const std::string> paths, Store& store, Progress& progress);

}  // namespace dxlens::project
