#include "core/spirv/linking.h"

#include <gtest/gtest.h>

namespace dxlens::spirv {
namespace {

using dxil::EntryPoint;
using dxil::Interpolation;
using dxil::SignatureKind;
using dxil::Stage;

dxil::SignatureElement element(std::string semantic, int row, int col, uint32_t cols,
                               Interpolation interpolation = Interpolation::Linear) {
    return {.semantic = std::move(semantic),
            .indices = {0},
            .interpolation = interpolation,
            .cols = cols,
            .startRow = row,
            .startCol = col};
}

std::string placeOf(const std::optional<Link>& link) {
    if (!link)
        return "none";
    return text("{}.{}{}{}", link->location, link->component, link->isPerPatch ? " patch" : "",
                link->isPerPrimitive ? " primitive" : "");
}

TEST(Linking, StagesLinkByRegisterWhateverTheSemantics) {
    const EntryPoint vertex = {.stage = Stage::Vertex, .signatures = {{{}, {element("A", 2, 1, 3)}}}};
    const EntryPoint pixel = {.stage = Stage::Pixel, .signatures = {{{element("B", 2, 0, 3)}}}};
    const auto output = [&](uint32_t col) {
        return placeOf(linkOfOutput(vertex, {.next = &pixel}, {SignatureKind::Output, 0, 0, col}));
    };
    const auto input = [&](uint32_t col) {
        return placeOf(linkOfInput(pixel, {.previous = &vertex}, {SignatureKind::Input, 0, 0, col}));
    };
    EXPECT_EQ(output(0), "2.1");
    EXPECT_EQ(input(1), "2.1");
    EXPECT_EQ(output(2), "none");
    EXPECT_EQ(input(0), "none");
}

TEST(Linking, TheConsumerDecidesTypeAndInterpolation) {
    const EntryPoint vertex = {.stage = Stage::Vertex,
                               .signatures = {{{}, {element("A", 0, 0, 1), element("B", 1, 0, 1)}}}};
    const EntryPoint pixel = {.stage = Stage::Pixel,
                              .signatures = {{{element("A", 0, 0, 1, Interpolation::Constant),
                                               element("B", 1, 0, 1, Interpolation::NoPerspective)}}}};
    EXPECT_EQ(linkOfOutput(vertex, {.next = &pixel}, {SignatureKind::Output, 0})->type, Link::Type::Unsigned);
    EXPECT_TRUE(
        linkOfOutput(vertex, {.next = &pixel, .avoidsNoPerspective = true}, {SignatureKind::Output, 1})->isScaledByW);
    EXPECT_FALSE(linkOfOutput(vertex, {.next = &pixel}, {SignatureKind::Output, 1})->isScaledByW);
    EXPECT_FALSE(linkOfInput(pixel, {}, {SignatureKind::Input, 1})->isScaledByW);
}

TEST(Linking, PatchConstantsFollowTheHullShadersRows) {
    const dxil::Signature constants = {element("K", 1, 2, 1)};
    const EntryPoint hull = {.stage = Stage::Hull,
                             .signatures = {{{}, {element("A", 0, 0, 4), element("B", 2, 0, 4)}, constants}}};
    const EntryPoint domain = {.stage = Stage::Domain, .signatures = {{{element("A", 0, 0, 4)}, {}, constants}}};
    EXPECT_EQ(placeOf(linkOfOutput(hull, {.next = &domain}, {SignatureKind::PatchConstant})), "4.2 patch");
    EXPECT_EQ(placeOf(linkOfInput(domain, {.previous = &hull}, {SignatureKind::PatchConstant})), "4.2 patch");
}

TEST(Linking, FullSignaturesStayWithin32Locations) {
    const EntryPoint hull = {.stage = Stage::Hull,
                             .signatures = {{{}, {element("A", 29, 0, 4)}, {element("K", 5, 0, 1)}}}};
    EXPECT_EQ(placeOf(linkOfOutput(hull, {}, {SignatureKind::PatchConstant})), "5.0 patch");

    dxil::Signature full = {element("SV_Position", 0, 0, 4), element("LAST", 31, 1, 1)};
    full[0].kind = dxil::SemanticKind::Position;
    const EntryPoint vertex = {.stage = Stage::Vertex, .signatures = {{{}, full}}};
    const EntryPoint pixel = {.stage = Stage::Pixel, .signatures = {{full}}};
    EXPECT_EQ(placeOf(linkOfOutput(vertex, {.next = &pixel}, {SignatureKind::Output, 1})), "0.1");
}

TEST(Linking, AMeshShaderLinksBySemanticAndSplitsMixedRows) {
    const EntryPoint mesh = {.stage = Stage::Mesh,
                             .signatures = {{{}, {element("corner", 5, 0, 1)}, {element("FACE", 0, 0, 1)}}}};
    const EntryPoint pixel = {.stage = Stage::Pixel,
                              .signatures = {{{element("FACE", 1, 0, 1, Interpolation::Constant),
                                               element("CORNER", 1, 1, 1, Interpolation::Constant)}}}};
    EXPECT_EQ(placeOf(linkOfOutput(mesh, {.next = &pixel}, {SignatureKind::Output})), "1.1");
    EXPECT_EQ(placeOf(linkOfOutput(mesh, {.next = &pixel}, {SignatureKind::PatchConstant})), "2.0 primitive");
    EXPECT_EQ(placeOf(linkOfInput(pixel, {.previous = &mesh}, {SignatureKind::Input, 0})), "2.0 primitive");
}

}  // namespace
}  // namespace dxlens::spirv
