#include "core/spirv/translate.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringRef.h>
#include <map>
#include <set>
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

/// Every other shader must translate, and these must not.
const std::map<std::string, std::string> kRefusals = {
    {"features/dxr_reordering.lib.dxil", "(shader execution reordering) has no Vulkan form"},
    {"features/library_functions.lib.debug.dxil", "the library has no entry point"},
    {"features/library_functions.lib.dxil", "the library has no entry point"},
    {"features/library_functions.lib.renamed.dxil", "the library has no entry point"},
    {"features/ray_query.ps.micromaps.dxil", "(opacity micromaps) has no Vulkan form"},
    {"features/sampler_feedback.ps.dxil", "WriteSamplerFeedback (sampler feedback) has no Vulkan form"},
    {"features/sampler_feedback.ps.sm66.dxil", "WriteSamplerFeedback (sampler feedback) has no Vulkan form"},
    {"features/work_graph.lib.debug.dxil", "(work graphs) has no Vulkan form"},
    {"features/work_graph.lib.dxil", "(work graphs) has no Vulkan form"},
    {"producers/mesa_patch.ds.dxil", "LoadPatchConstant reaches row 0, column 1 of SV_InsideTessFactor"},
};

TEST(Translation, RefusesTheListedShadersForTheListedReasons) {
    for (const auto& [name, reason] : kRefusals)
        EXPECT_THAT(test::errorOf(translate(*test::loadShader(name))), testing::HasSubstr(reason)) << name;
}

class TranslatedFolder : public testing::TestWithParam<const char*> {};

TEST_P(TranslatedFolder, IsValidButForTheListedRefusals) {
    const std::vector<std::string> names = test::dataFiles(GetParam());
    ASSERT_FALSE(names.empty());
    for (const std::string& name : names) {
        SCOPED_TRACE(name);
        if (kRefusals.contains(name))
            continue;
        const auto bindAll = [](const BindingRequest& request) { return request.descriptor; };
        for (const Options& options : {Options{}, Options{.bind = bindAll, .separatesDepthImages = true}}) {
            if (Expected<Translation> translation = translate(*test::loadShader(name), options))
                expectValid(*translation);
            else
                ADD_FAILURE() << messageOf(translation.takeError());
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Corpus, TranslatedFolder, testing::Values("examples", "features", "generated", "producers"),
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

std::string listingOf(std::string_view name, const Options& options = {}) {
    const Translation translation = test::valueOf(translate(*test::loadShader(name), options));
    spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_3);
    spv_text listing = nullptr;
    spvBinaryToText(context, translation.words.data(), translation.words.size(), 0, &listing, nullptr);
    std::string copy = listing ? listing->str : "";
    spvTextDestroy(listing);
    spvContextDestroy(context);
    return copy;
}

TEST(Translation, UavsAreCoherentOnlyWhereABarrierOrdersThem) {
    EXPECT_THAT(listingOf("features/groupshared_aggregates.cs.dxil"), testing::HasSubstr("Coherent"));
    EXPECT_THAT(listingOf("examples/tiled_blur.cs.dxil"), testing::Not(testing::HasSubstr("Coherent")));
}

TEST(Translation, LanesReconvergeOnlyForWaveOperations) {
    EXPECT_THAT(listingOf("run/cs_wave.cs.dxil"), testing::HasSubstr("MaximallyReconvergesKHR"));
    EXPECT_THAT(listingOf("run/cs_flow_nested.cs.dxil"), testing::Not(testing::HasSubstr("Reconverges")));
}

TEST(Translation, OnlyLoopsThatAskForItStayRolledOnARealDriver) {
    const auto rolledLoops = [](bool isForLavapipe) {
        const std::string listing = listingOf("examples/tiled_blur.cs.dxil", {.isForLavapipe = isForLavapipe});
        return llvm::StringRef(listing).count("DontUnroll");
    };
    EXPECT_EQ(rolledLoops(false), 1U);
    EXPECT_EQ(rolledLoops(true), 3U);
}

TEST(Translation, ComparisonsAskForADepthImage) {
    std::set<BindingRequest::Type> types;
    const auto bind = [&](const BindingRequest& request) {
        types.insert(request.type);
        return std::nullopt;
    };
    const Options options = {.bind = bind, .separatesDepthImages = true};
    EXPECT_TRUE(test::valueOf(translate(*test::loadShader("examples/pbr_forward.ps.dxil"), options)).readsDepthImages);
    EXPECT_THAT(types, testing::Contains(BindingRequest::Type::DepthImage));
}

TEST(Translation, MultiviewIsValid) {
    expectValid(test::valueOf(translate(*test::loadShader("examples/stereo_viewid.vs.dxil"), {.usesMultiview = true})));
}

}  // namespace
}  // namespace dxlens::spirv
