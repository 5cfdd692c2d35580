#include "ui/picture/picture.h"

#include "tests/support/data.h"
#include "ui/picture/flow.h"
#include "ui/picture/hue_table.h"
#include "ui/picture/svg.h"
#include "ui/widgets/export/raster.h"
#include "ui/widgets/syntax.h"

#include <cmath>
#include <gmock/gmock.h>

namespace dxlens::ui {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using Rgb = std::array<double, 3>;

/// How a hue looks through one of the matrices of Machado, Oliveira and Fernandes (2009).
Rgb seenThrough(const std::array<Rgb, 3>& matrix, Rgba color) {
    const auto linear = [](uint8_t channel) { return std::pow(channel / 255.0, 2.2); };
    Rgb seen;
    for (size_t row = 0; row < 3; ++row) {
        const double mixed = matrix[row][0] * linear(color.red) + matrix[row][1] * linear(color.green) +
                             matrix[row][2] * linear(color.blue);
        seen[row] = 255 * std::pow(std::clamp(mixed, 0.0, 1.0), 1 / 2.2);
    }
    return seen;
}

TEST(Hues, StayApartForEachKindOfColourBlindness) {
    const std::array<std::array<Rgb, 3>, 3> kinds = {{
        {{{0.152286, 1.052583, -0.204868}, {0.114503, 0.786281, 0.099216}, {-0.003882, -0.048116, 1.051998}}},
        {{{0.367322, 0.860646, -0.227968}, {0.280085, 0.672501, 0.047413}, {-0.011820, 0.042940, 0.968881}}},
        {{{1.255528, -0.076749, -0.178779}, {-0.078411, 0.930809, 0.147602}, {0.004733, 0.691367, 0.303900}}},
    }};
    for (const Theme theme : {Theme::Dark, Theme::Light})
        for (const auto& kind : kinds)
            for (size_t first = 0; first < kHueCount; ++first)
                for (size_t second = 0; second < first; ++second) {
                    const Rgb one = seenThrough(kind, resolve(hueAt(first), theme));
                    const Rgb other = seenThrough(kind, resolve(hueAt(second), theme));
                    EXPECT_GT(std::hypot(one[0] - other[0], one[1] - other[1], one[2] - other[2]), 50)
                        << first << ' ' << second;
                }
}

TEST(Hues, FollowASemanticThroughItsSpellings) {
    EXPECT_EQ(hueOf("TEXCOORD"), hueOf("texcoord0"));
    EXPECT_EQ(hueOf("TEXCOORD2"), hueOf("TEXCOORD2-5"));
    EXPECT_NE(hueOf("TEXCOORD"), hueOf("TEXCOORD1"));
    EXPECT_EQ(Subject::semantic("Weight0-3"), Subject::semantic("WEIGHT"));
}

TEST(Hues, DifferAmongNeighboursAndStayForTheNextStage) {
    const std::vector<std::string> names = {"SV_Position", "DEAD", "NORMAL", "CEN", "TEXCOORD", "ID", "FOG", "A", "B"};
    HueTable table;
    table.addNeighbours(names);
    std::set<uint8_t> hues;
    for (const std::string& name : names)
        hues.insert(table.apply(hueOf(name)).hue);
    EXPECT_EQ(hues.size(), kHueCount);
    const Color fog = table.apply(hueOf("FOG"));
    table.addNeighbours(std::vector<std::string>{"OTHER", "fog0"});
    EXPECT_EQ(table.apply(hueOf("FOG")), fog);
    EXPECT_NE(table.apply(hueOf("OTHER")).hue, fog.hue);
}

TEST(Labels, GiveWayToTheShortTextThenToAnEllipsis) {
    Picture picture;
    picture.add(Label{.rect = {0, 0, 40, 20}, .text = "noperspective", .shortText = "np"});
    picture.add(Label{.rect = {0, 0, 40, 20}, .text = "ééééééééé"});
    picture.add(Label{.rect = {0, 0, 3, 20}, .text = "gone"});
    ASSERT_EQ(picture.shapes().size(), 2U);
    EXPECT_EQ(std::get<Label>(picture.shapes()[0]).text, "np");
    EXPECT_EQ(std::get<Label>(picture.shapes()[1]).text, "ééé…");
}

TEST(Labels, BreakANameBetweenItsWordsOrEvenly) {
    using testing::ElementsAre;
    const float width = textWidth("1234567", Font::Mono) + 1;
    EXPECT_THAT(brokenName("RenderTargetArrayIndex", width, Font::Mono, 4),
                ElementsAre("Render", "Target", "Array", "Index"));
    EXPECT_THAT(brokenName("RenderTargetArrayIndex", width, Font::Mono, 2), ElementsAre("Render", "TargetArrayIndex"));
    EXPECT_THAT(brokenName("MIP_LEVEL", width, Font::Mono, 4), ElementsAre("MIP_", "LEVEL"));
    EXPECT_THAT(brokenName("SOFTNESS", width, Font::Mono, 4), ElementsAre("SOFT", "NESS"));
    EXPECT_THAT(brokenName("FOG", 1, Font::Mono, 4), ElementsAre("FOG"));
}

TEST(Flow, WrapsAndKeepsToItsWidth) {
    Flow flow({10, 0, 100, 20}, {4, 2});
    EXPECT_EQ(flow.take(50), (Rect{10, 0, 50, 20}));
    EXPECT_EQ(flow.take(46), (Rect{64, 0, 46, 20}));
    EXPECT_EQ(flow.take(300), (Rect{10, 22, 100, 20}));
    EXPECT_EQ(flow.bottom(), 42);
}

TEST(Regions, MoveWithTheirPictureAndTheLastOneWins) {
    Picture part;
    part.add(Region{"wide", {0, 0, 100, 20}});
    part.add(Region{"narrow", {40, 0, 10, 20}});
    Picture whole;
    whole.add(part, {0, 50}, "b/");
    EXPECT_EQ(whole.regionAt({45, 55})->name, "b/narrow");
    EXPECT_EQ(whole.regionAt({5, 55})->subject, Subject::other("b/wide"));
    EXPECT_EQ(whole.regionAt({5, 5}), nullptr);
}

TEST(Regions, AndShapesAreFoundByAreaInTheirOrder) {
    Picture rows;
    for (int row = 0; row < 1000; ++row) {
        const Rect rect = {0, 10.0F * static_cast<float>(row), 50, 8};
        rows.add(Box{.rect = rect});
        rows.add(Region{std::to_string(row), rect});
    }
    rows.add(Line{.points = {{60, 0}, {60, 10000}}});
    Picture whole;
    whole.add(rows, {0, 100});
    const Rect area = {0, 1375, 100, 10};
    EXPECT_THAT(whole.regionsIn(area), testing::ElementsAre(whole.findRegion("127"), whole.findRegion("128")));
    const std::vector<Shape>& shapes = whole.shapes();
    EXPECT_THAT(whole.shapesIn(area), testing::ElementsAre(&shapes[127], &shapes[128], &shapes.back()));
    EXPECT_THAT(whole.shapesIn({70, 0, 100, 20000}), testing::IsEmpty());
}

TEST(Svg, KeepsNamesAsText) {
    Picture picture;
    picture.addBlock({0, 0, 300, 30}, Role::Accent, "<b a=\"1\">&\x01\xFF");
    EXPECT_THAT(toSvg(picture, Theme::Light), AllOf(HasSubstr(">&#60;b a=&#34;1&#34;&#62;&#38;\uFFFD\uFFFD</text>"),
                                                    HasSubstr(R"(width="300" height="30")"), Not(HasSubstr("<b "))));
}

TEST(Raster, FillsTranslucentBoxesWithoutASeamAndDrawsText) {
    Picture picture;
    picture.add(Box{.rect = {0, 0, 20, 20}, .fill = soft(Role::Text)});
    picture.add(Label{{20, 0, 20, 20}, "W", Font::Title});
    const Bitmap bitmap = test::valueOf(rasterize(picture, Theme::Light, 2));
    ASSERT_EQ(bitmap.height, 40U);
    std::set<uint8_t> inBox;
    std::set<uint8_t> inText;
    for (size_t pixel = 0; pixel < bitmap.rgba.size() / 4; ++pixel)
        (pixel % bitmap.width < 40 ? inBox : inText).insert(bitmap.rgba[4 * pixel]);
    EXPECT_THAT(inBox, testing::ElementsAre(AllOf(testing::Gt(150), testing::Lt(220))));
    EXPECT_LT(*inText.begin(), 60);
    EXPECT_EQ(*inText.rbegin(), 255);
}

TEST(Syntax, CoversEveryCharacterOfBrokenLines) {
    for (const Language language : {Language::Ir, Language::Hlsl, Language::Spirv})
        for (const std::string_view line : {"%1 = call @\"open", "\"", "/* x", "-", "1e+", "%", "é\t#x"}) {
            std::string joined;
            for (const Token& token : tokenize(line, language))
                joined += token.text;
            EXPECT_EQ(joined, line);
        }
}

}  // namespace
}  // namespace dxlens::ui
