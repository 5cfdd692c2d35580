#include "core/spirv/translate.h"
#include "tests/support/data.h"

#include <spirv-tools/libspirv.h>

namespace dxlens::spirv {
namespace {

void expectValid(const Translation& translation) {
    spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_3);
    spv_diagnostic diagnostic = nullptr;
    EXPECT_EQ(spvValidateBinary(context, translation.words.data(), translation.words.size(), &diagnostic), SPV_SUCCESS)
        << diagnostic->error;
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
}

class TranslatedFolder : public testing::TestWithParam<const char*> {};

TEST_P(TranslatedFolder, IsValidOrRefusedByName) {
    size_t translated = 0;
    const std::vector<std::string> names = test::dataFiles(GetParam());
    for (const std::string& name : names) {
        SCOPED_TRACE(name);
        Expected<Translation> translation = translate(*test::loadShader(name));
        if (translation) {
            expectValid(*translation);
            ++translated;
        } else {
            const std::string refusal = messageOf(translation.takeError());
            EXPECT_TRUE(refusal.find("Vulkan form") != std::string::npos ||
                        refusal.find("no entry point") != std::string::npos)
                << refusal;
        }
    }
    EXPECT_GT(translated, names.size() * 9 / 10);
}

INSTANTIATE_TEST_SUITE_P(Corpus, TranslatedFolder, testing::Values("examples", "features", "generated"),
                         [](const auto& parameter) { return parameter.param; });

TEST(Translation, EveryWayToReadAShaderRecordIsValid) {
    const dxil::ShaderPtr library = test::loadShader("run/rt_table_unbounded.lib.dxil");
    const auto locate = [](const dxil::Shader&, const dxil::Resource& resource) -> Expected<ResourceSource> {
        const bool isConstants = resource.resourceClass() == dxil::ResourceClass::Cbv;
        return ResourceSource{.kind = isConstants ? ResourceSource::Kind::RecordConstants
                                                  : ResourceSource::Kind::RecordTable,
                              .recordOffset = 8,
                              .constantBytes = 4};
    };
    expectValid(test::valueOf(translate(*library, {.locate = locate, .logsRecords = true})));
}

TEST(Translation, MultiviewIsValid) {
    expectValid(test::valueOf(translate(*test::loadShader("examples/stereo_viewid.vs.dxil"), {.usesMultiview = true})));
}

}  // namespace
}  // namespace dxlens::spirv
