#pragma once

#include "ui/workspace/workspace.h"

namespace dxlens::ui {

/// The left panel: the open pipelines with their stages and findings, filtered and sorted.
class FileList {
public:
    void draw(Workspace& workspace, Deferred& deferred);
    /// The ID of the pipeline that is `step` rows from the active one; 0 at the ends.
    uint64_t neighbour(const Workspace& workspace, int step) const;

private:
    struct Query {
        std::string words;
        size_t show = 0;
        size_t order = 0;
        uint64_t listVersion = ~uint64_t{0};
        friend bool operator==(const Query&, const Query&) = default;
    };

    void findRows(const std::vector<Pipeline>& pipelines);
    void drawRows(Workspace& workspace, Deferred& deferred);

    Query query_;
    Query answered_;
    std::vector<std::string> titles_;  ///< for each of the workspace's pipelines
    std::vector<size_t> rows_;         ///< positions among the workspace's pipelines
    uint64_t revealed_ = 0;
};

/// The colour of a stage's badge.
Color colorOf(dxil::Stage stage);

}  // namespace dxlens::ui
