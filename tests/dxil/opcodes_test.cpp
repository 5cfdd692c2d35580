// The rows of opcodes.def against each other, so that a new one cannot leave out what analyses ask for.
#include "core/dxil/opcodes.h"
#include "core/support/files.h"
#include "tests/support/data.h"

#include <filesystem>
#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <map>

namespace dxlens::dxil {
namespace {

constexpr DxOp kEveryOp[] = {
#define DXIL_OP(number, name, ...) DxOp::name,
#include "core/dxil/opcodes.def"
#undef DXIL_OP
};

template <class Check>
void forEachRow(const Check& check) {
    for (const DxOp op : kEveryOp) {
        SCOPED_TRACE(infoOf(op).name);
        check(infoOf(op));
    }
}

bool takesA(const OpInfo& info, std::string_view type) {
    return llvm::any_of(parametersOf(info), [&](const OpParameter& parameter) { return parameter.type == type; });
}

#define EXPECT_IMPLIES(premise, conclusion) EXPECT_TRUE(!(premise) || (conclusion))

TEST(OpcodeTable, GivesEachRoleOneOperandOfItsType) {
    using enum OpRole;
    const std::map<OpRole, std::vector<std::string_view>> types = {
        {Resource, {"Handle"}},
        {Sampler, {"Handle"}},
        {Value, {"T"}},
        {Reference, {"float"}},
        {Clamp, {"float"}},
        {Column, {"i8"}},
        {Vertex, {"i32", "i8"}},
        {Source, {"Handle", "T"}},
        {Class, {"i8"}},
        {Binding, {"ResBind"}},
        {NonUniform, {"i1"}},
        {IsSamplerHeap, {"i1"}},
        {Properties, {"ResourceProperties"}},
        {NodeRecord, {"NodeRecordHandle"}},
        {Payload, {"T"}},
        {Attributes, {"T"}},
        {A, {"T", "i1", "i16", "i32", "i64", "half", "float", "double"}},
        {B, {"T", "i32", "half"}},
        {C, {"T"}},
        {Accumulator, {"T"}},
        {Width, {"T"}},
        {BitOffset, {"T"}},
        {Operation, {"i8", "i32"}},
        {IsUnsigned, {"i8"}},
        {Comparand, {"T"}},
        {Step, {"i8"}},
        {Coordinates, {"float", "i32", "T"}},
        {Level, {"float", "i32"}},
        {Bias, {"float"}},
        {GradientX, {"float"}},
        {GradientY, {"float"}},
        {IsClamped, {"i1"}},
        {Mask, {"i8"}},
        {Component, {"i8", "i32"}},
        {Stream, {"i8"}},
        {MeshPayload, {"T"}},
        {Origin, {"float"}},
        {Direction, {"float"}},
        {TMin, {"float"}},
        {TMax, {"float"}},
        {Distance, {"float"}},
        {NodeHandle, {"NodeHandle", "NodeRecordHandle"}},
        {IsPerThread, {"i1"}},
        {HitObject, {"HitObject"}},
        {Destination, {"T"}}};
    std::array<bool, kOpRoleCount> isUsed{};
    forEachRow([&](const OpInfo& info) {
        const auto parameters = parametersOf(info);
        EXPECT_EQ(llvm::count(info.parameters, '@'), llvm::count_if(info.positions, [](auto at) { return at != 0; }));
        for (const OpParameter& parameter : parameters)
            EXPECT_EQ(parameter.name.find_first_of("@!"), std::string_view::npos);
        for (uint8_t number = 0; number < kOpRoleCount; ++number) {
            const OpRole role{number};
            if (!info.has(role))
                continue;
            isUsed[number] = true;
            const std::string_view type = parameters[info.positionOf(role) - 1].type;
            EXPECT_TRUE(types.contains(role) ? llvm::is_contained(types.at(role), type) : type == "i32") << +number;
        }
        if (info.has(TexelOffsets))
            EXPECT_EQ(parameters[info.positionOf(TexelOffsets) + 1].name, "offset2");
    });
    EXPECT_THAT(isUsed, testing::Each(true));
}

TEST(OpcodeTable, SaysWhatEveryOpDoesToItsResource) {
    forEachRow([](const OpInfo& info) {
        const bool touches = info.has(kReadsResource) || info.has(kWritesResource) || info.has(kReadsConstants) ||
                             info.has(kDescribesResource) || info.has(kTracesRay);
        EXPECT_EQ(info.has(OpRole::Resource), takesA(info, "Handle") && info.family != OpFamily::Handle);
        EXPECT_EQ(touches, info.has(OpRole::Resource) && info.family != OpFamily::Barrier);
        EXPECT_EQ(info.has(kWritesResource),
                  info.has(OpRole::Resource) && info.effect == OpEffect::Any && !info.has(kTracesRay));
        EXPECT_EQ(info.has(kReadsConstants), info.className.starts_with("cbuffer"));
        EXPECT_IMPLIES(info.result == "Ret<T>", info.has(kReadsResource));
        EXPECT_IMPLIES(info.has(kReadsResource), info.effect != OpEffect::ReadNone && info.result != "void");
        EXPECT_IMPLIES(info.family == OpFamily::Atomic, info.has(kReadsResource) && info.has(kWritesResource));
        EXPECT_IMPLIES(info.has(kConvertsFormat), info.has(kReadsResource) != info.has(kWritesResource));
        EXPECT_EQ(info.has(OpRole::Address), info.has(OpRole::ElementOffset) || info.has(kReadsConstants));
        EXPECT_EQ(info.has(OpRole::Sampler), info.family >= OpFamily::Sample && info.family <= OpFamily::Feedback);
        EXPECT_EQ(info.has(OpRole::Reference), info.has(OpRole::Sampler) && llvm::StringRef(info.name).contains("Cmp"));
    });
}

TEST(OpcodeTable, NamesTheOperandsThatEachFamilyIsReadBy) {
    forEachRow([](const OpInfo& info) {
        using enum OpRole;
        const bool isSignature = info.family == OpFamily::Signature;
        for (const OpRole role : {Element, Row, Column})
            EXPECT_EQ(info.has(role), isSignature);
        EXPECT_IMPLIES(isSignature, info.has(Value) == (info.effect == OpEffect::Any));
        EXPECT_IMPLIES(info.has(kEvaluatesInput) || info.has(kReadsControlPoint) || info.has(kUsesThirdSignature),
                       isSignature);
        EXPECT_EQ(info.has(Source) + info.has(RangeId) + info.has(Binding) + info.has(IsSamplerHeap),
                  info.family == OpFamily::Handle ? 1 : 0);
        EXPECT_EQ(info.has(Class), info.has(RangeId));
        EXPECT_EQ(info.has(Index), info.has(NonUniform));
        EXPECT_EQ(info.has(BarrierMode) || info.has(Semantics), info.family == OpFamily::Barrier);
        EXPECT_EQ(info.has(kEmitsVertex) || info.has(kCutsStrip), info.family == OpFamily::Geometry);
        EXPECT_IMPLIES(info.family == OpFamily::Geometry, info.has(kShapesTopology));
    });
}

TEST(OpcodeTable, KeepsTheTraitsOfLanesAndRaysConsistent) {
    forEachRow([](const OpInfo& info) {
        using enum OpRole;
        EXPECT_EQ(info.has(kWaveOp), info.family == OpFamily::Wave || info.family == OpFamily::Quad);
        EXPECT_IMPLIES(info.family == OpFamily::Wave, info.has(kFeelsDiscard) == (info.effect == OpEffect::Any));
        EXPECT_IMPLIES(info.has(kIsUniform), info.family == OpFamily::Wave || !info.has(A));
        EXPECT_IMPLIES(info.family == OpFamily::Derivative, info.has(kUsesGradients));
        EXPECT_IMPLIES(info.has(kUsesGradients), info.allows(Stage::Pixel) && !info.allows(Stage::Vertex));
        EXPECT_EQ(info.family == OpFamily::Feedback, (info.features & maskOf(ShaderFlag::SamplerFeedback)) != 0);

        EXPECT_EQ(info.has(kRunsShaders), info.has(Payload));
        EXPECT_EQ(info.has(kTracesRay), info.has(RayFlags) && info.has(InstanceMask));
        for (const OpRole role : {Contribution, Multiplier, MissIndex})
            EXPECT_EQ(info.has(role), info.has(kTracesRay) && info.has(kRunsShaders));
        const bool onlyReads = info.effect == OpEffect::ReadNone || info.effect == OpEffect::ReadOnly;
        EXPECT_EQ(info.has(kReadsRay) + info.has(kReadsDispatch),
                  info.family == OpFamily::RayTracing && onlyReads ? 1 : 0);
        EXPECT_IMPLIES(info.family == OpFamily::RayQuery, info.has(Query) != info.has(kAllocatesQuery));
        EXPECT_EQ(info.has(kChangesQuery), info.has(Query) && !onlyReads);
    });
}

TEST(OpcodeTable, IsTheOnlyListOfOpcodesButForTheTranslations) {
    const std::filesystem::path root = test::dataPath("../..");
    std::vector<std::string> listing;
    for (const char* folder : {"core", "ui", "app"}) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(root / folder)) {
            const std::string name = entry.path().lexically_relative(root).generic_string();
            if (!entry.is_regular_file() || name.starts_with("core/spirv/ops/") || name.starts_with("core/cpu/"))
                continue;
            const std::string contents = test::valueOf(readTextFile(entry.path().string()));
            const llvm::StringRef source = contents;
            if (source.contains("case DxOp::") || source.contains("case dxil::DxOp::") ||
                source.contains("enum DxOp") || source.contains("enum dxil::DxOp") || source.contains(">= DxOp::") ||
                source.contains("{DxOp::") != (name == "core/dxil/opcodes.cpp") || source.contains("{dxil::DxOp::"))
                listing.push_back(name);
        }
    }
    // Folding translates an op to C++, and leaves alone those that it does not know.
    EXPECT_THAT(listing, testing::ElementsAre("core/dxil/fold.cpp"));
}

}  // namespace
}  // namespace dxlens::dxil
