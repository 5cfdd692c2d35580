#include "ui/workspace/changes.h"

#include "core/diff/diff.h"
#include "core/support/text.h"

#include <algorithm>
#include <map>

namespace dxlens::ui {
namespace {

struct Placement {
    Subject subject;
    std::string place;
};

/// By a phrase that names the thing.
std::map<std::string, Placement> placementsOf(const dxil::Shader& shader) {
    constexpr std::array kSides = {"Input", "Output", "Patch constant"};
    std::map<std::string, Placement> placements;
    for (const dxil::EntryPoint& entry : shader.entries) {
        if (shader.isLibrary())
            placements[entry.name] = {Subject::exported(entry.name),
                                      text("{}, {} payload bytes, {} attribute bytes", nameOf(entry.stage),
                                           entry.payloadBytes, entry.attributeBytes)};
        for (const auto [side, elements] : llvm::zip(kSides, entry.signatures))
            for (const dxil::SignatureElement& element : elements) {
                std::string place = text("{}{}", nameOf(element.type), element.cols);
                if (element.isAllocated())
                    place += text(" in row {}.{}", element.startRow,
                                  std::string_view("xyzw").substr(element.startCol, element.cols));
                if (element.interpolation != dxil::Interpolation::Undefined &&
                    element.interpolation != dxil::Interpolation::Linear)
                    place += text(", {}", nameOf(element.interpolation));
                placements[text("{} {}", side, element.displayName())] = {Subject::semantic(element), place};
            }
    }
    for (const dxil::Resource& resource : shader.resources)
        placements[resource.displayName()] = {
            Subject::resource(resource.displayName()),
            text("{} at {}{}", resource.shape.hlslName(), resource.binding(),
                 resource.shape.sizeBytes > 0 ? text(", {} bytes", resource.shape.sizeBytes) : "")};
    return placements;
}

}  // namespace

std::vector<Change> changesBetween(const dxil::Shader& before, const dxil::Shader& after) {
    std::vector<Change> changes;
    std::map<std::string, Placement> old = placementsOf(before);
    for (const auto& [name, now] : placementsOf(after)) {
        const auto was = old.extract(name);
        if (!was)
            changes.push_back({now.subject, text("{} is new: {}", name, now.place)});
        else if (was.mapped().place != now.place)
            changes.push_back({now.subject, text("{}: {} → {}", name, was.mapped().place, now.place)});
    }
    for (const auto& [name, was] : old)
        changes.push_back({was.subject, text("{} is gone", name)});
    if (!before.container.bytes.empty() && before.container.bytes == after.container.bytes)
        return changes;
    Expected<diff::ShaderDiff> difference = diff::compare(before, after);
    if (!difference)
        changes.push_back({{}, text("The rest could not be compared: {}", messageOf(difference.takeError()))});
    else if (!difference->isEmpty())
        changes.push_back({{}, difference->summary()});
    return changes;
}

}  // namespace dxlens::ui
