#pragma once

#include <optional>
#include <string>

namespace dxlens::pipeline {

/// Names files as their repository does, which is how code scanning finds them.
class Repository {
public:
    /// The checkout around the working folder if `file` is in it, else the one around `file`, else the working folder.
    static Repository around(const std::string& file);

    /// With forward slashes; nothing for a file outside.
    std::optional<std::string> relativePath(const std::string& file) const;
    /// The file that a shader's debug information means by `recorded`, which is relative to wherever the compiler ran,
    /// or is a path of another machine. Nothing if it is not found.
    std::optional<std::string> findSource(const std::string& recorded, const std::string& shaderFile) const;

private:
    explicit Repository(std::string root) : root_(std::move(root)) {}

    std::string root_;
};

/// "cache.bin" for the shader "cache.bin#2"; any other path as it is.
std::string fileHolding(const std::string& shaderPath);

}  // namespace dxlens::pipeline
