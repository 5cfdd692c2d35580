#include "core/patch/passes/urb/buffer_plan.h"

#include "core/support/text.h"

#include <algorithm>
#include <llvm/Support/MathExtras.h>

namespace dxlens::patch {
namespace {

constexpr std::string_view kSeparatesViews = "separates_views";

struct PlanFigure {
    std::string_view key;
    uint32_t BufferPlan::* member;
};
constexpr std::array<PlanFigure, 4> kFigures = {{{"urb_space", &BufferPlan::space},
                                                 {"vertex_entry_bytes", &BufferPlan::vertexEntryBytes},
                                                 {"hull_entry_bytes", &BufferPlan::hullEntryBytes},
                                                 {"hull_used_bytes", &BufferPlan::hullUsedBytes}}};

uint64_t regionOffset(const BufferPlan& plan, const DrawSize& draw, uint32_t view, uint32_t instance) {
    const uint64_t regionBytes =
        uint64_t{draw.patchCount} * plan.hullEntryBytes + uint64_t{draw.vertexCount} * plan.vertexEntryBytes;
    const uint64_t region = (plan.separatesViews ? uint64_t{view} * draw.instances : 0) + instance;
    return llvm::SaturatingMultiply(region, regionBytes);
}

}  // namespace

std::array<uint32_t, 4> BufferPlan::constantsFor(const DrawSize& draw) const {
    return {draw.firstVertex, draw.vertexCount, draw.patchCount, draw.instances};
}

uint64_t BufferPlan::bytesFor(const DrawSize& draw) const {
    return regionOffset(*this, draw, std::max(draw.views, 1U) - 1, draw.instances);
}

uint64_t BufferPlan::hullEntryOffset(const DrawSize& draw, uint32_t view, uint32_t instance, uint32_t patch) const {
    return regionOffset(*this, draw, view, instance) + uint64_t{patch} * hullEntryBytes;
}

void recordPlan(const BufferPlan& plan, EditLog& log) {
    for (const PlanFigure& figure : kFigures)
        log.figures.push_back({std::string(figure.key), plan.*figure.member});
    log.figures.push_back({std::string(kSeparatesViews), plan.separatesViews ? 1 : 0});
    log.requirements.push_back(
        {"Urb", text("u0, space{}", plan.space),
         text("a raw buffer of {}instances * (patchCount * {} + vertexCount * {}) bytes",
              plan.separatesViews ? "views * " : "", plan.hullEntryBytes, plan.vertexEntryBytes)});
    log.requirements.push_back({"UrbDraw", text("b0, space{}", plan.space),
                                "four uints: firstVertex (the lowest SV_VertexID), vertexCount (how many IDs from "
                                "there on), patchCount (in one instance) and instances"});
}

std::optional<BufferPlan> recordedPlan(const EditLog& log) {
    const auto views = std::ranges::find(log.figures, kSeparatesViews, &Figure::key);
    if (views == log.figures.end())
        return std::nullopt;
    BufferPlan plan{.separatesViews = views->value != 0};
    for (const PlanFigure& wanted : kFigures) {
        const auto figure = std::ranges::find(log.figures, wanted.key, &Figure::key);
        if (figure == log.figures.end())
            return std::nullopt;
        plan.*wanted.member = static_cast<uint32_t>(figure->value);
    }
    return plan;
}

}  // namespace dxlens::patch
