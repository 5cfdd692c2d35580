// The targets whose readers take a path.
#include "core/container/pdb.h"
#include "core/dxil/debug_module.h"
#include "core/hlsl/command_line.h"
#include "core/hlsl/slim_pdb.h"
#include "core/input/input.h"
#include "core/project/batch.h"
#include "core/project/manifest.h"
#include "core/project/source_tree.h"
#include "core/support/files.h"
#include "core/support/paths.h"
#include "tests/fuzz/readers.h"
#include "tests/support/data.h"

#include "tests/fuzz/harness.h"
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace dxlens::fuzz {
namespace {

/// Such an input would make a run depend on the machine's other files.
bool namesFileOutsideItsFolder(llvm::StringRef input) {
    return llvm::any_of(std::array{"..", "\"/", "</", "\"\\", "<\\", "%2", "%5", "\\u"},
                        [&](const char* sign) { return input.contains(sign); });
}

bool openManifest(std::string_view json) {
    const std::string folder = test::dataPath("examples/../project");
    const auto pipelines = llvm::expectedToStdOptional(project::parseManifest(json, folder));
    if (!pipelines)
        return false;
    project::writeManifest(*pipelines, folder);
    project::checkFiles(*pipelines);
    return true;
}

bool openSource(Bytes source) {
    hlsl::targetsInCode(asText(source));
    asFile("kernel.hlsli", asBytes("// permute WIDE=0,1\n[numthreads(8, 1, 1)] void Blur() {}\n"));
    const auto variants = llvm::expectedToStdOptional(project::variantsBelow(folderOf(asFile("source.hlsl", source))));
    if (!variants)
        return false;
    for (const project::SourceVariant& variant : *variants)
        for (const hlsl::Target& target : variant.targets)
            require(variant.outputOf(target).find_first_of("/\\") == std::string::npos,
                    "an output stays in its folder");
    return !variants->empty();
}

}  // namespace

bool openImage(Bytes input) {
    constexpr std::string_view kFormats[] = {"BC4_SNORM",       "BC5_SNORM",          "BC6H_SF16",
                                             "R11G11B10_FLOAT", "R9G9B9E5_SHAREDEXP", "R8G8B8A8_UNORM_SRGB",
                                             "R16G16_SINT",     "R32G32_UINT"};
    const size_t choice = llvm::xxh3_64bits({input.data(), input.size()}) % (4 * std::size(kFormats));
    run::FileRequest request{run::FileRequest::Job::ReadImage, asFile("image", input)};
    const auto contents = llvm::expectedToStdOptional(serveFile(request));
    if (contents)
        require(contents->texture.data.bytes.size() == contents->texture.byteCount(), "a texture has all its texels");
    if (choice < std::size(kFormats)) {
        request.format = kFormats[choice];
        test::errorOf(serveFile(request));
    }
    return contents.has_value();
}

bool openMesh(Bytes input) {
    if (asText(input).find("uri") != std::string_view::npos && namesFileOutsideItsFolder(asText(input)))
        return false;
    const auto contents =
        llvm::expectedToStdOptional(serveFile({run::FileRequest::Job::ReadMesh, asFile("mesh", input)}));
    if (!contents)
        return false;
    const scenario::MeshData& mesh = contents->mesh;
    const scenario::MeshData::Stream* positions = mesh.find("POSITION0");
    require(positions != nullptr, "a mesh has positions");
    for (const scenario::MeshData::Stream& stream : mesh.streams)
        require(stream.values.size() == positions->values.size(), "a mesh's streams are of one length");
    require(mesh.indices.size() % 3 == 0, "a mesh has whole triangles");
    require(std::ranges::max(mesh.indices) < positions->values.size(), "a mesh's indices name its vertices");
    return true;
}

bool openProjectFile(Bytes input) {
    if (namesFileOutsideItsFolder(asText(input)))
        return false;
    return asText(input).starts_with('{') ? openManifest(asText(input)) : openSource(input);
}

bool openSymbols(Bytes input) {
    const std::optional<container::Pdb> pdb = llvm::expectedToStdOptional(container::readPdb(input));
    if (!pdb)
        return false;
    const hlsl::RecordedBuild build = hlsl::recordedBuildOf(pdb->container);
    hlsl::harmlessFlags(build.commandLine());
    for (const dxil::EmbeddedSource& source : build.sources) {
        const std::string path = dxil::confinedPath(source.name, build.sources);
        require(!path.starts_with('/') && path.find_first_of(":\\") == std::string::npos &&
                    !llvm::is_contained(llvm::split(path, '/'), ".."),
                "a PDB's source stays in the folder that it is written to");
    }
    asFile("s.ps.pdb", input);
    for (const std::string_view host : {"bin", "rel"}) {
        const ByteBuffer bytes =
            test::valueOf(readFile(test::dataPath(text("engine/symbol-folder/{}/s.ps.dxil", host))));
        const dxil::ShaderPtr shader = test::valueOf(input::loadShader(asFile("s.ps.dxil", bytes)));
        dxil::findSources(*shader);
        test::errorOf(dxil::findDebugModule(*shader));
    }
    return !build.sources.empty();
}

}  // namespace dxlens::fuzz
