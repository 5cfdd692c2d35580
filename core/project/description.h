#pragma once

#include "core/pipeline/settings.h"

namespace dxlens::project {

/// Where the user says what a library without subobjects leaves to the application. Either may be empty.
struct ApplicationFiles {
    std::string localRootSignatureFile;
    std::string stateObjectFile;

    bool empty() const { return localRootSignatureFile.empty() && stateObjectFile.empty(); }
    Expected<raytracing::ApplicationState> load() const {
        return raytracing::loadApplicationState(stateObjectFile, localRootSignatureFile);
    }
    friend bool operator==(const ApplicationFiles&, const ApplicationFiles&) = default;
};

/// One pipeline, with its files still to be read. Loose files, folders, manifests, scenarios and workspaces all become
/// these.
struct Description {
    std::string name;
    std::vector<std::string> files;  ///< shaders, libraries and root signatures; or one scenario
    bool isScenario = false;
    std::optional<size_t> embedded;     ///< takes only this one of a file's shaders
    ApplicationFiles applicationFiles;  ///< they take the place of a scenario's state object
    pipeline::Settings settings;        ///< but for what the files give
    std::vector<std::string> remarks;   ///< on the ignored keys of its manifest
};

}  // namespace dxlens::project
