#pragma once

#include "ui/picture/picture.h"
#include "ui/picture/theme.h"

namespace dxlens::ui {

/// Safe between tags and in quoted attributes. Bytes that XML forbids become U+FFFD.
std::string escapedXml(std::string_view characters);

/// The characters, escaped, between the tags of an element.
std::string xmlElement(std::string_view tag, std::string_view characters);

/// Tooltips come from the regions' explanations, so the model that the picture is of must still exist.
enum class Tooltips : uint8_t { Without, With };

/// One `<svg>` element, which is also a whole SVG file.
std::string toSvg(const Picture& picture, Theme theme, Tooltips tooltips = Tooltips::Without);

}  // namespace dxlens::ui
