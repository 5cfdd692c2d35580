#pragma once

#include "ui/picture/picture.h"

// What a lesson does to a picture. The screen, the presenter and the exported page all show the result.
namespace dxlens::ui {

/// A wrong answer about the region that is pointed at.
struct Guess {
    std::string quantity;  ///< as a Judge takes it
    std::string words;     ///< as they were typed
    std::optional<uint64_t> value;
    std::string rule;  ///< for where the region has no objection of its own
    friend bool operator==(const Guess&, const Guess&) = default;
};

/// The name of the region that shows it.
inline constexpr std::string_view kGuessRegion = "wrong answer";

struct Marks {
    std::string point;                ///< the name of a region to ring
    std::vector<std::string> covers;  ///< each hides the regions whose names start with it
    std::string coverFrom;            ///< hides this region, and the later ones whose names have the same first part
    std::optional<Guess> guess;

    bool hides(std::string_view name) const;
    friend bool operator==(const Marks&, const Marks&) = default;
};

struct MarkedPicture {
    Picture picture;
    /// The part that the marks are about, with its neighbours; none if the picture has none of their regions.
    std::optional<Rect> focus;
    std::vector<std::string> found;  ///< the names and covers of the marks that met a region
};

/// What lies on a grid is lifted off it, so that the cells stay. Anything else gives way to a plate.
MarkedPicture marked(Picture picture, const Marks& marks);

/// With its place in the picture's own coordinates, and only if that is inside it. It always has a rule.
Objection objectionTo(const Guess& guess, const Region& region, Size picture);

/// The band of the picture around `focus`, about `height` tall, cut only where no shape is.
Picture bandAround(const Picture& picture, Rect focus, float height);

}  // namespace dxlens::ui
