#include "ui/widgets/export/picture_export.h"

#include "core/image/png.h"
#include "core/support/files.h"
#include "ui/picture/svg.h"
#include "ui/widgets/export/raster.h"

#include <algorithm>

namespace dxlens::ui {

Picture figureOf(const std::vector<const CanvasState*>& canvases) {
    constexpr float kMargin = 16;
    float width = 480;
    for (const CanvasState* canvas : canvases)
        width = std::max(width, canvas->picture.size().width);
    Picture figure;
    const auto below = [&] { return Point{kMargin, figure.size().height + 12}; };
    std::string_view summary;
    for (const CanvasState* canvas : canvases) {
        if (std::exchange(summary, canvas->summary) != canvas->summary)
            figure.addParagraph(below(), width, summary, Font::Bold, Role::Text);
        if (!canvas->legend.empty())
            figure.add(layOutLegend(canvas->legend, width), below());
        figure.add(canvas->picture, below());
    }
    figure.add(Box{.rect = {figure.size().width, figure.size().height, kMargin, kMargin}});
    figure.recolor([](Color color) { return Context::current().hues.apply(color); });
    return figure;
}

std::optional<Picture> slideOf(const Context& context) {
    constexpr float kMargin = 10;
    constexpr float kHeightPerWidth = 0.42F;
    const std::vector<const CanvasState*> canvases = context.drawnCanvases();
    if (canvases.empty())
        return std::nullopt;
    const auto marked =
        std::ranges::find_if(canvases, [](const CanvasState* canvas) { return canvas->focus.has_value(); });
    const CanvasState& canvas = **(marked == canvases.end() ? canvases.begin() : marked);
    const float width = canvas.picture.size().width;
    const Region* selected = canvas.picture.findRegion(canvas.clickedRegion);
    Picture slide;
    slide.add(layOutLegend(canvas.legend, std::max(width, 480.0F)), {kMargin, kMargin});
    slide.add(
        bandAround(canvas.picture, canvas.focus.value_or(selected ? selected->rect : Rect()), width * kHeightPerWidth),
        {kMargin, slide.size().height + kMargin});
    slide.add(Box{.rect = {slide.size().width, slide.size().height, kMargin, kMargin}});
    return slide;
}

Error writePicture(const std::string& path, const Picture& picture, PictureFormat format, Theme theme) {
    if (format == PictureFormat::Svg)
        return writeFile(path, asBytes(toSvg(picture, theme)));
    DXLENS_ASSIGN(const Bitmap bitmap, rasterize(picture, theme, 2));
    return image::writePng(path, bitmap.width, bitmap.height, bitmap.rgba);
}

ChooseFile askToExport(const std::vector<const CanvasState*>& canvases, PictureFormat format) {
    const bool isSvg = format == PictureFormat::Svg;
    return {.title = isSvg ? "Export as SVG" : "Export as PNG",
            .purpose = ChooseFile::Purpose::Save,
            .suggestedName = canvases.front()->name + (isSvg ? ".svg" : ".png"),
            .use = [figure = figureOf(canvases), format,
                    theme = Context::current().theme()](const std::string& path) -> Expected<std::string> {
                DXLENS_TRY(writePicture(path, figure, format, theme));
                return text("Saved {}", path);
            }};
}

}  // namespace dxlens::ui
