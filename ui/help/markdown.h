#pragma once

#include "ui/picture/picture.h"

namespace dxlens::ui {

struct MarkdownPage {
    /// A heading is a region "#its-anchor", a link "link/its words" and a block of code "code/3". The tag of the last
    /// two is a position in `targets`.
    Picture picture;
    std::vector<std::string> targets;  ///< a link's address, or a block's text
};

/// The Markdown that the manual uses: headings, paragraphs, flat lists, fenced code, tables, `code`, bold and links.
/// Images are left out, as they only show the window.
MarkdownPage layOutMarkdown(std::string_view markdown, float width);

}  // namespace dxlens::ui
