#pragma once

#include "ui/frame/requests.h"
#include "ui/widgets/context.h"

namespace dxlens::ui {

enum class PictureFormat : uint8_t { Svg, Png };

/// The pictures of one or more canvases as a figure that stands alone: with their sentences, legends and a margin.
Picture figureOf(const std::vector<const CanvasState*>& canvases);

/// The one picture that matters, with its legend: that of a lesson's marks, cut down to them, or else the first. None
/// in a view without pictures.
std::optional<Picture> slideOf(const Context& context);

Error writePicture(const std::string& path, const Picture& picture, PictureFormat format, Theme theme);

/// Asks where to save their figure as it is now.
ChooseFile askToExport(const std::vector<const CanvasState*>& canvases, PictureFormat format);

}  // namespace dxlens::ui
