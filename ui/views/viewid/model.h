#pragma once

#include "core/dxil/source_map.h"
#include "core/ir/printer.h"
#include "core/viewid/analysis.h"
#include "ui/frame/scene.h"
#include "ui/views/viewid/storage_bars.h"

namespace dxlens::ui {

enum class AnalysisKind : uint8_t { Dxc, Sound, Conservative };

struct ViewIdOptions {
    AnalysisKind analysis = AnalysisKind::Dxc;
    friend bool operator==(const ViewIdOptions&, const ViewIdOptions&) = default;
};

/// What can be known only of DXIL code.
struct CodeAnalyses {
    viewid::Analysis dxc;
    viewid::Analysis sound;
    ir::Printer printer;
    dxil::SourceMap sources;
};

struct ViewIdModel {
    AnalysisKind analysis = AnalysisKind::Dxc;  ///< always Conservative without `code`
    viewid::State state;
    std::optional<CodeAnalyses> code;
    std::vector<viewid::ScalarSet> effectiveMasks;
    std::vector<StorageCard> cards;  ///< for the shader's inputs and outputs
    std::string sentence;
};

Expected<ViewIdModel> buildViewIdModel(const Scene& scene, const ViewIdOptions& options);

}  // namespace dxlens::ui
