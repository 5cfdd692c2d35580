#pragma once

#include "core/project/patch_manifest.h"

namespace dxlens::report {

/// What `patch --manifest` did. It takes the groups one by one, so that their shaders need not be kept.
class ProjectLog {
public:
    explicit ProjectLog(bool asJson) : asJson_(asJson) {}

    void add(const project::PatchedGroup& group);
    /// The whole report, with the totals last.
    std::string conclude(const project::PatchedProject& patched, const std::string& folder) const;

private:
    bool asJson_;
    std::string groups_;
};

}  // namespace dxlens::report
