#include "core/container/container_writer.h"
#include "core/rootsig/text.h"
#include "core/support/files.h"
#include "tests/support/data.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>

namespace dxlens::test {
namespace {

using testing::FieldsAre;
using testing::HasSubstr;

class RootSignatureFiles : public testing::Test {
protected:
    static std::string bindingNothing(container::HashStatus hash) {
        const container::OwnedPart part = {"RTS0", rootsig::writeRootSignature({})};
        return std::string(asText(container::assembleContainer({&part, 1}, hash).bytes));
    }

    ScratchFolder folder_;
    std::string shader_{asText(valueOf(readFile(dataPath("forms/form.vs.dxil"))))};
};

TEST_F(RootSignatureFiles, OneThatSharesAFileWithAShaderIsCheckedAndNotLost) {
    const std::string contents = bindingNothing(container::HashStatus::Valid) + shader_;
    const std::string path = folder_.write("pso.bin", contents);
    EXPECT_THAT(runDxlens({"check", path}), FieldsAre(1, HasSubstr("root-unbound"), ""));
    EXPECT_THAT(runDxlens({"patch", "none", path, "-o", folder_.path(), "--overwrite"}),
                FieldsAre(2, "", HasSubstr("holds several shaders or root signatures")));
    EXPECT_EQ(asText(valueOf(readFile(path))), contents);
}

TEST_F(RootSignatureFiles, AWrongHashIsFoundAndIsNotWrittenAgain) {
    std::string contents = bindingNothing(container::HashStatus::Valid);
    contents[container::kHashOffset] ^= 1;
    const std::string path = folder_.write("a.rts", contents);
    EXPECT_THAT(runDxlens({"check", path}), FieldsAre(1, HasSubstr("hash-wrong"), ""));
    EXPECT_THAT(runDxlens({"patch", "none", path, "-o", folder_.path("out")}),
                FieldsAre(0, HasSubstr("hash: bypass"), ""));
}

TEST(CommandLine, RefusesFlagsThatTheShaderGivesNoEffect) {
    const ScratchFolder folder;
    const std::string shader = dataPath("examples/tiled_blur.cs.dxil");
    const std::string state = folder.write("state.json", R"({"version": 1})");
    const std::vector<std::string> commands[] = {{"inspect", shader, "--state-object", state},
                                                 {"explain", shader, "x", "--state-object", state},
                                                 {"spirv", shader, "--multiview", "-o", folder.path("a.spv")},
                                                 {"spirv", shader, "--library", shader, "-o", folder.path("a.spv")}};
    for (const std::vector<std::string>& arguments : commands)
        EXPECT_THAT(runDxlens(arguments), FieldsAre(2, testing::_, HasSubstr("has no effect")));
}

}  // namespace
}  // namespace dxlens::test
