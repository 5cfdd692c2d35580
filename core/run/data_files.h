#pragma once

#include "core/run/result.h"
#include "core/support/error.h"

#include <llvm/ADT/STLFunctionalExtras.h>

// The images and meshes of a scenario. `dxlens-runner` decodes them, since it alone has the libraries.
namespace dxlens::run {

struct FileRequest {
    enum class Job : uint8_t { ReadImage, ReadMesh, WriteExr };
    Job job = Job::ReadImage;
    std::string path;
    std::string format;         ///< as Texture::fileFormat
    scenario::Texture texture;  ///< to write
};

struct FileContents {
    scenario::Texture texture;
    scenario::MeshData mesh;
};

using FileServer = llvm::function_ref<Expected<FileContents>(const FileRequest&)>;
Expected<FileContents> serveInChild(const FileRequest& request);

bool hasUnreadFiles(const scenario::Scenario& scenario);
/// Reads those that have not been read. An error names the key, the file and the cause.
Error loadFiles(scenario::Scenario& scenario, FileServer serve = serveInChild);

/// What `loadFiles` has read. A scenario's file holds only the paths, so this goes to a child beside it.
struct DecodedFiles {
    struct Image {
        std::string resource;
        scenario::Texture texture;
    };
    std::vector<Image> images;
    scenario::MeshData mesh;

    bool empty() const { return images.empty() && mesh.indices.empty(); }
};
/// Leaves the files unread.
DecodedFiles takeDecodedFiles(scenario::Scenario& scenario);
void restoreDecodedFiles(scenario::Scenario& scenario, DecodedFiles files);

/// Gives a buffer or texture the contents of a file; without a name, the draw gets it as its mesh.
Expected<scenario::Scenario> withFile(scenario::Scenario scenario, const std::string& resource,
                                      const std::string& path);

/// One layer of an image, as 32-bit floats.
Error writeExr(const std::string& path, const Output& output, uint32_t layer);

}  // namespace dxlens::run
