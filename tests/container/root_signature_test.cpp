#include "core/container/container.h"
#include "core/rootsig/rules.h"
#include "core/rootsig/text.h"
#include "core/support/files.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>

namespace dxlens::container {
namespace {

using dxil::ResourceClass;
using dxil::Stage;
using test::errorOf;
using test::valueOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

rootsig::RootSignature parsed(std::string_view source) {
    return valueOf(rootsig::parseRootSignature(source));
}

ByteBuffer partOf(std::string_view name) {
    const Container container = valueOf(readContainer(valueOf(readFile(test::dataPath(name)))));
    const Bytes part = container.find("RTS0").value();
    return {part.begin(), part.end()};
}

std::vector<std::string> rulesBrokenBy(std::string_view source) {
    std::vector<std::string> rules;
    for (const Finding& finding : checkRootSignature(parsed(source), "test"))
        rules.push_back(finding.rule.substr(std::string_view("root-signature-").size()));
    return rules;
}

TEST(RootSignature, ReadsEveryKindOfItem) {
    const rootsig::RootSignature signature =
        valueOf(rootsig::readRootSignature(partOf("features/root_signatures.v11.rts")));
    EXPECT_EQ(
        toHlsl(signature),
        "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT | DENY_HULL_SHADER_ROOT_ACCESS | "
        "DENY_DOMAIN_SHADER_ROOT_ACCESS),\n"
        "RootConstants(num32BitConstants=3, b0),\n"
        "CBV(b1, flags=DATA_STATIC),\n"
        "SRV(t0, visibility=SHADER_VISIBILITY_VERTEX),\n"
        "UAV(u1),\n"
        "DescriptorTable(CBV(b2), SRV(t1, numDescriptors=2, flags=DATA_VOLATILE), SRV(t0, numDescriptors=unbounded, "
        "space=1, offset=8, flags=DESCRIPTORS_VOLATILE), visibility=SHADER_VISIBILITY_PIXEL),\n"
        "DescriptorTable(Sampler(s0, numDescriptors=2), visibility=SHADER_VISIBILITY_PIXEL),\n"
        "StaticSampler(s2, filter=FILTER_COMPARISON_MIN_MAG_LINEAR_MIP_POINT, addressU=TEXTURE_ADDRESS_BORDER, "
        "addressV=TEXTURE_ADDRESS_MIRROR_ONCE, mipLODBias=-0.5, comparisonFunc=COMPARISON_GREATER, "
        "borderColor=STATIC_BORDER_COLOR_OPAQUE_BLACK, minLOD=1, maxLOD=6)");
    EXPECT_THAT(rangeOffsets(signature.parameters[4]), ElementsAre(0, 1, 8));
}

TEST(RootSignature, GivesBackTheBytesOfDxcThroughText) {
    for (const std::string_view folder : {"features", "check"}) {
        for (const std::string& name : test::dataFiles(folder, ".rts")) {
            const ByteBuffer bytes = partOf(name);
            const rootsig::RootSignature original = valueOf(rootsig::readRootSignature(bytes));
            rootsig::RootSignature again = parsed(toHlsl(original));
            again.version = original.version;
            EXPECT_EQ(writeRootSignature(again), bytes) << name;
            EXPECT_THAT(checkRootSignature(original, name), IsEmpty()) << name;
        }
    }
}

TEST(RootSignature, Version12AddsSamplerFlags) {
    const rootsig::RootSignature signature =
        parsed("StaticSampler(s1, flags=NON_NORMALIZED_COORDINATES), StaticSampler(s2)");
    EXPECT_EQ(signature.version, rootsig::RootSignatureVersion::V12);
    const ByteBuffer bytes = writeRootSignature(signature);
    EXPECT_EQ(bytes.size(), 24 + 2 * 56);
    EXPECT_EQ(ByteReader(bytes, 24 + 52).u32(), 2);
    EXPECT_EQ(valueOf(rootsig::readRootSignature(bytes)), signature);
}

TEST(RootSignature, RefusesEveryTruncationAndSurvivesEveryFlippedBit) {
    ByteBuffer bytes = partOf("features/root_signatures.v11.rts");
    for (size_t size = 0; size < bytes.size(); ++size)
        EXPECT_NE(errorOf(rootsig::readRootSignature(Bytes(bytes).first(size))), "") << size;
    for (size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
        bytes[bit / 8] ^= 1 << bit % 8;
        if (Expected<rootsig::RootSignature> signature = rootsig::readRootSignature(bytes))
            EXPECT_LE(checkRootSignature(*signature, toHlsl(*signature)).size(), bytes.size());
        else
            EXPECT_NE(messageOf(signature.takeError()), "");
        bytes[bit / 8] ^= 1 << bit % 8;
    }
}

TEST(RootSignatureText, TakesTheFormsThatHlslSourceHas) {
    const rootsig::RootSignature wanted = parsed("RootConstants(num32BitConstants=2, b1, space=3), SRV(t0)");
    for (const std::string_view source : {
             "rootconstants( space = 0x3, B1, NUM32BITCONSTANTS = 2 ) ,\r\n srv(t0) // a \"comment\"",
             "#define LOCAL \"RootConstants(num32BitConstants=2, b1, space=3),\" \\\r\n   \"SRV(t0)\"\r\n",
             "/* the material */ LocalRootSignature m = { \"RootConstants(num32BitConstants=2, \\\n b1, space=3), SR\" "
             "\"V(t0)\" };",
         })
        EXPECT_EQ(parsed(source), wanted) << source;
    EXPECT_EQ(parsed("StaticSampler(s0, maxLOD=3.402823466e+38f, mipLODBias=-.5f)").staticSamplers[0],
              rootsig::StaticSampler{.mipLodBias = -0.5F});
}

TEST(RootSignatureText, IsFoundInAWholeShaderFile) {
    const test::ScratchFolder folder;
    const std::string path = folder.write("scene.hlsl", R"x(
        #include "common.hlsli"
        GlobalRootSignature frame = {"UAV(u0)"};
        LocalRootSignature material = {"SRV(t0)," // the vertices
                                       "CBV(b0)"};
        TriangleHitGroup group = {"", "Shade"};
        [shader("closesthit")] void Shade() {})x");
    EXPECT_EQ(valueOf(rootsig::loadRootSignature(path)), parsed("UAV(u0)"));
    EXPECT_EQ(valueOf(loadRootSignature(path, rootsig::kLocalRootSignature)),
              parsed("RootFlags(LOCAL_ROOT_SIGNATURE), SRV(t0), CBV(b0)"));
    EXPECT_EQ(parsed("#include \"a.h\"\n#define RS \"SRV(t0)\" // one\nfloat x;"), parsed("SRV(t0)"));
    EXPECT_THAT(errorOf(loadRootSignature(folder.write("global.hlsl", "GlobalRootSignature g = {\"UAV(u0)\"};"),
                                          rootsig::kLocalRootSignature)),
                HasSubstr("no string here is a local root signature"));
}

TEST(RootSignatureText, IsNotGuessedFromMacrosOrAmongSeveral) {
    const std::pair<std::string_view, std::string_view> cases[] = {
        {"#define MESH \"SRV(t0),\"\n#define RS \"CBV(b0),\" MESH \"UAV(u0)\"",
         "line 2, column 12: the root signature uses the macro MESH"},
        {"#include \"mesh.h\"\nLocalRootSignature l = {MESH \"CBV(b0)\"};", "the macro MESH"},
        {"#define RS \"CBV(b0)\" \\\n MORE", "the macro MORE"},
        {"#define A \"SRV(t0)\"\n#define B \"SRV(t1)\"", "there are 2 root signatures"},
    };
    for (const auto& [source, message] : cases)
        EXPECT_THAT(errorOf(rootsig::parseRootSignature(source)), HasSubstr(message));
}

TEST(RootSignatureText, ErrorsGiveThePlace) {
    const std::pair<std::string_view, std::string_view> cases[] = {
        {"SRV(t0),\n  CBV(t1)", "line 2, column 7: expected a register such as b0"},
        {"SRV(t0) UAV(u0)", "line 1, column 9: expected a comma"},
        {"RootConstants(b0)", "needs num32BitConstants"},
        {"SRV(space=1)", "needs a register such as t0"},
        {"SRV(t0, space=1, space=2)", "space is given twice"},
        {"SRV(t0, space=4294967296)", "a whole number"},
        {"DescriptorTable(SRV(t0)", "the root signature ends here"},
        {"StaticSampler(s0, filter=LINEAR)", "such as FILTER_"},
    };
    for (const auto& [source, message] : cases)
        EXPECT_THAT(errorOf(rootsig::parseRootSignature(source)), HasSubstr(message));
}

TEST(RootSignatureText, FilesHoldAContainerAPartOrText) {
    const test::ScratchFolder folder;
    const rootsig::RootSignature wanted =
        valueOf(rootsig::loadRootSignature(test::dataPath("features/dxr_no_subobjects.local.rts")));
    EXPECT_EQ(wanted.parameters.size(), 4);
    EXPECT_EQ(valueOf(rootsig::loadRootSignature(folder.write("part", asText(writeRootSignature(wanted))))), wanted);
    EXPECT_EQ(valueOf(rootsig::loadRootSignature(folder.write("text", "\xEF\xBB\xBF" + toHlsl(wanted)))), wanted);
    EXPECT_THAT(errorOf(rootsig::loadRootSignature(folder.write("empty", "\n"))),
                HasSubstr("empty: the file is empty"));
}

TEST(RootSignatureRules, NameEachFault) {
    const std::pair<std::string_view, std::string_view> cases[] = {
        {"DescriptorTable(SRV(t0, numDescriptors=0))", "range"},
        {"DescriptorTable(SRV(t1, numDescriptors=unbounded), UAV(u0))", "range"},
        {"DescriptorTable(SRV(t4294967290, numDescriptors=7))", "range"},
        {"DescriptorTable(SRV(t0, numDescriptors=7, offset=4294967290))", "range"},
        {"DescriptorTable(SRV(t0), Sampler(s0))", "mixed-table"},
        {"DescriptorTable(SRV(t0, numDescriptors=9), SRV(t0, space=1)), SRV(t8, visibility=SHADER_VISIBILITY_PIXEL)",
         "overlap"},
        {"DescriptorTable(Sampler(s1, numDescriptors=unbounded)), StaticSampler(s70)", "overlap"},
        {"CBV(b0, space=0xFFFFFFF0)", "space"},
        {"CBV(b0, flags=DESCRIPTORS_VOLATILE)", "flags"},
        {"DescriptorTable(SRV(t0, flags=DATA_STATIC | DATA_VOLATILE))", "flags"},
        {"DescriptorTable(SRV(t0, flags=DATA_STATIC | DESCRIPTORS_VOLATILE))", "flags"},
        {"DescriptorTable(Sampler(s0, flags=DATA_VOLATILE))", "flags"},
        {"RootFlags(LOCAL_ROOT_SIGNATURE | ALLOW_STREAM_OUTPUT)", "flags"},
        {"RootFlags(LOCAL_ROOT_SIGNATURE), SRV(t0, visibility=SHADER_VISIBILITY_PIXEL)", "visibility"},
        {"RootConstants(num32BitConstants=63, b0), SRV(t0)", "size"},
        {"StaticSampler(s0, mipLODBias=16)", "sampler"},
    };
    for (const auto& [source, rule] : cases)
        EXPECT_THAT(rulesBrokenBy(source), ElementsAre(rule)) << source;
}

TEST(RootSignatureRules, AcceptWhatIsJustLegal) {
    for (const std::string_view source : {
             "DescriptorTable(SRV(t1, numDescriptors=unbounded), UAV(u0, offset=0))",
             "DescriptorTable(SRV(t4294967290, numDescriptors=6))",
             "SRV(t0, visibility=SHADER_VISIBILITY_PIXEL), SRV(t0, visibility=SHADER_VISIBILITY_VERTEX), UAV(u0)",
             "RootConstants(num32BitConstants=62, b0), SRV(t0)",
             "RootFlags(LOCAL_ROOT_SIGNATURE), RootConstants(num32BitConstants=200, b0)",
         })
        EXPECT_THAT(rulesBrokenBy(source), IsEmpty()) << source;
}

TEST(RootSignatureRules, FindTheBindingOfARange) {
    using Fit = rootsig::BindingMatch::Fit;
    const rootsig::RootSignature signature =
        parsed("RootFlags(DENY_HULL_SHADER_ROOT_ACCESS), UAV(u3, visibility=SHADER_VISIBILITY_PIXEL),"
               "DescriptorTable(SRV(t2, numDescriptors=4), UAV(u0, offset=8), SRV(t6, numDescriptors=unbounded))");
    const auto find = [&](ResourceClass resourceClass, uint32_t first, uint32_t count, Stage stage = Stage::Compute) {
        return findBinding(signature, {resourceClass, 0, first, count}, stage);
    };
    EXPECT_EQ(find(ResourceClass::Srv, 4, 2)->binding.descriptorOf(4), 2);
    EXPECT_EQ(find(ResourceClass::Uav, 0, 1)->binding.descriptorOf(0), 8);
    EXPECT_EQ(find(ResourceClass::Srv, 1000, rootsig::RegisterRange::kUnbounded)->binding.descriptorOf(1000), 1003);
    EXPECT_EQ(find(ResourceClass::Srv, 5, 2)->fit, Fit::Partial);
    EXPECT_EQ(find(ResourceClass::Uav, 3, 1)->fit, Fit::Hidden);
    EXPECT_EQ(find(ResourceClass::Uav, 3, 1, Stage::Pixel)->fit, Fit::Whole);
    EXPECT_EQ(find(ResourceClass::Srv, 2, 1, Stage::Hull)->fit, Fit::Hidden);
    EXPECT_FALSE(find(ResourceClass::Cbv, 2, 1));
    EXPECT_FALSE(find(ResourceClass::Srv, dxil::Resource::kUnassigned, 1));
}

}  // namespace
}  // namespace dxlens::container
