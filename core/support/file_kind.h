#pragma once

#include "core/support/bytes.h"

namespace dxlens {

/// What a file holds, by its content. An output replaces only a file of its own kind.
enum class FileKind : uint8_t {
    Empty,
    Shader,  ///< a container or bare bitcode
    SpirV,
    Png,
    Exr,
    Svg,
    Html,
    Scenario,
    Workspace,
    Manifest,
    Settings,
    StateObject,
    OtherJson,
    Text,
    Binary,
};

FileKind kindOfContents(Bytes contents);

/// "a PNG picture".
std::string_view describe(FileKind kind);

}  // namespace dxlens
