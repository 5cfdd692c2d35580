#pragma once

#include "ui/help/markdown.h"

namespace dxlens::ui {

inline constexpr std::string_view kManualContents = "README.md";

/// Shows the pages of the manual that is installed with the programs, and follows their links.
class Manual {
public:
    /// "check.md", or "faults.md#limits".
    void open(std::string_view address);
    /// A page that is made on the spot.
    void openText(std::string markdown);
    void draw();

private:
    struct Visit {
        std::string path;
        std::string markdown;
        std::string anchor;  ///< to scroll to; "#" for the top, and empty once that is done
        float scroll = 0;
    };

    void follow(const std::string& folder, std::string_view address);
    void visit(Visit next);
    void drawText();

    std::vector<Visit> trail_;  ///< the last is in sight
    MarkdownPage page_;
    float laidOutWidth_ = 0;
};

}  // namespace dxlens::ui
