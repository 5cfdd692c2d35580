#pragma once

#include "ui/picture/font.h"

namespace dxlens::ui {

/// The path of the font's own face, then of any that lends it the characters that it lacks.
std::vector<std::string> fontFiles(Font font);

/// What the font's files say, as ImGui will draw them.
struct FontMetrics {
    static constexpr char32_t kPlaceholder = 0xFFFD;

    float emsPerHeight = 1;  ///< from the lowest descender to the highest ascender
    /// In such heights, for each 16-bit character. One that no face has is as wide as the placeholder.
    std::vector<float> advances = std::vector<float>(0x10000);
    std::string problem;  ///< if a file cannot be read; Context::create then fails, before anything is laid out

    float advanceOf(char32_t character) const {
        return advances[character < advances.size() ? character : kPlaceholder];
    }
};

/// Reads the files on first use, from any thread.
const FontMetrics& metricsOf(Font font);

}  // namespace dxlens::ui
