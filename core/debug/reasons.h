#pragma once

#include "core/debug/causes.h"
#include "core/debug/open.h"

#include <set>

namespace dxlens::debug {

/// A cause, below the value that it went into.
struct Reason {
    size_t depth = 0;
    Cause cause;
};

/// Follows values all the way back, also into other invocations.
class ReasonFinder {
public:
    explicit ReasonFinder(const Debuggee& debuggee) : debuggee_(debuggee) {}

    void addCauses(const Session& session, uint32_t event, size_t depth);

    std::vector<Reason> reasons;
    std::vector<std::string> notes;  ///< on what was not followed

private:
    void addLinked(const Link& link, size_t depth);

    const Debuggee& debuggee_;
    std::vector<SessionPtr> sessions_;
    std::set<std::pair<const Session*, uint32_t>> seen_;
};

}  // namespace dxlens::debug
