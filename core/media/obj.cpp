#include "core/media/mesh_files.h"
#include "core/scenario/limits.h"
#include "core/support/files.h"

#include <llvm/ADT/StringExtras.h>
#include <sstream>
#include <tiny_obj_loader.h>

namespace dxlens::media {
namespace {

/// "3", "3/1" or "3//-1".
bool isCorner(llvm::StringRef word) {
    return llvm::all_of(llvm::split(word, '/'), [](llvm::StringRef index) {
        int32_t number = 0;
        index.consume_front("+");
        return index.empty() || llvm::to_integer(index, number, 10);
    });
}

/// The library takes a bad number for 0, lets a large index wrap round, and passes over a face that is cut short.
Error checkLines(llvm::StringRef source) {
    size_t number = 0;
    for (const llvm::StringRef line : llvm::split(source, source.contains('\n') ? '\n' : '\r')) {
        ++number;
        llvm::SmallVector<llvm::StringRef> words;
        llvm::SplitString(line.split('#').first, words);
        if (words.empty() || !llvm::is_contained({"v", "vn", "vt", "f"}, words.front()))
            continue;
        if (words.size() < (words.front() == "vt" ? 2 : 4))
            return failure("line {} ends too early; export the mesh again", number);
        for (const llvm::StringRef word : llvm::drop_begin(words)) {
            if (words.front() == "f" && !isCorner(word))
                return failure("line {} has '{}', which is no index of a vertex; export the mesh again", number,
                               word.str());
            if (double value = 0; words.front() != "f" && !llvm::to_float(word, value))
                return failure("line {} has '{}', which is no number; export the mesh again", number, word.str());
        }
    }
    return Error::success();
}

}  // namespace

Expected<scenario::MeshData> readObj(Bytes file) {
    DXLENS_ASSIGN(std::string source, decodeText(file));
    // The library takes a comment behind a face for another corner.
    for (size_t start = source.find('#'); start != std::string::npos; start = source.find('#', start)) {
        const size_t length = std::min(source.find_first_of("\r\n", start), source.size()) - start;
        source.replace(start, length, length, ' ');
    }
    DXLENS_TRY(checkLines(source));
    std::istringstream stream(source);
    tinyobj::attrib_t lists;
    std::vector<tinyobj::shape_t> shapes;
    std::vector<tinyobj::material_t> materials;
    std::string warnings;
    std::string problem;
    // It only warns of a face that it leaves out for a wrong index.
    if (!tinyobj::LoadObj(&lists, &shapes, &materials, &warnings, &problem, &stream, nullptr, true, false) ||
        llvm::StringRef(warnings).contains("out of bounds"))
        return failure("the OBJ cannot be read ({}); export it again",
                       llvm::StringRef(problem + warnings).trim().str());

    scenario::MeshData mesh;
    std::map<std::array<int, 3>, uint32_t> known;
    const auto add = [&](std::string_view key, const std::vector<float>& list, int index, size_t count) {
        if (list.empty())
            return;
        std::array<float, 4>& value = mesh.stream(key).emplace_back(std::array<float, 4>{0, 0, 0, 1});
        if (index >= 0 && count * (index + size_t{1}) <= list.size())
            std::copy_n(&list[count * index], count, value.begin());
    };
    for (const tinyobj::shape_t& shape : shapes) {
        if (mesh.indices.size() + shape.mesh.indices.size() > scenario::kMaxVertices)
            return failure("it has more than {} triangles; use a smaller mesh", scenario::kMaxVertices / 3);
        for (const tinyobj::index_t& corner : shape.mesh.indices) {
            const auto [place, isNew] =
                known.try_emplace({corner.vertex_index, corner.normal_index, corner.texcoord_index}, known.size());
            mesh.indices.push_back(place->second);
            if (!isNew)
                continue;
            add("POSITION0", lists.vertices, corner.vertex_index, 3);
            add("COLOR0", lists.colors, corner.vertex_index, 3);
            add("NORMAL0", lists.normals, corner.normal_index, 3);
            add("TEXCOORD0", lists.texcoords, corner.texcoord_index, 2);
        }
    }
    if (lists.vertices.empty())
        mesh.indices.clear();
    return mesh;
}

}  // namespace dxlens::media
