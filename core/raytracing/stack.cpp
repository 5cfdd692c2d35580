#include "core/raytracing/stack.h"

#include "core/raytracing/stack_needs.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>
#include <map>
#include <set>

namespace dxlens::raytracing {
namespace {

using dxil::Stage;

constexpr uint32_t kCallableLevels = 2;

/// Whether the type is two floats, however they are wrapped.
bool isLikeBarycentrics(const ir::Module& module, ir::TypeId type) {
    while (module[type].partCount() == 1)
        type = module[type].part(0);
    const auto isFloat = [&](uint64_t part) {
        const ir::Type& member = module[module[type].part(part)];
        return member.isFloat() && member.bits == 32;
    };
    return module[type].partCount() == 2 && isFloat(0) && isFloat(1);
}

/// Closest-hit and miss shaders read the system values on entry, so those that they need later are spilled too.
SpillSite siteOf(const SiteNeeds& needs, const FrameContents& contents) {
    SpillSite site = needs.site;
    if (contents.stage != Stage::ClosestHit && contents.stage != Stage::Miss)
        return site;
    for (const auto& [label, value] : needs.readAfter)
        if (!(value.isAttribute && contents.isProcedural) &&
            std::ranges::find(site.spills, label, &FrameEntry::label) == site.spills.end())
            site.spills.push_back(value.spill);
    return site;
}

class StackAnalyzer {
public:
    StackAnalyzer(const StateObject& state, const StackTarget& target)
        : state_(state), cache_(state), analysis_{.target = target}, siteCounts_(state.libraries.size()) {}

    StackAnalysis run() && {
        std::map<FunctionRef, const Export*> lastUsers;
        for (const Export& item : state_.exports)
            for (const FunctionRef function : item.functions)
                lastUsers[function] = &item;
        for (const Export& item : state_.exports) {
            if (item.isHitGroup())
                continue;
            addShader(item);
            for (const FunctionRef function : item.functions)
                if (lastUsers[function] == &item)
                    cache_.forget(function);
        }
        readRecursionDepth();
        noteAbsentCode();
        return std::move(analysis_);
    }

private:
    void addShader(const Export& item) {
        const size_t library = item.scope.index;
        const ir::Module& module = state_.libraries[library]->module;
        const std::vector<ir::ValueId>& parameters = module[item.entry->function].arguments;
        ShaderStack shader{item.name, item.entry->stage, argumentPositions(item.entry->stage, parameters.size())};
        const ir::ValueId attributes =
            shader.arguments.attributes ? parameters[*shader.arguments.attributes] : ir::ValueId{};
        const StackNeeds& needs = cache_.of({library, item.entry->function}, attributes);
        if (shader.arguments.payload)
            shader.payloadBytes = cache_.pointeeBytes(library, parameters[*shader.arguments.payload]);
        shader.attributeBytes = attributes ? cache_.pointeeBytes(library, attributes) : needs.reportedAttributeBytes;

        std::set<bool> groupTypes;  // whether procedural; each gets a frame
        for (const size_t group : item.groups)
            groupTypes.insert(state_.subobjects[*state_.exports[group].hitGroup].hitGroup.isProcedural);
        shader.isTypeAssumed = attributes && groupTypes.empty();
        if (groupTypes.empty() || !attributes)
            groupTypes = {attributes && module.typeOf(attributes).isPointer() &&
                          !isLikeBarycentrics(module, module.typeOf(attributes).element)};

        const bool keepsAttributes = !attributes || module.isUsed(attributes);
        for (const bool isProcedural : groupTypes)
            addFrame(shader, needs, {shader.stage, isProcedural, keepsAttributes ? shader.attributeBytes : 0}, library);
        noteSizes(shader, needs);
        analysis_.shaders.push_back(std::move(shader));
    }

    void addFrame(ShaderStack& shader, const StackNeeds& needs, FrameContents contents, size_t library) {
        contents.allocas = needs.allocas;
        if (!analysis_.target.hasScratchMemory)
            llvm::append_range(contents.allocas, needs.scratch);
        for (const SiteNeeds& site : needs.sites) {
            contents.sites.push_back(siteOf(site, contents));
            contents.sites.back().continuation = text("__Continuation_{}_of_{}", siteCounts_[library]++, shader.name);
        }
        shader.frames.push_back(layOutFrame(std::move(contents)));
    }

    void noteSizes(ShaderStack& shader, const StackNeeds& needs) {
        if (analysis_.target.hasScratchMemory)
            for (const FrameAlloca& local : needs.scratch)
                shader.scratchBytes += local.entry.size;
        const uint64_t payloadBytes = shader.stage == Stage::Callable ? 0 : shader.payloadBytes;
        analysis_.maxPayloadBytes = std::max({analysis_.maxPayloadBytes, payloadBytes, needs.tracedPayloadBytes});
        analysis_.maxAttributeBytes = std::max(analysis_.maxAttributeBytes, shader.attributeBytes);
    }

    void noteAbsentCode() {
        std::set<std::string> names;
        for (const Export& item : state_.exports) {
            names.insert(item.absentShaders.begin(), item.absentShaders.end());
            names.insert(item.absentFunctions.begin(), item.absentFunctions.end());
        }
        analysis_.absentCode.assign(names.begin(), names.end());
    }

    /// The configs that the shaders end up with count; one that the application overrides does not.
    void readRecursionDepth() {
        std::optional<uint32_t> depth;
        for (const Export& item : state_.exports)
            if (const ScopedSubobject* config = state_.associated(item, Role::PipelineConfig))
                depth = std::max(depth.value_or(0), std::min(config->maxRecursionDepth, kMaxRecursionDepth));
        analysis_.recursionDepth = depth.value_or(1);
        analysis_.isDepthAssumed = !depth;
    }

    const StateObject& state_;
    StackNeedsCache cache_;
    StackAnalysis analysis_;
    std::vector<size_t> siteCounts_;
};

/// The shader of one of these stages with the largest frame; nothing if none has a frame.
std::optional<ChainLink> largestOf(std::span<const ShaderStack> shaders, std::initializer_list<Stage> stages) {
    std::optional<ChainLink> largest;
    for (size_t index = 0; index < shaders.size(); ++index) {
        const uint64_t size = shaders[index].largestFrame().sizeBytes;
        if (llvm::is_contained(stages, shaders[index].stage) && size > (largest ? largest->sizeBytes : 0))
            largest = ChainLink{.shader = index, .sizeBytes = size};
    }
    return largest;
}

}  // namespace

const StackFrame& ShaderStack::largestFrame() const {
    return *std::ranges::max_element(frames, {}, &StackFrame::sizeBytes);
}

std::string StackAnalysis::caveat() const {
    return absentCode.empty() ? ""
                              : text("These figures leave out {}, which no given library defines.", listed(absentCode));
}

StackAnalysis analyzeStack(const StateObject& state, const StackTarget& target) {
    return StackAnalyzer(state, target).run();
}

PipelineStack pipelineStack(std::span<const ShaderStack> shaders, uint32_t recursionDepth) {
    PipelineStack stack;
    const auto push = [&](const std::optional<ChainLink>& link, uint32_t depth) {
        if (link) {
            stack.chain.push_back({link->shader, depth, stack.totalBytes, link->sizeBytes});
            stack.totalBytes += link->sizeBytes;
        }
    };
    const auto bytesOf = [](const std::optional<ChainLink>& link) { return link ? link->sizeBytes : 0; };
    const auto shading = largestOf(shaders, {Stage::ClosestHit, Stage::Miss});
    const auto intersection = largestOf(shaders, {Stage::Intersection});
    const auto anyHit = largestOf(shaders, {Stage::AnyHit});

    push(largestOf(shaders, {Stage::RayGeneration}), 0);
    for (uint32_t depth = 1; depth <= recursionDepth; ++depth) {
        if (depth == recursionDepth && bytesOf(intersection) + bytesOf(anyHit) > bytesOf(shading)) {
            push(intersection, depth);
            push(anyHit, depth);
        } else {
            push(shading, depth);
        }
    }
    for (uint32_t level = 0; level < kCallableLevels; ++level)
        push(largestOf(shaders, {Stage::Callable}), 0);
    return stack;
}

}  // namespace dxlens::raytracing
