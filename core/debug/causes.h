#pragma once

#include "core/debug/session.h"

// Where a value came from, and where two runs part.
namespace dxlens::debug {

/// One thing that went into a value.
struct Cause {
    std::string label;  ///< "total", "TEXCOORD.x", "Lights.color.y"
    std::string value;
    std::string place;       ///< "lit.hlsl:12", or the other invocation
    uint32_t event = kNone;  ///< that can be asked about in turn; none for a constant or a resource
    std::optional<Link> link;
};

/// The variables, inputs, constants and resources that an event's value was computed from. It looks through memory,
/// and through the values that have no name; without debug information, each has its name in the IR.
std::vector<Cause> causesOf(const Session& session, uint32_t event);
/// For an event itself.
Cause describe(const Session& session, uint32_t event);
/// The store that a link leads to, in the session of the link's target; kNone if it has none.
uint32_t follow(const Session& session, const Link& link);

struct Divergence {
    std::string name;
    uint32_t event = 0;  ///< in the later run
    std::string oldValue;
    std::string newValue;
};
/// A patch may move its stores elsewhere, so only after an edit is one that a single run has a difference.
enum class Change : uint8_t { Edit, Patch };
/// Nothing if the inputs, outputs and resource stores are the same. Otherwise the first of them, or a variable before
/// it, that is not as in `before`.
std::optional<Divergence> firstDifference(const Session& before, const Session& after, Change change);

}  // namespace dxlens::debug
