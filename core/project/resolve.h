#pragma once

#include "core/pipeline/check.h"
#include "core/project/store.h"

namespace dxlens::scenario {
struct Scenario;
}

namespace dxlens::project {

struct BadFile {
    std::string path;
    std::string error;  ///< it names the file
};

/// A pipeline with its files read: all that the commands and the window know of it.
struct Resolved {
    std::vector<StoredFilePtr> files;      ///< each once, in the order in which they were named; bad ones too
    std::vector<dxil::ShaderPtr> shaders;  ///< in stage order; two of one stage both stay
    pipeline::Settings settings;           ///< with the root signatures, the application's state and what is missing
    std::shared_ptr<const scenario::Scenario> scenario;
    std::vector<std::string> remarks;  ///< on the ignored keys of its manifest, scenario and state object
    std::vector<BadFile> badFiles;
    std::string applicationProblem;  ///< the error of the bad file that leaves the application's state unknown
    std::vector<FileStamp> stamps;   ///< of all the files that were asked for

    /// Behind those of its stage.
    void addShader(dxil::ShaderPtr shader);
    void addBadFile(const std::string& path, std::string error);
    ShaderInFile withFile(const dxil::ShaderPtr& shader) const;
    /// Those of all bad files, a line for each.
    std::string errors() const;
    /// For work that needs the application's state.
    Error requireApplication() const;

    /// In the order of their files, each of which must hold one: a scenario has no way to name one of several.
    Expected<std::vector<dxil::ShaderPtr>> shaderOfEachFile() const;

    /// Whether `judge` examines the links between these, which are in stage order.
    bool links(std::span<const dxil::ShaderPtr> present) const;
    /// Where a file cannot be used, the other shaders are checked each by itself, lest the gap cause false errors.
    pipeline::Verdict judge() const { return judge(shaders, settings); }
    /// The same after a patch, or with other settings.
    pipeline::Verdict judge(std::span<const dxil::ShaderPtr> present, const pipeline::Settings& chosen) const;
};

/// It never fails: what cannot be read is in `badFiles`.
Resolved resolve(const Description& description, Store& store);
/// For a pipeline that shares nothing with others.
Resolved resolve(const Description& description);

/// More loose files, or shaders in one file, are never taken for one pipeline.
inline constexpr size_t kMostFilesInPipeline = 16;

/// Whether `judge` would take them for parts of one pipeline, and not for several.
bool fitTogether(std::span<const StoredFilePtr> files);

}  // namespace dxlens::project
