#pragma once

#include "ui/frame/requests.h"
#include "ui/workspace/source_document.h"

namespace dxlens::ui {

/// What the user has typed into a pipeline. It is kept apart from the Pipeline, which a refresh replaces.
struct Edits {
    std::optional<SourceDocument> source;
    std::shared_ptr<const raytracing::ApplicationState> stateDraft;
    std::shared_ptr<const WhatIf> whatIf;
    /// The pipeline's edited scenario, as long as a file holds it.
    std::shared_ptr<const scenario::Scenario> savedScenario;
};

/// Work that no file holds yet.
struct Unsaved {
    enum class Kind : uint8_t { Source, Scenario, StateObject };
    uint64_t pipeline = 0;
    Kind kind = Kind::Source;
    friend bool operator==(const Unsaved&, const Unsaved&) = default;
};

}  // namespace dxlens::ui
