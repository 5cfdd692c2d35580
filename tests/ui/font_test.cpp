#include "ui/picture/font.h"

#include "tests/support/data.h"
#include "ui/widgets/context.h"

#include <imgui.h>

namespace dxlens::ui {
namespace {

TEST(Fonts, MeasureTextAsWideAsItIsDrawn) {
    const std::unique_ptr<Context> context = test::valueOf(Context::create());
    for (const Font font : {Font::Body, Font::Small, Font::Tiny, Font::Bold, Font::Title, Font::Mono, Font::SmallMono})
        for (const char* sample : {"SV_RenderTargetArrayIndex 0123456789", "Größe × 2 · déjà…", "Жёлтый щит", "Ωμέγα",
                                   "a → b ▲ ≥", "法線", "\U0001F600"}) {
            const float drawn = context->face(font)->CalcTextSizeA(glyphHeight(font), FLT_MAX, 0, sample).x;
            EXPECT_NEAR(textWidth(sample, font), drawn, 0.01) << sample << " in font " << static_cast<int>(font);
        }
}

TEST(Fonts, CutBetweenCharacters) {
    EXPECT_EQ(elided("ЖЖЖЖЖЖ", textWidth("ЖЖЖ…") + 1), "ЖЖЖ…");
    EXPECT_EQ(elided("ЖЖЖЖЖЖ", textWidth("ЖЖЖ…") - 1), "ЖЖ…");
}

TEST(Fonts, LeaveRoomForEachByteThatIsNotUtf8) {
    EXPECT_FLOAT_EQ(textWidth("\x80z\xE2"), textWidth("\uFFFDz\uFFFD"));
}

}  // namespace
}  // namespace dxlens::ui
