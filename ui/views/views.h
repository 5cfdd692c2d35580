#pragma once

#include <memory>

namespace dxlens::ui {

class View;

std::unique_ptr<View> makeOverviewView();
std::unique_ptr<View> makeSignaturesView();
std::unique_ptr<View> makePipelineView();
std::unique_ptr<View> makeViewIdView();
std::unique_ptr<View> makeRecordsView();
std::unique_ptr<View> makeUrbView();
std::unique_ptr<View> makeStackView();
std::unique_ptr<View> makeGraphView();
std::unique_ptr<View> makeCodeView();
std::unique_ptr<View> makeDiffView();
std::unique_ptr<View> makeRunView();
std::unique_ptr<View> makeDebugView();
std::unique_ptr<View> makeCostView();

}  // namespace dxlens::ui
