#include "core/debug/reasons.h"

#include <algorithm>

namespace dxlens::debug {

void ReasonFinder::addCauses(const Session& session, uint32_t event, size_t depth) {
    constexpr size_t kMostReasons = 200;
    if (!seen_.emplace(&session, event).second)
        return;
    const std::vector<Cause> causes = causesOf(session, event);
    // The other vertices of a triangle ran the same code.
    const auto heaviest =
        std::ranges::max_element(causes, {}, [](const Cause& cause) { return cause.link ? cause.link->weight : -1; });
    for (const Cause& cause : causes) {
        if (reasons.size() == kMostReasons)
            notes.push_back(text("--why stops after {} values; ask about a later one of them.", kMostReasons));
        if (reasons.size() > kMostReasons)
            return;
        reasons.push_back({depth, cause});
        if (cause.event != kNone)
            addCauses(session, cause.event, depth + 1);
        else if (cause.link && &cause == &*heaviest)
            addLinked(*cause.link, depth + 1);
    }
}

void ReasonFinder::addLinked(const Link& link, size_t depth) {
    auto known =
        std::ranges::find(sessions_, link.target, [](const SessionPtr& session) { return session->trace.target; });
    if (known == sessions_.end()) {
        Expected<SessionPtr> opened = debuggee_.open(link.target);
        if (!opened)
            return notes.push_back(
                text("{} could not be followed: {}.", link.target.label(), messageOf(opened.takeError())));
        known = sessions_.insert(known, *opened);
    }
    const SessionPtr session = *known;
    if (const uint32_t store = follow(*session, link); store != kNone) {
        reasons.push_back({depth, describe(*session, store)});
        addCauses(*session, store, depth + 1);
    }
}

}  // namespace dxlens::debug
