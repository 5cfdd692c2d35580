#include "core/dxil/stages.h"
#include "core/hlsl/command_line.h"
#include "core/pipeline/check.h"
#include "core/project/folder.h"
#include "core/project/manifest.h"
#include "core/project/source_tree.h"
#include "core/signature/interface.h"
#include "tests/project/engine_files.h"
#include "tests/support/mock_tool.h"

#include <filesystem>

namespace dxlens::test {
namespace {

TEST(ProjectFolder, GivesNoFalseErrorOnSharedStages) {
    const nlohmann::json report = lastJson({"check", projectPath("shaders")});
    EXPECT_THAT(rulesIn(report), IsEmpty());
    EXPECT_THAT(report["unchecked"].dump(), HasSubstr("only the stages that share a name were linked"));
}

TEST(ProjectFolder, LinksNamesakesAndGoesOnPastABadFile) {
    const ScratchFolder folder;
    copyInto(folder, dataPath("examples/link_mismatch.vs.dxil"), "WaterVS.cso");
    copyInto(folder, dataPath("examples/link_mismatch.ps.dxil"), "WaterPS.cso");
    copyInto(folder, projectPath("shaders/compute/luminance.cs.dxil"), "WaterCS.cso");
    EXPECT_THAT(rulesIn(lastJson({"check", folder.path()}, 1)), ElementsAre("link-register", "link-register"));
    folder.write("empty.dxil", "");
    EXPECT_THAT(rulesIn(lastJson({"check", folder.path()}, 2)), Contains("link-register"));
    EXPECT_EQ(lastJson({"survey", folder.path()}, 2)["shaders"], 3);
}

TEST(ProjectFolder, DoubtsANamesakeOnlyIfAnotherShaderFits) {
    const ScratchFolder folder;
    copyInto(folder, projectPath("shaders/post/screen.vs.dxil"), "sky.vs.dxil");
    copyInto(folder, projectPath("shaders/scene/sky.ps.dxil"), "sky.ps.dxil");
    copyInto(folder, projectPath("shaders/compute/luminance.cs.dxil"), "other.cs.dxil");
    EXPECT_THAT(rulesIn(lastJson({"check", folder.path()}, 1)), ElementsAre("link-missing"));
    copyInto(folder, projectPath("shaders/scene/sky.vs.dxil"), "dome.vs.dxil");
    EXPECT_THAT(lastJson({"check", folder.path()})["unchecked"].dump(), HasSubstr("so the two were not linked"));
}

TEST(ProjectFolder, TakesVariantsOfALibraryApartAndANamedRootSignatureForAll) {
    EXPECT_THAT(rulesIn(lastJson({"check", enginePath("renamed-exports")})), IsEmpty());
    EXPECT_THAT(rulesIn(lastJson({"check", projectPath("shaders/compute"), projectPath("shaders/post.rts")})),
                IsEmpty());
    EXPECT_THAT(rulesIn(lastJson({"check", projectPath("shaders/compute"), projectPath("shaders/scene.rts")}, 1)),
                Contains("root-unbound"));
}

TEST(ProjectFolder, OpensHeadersUnlessTheyRepeatAShader) {
    const ScratchFolder folder;
    copyInto(folder, dataPath("forms/form.vs.h"), "form.vs.h");
    const std::string pixel = copyInto(folder, dataPath("forms/form.ps.h"), "form.ps.h");
    const std::string vertex = copyInto(folder, dataPath("forms/form.vs.dxil"), "form.vs.dxil");
    folder.write("engine.h", "const int sizes[] = {1, 2, 3};");
    EXPECT_THAT(input::expandFolders(std::vector{folder.path()}), ElementsAre(pixel, vertex));
}

TEST(Survey, AgreesWithCheckOnEveryPair) {
    project::Store store;
    Progress progress;
    const std::vector<std::string> files = input::expandFolders(std::vector{dataPath("examples"), dataPath("viewid")});
    const project::Store::Reservation reservation = store.reserve(files);
    const project::Survey survey = surveyFiles(files, store, progress);
    size_t links = 0;
    for (const project::Survey::Shader& consumer : survey.shaders) {
        const std::vector<size_t> feeders =
            consumer.group ? survey.feedersOf(survey.consumers[*consumer.group]) : std::vector<size_t>();
        links += feeders.size();
        for (const auto [index, producer] : llvm::enumerate(survey.shaders)) {
            const dxil::Shader& first = *store.file(producer.path)->shaders.front();
            EXPECT_EQ(llvm::is_contained(feeders, index),
                      dxil::canFeed(producer.stage, consumer.stage) &&
                          signature::linksCleanly(first, *store.file(consumer.path)->shaders.front()))
                << producer.path << " to " << consumer.path;
        }
    }
    EXPECT_GT(links, 20U);
    EXPECT_EQ(progress.done, files.size());
}

TEST(Survey, ListsLinksAndDuplicatesAndDraftsAManifest) {
    const ScratchFolder folder;
    const std::string manifest = folder.path("draft.json");
    const auto path = [](std::string_view name) { return projectPath(text("shaders/{}.dxil", name)); };
    const nlohmann::json survey = lastJson({"survey", projectPath("shaders"), "--write-manifest", manifest});
    EXPECT_EQ(survey["links"][path("scene/unlit.ps")],
              nlohmann::json({path("scene/mesh.vs"), path("scene/meshlet.ms"), path("scene/skinned.vs")}));
    EXPECT_EQ(survey["duplicates"],
              nlohmann::json::array({std::vector{path("scene/normals.FOG=0.ps"), path("scene/normals.FOG=1.ps")}}));
    const std::vector<project::Description> drafted = valueOf(project::readManifest(manifest));
    EXPECT_THAT(std::ranges::find(drafted, "copy", &project::Description::name)->files,
                ElementsAre(HasSubstr("screen.vs"), HasSubstr("copy.ps")));
    EXPECT_THAT(rulesIn(lastJson({"check", "--manifest", manifest})), IsEmpty());
    EXPECT_EQ(runDxlens({"survey", projectPath("shaders"), "--write-manifest", manifest}).status, 2);
}

TEST(SourceTree, GivesEachPermutationWithItsIncludePath) {
    std::vector<std::string> outputs;
    for (const project::SourceVariant& variant : valueOf(project::variantsBelow(projectPath("src"))))
        for (const hlsl::Target& target : variant.targets)
            outputs.push_back(projectPath("shaders/" + variant.outputOf(target)));
    EXPECT_THAT(outputs, testing::UnorderedElementsAreArray(input::expandFolders(std::vector{projectPath("shaders")})));

    const ScratchFolder folder;
    folder.write("BlurCS.hlsl", "#include <kernel.hlsli>\n");
    folder.write("shared/kernel.hlsli", "// permute TAPS=3,5\n[numthreads(SIZE, 1, 1)] void Blur() {}\n");
    folder.write("helpers.hlsl", "float twice(float x) { return 2 * x; }\n");
    const auto variants =
        valueOf(project::variantsBelow(folder.path(), {.permutations = {{"SIZE", {"8"}}, {"SIZ", {"1", "2"}}}}));
    ASSERT_EQ(variants.size(), 2U);
    EXPECT_EQ(variants[1].outputOf(variants[1].targets.at(0)), "Blur.TAPS=5.cs.dxil");
    EXPECT_EQ(variants[1].targets[0],
              (hlsl::Target{"cs_6_6", "Blur", "-DSIZE=8 -DTAPS=5 " + hlsl::asOneWord("-I" + folder.path("shared"))}));
    EXPECT_THAT(runDxlens({"check", folder.path()}).errors, HasSubstr("dxlens compile"));
}

TEST(SourceTree, BuildsEveryEntryPointOfASourceAndNoneOfAHeaderBesideThem) {
    const ScratchFolder folder;
    folder.write("common.hlsli", "float4 ErrorPS() : SV_Target { return 1; }\n");
    folder.write("lit_ps.hlsl", "#include \"common.hlsli\"\nOut main(In i) {}\n");
    folder.write("BlurCS.hlsl", "[numthreads(1, 1, 1)] void Clear() {}\n[numthreads(8, 1, 1)] void main() {}\n");
    folder.write("g.hlsl", "float3 ToVS(float3 p) {}\nOut GBufferVS(In i) {}\nfloat4 Quad() : SV_Position {}\n"
                           "float4 Opaque() : SV_Target {}\nTargets PS_Masked(Out o) {}\n");
    folder.write("one.hlsl", "#if V\nOut main(In i) {}\n#else\nfloat4 main() : SV_Target {}\n#endif\n");
    folder.write("mesh.hlsl", "Ray RayToVS(Ray r) {}\nOut CommonVS(float3 p) {}\nOut VSMain(In i) { RayToVS(r); }\n");
    std::vector<std::string> built;
    for (const project::SourceVariant& variant : valueOf(project::variantsBelow(folder.path())))
        for (const hlsl::Target& target : variant.targets)
            built.push_back(text("{} {}", variant.outputOf(target), target.entry));
    EXPECT_THAT(built, UnorderedElementsAre("lit.ps.dxil main", "Blur.cs.dxil main", "Blur.Clear.cs.dxil Clear",
                                            "one.vs.dxil main", "one.ps.dxil main", "mesh.vs.dxil VSMain",
                                            "g.GBufferVS.vs.dxil GBufferVS", "g.vs.dxil Quad", "g.ps.dxil Opaque",
                                            "g.PS_Masked.ps.dxil PS_Masked"));
    EXPECT_THAT(runDxlens({"compile", folder.path(), "-D", "FGO=0,1", "-o", folder.path("out")}).errors,
                HasSubstr("-D FGO has no effect"));
}

TEST(SourceTree, TellsAnEntryPointFromAHelperByItsCallsAndTypes) {
    const auto entriesIn = [](std::string_view source) {
        std::vector<std::string> names;
        for (const hlsl::Target& target : hlsl::targetsInCode(source))
            names.push_back(target.entry);
        return names;
    };
    using testing::ElementsAre;
    EXPECT_THAT(entriesIn("O MeshVS(I i) {} O SkinnedMeshVS(I i) {}"), ElementsAre("MeshVS", "SkinnedMeshVS"));
    EXPECT_THAT(entriesIn("// MeshVS() transforms\nO MeshVS(I i) { /* MeshVS() */ }"), ElementsAre("MeshVS"));
    EXPECT_THAT(entriesIn("#if A\nO MeshVS(I i) {}\n#else\nO MeshVS(J j) {}\n#endif\n"), ElementsAre("MeshVS"));
    EXPECT_THAT(entriesIn("struct O { float4 p : SV_POSITION; }; O MeshVS(I i) {} O ShadowVS(I i) { MeshVS(i); }"),
                ElementsAre("MeshVS", "ShadowVS"));
    EXPECT_THAT(entriesIn("struct Ray { float3 d; }; Ray RayToVS(Ray r) {} O MeshVS(I i) { if (i) { RayToVS (r); } }"),
                ElementsAre("MeshVS"));
    EXPECT_THAT(entriesIn("min16float3 ToVS(min16float3 p) {} uint16_t2 PackPS(float16_t x) {}"), testing::IsEmpty());
}

TEST(SourceTree, PutsNoSlashOfAFunctionsNameIntoAnOutput) {
    const ScratchFolder folder;
    folder.write("a.hlsl", "[numthreads(1, 1, 1)] void main() {}\n[numthreads(1, 1, 1)] void x/../../y() {}\n");
    const std::vector<project::SourceVariant> variants = valueOf(project::variantsBelow(folder.path()));
    ASSERT_EQ(variants.size(), 2U);
    EXPECT_EQ(variants[1].outputOf(variants[1].targets.at(0)), "a.2.cs.dxil");
}

TEST(SourceTree, IsCompiledIntoTheSameTreePastAFailure) {
    const ScratchFolder folder;
    folder.write("src/post/a.hlsl", "// dxc -T ps_6_0 -E main\n// permute BROKEN=0,1\n");
    mockTool(folder, "dxc", "reject-argument BROKEN=1\nemit ,," + dataPath("forms/form.ps.dxil"));
    const ProgramResult result =
        runDxlensWith({"PATH=" + folder.path()}, {"compile", folder.path("src"), "-o", folder.path("out")});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, AllOf(HasSubstr("a.hlsl: error: "), HasSubstr("a.BROKEN=1.ps.dxil: was not compiled")));
    EXPECT_THAT(input::expandFolders(std::vector{folder.path("out")}),
                ElementsAre(folder.path("out/post/a.BROKEN=0.ps.dxil")));
}

TEST(SourceTree, EndsWhereAFileIncludesItselfUnderEverNewNames) {
    using namespace std::string_literals;
    const ScratchFolder folder;
    folder.write(
        "a.ps.hlsl",
        "// permute FOG=0,1\n#include \"a.ps.hlsl\0/a\"\n#include \"left/a.ps.hlsl\"\n#include \"right/a.ps.hlsl\"\n"s);
    std::error_code withoutLinks;  // as on Windows, which leaves the name with a zero byte
    for (const std::string_view link : {"left", "right"})
        std::filesystem::create_directory_symlink(".", folder.path(link), withoutLinks);
    EXPECT_EQ(valueOf(project::variantsBelow(folder.path())).size(), 2U);
}

}  // namespace
}  // namespace dxlens::test
