#pragma once

#include "ui/picture/color.h"
#include "ui/picture/font.h"
#include "ui/picture/geometry.h"
#include "ui/picture/rect_index.h"
#include "ui/picture/subject.h"

#include <array>
#include <optional>
#include <variant>

// A picture is plain data that knows nothing of ImGui: one canvas widget draws it, and the same shapes are exported
// as SVG and PNG. Its units are pixels at 100% scale, with y downwards; a row of text is comfortable in 22 to 28.
namespace dxlens::ui {

struct Box {
    Rect rect;
    Color fill;
    Color border;
    Color hatch;  ///< diagonal lines: the look of padding, with Role::FaintText
    float radius = 0;
    float borderWidth = 1;
    bool isDashed = false;
};

enum class Align : uint8_t { Left, Center, Right };

/// One line, centred in its rectangle's height. Text that is too wide gives way to `shortText`, then to an ellipsis.
struct Label {
    Rect rect;
    std::string text;
    Font font = Font::Body;
    Color color = Role::Text;
    Align align = Align::Left;
    std::string shortText;
    bool isVertical = false;  ///< reads upwards; Align::Left is then the bottom
};

struct Line {
    std::vector<Point> points;
    Color color = Role::Border;
    float width = 1;
    bool isDashed = false;
    bool hasArrow = false;       ///< at the last point
    std::vector<Subject> litBy;  ///< it thickens while one of these is hovered or selected
};

using Shape = std::variant<Box, Label, Line>;
Rect boundsOf(const Shape& shape);

/// What is wrong with a student's figure for a region.
struct Objection {
    std::optional<Rect> place;  ///< where the figure would put it, from the region's top left corner
    std::string rule;           ///< that this would break, if the analysis can tell
};
/// `quantity` is "row", "offset" or whatever else was asked about. One that it does not know gets an empty objection.
using Judge = std::function<Objection(std::string_view quantity, uint64_t value)>;

/// A part of a picture that answers the mouse. Hovering shows the explanation's title and facts, and clicking selects
/// the subject and puts the whole explanation into the inspector. Where regions overlap, the last one wins.
struct Region {
    std::string name;  ///< unique in its picture, for tests, lessons and `shot --click`: "output/TEXCOORD1"
    Rect rect;
    Subject subject;  ///< Subject::other(name) if left out
    Explainer explain;
    std::vector<Subject> litBy;  ///< it is also outlined while one of these is hovered or selected
    std::optional<size_t> tag;   ///< the view's own, for telling which region was clicked
    Judge judge;
};

/// The points of a smooth wire that leaves `from` and reaches `to` horizontally, or vertically.
std::vector<Point> wire(Point from, Point to);
std::vector<Point> verticalWire(Point from, Point to);

/// The ends of a box's hatch lines, and the corners of a line's arrowhead, for whatever draws a picture.
std::vector<std::array<Point, 2>> hatchLines(Rect rect);
std::array<Point, 3> arrowhead(const Line& line);

class Picture {
public:
    /// Later shapes cover earlier ones.
    void add(const Box& box);
    void add(Label label);
    void add(Line line);
    void add(Region region);
    void add(const Shape& shape, Point offset);
    /// All of another picture, moved; `prefix` goes in front of its regions' names.
    void add(const Picture& other, Point offset, std::string_view prefix = {});

    /// The house style for a named thing: a rounded soft fill with a border, its name in the middle, and a dim second
    /// line where there is room for one.
    void addBlock(Rect rect, Color color, std::string_view name, std::string_view detail = {});
    /// Hatched, and labelled where the label fits.
    void addPadding(Rect rect, std::string_view label = {});
    /// Wraps at spaces, and gives the height that it took.
    float addParagraph(Point topLeft, float width, std::string_view sentences, Font font = Font::Body,
                       Color color = Role::DimText);

    void recolor(const std::function<Color(Color)>& change);

    /// From the origin to the farthest shape.
    Size size() const { return size_; }
    const std::vector<Shape>& shapes() const { return shapes_; }
    const std::vector<Region>& regions() const { return regions_; }
    /// Those that reach into an area, in order. The cost follows their number, hardly the picture's size.
    std::vector<const Shape*> shapesIn(Rect area) const;
    std::vector<const Region*> regionsIn(Rect area) const;
    const Region* regionAt(Point point) const;
    const Region* findRegion(std::string_view name) const;

private:
    void append(Shape shape);
    void cover(Point corner);

    std::vector<Shape> shapes_;
    std::vector<Region> regions_;
    RectIndex shapeIndex_;
    RectIndex regionIndex_;
    Size size_;
};

}  // namespace dxlens::ui
