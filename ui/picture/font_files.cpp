#include "ui/picture/font_files.h"

#include "core/support/assets.h"
#include "core/support/files.h"

#include <algorithm>
#include <array>
#include <freetype/ftadvanc.h>
#include <llvm/ADT/ScopeExit.h>

namespace dxlens::ui {
namespace {

constexpr float kNoGlyph = -1;

/// Fills in the characters that have no glyph yet, and gives the face's height in ems.
Expected<float> addAdvances(const std::string& path, std::vector<float>& advances) {
    DXLENS_ASSIGN(const ByteBuffer bytes, readFile(path));
    FT_Library library = nullptr;
    FT_Face face = nullptr;
    const llvm::scope_exit close([&] { FT_Done_FreeType(library); });
    if (FT_Init_FreeType(&library) != 0 ||
        FT_New_Memory_Face(library, bytes.data(), static_cast<FT_Long>(bytes.size()), 0, &face) != 0)
        return failure("{}: is not a font; build or install dxlens again", path);
    const auto height = static_cast<float>(face->ascender - face->descender);
    FT_UInt glyph = 0;
    for (FT_ULong character = FT_Get_First_Char(face, &glyph); glyph != 0 && character < advances.size();
         character = FT_Get_Next_Char(face, character, &glyph)) {
        FT_Fixed advance = 0;
        if (advances[character] == kNoGlyph && FT_Get_Advance(face, glyph, FT_LOAD_NO_SCALE, &advance) == 0)
            advances[character] = static_cast<float>(advance) / height;
    }
    return height / static_cast<float>(face->units_per_EM);
}

FontMetrics measureFont(Font font) {
    FontMetrics metrics;
    std::vector<float>& advances = metrics.advances;
    std::ranges::fill(advances, kNoGlyph);
    const std::vector<std::string> paths = fontFiles(font);
    for (const std::string& path : paths) {
        Expected<float> ems = addAdvances(path, advances);
        if (!ems)
            return {.problem = messageOf(ems.takeError())};
        if (path == paths.front())
            metrics.emsPerHeight = *ems;
    }
    const float placeholder =
        advances[advances[FontMetrics::kPlaceholder] == kNoGlyph ? U'?' : FontMetrics::kPlaceholder];
    std::ranges::replace(advances, kNoGlyph, placeholder);
    return metrics;
}

}  // namespace

std::vector<std::string> fontFiles(Font font) {
    const std::string mono = assetPath("fonts/SourceCodePro-Regular.ttf");
    if (isMono(font))
        return {mono};
    // The text faces have no arrows or shapes.
    return {assetPath(isBold(font) ? "fonts/Ubuntu-M.ttf" : "fonts/Ubuntu-R.ttf"), mono};
}

const FontMetrics& metricsOf(Font font) {
    static const std::array kMetrics = {measureFont(Font::Body), measureFont(Font::Bold), measureFont(Font::Mono)};
    return kMetrics[isMono(font) ? 2 : isBold(font) ? 1 : 0];
}

}  // namespace dxlens::ui
