#include "core/support/file_kind.h"

#include "core/support/files.h"

#include <llvm/ADT/StringRef.h>
#include <nlohmann/json.hpp>

namespace dxlens {
namespace {

/// A key at the top that only one of our formats has; a workspace has a manifest's too, so it comes first.
constexpr std::pair<const char*, FileKind> kTellingKeys[] = {
    {"shaders", FileKind::Scenario},
    {"view", FileKind::Workspace},
    {"pipelines", FileKind::Manifest},
    {"theme", FileKind::Settings},
    {"global_root_signatures", FileKind::StateObject},
    {"local_root_signatures", FileKind::StateObject},
    {"hit_groups", FileKind::StateObject},
    {"associations", FileKind::StateObject},
    {"shader_config", FileKind::StateObject},
    {"pipeline_config", FileKind::StateObject},
    {"state_object_config", FileKind::StateObject},
    {"collections", FileKind::StateObject},
    {"libraries", FileKind::StateObject},
};

FileKind kindOfText(llvm::StringRef source) {
    using Json = nlohmann::json;
    const llvm::StringRef start = source.ltrim();
    if (start.starts_with_insensitive("<!DOCTYPE html") || start.starts_with_insensitive("<html"))
        return FileKind::Html;
    if (start.starts_with("<") && start.contains("<svg"))
        return FileKind::Svg;
    const auto isAtTop = [](int depth, Json::parse_event_t, Json&) { return depth <= 1; };
    const Json json = Json::parse(source, isAtTop, /*allow_exceptions=*/false, /*ignore_comments=*/true);
    if (!json.is_object())
        return source.contains('\0') ? FileKind::Binary : FileKind::Text;
    if (!json.contains("version") || !json["version"].is_number())
        return FileKind::OtherJson;
    for (const auto& [key, kind] : kTellingKeys)
        if (json.contains(key))
            return kind;
    return json.size() == 1 ? FileKind::StateObject : FileKind::OtherJson;
}

}  // namespace

FileKind kindOfContents(Bytes contents) {
    const std::string_view start = asText(contents);
    if (contents.empty())
        return FileKind::Empty;
    if (start.starts_with("DXBC") || start.starts_with("BC\xC0\xDE"))
        return FileKind::Shader;
    if (start.starts_with("\x03\x02\x23\x07"))
        return FileKind::SpirV;
    if (start.starts_with("\x89PNG"))
        return FileKind::Png;
    if (start.starts_with("v/1\x01"))
        return FileKind::Exr;
    const std::optional<std::string> source = llvm::expectedToOptional(decodeText(contents));
    return source ? kindOfText(*source) : FileKind::Binary;
}

std::string_view describe(FileKind kind) {
    constexpr std::string_view kWords[] = {"nothing",
                                           "a compiled shader",
                                           "SPIR-V",
                                           "a PNG picture",
                                           "an EXR picture",
                                           "an SVG picture",
                                           "an HTML page",
                                           "a scenario",
                                           "a workspace",
                                           "a manifest",
                                           "settings",
                                           "a state object",
                                           "JSON of another kind",
                                           "source code or other text",
                                           "data of another kind"};
    return kWords[static_cast<size_t>(kind)];
}

}  // namespace dxlens
