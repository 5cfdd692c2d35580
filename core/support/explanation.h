#pragma once

#include <string>
#include <vector>

namespace dxlens {

struct Fact {
    std::string label;
    std::string value;
    friend bool operator==(const Fact&, const Fact&) = default;
};

/// The answer to "why?": the inspector draws it and `dxlens explain` prints it.
struct Explanation {
    std::string title;
    std::vector<Fact> facts;
    std::vector<std::string> reasons;  ///< whole sentences, one paragraph each
    friend bool operator==(const Explanation&, const Explanation&) = default;
};

}  // namespace dxlens
