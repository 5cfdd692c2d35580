#include "core/run/data_files.h"

#include "core/run/child.h"
#include "core/run/messages.h"
#include "core/scenario/file.h"
#include "core/scenario/limits.h"

namespace dxlens::run {
namespace {

using scenario::Scenario;
using scenario::Texture;

bool isUnread(const Texture* texture) {
    return texture && !texture->file.empty() && texture->data.bytes.empty();
}

bool hasUnreadMesh(const scenario::Draw* draw) {
    return draw && draw->mesh && !draw->mesh->file.empty() && !draw->mesh->data;
}

Error checkMemory(const Scenario& scenario) {
    uint64_t bytes = 0;
    for (const auto& [name, resource] : scenario.resources) {
        if (const auto* buffer = std::get_if<scenario::Buffer>(&resource))
            bytes += buffer->data.bytes.size();
        else if (const auto* texture = std::get_if<Texture>(&resource))
            bytes += texture->byteCount();
    }
    if (bytes > scenario::kMemoryLimit.bytes)
        return failure("it takes the resources past {}; use smaller files", scenario::kMemoryLimit.label);
    return Error::success();
}

void fillTexture(Texture& texture, Texture decoded) {
    decoded.file = texture.file;
    decoded.fileFormat = texture.fileFormat;
    texture = std::move(decoded);
}

Error loadTexture(const Scenario& scenario, Texture& texture, FileServer serve) {
    DXLENS_ASSIGN(FileContents contents, serve({FileRequest::Job::ReadImage, texture.file, texture.fileFormat}));
    fillTexture(texture, std::move(contents.texture));
    return within(texture.file, checkMemory(scenario));
}

uint32_t lastViewOffset(const Scenario& scenario, const std::string& resource) {
    uint32_t last = 0;
    const auto consider = [&](const scenario::View& view) {
        if (view.resource == resource)
            last = std::max(last, view.offset);
    };
    llvm::for_each(llvm::make_second_range(scenario.bindings), consider);
    llvm::for_each(scenario.heap, consider);
    if (const auto* trace = std::get_if<scenario::Trace>(&scenario.work))
        for (const scenario::RecordId id : trace->recordIds())
            for (const scenario::Argument& argument : trace->record(id).arguments)
                if (const auto* view = std::get_if<scenario::View>(&argument))
                    consider(*view);
    return last;
}

Error replaceBytes(Scenario& scenario, const std::string& name, const std::string& path) {
    auto& buffer = std::get<scenario::Buffer>(scenario.resources.at(name));
    DXLENS_TRY(fillFromFile(buffer, path));
    if (const uint32_t offset = lastViewOffset(scenario, name); offset > buffer.data.bytes.size())
        return failure("{}: has {}, and a view of '{}' starts at byte {}; use a larger file, or lower that `offset`",
                       path, counted(buffer.data.bytes.size(), "byte"), name, offset);
    return within(path, checkMemory(scenario));
}

}  // namespace

Expected<FileContents> serveInChild(const FileRequest& request) {
    DXLENS_ASSIGN(const ByteBuffer reply, askChildAboutFile(encode(request)));
    return decode<FileContents>(reply);
}

bool hasUnreadFiles(const Scenario& scenario) {
    return hasUnreadMesh(std::get_if<scenario::Draw>(&scenario.work)) ||
           llvm::any_of(scenario.resources,
                        [](const auto& entry) { return isUnread(std::get_if<Texture>(&entry.second)); });
}

Error loadFiles(Scenario& scenario, FileServer serve) {
    for (auto& [name, resource] : scenario.resources)
        if (auto* texture = std::get_if<Texture>(&resource); isUnread(texture))
            DXLENS_TRY(within(text("resources.{}", name), loadTexture(scenario, *texture, serve)));
    if (auto* draw = std::get_if<scenario::Draw>(&scenario.work); hasUnreadMesh(draw)) {
        DXLENS_ASSIGN(FileContents contents,
                      within("draw.mesh", serve({FileRequest::Job::ReadMesh, draw->mesh->file})));
        draw->mesh->data = std::make_shared<const scenario::MeshData>(std::move(contents.mesh));
    }
    return Error::success();
}

DecodedFiles takeDecodedFiles(Scenario& scenario) {
    DecodedFiles files;
    for (auto& [name, resource] : scenario.resources)
        if (auto* texture = std::get_if<Texture>(&resource); texture && !texture->file.empty() && !isUnread(texture))
            files.images.push_back(
                {name, std::exchange(*texture, Texture{.file = texture->file, .fileFormat = texture->fileFormat})});
    if (auto* draw = std::get_if<scenario::Draw>(&scenario.work); draw && draw->mesh && draw->mesh->data)
        files.mesh = *std::exchange(draw->mesh->data, nullptr);
    return files;
}

void restoreDecodedFiles(Scenario& scenario, DecodedFiles files) {
    for (auto& [name, decoded] : files.images)
        if (auto* texture = std::get_if<Texture>(&scenario.resources[name]))
            fillTexture(*texture, std::move(decoded));
    if (auto* draw = std::get_if<scenario::Draw>(&scenario.work); hasUnreadMesh(draw) && !files.mesh.indices.empty())
        draw->mesh->data = std::make_shared<const scenario::MeshData>(std::move(files.mesh));
}

Expected<Scenario> withFile(Scenario scenario, const std::string& resource, const std::string& path) {
    if (resource.empty()) {
        auto& draw = std::get<scenario::Draw>(scenario.work);
        draw.mesh = scenario::Mesh{.file = path};
        draw.count = 0;
        draw.indices.clear();
        std::erase_if(draw.vertices, [&](const auto& entry) { return !draw.perInstance.contains(entry.first); });
    } else if (scenario.find<Texture>(resource)) {
        scenario.resources[resource] = Texture{.file = path};
    } else {
        DXLENS_TRY(replaceBytes(scenario, resource, path));
    }
    DXLENS_TRY(loadFiles(scenario));
    scenario.outdateExpectations();
    return scenario;
}

Error writeExr(const std::string& path, const Output& output, uint32_t layer) {
    const ImageSize& size = *output.image;
    FileRequest request{FileRequest::Job::WriteExr, path, "", {.size = {size.width, size.height, 1}}};
    scenario::Values& texels = request.texture.data =
        scenario::Values::zeros(scenario::ScalarType::F32, request.texture.valueCount());
    const double scale = output.values.type == scenario::ScalarType::U8 ? 255 : 1;
    for (size_t index = 0; index < texels.size(); ++index) {
        const size_t channel = index % 4;
        texels.set(index, channel < size.channels
                              ? scenario::toDouble(
                                    output.values.at(size.indexOf(0, 0, layer) + index / 4 * size.channels + channel)) /
                                    scale
                          : channel == 3 ? 1.0
                                         : 0.0);
    }
    return serveInChild(request).takeError();
}

}  // namespace dxlens::run
