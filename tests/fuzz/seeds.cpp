#include "tests/fuzz/seeds.h"

#include "core/container/container_writer.h"
#include "core/container/pdb.h"
#include "core/hlsl/slim_pdb.h"
#include "core/support/files.h"
#include "core/support/json.h"
#include "tests/support/data.h"
#include "tests/support/model5_shader.h"
#include <numeric>

#include <filesystem>
#include <llvm/ADT/STLExtras.h>
#include <nlohmann/json.hpp>
#include <set>

namespace dxlens::fuzz {
namespace {

constexpr std::string_view kObjWithEverything = R"(mtllib none.mtl
o Roof
v 0 0 0 1 0 0
v 2 0 0 0 1 0
v 2 2 0 0 0 1
v 1 1 0 1 1 0
v 0 2 0 1 0 1
vn 0 0 1
vt 0.5 1
g Left
s 1
usemtl Tiles
f 1/1/1 2/1/1 3/1/1 4/1/1 5/1/1
f -1//-1 -2//-1 -3//-1 -4//-1
f 1/1 2/1 3/1
l 1 2
p 3
t crease 2/1/0 1 2 0.5
vw 1 0 0.5
)";

constexpr std::string_view kGltfWithEverything = R"({
"scene": 0,
"scenes": [{"nodes": [0, 2]}],
"nodes": [
{"children": [1], "rotation": [0, 1, 0, 0], "scale": [1, -2, 1], "translation": [3, 0, 0]},
{"mesh": 0},
{"mesh": 1, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 4, 1]}],
"extensionsRequired": ["KHR_mesh_quantization"],
"meshes": [
{"primitives": [{"mode": 5, "attributes": {"POSITION": 0, "NORMAL": 0, "TANGENT": 1, "JOINTS_0": 1}}]},
{"primitives": [{"mode": 6, "indices": 2, "attributes": {"POSITION": 0, "_HEAT": 3}}]}],
"accessors": [
{"bufferView": 0, "componentType": 5122, "count": 4, "type": "VEC3", "normalized": true},
{"bufferView": 0, "componentType": 5120, "count": 4, "type": "VEC4", "byteOffset": 4},
{"bufferView": 1, "componentType": 5121, "count": 4, "type": "SCALAR"},
{"bufferView": 0, "componentType": 5126, "count": 4, "type": "SCALAR"}],
"bufferViews": [
{"buffer": 0, "byteOffset": 4, "byteStride": 8},
{"buffer": 0}],
"buffers": [{"uri": "data:application/octet-stream;base64,AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8gISIj"}]
})";

constexpr std::string_view kSourceWithEverything =
    R"(// dxc -T vs_6_0 -E Place /Zpr; dxc -Tps_6_6 -EShade -D "TINT=1 2" -HV 2021
// dxc -T ps_6_6 -E Depth -Wno-conversion -Fo out.dxil && echo done
// permute FOG=0,1
// permute TAPS = 3, 5, 7
#include "kernel.hlsli"
#include <source.hlsl>
/* float4 Old() : SV_Target {} */
float4 Place(float3 position : POSITION) : SV_Position { return 0; }
float4 Shade() : SV_Target { return FOG; }
)";

/// An SRCI part, as core/dxil/source_info.cpp reads it.
ByteBuffer uncompressedSourceInfo(const hlsl::RecordedBuild& build) {
    constexpr size_t kMostSourceBytes = 400;
    const auto addRecord = [](ByteWriter& to, Bytes contents) {
        to.u32(static_cast<uint32_t>(contents.size() + 4));
        to.append(contents);
    };
    const auto addText = [&](ByteWriter& to, size_t headerBytes, const std::string& words) {
        addRecord(to, asBytes(std::string(headerBytes, '\0') + words + '\0'));
    };
    ByteWriter names;
    ByteWriter texts;
    ByteWriter arguments;
    for (const dxil::EmbeddedSource& source : build.sources) {
        addText(names, 12, source.name);
        addText(texts, 8, source.contents.substr(0, kMostSourceBytes));
    }
    for (const auto& [option, value] : build.arguments)
        arguments.append(asBytes(option + '\0' + value + '\0'));

    ByteWriter part;
    part.u32(0);
    part.u32(3 << 16);  // the number of sections
    const auto addSection = [&](uint32_t type, std::initializer_list<size_t> header, size_t padding, Bytes entries) {
        ByteWriter section;
        section.u32(type << 16);
        for (const size_t word : header)
            section.u32(static_cast<uint32_t>(word));
        section.append(ByteBuffer(padding));
        section.append(entries);
        addRecord(part, section.take());
    };
    const ByteBuffer contents = texts.take();
    addSection(1, {0, build.sources.size()}, 2, names.take());
    addSection(0, {0, 0, contents.size(), contents.size(), build.sources.size()}, 0, contents);
    addSection(2, {0, 0, build.arguments.size()}, 0, arguments.take());
    return part.take();
}

}  // namespace

Seeds filesIn(std::string_view folder, std::string_view suffix) {
    Seeds files;
    for (const std::string& name : test::dataFiles(folder, suffix))
        files.push_back(test::valueOf(readFile(test::dataPath(name))));
    return files;
}

Seeds smallFilesBelow(std::initializer_list<std::string_view> folders,
                      std::initializer_list<std::string_view> suffixes) {
    Seeds files;
    for (const std::string_view folder : folders) {
        std::set<std::string> paths;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(test::dataPath(folder)))
            if (const std::string path = entry.path().generic_string();
                llvm::any_of(suffixes, [&](std::string_view suffix) { return path.ends_with(suffix); }) &&
                entry.file_size() <= kLargestSeedBytes)
                paths.insert(path);
        for (const std::string& path : paths)
            files.push_back(test::valueOf(readFile(path)));
    }
    return files;
}

Seeds images() {
    return smallFilesBelow({"own_data"}, {".dds", ".png", ".jpg", ".exr"});
}

Seeds meshes() {
    Seeds files = smallFilesBelow({"own_data"}, {".obj", ".gltf", ".glb"});
    for (const std::string_view file : {kGltfWithEverything, kObjWithEverything})
        files.emplace(files.begin(), file.begin(), file.end());
    return files;
}

Seeds projectFiles() {
    Seeds files = smallFilesBelow({"examples/../project"}, {".hlsl"});
    files.emplace_back(kSourceWithEverything.begin(), kSourceWithEverything.end());
    llvm::append_range(files, smallFilesBelow({"engine/work-graph", "engine/wrong-payload"}, {".hlsl"}));
    // One pipeline to a manifest, since checking it takes far longer than reading it.
    Json manifest = Json::parse(test::valueOf(readTextFile(test::dataPath("examples/../project/pipelines.json"))));
    const Json pipelines = manifest["pipelines"];
    const Json rareKeys =
        Json::parse(R"({"views": 2, "rasterized_stream": 0, "blended_targets": [0], "dual_source": true,
        "shader_model": "6.6", "unchecked": ["A stage."], "silence": ["config-recursion"]})");
    for (const Json& pipeline : pipelines) {
        manifest["pipelines"] = Json::array({pipeline});
        if (files.size() % 2 == 0)
            manifest["pipelines"][0].update(rareKeys);
        const std::string file = manifest.dump(0);
        files.emplace(files.begin(), file.begin(), file.end());
    }
    return files;
}

Seeds symbolFiles() {
    Seeds files;
    for (const ByteBuffer& file : smallFilesBelow({"engine/symbol-folder", "features"}, {".pdb"})) {
        container::Pdb pdb = test::valueOf(container::readPdb(file));
        files.push_back(file);
        if (!pdb.container.find("SRCI"))
            continue;
        pdb.container =
            container::withPart(pdb.container, "SRCI", uncompressedSourceInfo(hlsl::recordedBuildOf(pdb.container)));
        files.insert(files.begin(), container::writePdb(pdb));
    }
    return files;
}

Seeds shadersWithDebugInformation() {
    Seeds files = smallFilesBelow({"debug", "cost"}, {".dxil"});
    std::erase_if(files,
                  [](const ByteBuffer& file) { return !test::valueOf(container::readContainer(file)).find("ILDB"); });
    return files;
}

Seeds shadersToRun() {
    Seeds files = smallFilesBelow({"run"}, {".dxil"});
    llvm::append_range(files,
                       smallFilesBelow({"cpu", "features"}, {"hit_objects.lib.dxil", "ray_query.cs.dxil",
                                                             "ray_query.ps.dxil", "ray_query.ps.micromaps.dxil"}));
    return files;
}

Seeds workGraphs() {
    Seeds files = smallFilesBelow({"reference/work-graph", "engine/work-graph"}, {".dxil"});
    llvm::append_range(files, smallFilesBelow({"features"}, {"work_graph.lib.dxil"}));
    for (const std::string& name : test::dataFiles("engine"))
        if (name.starts_with("engine/graph."))
            files.push_back(test::valueOf(readFile(test::dataPath(name))));
    return files;
}

Seeds model5Shaders() {
    Seeds files = {test::model5Shader()};
    llvm::append_range(files, smallFilesBelow({"diff_pairs", "unchecked"}, {".cso"}));
    return files;
}

Seeds shaderCaches() {
    const Seeds shaders = smallFilesBelow({"diff_pairs"}, {".cso"});
    Seeds caches;
    for (const ByteBuffer& last : smallFilesBelow({"diff_pairs"}, {".dxil"})) {
        ByteWriter cache;
        for (const ByteBuffer& shader : {shaders[caches.size() % shaders.size()], last}) {
            cache.append(asBytes("an odd key."));
            cache.append(shader);
        }
        caches.push_back(cache.take());
    }
    return caches;
}

Seeds tableDumps() {
    Seeds dumps;
    for (const size_t bytes : {32, 96, 200, 480}) {
        ByteBuffer& dump = dumps.emplace_back(bytes);
        std::iota(dump.begin(), dump.end(), 1);
    }
    return dumps;
}

Seeds optionValues() {
    Seeds values;
    for (const std::string_view value : {"registers=64", "instructions=+5%", "waves=-0", "change:registers",
                                         "view=1,repack,urb", "pixel 10,20#2", "domain 3,0.5,0.25", "miss 1,2,3"})
        values.emplace_back(value.begin(), value.end());
    return values;
}

}  // namespace dxlens::fuzz
