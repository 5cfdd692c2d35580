#include "core/run/data_files.h"
#include "core/run/messages.h"
#include "core/support/files.h"
#include "tests/cpu/runs.h"
#include "tests/support/program.h"

#include "core/scenario/builtin/meshes.h"
#include <gmock/gmock.h>

// The PNG beside each BC file is what Pillow decodes from it. Its blocks are random, with every mode and partition.
namespace dxlens::run {
namespace {

using scenario::Texture;
using test::errorOf;
using test::valueOf;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::string formatFile(const std::string& name) {
    return test::dataPath("own_data/formats/" + name);
}

Expected<FileContents> tryImage(const std::string& path, const std::string& format = {}) {
    return serveInChild({FileRequest::Job::ReadImage, path, format});
}

Texture imageOf(const std::string& name, const std::string& format = {}) {
    return valueOf(tryImage(formatFile(name), format)).texture;
}

std::vector<double> numbersOf(const Texture& texture) {
    std::vector<double> numbers;
    for (size_t index = 0; index < texture.data.size(); ++index)
        numbers.push_back(scenario::toDouble(texture.data.at(index)));
    return numbers;
}

TEST(DataFiles, EveryBlockFormatDecodesAsAnotherDecoderDoes) {
    for (const std::string name : {"bc1", "bc2", "bc3", "bc4", "bc5", "bc6h", "bc7"}) {
        const Texture ours = imageOf(name + ".dds");
        const std::vector<double> theirs = numbersOf(imageOf(name + ".png"));
        const uint32_t channels = channelsOf(ours.format);
        ASSERT_EQ(ours.data.size() / channels, theirs.size() / 4) << name;
        const double scale = ours.format == scenario::Format::Rgba8Unorm ? 1 : 255;
        double worst = 0;
        for (const auto [index, value] : llvm::enumerate(numbersOf(ours)))
            worst = std::max(
                worst, std::abs(std::min(value * scale, 255.0) - theirs[index / channels * 4 + index % channels]));
        EXPECT_LE(worst, name == "bc7" ? 0 : 2) << name;
    }
}

TEST(DataFiles, PhotosKeepTheirValues) {
    EXPECT_THAT(numbersOf(imageOf("palette.png")), ElementsAre(10, 20, 30, 0, 40, 50, 60, 255));
    EXPECT_NEAR(numbersOf(imageOf("grey16.png"))[2], 0x1234 / 65535.0, 1e-7);
    const Texture photo = imageOf("flat.jpg");
    EXPECT_THAT(photo.size, ElementsAre(16, 8, 1));
    EXPECT_NEAR(numbersOf(photo)[1], 100, 2);
}

TEST(DataFiles, DdsGivesCubesMipsAndOldFormats) {
    const Texture cube = imageOf("cube.dds");
    EXPECT_EQ(cube.dimension, scenario::Dimension::Cube);
    const std::vector<double> texels = numbersOf(cube);
    ASSERT_EQ(texels.size(), 30U);
    EXPECT_EQ(texels[3 * 4], 30);
    EXPECT_THAT(llvm::ArrayRef(texels).take_back(6), ElementsAre(1, 11, 21, 31, 41, 51));
    EXPECT_THAT(numbersOf(imageOf("legacy.dds")), ElementsAre(1, 0, 1, 1));
}

TEST(DataFiles, AFormatReadsTheSameBytesAnotherWay) {
    const auto firstOf = [](const std::string& format) { return numbersOf(imageOf("palette.png", format)); };
    EXPECT_EQ(firstOf("dxgi_format_b8g8r8a8_unorm")[0], 30);
    EXPECT_EQ(firstOf("R32_UINT")[0], 0x001E140A);
    EXPECT_EQ(firstOf("R8G8B8A8_SINT")[7], -1);
    EXPECT_NEAR(firstOf("R8G8B8A8_UNORM_SRGB")[0], 0.003035, 1e-6);
    EXPECT_EQ(firstOf("R9G9B9E5_SHAREDEXP")[0], std::ldexp(0x0A, -24));
    EXPECT_EQ(firstOf("R11G11B10_FLOAT")[0], 2 + 10.0 / 32);
    EXPECT_THAT(errorOf(tryImage(formatFile("palette.png"), "BC7_UNORM")), HasSubstr("cannot be read as BC7_UNORM"));
    EXPECT_THAT(errorOf(tryImage(formatFile("palette.png"), "RGBA")), HasSubstr("'RGBA' is no format"));
}

TEST(DataFiles, ExrComesInLinesOrTilesAndIsWrittenExactly) {
    const std::vector<double> lines = numbersOf(imageOf("lines.exr"));
    EXPECT_THAT(llvm::ArrayRef(lines).take_back(4), ElementsAre(5, 3, 100, 1));
    const Texture tiles = imageOf("tiles.exr");
    EXPECT_EQ(tiles.mips, 3U);
    EXPECT_EQ(llvm::ArrayRef(numbersOf(tiles)).take_front(lines.size()).vec(), lines);

    const test::ScratchFolder folder;
    Output output{"Out", scenario::Values::zeros(scenario::ScalarType::F32, 3 * 40 * 4), ImageSize{3, 40}};
    for (size_t index = 0; index < output.values.size(); ++index)
        output.values.set(index, index == 7 ? HUGE_VAL : 1e-3 * static_cast<double>(index) - 0.1);
    ASSERT_EQ(errorOf(writeExr(folder.path("a.exr"), output, 0)), "");
    EXPECT_EQ(valueOf(tryImage(folder.path("a.exr"))).texture.data, output.values);
    EXPECT_THAT(errorOf(writeExr(folder.write("notes.exr", "mine"), output, 0)), HasSubstr("notes.exr"));
}

TEST(DataFiles, MeshesGiveTheSameQuad) {
    for (const std::string name : {"../quad.obj", "quad.gltf", "quad.glb"}) {
        const scenario::MeshData mesh = valueOf(serveInChild({FileRequest::Job::ReadMesh, formatFile(name)})).mesh;
        EXPECT_EQ(mesh.indices.size(), 6U) << name;
        EXPECT_THAT(mesh.find("POSITION0")->values,
                    testing::UnorderedElementsAre(ElementsAre(-1, -1, 0.5, 1), ElementsAre(-1, 1, 0.5, 1),
                                                  ElementsAre(0, 1, 0.5, 1), ElementsAre(0, -1, 0.5, 1)))
            << name;
        if (!name.ends_with("obj"))
            EXPECT_THAT(mesh.find("TEXCOORD0")->values[1], ElementsAre(0, 1, 0, 1));
    }
}

TEST(DataFiles, ADamagedFileIsNamedWithItsCause) {
    const test::ScratchFolder folder;
    for (const std::string name :
         {"bc7.dds", "bc7.png", "flat.jpg", "lines.exr", "tiles.exr", "quad.glb", "quad.gltf"}) {
        const ByteBuffer whole = valueOf(readFile(formatFile(name)));
        for (const size_t size : {size_t{9}, whole.size() / 2, whole.size() - 20}) {
            const std::string path = folder.write(name, asText(whole).substr(0, size));
            const auto job = name.starts_with("quad") ? FileRequest::Job::ReadMesh : FileRequest::Job::ReadImage;
            EXPECT_THAT(errorOf(serveInChild({job, path})), HasSubstr(name + ": ")) << size;
        }
    }
    const auto meshError = [&](std::string_view contents) {
        return errorOf(serveInChild({FileRequest::Job::ReadMesh, folder.write("m", contents)}));
    };
    EXPECT_THAT(meshError("v 0 0 0\nf 1 2 9\n"), HasSubstr("out of bounds"));
    EXPECT_THAT(meshError("v 0 0 0\nv 0,5 1 1\n"), HasSubstr("line 2 has '0,5', which is no number"));
    EXPECT_THAT(meshError("v 0 0 0\nf 1 1"), HasSubstr("line 2 ends too early"));
    EXPECT_THAT(meshError("v 0 0 0\nf 1 1 4294967297\n"), HasSubstr("line 2 has '4294967297', which is no index"));
    EXPECT_THAT(meshError("v 0 0 0\nf 1 1 1x\n"), HasSubstr("line 2 has '1x', which is no index"));
    EXPECT_EQ(meshError("v 0 0 0\nvn 0 0 1\nf +1//1 1//-1 -1//1 # a remark\r\n"), "");
    EXPECT_THAT(meshError(R"({"accessors": [{"count": 4294967295}], "meshes": [{"primitives": [{}]}]})"),
                HasSubstr("m: meshes[0].primitives[0].attributes"));
    EXPECT_THAT(meshError("hello"), HasSubstr("it has no triangles"));
    EXPECT_THAT(meshError(R"({"scenes": [{"nodes": [0]}], "nodes": [{"children": [0, 0]}]})"),
                HasSubstr("within itself"));

    ByteBuffer huge = valueOf(readFile(formatFile("bc6h.dds")));
    std::ranges::copy(ByteBuffer{0, 64, 0, 0, 0, 64, 0, 0}, &huge[12]);
    EXPECT_THAT(errorOf(tryImage(folder.write("huge.dds", asText(huge)))),
                HasSubstr("16384 by 16384 texels take more than 1 GiB"));
}

TEST(DataFiles, AJpegWithEndlessScansIsRefused) {
    std::string whole(asText(valueOf(readFile(formatFile("flat.jpg")))));
    const size_t end = whole.size() - 2;
    const size_t scan = whole.find("\xFF\xDA");
    const size_t next = whole.find("\xFF\xC4", scan);
    ASSERT_LT(next, end);
    // The file is progressive. Its first scan may be repeated once the header's last byte says that it has all bits.
    whole[scan + 1 + whole[scan + 3]] = 0;
    std::string file = whole.substr(0, next);
    for (int copies = 0; copies < 600; ++copies)
        file += whole.substr(scan, next - scan);
    const test::ScratchFolder folder;
    EXPECT_THAT(errorOf(tryImage(folder.write("scans.jpg", file + whole.substr(next)))),
                HasSubstr("more than 500 scans"));
}

TEST(DataFiles, AnAccessorStaysInsideItsView) {
    const test::ScratchFolder folder;
    folder.write("zeros.bin", std::string(64, '\0'));
    const std::string file = folder.write("m.gltf", R"({"buffers": [{"uri": "zeros.bin"}],
        "bufferViews": [{"buffer": 0, "byteLength": 24}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}]})");
    EXPECT_THAT(errorOf(serveInChild({FileRequest::Job::ReadMesh, file})), HasSubstr("the 24 bytes of its view"));
}

TEST(DataFiles, APartWithoutNormalsGetsThem) {
    const test::ScratchFolder folder;
    folder.write("m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 1 0 0\nf 1//1 2//1 3//1\nf 1 2 3\n");
    scenario::Scenario drawn = valueOf(scenario::parseScenario(
        R"({"version": 1, "shaders": ["a"], "draw": {"topology": "triangles", "target": [1, 1], "mesh": {"file": "m.obj"}}})",
        folder.path()));
    ASSERT_EQ(errorOf(loadFiles(drawn)), "");
    const scenario::VertexData vertices = valueOf(scenario::vertexDataOf(
        std::get<scenario::Draw>(drawn.work), test::loadShader("examples/pbr_forward.vs.dxil")->entry().inputs()));
    const scenario::Values& normals = vertices.streams.at(1).values;
    EXPECT_EQ(normals.textAt(0), "1");
    EXPECT_EQ(normals.textAt(4 * 3 + 2), "1");
}

TEST(DataFiles, GltfAttributesMustMatchTheirPositionsAndFitInMemory) {
    const test::ScratchFolder folder;
    folder.write("zeros.bin", std::string(1 << 16, '\0'));
    const auto errorWith = [&](const std::string& primitives) {
        const std::string file = R"({"buffers": [{"uri": "zeros.bin"}], "bufferViews": [{"buffer": 0}],
            "accessors": [{"bufferView": 0, "componentType": 5121, "type": "SCALAR", "count": 3},
                          {"bufferView": 0, "componentType": 5121, "type": "SCALAR", "count": 65536}],
            "meshes": [{"primitives": [)" +
                                 primitives + "]}]}";
        return errorOf(serveInChild({FileRequest::Job::ReadMesh, folder.write("m.gltf", file)}));
    };
    EXPECT_THAT(errorWith(R"({"attributes": {"POSITION": 1, "NORMAL": 0}})"),
                HasSubstr("primitives[0].attributes.NORMAL has 3 values, and POSITION has 65536"));
    std::string many = R"({"attributes": {"POSITION": 0)";
    for (int index = 0; index < 1024; ++index)
        many += text(R"(, "TEXCOORD_{}": 0)", index);
    EXPECT_EQ(errorWith(many + "}}"), "");
    EXPECT_THAT(errorWith(many + R"(}}, {"attributes": {"POSITION": 1}})"),
                HasSubstr("meshes[0] takes the scene's 1025 attributes past 1 GiB"));
}

TEST(OwnData, ScenariosMeetTheirExpectationsOnBothDevicesAndKeepTheirFilesWhenSaved) {
    const test::ScratchFolder folder;
    for (const std::string& file : test::scenariosIn({"own_data"})) {
        const test::CpuBench bench(file);
        EXPECT_EQ(bench.unmet(), "") << file;
        const std::string saved = folder.path("saved.run.json");
        const test::ProgramResult result = test::runDxlens({"run", test::dataPath(file), "--save", saved});
        EXPECT_EQ(result.status, 0) << file << result.output << result.errors;
        EXPECT_EQ(writeScenario(valueOf(scenario::loadScenario(saved)), folder.path()),
                  writeScenario(bench.scenario, folder.path()));
        std::remove(saved.c_str());
    }
}

TEST(OwnData, AMissingFileNamesItsKey) {
    test::CpuBench bench("own_data/png.run.json");
    std::get<Texture>(bench.scenario.resources.at("Picture")).file += ".gone";
    EXPECT_THAT(errorOf(loadFiles(bench.scenario)), AllOf(HasSubstr("resources.Picture"), HasSubstr("tile.png.gone")));
}

TEST(OwnData, ABufferTakesNoFileThatEndsBeforeOneOfItsViews) {
    const test::ScratchFolder folder;
    const scenario::View view{"Data", 8};
    std::array<scenario::Scenario, 3> scenarios;
    scenarios[0].bindings[{}] = view;
    scenarios[1].heap = {{"Other", 64}, view};
    scenarios[2].work.emplace<scenario::Trace>().table(raytracing::TableKind::HitGroup).records = {{"Group", {view}}};
    for (scenario::Scenario& each : scenarios) {
        each.resources["Data"] = scenario::Buffer{scenario::Values::zeros(scenario::ScalarType::U32, 4)};
        EXPECT_EQ(errorOf(withFile(each, "Data", folder.write("enough.bin", "12345678"))), "");
        EXPECT_THAT(errorOf(withFile(each, "Data", folder.write("short.bin", "1234"))),
                    HasSubstr("short.bin: has 4 bytes, and a view of 'Data' starts at byte 8"));
    }
}

TEST(OwnData, DecodedFilesSurviveTheWayToAChild) {
    for (const std::string name : {"png", "mesh"}) {
        test::CpuBench bench("own_data/" + name + ".run.json");
        const scenario::Scenario unread = bench.scenario;
        ASSERT_EQ(errorOf(loadFiles(bench.scenario)), "");
        const DecodedFiles files = takeDecodedFiles(bench.scenario);
        EXPECT_EQ(bench.scenario, unread) << name;
        restoreDecodedFiles(bench.scenario, valueOf(decode<DecodedFiles>(encode(files))));
        EXPECT_FALSE(hasUnreadFiles(bench.scenario)) << name;
        EXPECT_EQ(bench.unmet(), "") << name;
    }
}

TEST(OwnData, AChildDoesNotOpenAnImageThatIsDecodedAlready) {
    test::CpuBench bench("own_data/png.run.json");
    ASSERT_EQ(errorOf(loadFiles(bench.scenario)), "");
    std::get<Texture>(bench.scenario.resources.at("Picture")).file += ".gone";
    // The child looks for its device only when it has all the files.
    EXPECT_THAT(errorOf(runInChild({.device = "no such device"}, bench.scenario, bench.shaders)),
                AllOf(HasSubstr("Vulkan"), testing::Not(HasSubstr(".gone"))));
}

}  // namespace
}  // namespace dxlens::run
