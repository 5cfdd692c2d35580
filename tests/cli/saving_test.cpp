// A save replaces only what it should.
#include "tests/cli/saving.h"

#include <gmock/gmock.h>

namespace dxlens::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::StartsWith;

TEST_F(Saving, TakesAPercentSignAndALongName) {
    const std::string name = "my%20shaders/" + std::string(250, 'a') + ".spv";
    EXPECT_THAT(translateTo(name), FieldsAre(0, HasSubstr(folder_.path(name)), ""));
    EXPECT_EQ(runDxlens({"patch", "none", shader_, "-o", folder_.path("my%20shaders")}).status, 0);
    const std::vector<std::filesystem::path> entries(std::filesystem::directory_iterator(folder_.path()), {});
    EXPECT_THAT(entries, ElementsAre(folder_.path("my%20shaders")));
}

TEST_F(Saving, RefusesAFolder) {
    EXPECT_THAT(runDxlens({"spirv", shader_, "-o", folder_.path("new") + "/"}),
                FieldsAre(2, "", HasSubstr("new/: names a folder")));
    EXPECT_FALSE(std::filesystem::exists(folder_.path("new")));
}

TEST_F(Saving, NeverTakesAShaderForAForgottenName) {
    const std::string contents(asText(valueOf(readFile(dataPath("examples/pbr_forward.vs.dxil")))));
    const std::string first = folder_.write("a.vs.dxil", contents);
    const std::string second = dataPath("examples/tiled_blur.cs.dxil");
    for (const auto& [command, option] : {std::pair("spirv", "-o"), {"run", "--png"}, {"run", "--save"}})
        EXPECT_THAT(runDxlens({command, option, first, second}),
                    FieldsAre(2, "", HasSubstr("a.vs.dxil: holds a compiled shader")));
    EXPECT_EQ(read("a.vs.dxil"), contents);
}

TEST_F(Saving, NeverReplacesASourceOrAFileOfAnotherKind) {
    for (const Save& save : saves()) {
        for (const std::string_view other :
             {"float4 main() : SV_Target { return 1; }", "\x89PNG", R"({"version": 1, "pipelines": []})",
              R"({"version": "1.0", "shaders": "of a package"})"}) {
            folder_.write(save.file, other);
            EXPECT_THAT(runDxlens(save.arguments), FieldsAre(2, "", HasSubstr(save.file + ": holds ")));
            EXPECT_EQ(read(save.file), other);
        }
    }
}

TEST_F(Saving, NeverReplacesAReadOnlyFile) {
    for (const Save& save : saves()) {
        std::filesystem::permissions(folder_.write(save.file, save.old), std::filesystem::perms::owner_read);
        EXPECT_THAT(runDxlens(save.arguments), FieldsAre(2, "", HasSubstr(save.file + ": is read-only")));
        EXPECT_EQ(read(save.file), save.old);
    }
}

TEST_F(Saving, NeverPutsAPictureOverTheSavedScenario) {
    EXPECT_THAT(runDxlens({"run", dataPath("examples/stereo_viewid.run.json"), "--save", folder_.path("same"), "--png",
                           folder_.path("./same")}),
                FieldsAre(2, "", HasSubstr("give --png another name")));
    EXPECT_THAT(read("same"), StartsWith("{"));
}

TEST_F(Saving, NeverReplacesTheLocalRootSignatureOfARun) {
    const std::string signature =
        folder_.write("local.txt", valueOf(readTextFile(dataPath("records/probes.local.txt"))));
    EXPECT_THAT(runDxlens({"run", dataPath("features/dxr_no_subobjects.lib.dxil"), "--local-root-signature", signature,
                           "--save", signature}),
                FieldsAre(2, "", HasSubstr("local.txt: this is an input")));
}

}  // namespace
}  // namespace dxlens::test
