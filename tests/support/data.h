#pragma once

#include "core/dxil/shader.h"

#include <gtest/gtest.h>
#include <stdexcept>

namespace dxlens::test {

/// The value, or an exception that fails the test with the error's message.
template <class T>
T valueOf(Expected<T> result) {
    if (!result)
        throw std::runtime_error(messageOf(result.takeError()));
    return std::move(*result);
}

/// The error's message; empty on success.
inline std::string errorOf(Error error) {
    return error ? messageOf(std::move(error)) : std::string();
}
template <class T>
std::string errorOf(Expected<T> result) {
    return errorOf(result.takeError());
}

/// A file below tests/data, such as "features/doubles.cs.dxil". "examples/..." is found in assets.
std::string dataPath(std::string_view name);
/// The names in one such folder that end in `suffix`, with the folder in front, sorted.
std::vector<std::string> dataFiles(std::string_view folder, std::string_view suffix = ".dxil");
dxil::ShaderPtr loadShader(std::string_view name);

/// A folder that is removed with the object.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    std::string path(std::string_view name = {}) const;
    /// Gives the file's path.
    std::string write(std::string_view name, std::string_view contents) const;

private:
    std::string folder_;
};

}  // namespace dxlens::test
