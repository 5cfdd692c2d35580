#include "core/media/media.h"

#include "core/media/images.h"
#include "core/media/mesh_files.h"
#include "core/support/files.h"

namespace dxlens::media {
namespace {

Expected<StoredImage> readStoredImage(Bytes file) {
    const std::string_view start = asText(file);
    if (start.starts_with("\x89PNG"))
        return readPng(file);
    if (start.starts_with("\xFF\xD8"))
        return readJpeg(file);
    if (start.starts_with("v/1\x01"))
        return readExr(file);
    if (start.starts_with("DDS "))
        return readDds(file);
    return failure("it is no PNG, JPEG, EXR or DDS image; convert it to one of those");
}

Expected<run::FileContents> decodeFile(const run::FileRequest& request, Bytes file) {
    run::FileContents contents;
    if (request.job == run::FileRequest::Job::ReadMesh) {
        DXLENS_ASSIGN(contents.mesh, isGltf(file) ? readGltf(file, request.path) : readObj(file));
        if (contents.mesh.indices.empty())
            return failure("it has no triangles; a mesh must be an OBJ or glTF file with faces");
        return contents;
    }
    DXLENS_ASSIGN(StoredImage image, readStoredImage(file));
    if (!request.format.empty())
        DXLENS_TRY(image.reinterpret(request.format));
    DXLENS_ASSIGN(contents.texture, textureOf(image));
    return contents;
}

}  // namespace

Expected<run::FileContents> serve(const run::FileRequest& request) {
    if (request.job == run::FileRequest::Job::WriteExr) {
        DXLENS_ASSIGN(const ByteBuffer encoded, within(request.path, encodeExr(request.texture)));
        DXLENS_TRY(writeFile(request.path, encoded));
        return run::FileContents();
    }
    DXLENS_ASSIGN(const ByteBuffer file, readFile(request.path));
    return within(request.path, decodeFile(request, file));
}

}  // namespace dxlens::media
