#include "ui/picture/svg.h"

#include "core/report/plain_text.h"
#include "core/support/text.h"

#include <cmath>
#include <llvm/Support/JSON.h>
#include <span>

namespace dxlens::ui {
namespace {

constexpr std::string_view kDashes = R"( stroke-dasharray="4.8 3.2")";

std::string pointList(std::span<const Point> points) {
    std::string list;
    for (const Point point : points)
        list += text("{}{:.1f},{:.1f}", list.empty() ? "" : " ", point.x, point.y);
    return list;
}

std::string tooltipOf(const Region& region) {
    if (!region.explain)
        return {};
    const Rect& rect = region.rect;
    return text(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" opacity="0"><title>{}</title></rect>)",
                rect.x, rect.y, rect.width, rect.height, escapedXml(report::toText(region.explain())));
}

class SvgWriter {
public:
    explicit SvgWriter(Theme theme) : theme_(theme) {}

    std::string operator()(const Box& box) const {
        const auto rectangle = [&](Rect rect, const std::string& attributes) {
            return text(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" rx="{:g}"{}/>)", rect.x, rect.y,
                        std::max(rect.width, 0.5F), std::max(rect.height, 0.5F), box.radius, attributes);
        };
        std::string svg = box.fill ? rectangle(box.rect, paint("fill", box.fill)) : "";
        if (box.hatch) {
            std::string path;
            for (const auto& ends : hatchLines(box.rect.inset(1)))
                path += text("M{}", pointList(ends));
            svg += text(R"(<path d="{}"{}/>)", path, paint("stroke", box.hatch));
        }
        if (box.border)
            svg += rectangle(box.rect.inset(0.5F), stroke(box.border, box.borderWidth, box.isDashed));
        return svg;
    }

    std::string operator()(const Label& label) const {
        constexpr std::array kAnchors = {"start", "middle", "end"};
        const float along = static_cast<float>(label.align) / 2;
        const Rect& rect = label.rect;
        const Point anchor = label.isVertical ? Point{rect.center().x, rect.bottom() - along * rect.height}
                                              : Point{rect.x + along * rect.width, rect.center().y};
        // textLength holds the text to its place where the reader's machine lacks our fonts.
        return text(R"(<text x="{:.1f}" y="{:.1f}" font-size="{:.1f}" text-anchor="{}" textLength="{:.1f}" )"
                    R"(lengthAdjust="spacingAndGlyphs"{}{}{}{}>{}</text>)",
                    anchor.x, anchor.y + 0.36F * emSize(label.font), emSize(label.font),
                    kAnchors[static_cast<size_t>(label.align)], textWidth(label.text, label.font),
                    isMono(label.font) ? R"( font-family="'Source Code Pro', Consolas, monospace")" : "",
                    isBold(label.font) ? R"( font-weight="600")" : "",
                    label.isVertical ? text(R"svg( transform="rotate(-90 {:.1f} {:.1f})")svg", anchor.x, anchor.y) : "",
                    paint("fill", label.color.ink()), escapedXml(label.text));
    }

    std::string operator()(const Line& line) const {
        std::string svg =
            text(R"(<polyline points="{}"{}/>)", pointList(line.points), stroke(line.color, line.width, line.isDashed));
        if (line.hasArrow)
            svg += text(R"(<polygon points="{}"{}/>)", pointList(arrowhead(line)), paint("fill", line.color));
        return svg;
    }

    std::string paint(std::string_view property, Color color) const {
        const Rgba rgba = resolve(color, theme_);
        std::string svg = text(R"( {}="#{:02x}{:02x}{:02x}")", property, rgba.red, rgba.green, rgba.blue);
        if (rgba.alpha != 255)
            svg += text(R"( {}-opacity="{:.2f}")", property, rgba.alpha / 255.0);
        return svg;
    }

private:
    std::string stroke(Color color, float width, bool isDashed) const {
        return text(R"( fill="none" stroke-width="{:g}"{}{})", width, paint("stroke", color), isDashed ? kDashes : "");
    }

    Theme theme_;
};

}  // namespace

std::string escapedXml(std::string_view characters) {
    std::string escaped;
    for (const char character :
         llvm::json::isUTF8(characters) ? std::string(characters) : llvm::json::fixUTF8(characters)) {
        if (std::string_view("<>&\"'").find(character) != std::string_view::npos)
            escaped += text("&#{};", static_cast<int>(character));
        else if (static_cast<uint8_t>(character) < ' ' && character != '\n' && character != '\t')
            escaped += "\uFFFD";
        else
            escaped += character;
    }
    return escaped;
}

std::string xmlElement(std::string_view tag, std::string_view characters) {
    return text("<{0}>{1}</{0}>\n", tag, escapedXml(characters));
}

std::string toSvg(const Picture& picture, Theme theme, Tooltips tooltips) {
    constexpr size_t kMostTooltips = 600;
    const SvgWriter writer(theme);
    std::string svg =
        text(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
             R"(font-family="Ubuntu, 'Segoe UI', Arial, sans-serif" xml:space="preserve">)"
             "\n"
             R"(<rect width="{0}" height="{1}"{2}/>)"
             "\n",
             std::ceil(picture.size().width), std::ceil(picture.size().height), writer.paint("fill", Role::Background));
    for (const Shape& shape : picture.shapes())
        if (const std::string element = std::visit(writer, shape); !element.empty())
            svg.append(element).append("\n");
    if (tooltips == Tooltips::With && picture.regions().size() <= kMostTooltips)
        for (const Region& region : picture.regions())
            svg += tooltipOf(region);
    return svg + "</svg>\n";
}

}  // namespace dxlens::ui
