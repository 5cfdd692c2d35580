#pragma once

#include "ui/frame/frame.h"
#include "ui/views/records/model.h"

namespace dxlens::ui {

/// Lists the subobjects, and lets the user add those that a library leaves to the application.
class StateEditor {
public:
    /// Changes go to the frame's draft, and reach the other views once they are saved to a state-object file.
    void draw(const RecordsModel& model, const Frame& frame);
    /// Passes on the files that the user has chosen since the last frame.
    void applyChosenFiles(const Frame& frame);

private:
    enum class Form : uint8_t { LocalRootSignature, GlobalRootSignature, HitGroup, Association, Configs };

    void drawFiles(const Frame& frame);
    void chooseInput(const Frame& frame, std::string title, std::string project::ApplicationFiles::* field);
    /// Gives what the form describes, or why it describes nothing yet.
    Expected<std::vector<raytracing::Subobject>> drawForm(const RecordsModel& model);
    Expected<std::vector<raytracing::Subobject>> drawRootSignatureForm();
    Expected<std::vector<raytracing::Subobject>> drawHitGroupForm(const RecordsModel& model);
    Expected<std::vector<raytracing::Subobject>> drawAssociationForm(const RecordsModel& model);

    std::optional<project::ApplicationFiles> chosenInputs_;
    Form form_ = Form::LocalRootSignature;
    std::string name_;
    std::string rootSignature_;
    std::string exports_;
    std::string associated_;
    raytracing::HitGroup hitGroup_;
    uint32_t payloadBytes_ = 16;
    uint32_t attributeBytes_ = 8;
    uint32_t recursionDepth_ = 1;
};

}  // namespace dxlens::ui
