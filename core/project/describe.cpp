#include "core/project/describe.h"

#include "core/input/input.h"
#include "core/project/manifest.h"
#include "core/project/source_tree.h"
#include "core/support/file_kind.h"
#include "core/support/files.h"

#include <llvm/ADT/StringRef.h>

namespace dxlens::project {
namespace {

/// Whoever opens a file that cannot be read reports it.
FileKind kindOfFile(const std::string& path) {
    return kindOfContents(llvm::expectedToOptional(readFile(path)).value_or(ByteBuffer()));
}

}  // namespace

bool isJsonPath(std::string_view path) {
    return llvm::StringRef(path).ends_with_insensitive(".json");
}

Expected<Description> describeFiles(std::span<const std::string> paths) {
    Description description{.files = input::expandFolders(paths)};
    if (description.files.empty() && !paths.empty() && !sourcesBelow(paths.front()).empty())
        return failure("{0}: no compiled shader is in there, only HLSL; open it in the window, or run `dxlens compile "
                       "{0} -o FOLDER`",
                       paths.front());
    if (description.files.empty())
        return failure("{}: no compiled shader is in there; name another folder", listed(paths));
    const std::string& first = description.files.front();
    description.isScenario = description.files.size() == 1 && kindOfFile(first) == FileKind::Scenario;
    return description;
}

Expected<std::optional<std::vector<Description>>> describeIfManifest(const std::string& path) {
    // A manifest with a stray "view" looks like a workspace, and its own reader has the better words for that.
    if (const FileKind kind = kindOfFile(path); kind != FileKind::Manifest && kind != FileKind::Workspace)
        return std::nullopt;
    return readManifest(path);
}

}  // namespace dxlens::project
