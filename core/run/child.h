#pragma once

#include "core/run/runner.h"

// Starts `dxlens-runner` and waits for its reply. messages.h says what passes between the two.
namespace dxlens::run {

struct ChildSetting {
    std::string_view argument;             ///< follows the request, if it is not empty
    std::vector<std::string> environment;  ///< NAME=VALUE, over our own
    std::string* output = nullptr;         ///< gets what the child and its driver printed
    Phase* reached = nullptr;
};

/// `shaders` take the place of the files that the scenario names.
Expected<ByteBuffer> askChild(RunRequest request, scenario::Scenario scenario, std::span<const dxil::ShaderPtr> shaders,
                              const ChildSetting& setting);
/// In the child: the images and meshes that the caller of `askChild` had decoded already.
Error receiveDecodedFiles(const RunRequest& request, scenario::Scenario& scenario);
Expected<ByteBuffer> askChildForDevices();
Expected<ByteBuffer> askChildAboutFile(Bytes request);

}  // namespace dxlens::run
