#include "core/dxil/stages.h"
#include "core/pipeline/ray_calls.h"
#include "core/pipeline/state_object_checks.h"
#include "core/raytracing/stack_frame.h"

#include "core/dxil/ray_flags.h"
#include <llvm/ADT/STLExtras.h>
#include <set>
#include <tuple>

namespace dxlens::pipeline {
namespace {

using dxil::RayCall;
using dxil::Stage;
using raytracing::Export;
using raytracing::Role;
using raytracing::ScopedSubobject;
using raytracing::StateObject;

constexpr uint32_t kMaxAttributeBytes = 32;
constexpr uint32_t kTriangleAttributeBytes = 8;
constexpr uint32_t kSkipTrianglesAndProcedural = dxil::kSkipTriangles | dxil::kSkipBoxes;

auto limitsOf(const ScopedSubobject& config) {
    return std::tie(config.maxPayloadBytes, config.maxAttributeBytes, config.maxRecursionDepth, config.flags);
}

/// The export or subobject that a finding is about.
struct Culprit {
    Culprit(const Export& item) : name(item.name), scope(item.scope) {}
    Culprit(const ScopedSubobject& subobject) : name(subobject.name), scope(subobject.scope) {}

    std::string name;
    raytracing::Scope scope;
};

/// A ray call, with the library that holds it.
struct PlacedCall : SizedRayCall {
    size_t library = 0;
    bool isInEntry = false;
};

class ConfigChecker {
public:
    ConfigChecker(const StateObject& state, UncheckedList& unchecked) : state_(state), unchecked_(unchecked) {
        for (const dxil::Shader* library : state.libraries)
            calls_.push_back(findRayCalls(*library));
    }

    Findings run() && {
        for (const ScopedSubobject& subobject : state_.subobjects)
            checkLimits(subobject);
        compareAcrossExports(Role::ShaderConfig);
        compareAcrossExports(Role::PipelineConfig);
        for (const Export& item : state_.exports) {
            if (item.isHitGroup()) {
                checkHitGroup(item);
                continue;
            }
            if (const ScopedSubobject* config = state_.associated(item, Role::ShaderConfig))
                checkSizes(item, *config);
            if (const ScopedSubobject* config = state_.associated(item, Role::PipelineConfig))
                checkDepth(item, *config);
            noteWhatIsOpen(item);
        }
        return std::move(findings_);
    }

private:
    Finding& report(std::string rule, const Culprit& culprit, std::string message, std::string fix) {
        return findings_.emplace_back(Finding{.rule = std::move(rule),
                                              .file = fileOf(state_, culprit.scope),
                                              .message = std::move(message),
                                              .fix = std::move(fix),
                                              .subject = culprit.name});
    }

    void blame(Finding& finding, const PlacedCall& call) const {
        finding.file = state_.libraries[call.library]->path;
        finding.instruction = call.call;
    }

    std::vector<PlacedCall> callsOf(const Export& shader, RayCall::Kind kind) const {
        std::vector<PlacedCall> placed;
        for (const raytracing::FunctionRef& function : shader.functions)
            for (const SizedRayCall& call : calls_[function.library].lookup(function.function))
                if (call.kind == kind)
                    placed.push_back({call, function.library, function == shader.functions.front()});
        return placed;
    }

    std::optional<PlacedCall> largestCall(const Export& shader, RayCall::Kind kind) const {
        const std::vector<PlacedCall> calls = callsOf(shader, kind);
        const auto largest = std::ranges::max_element(calls, {}, &SizedRayCall::bytes);
        return largest == calls.end() ? std::nullopt : std::optional(*largest);
    }

    void noteWhatIsOpen(const Export& shader) {
        const std::string file = fileOf(state_, shader.scope);
        const bool traces = !callsOf(shader, RayCall::Kind::Trace).empty();
        if (!state_.associated(shader, Role::ShaderConfig))
            unchecked_.add("The sizes of payloads and attributes were not checked, because no shader config is given.",
                           file);
        if (!state_.associated(shader, Role::PipelineConfig))
            unchecked_.add("The recursion depth was not checked, because no pipeline config is given.", file);
        else if (traces && shader.entry->stage != Stage::RayGeneration)
            unchecked_.add("Rays start other rays, and recursion beyond a depth of 2 was not checked.", file);
        if (traces || shader.entry->stage == Stage::Callable)
            unchecked_.add("The shader tables are the application's, so the payload of a call was only compared with "
                           "the shaders that any table could run; `dxlens sbt` takes their order.",
                           file);
    }

    void checkLimits(const ScopedSubobject& config) {
        if (config.kind == raytracing::SubobjectKind::PipelineConfig1 &&
            (config.flags & kSkipTrianglesAndProcedural) == kSkipTrianglesAndProcedural)
            report("config-flags", config,
                   text("{} skips both triangles and procedural primitives, which exclude each other.", config.name),
                   "Keep at most one of the two flags.");
        if (config.maxAttributeBytes > kMaxAttributeBytes)
            report("config-limit", config,
                   text("{} allows {} bytes of attributes, but D3D12 has at most {}.", config.name,
                        config.maxAttributeBytes, kMaxAttributeBytes),
                   "Lower it. The payload comes first in a RaytracingShaderConfig, and the attributes second.");
        if (config.maxRecursionDepth > raytracing::kMaxRecursionDepth)
            report("config-limit", config,
                   text("{} allows a recursion depth of {}, but D3D12 has at most {}.", config.name,
                        config.maxRecursionDepth, raytracing::kMaxRecursionDepth),
                   "Lower it, and trace further bounces from a loop in the ray generation shader.");
    }

    void compareAcrossExports(Role role) {
        const Export* first = nullptr;
        const Export* without = nullptr;
        std::set<const ScopedSubobject*> seen;
        for (const Export& item : state_.exports) {
            const ScopedSubobject* config = state_.associated(item, role);
            if (!config) {
                if (!without && !item.isHitGroup())
                    without = &item;
                continue;
            }
            if (!first)
                first = &item;
            const ScopedSubobject& expected = *state_.associated(*first, role);
            if (seen.insert(config).second && limitsOf(*config) != limitsOf(expected))
                report("config-mismatch", item,
                       text("The {} of {} is {}, but {} has the different {}.", nameOf(role), item.name, config->name,
                            first->name, expected.name),
                       text("Give all shaders of the state object one {}.", nameOf(role)));
        }
        if (first && without)
            report("config-missing", *without,
                   text("{} has no {}, though {} has one.", without->name, nameOf(role), first->name),
                   "Add it to the association, or leave that association's list empty to make it the default.")
                .severity = Severity::Warning;
    }

    void checkSize(const Export& shader, const ScopedSubobject& config, RayCall::Kind kind, uint64_t declared) {
        const bool isPayload = kind == RayCall::Kind::Trace;
        const uint32_t limit = isPayload ? config.maxPayloadBytes : config.maxAttributeBytes;
        // With access qualifiers the driver ignores the limit, but the runtime cannot tell, and still holds a
        // shader's own parameter against it (hlsl-specs issue 592).
        const bool isQualified = isPayload && hasPayloadQualifiers(*state_.libraries[shader.scope.index]);
        const std::optional<PlacedCall> call = isQualified ? std::nullopt : largestCall(shader, kind);
        const uint64_t bytes = std::max(declared, call ? call->bytes : 0);
        if (bytes <= limit)
            return;
        const std::string_view member = isPayload ? "MaxPayloadSizeInBytes" : "MaxAttributeSizeInBytes";
        const std::string_view verb = bytes == declared ? "takes" : isPayload ? "traces a ray with" : "reports";
        Finding& finding = report(isPayload ? "config-payload" : "config-attributes", shader,
                                  text("{} {} {} bytes of {}, but {} allows {}.", shader.name, verb, bytes,
                                       isPayload ? "payload" : "attributes", config.name, limit),
                                  text("Raise {} to {}, or shrink the struct.", member, bytes));
        if (isQualified)
            finding.fix += " The runtime asks for this in spite of payload access qualifiers.";
        if (bytes != declared)
            blame(finding, *call);
    }

    void checkSizes(const Export& shader, const ScopedSubobject& config) {
        const dxil::EntryPoint& entry = *shader.entry;
        checkSize(shader, config, RayCall::Kind::Trace, entry.stage == Stage::Callable ? 0 : entry.payloadBytes);
        checkSize(shader, config, RayCall::Kind::Report, entry.attributeBytes);
    }

    /// A shader may count the depth itself, so only a trace that always runs is an error.
    void checkDepth(const Export& shader, const ScopedSubobject& config) {
        const uint32_t needed = shader.entry->stage == Stage::RayGeneration ? 1 : 2;
        const std::vector<PlacedCall> traces = callsOf(shader, RayCall::Kind::Trace);
        if (traces.empty() || config.maxRecursionDepth >= needed)
            return;
        const auto certain =
            llvm::find_if(traces, [](const PlacedCall& call) { return call.isInEntry && call.isUnconditional; });
        Finding& finding = report(
            "config-recursion", shader,
            text("{} {} a ray at recursion depth {}, but {} allows {}; going deeper removes the device.", shader.name,
                 certain == traces.end() ? "may trace" : "traces", needed, config.name, config.maxRecursionDepth),
            text("Raise MaxTraceRecursionDepth to at least {}.", needed));
        blame(finding, certain == traces.end() ? traces.front() : *certain);
        // With a depth of 0, no run of the shader can ever trace.
        if (certain == traces.end() && config.maxRecursionDepth > 0)
            finding.severity = Severity::Warning;
    }

    void checkHitGroup(const Export& group) {
        uint64_t supplied = state_.subobjects[*group.hitGroup].hitGroup.isProcedural ? 0 : kTriangleAttributeBytes;
        std::vector<const dxil::EntryPoint*> hitShaders;
        for (const size_t index : group.shaders) {
            const Export& shader = state_.exports[index];
            if (takesAttributes(shader.entry->stage))
                hitShaders.push_back(shader.entry);
            else if (const std::optional<PlacedCall> call = largestCall(shader, RayCall::Kind::Report))
                supplied = call->bytes;
        }
        for (const dxil::EntryPoint* shader : hitShaders)
            if (supplied != 0 && shader->attributeBytes > supplied)
                report("hit-group-attributes", group,
                       text("{} takes {} bytes of attributes, but the hits of {} supply {}.", shader->name,
                            shader->attributeBytes, group.name, supplied),
                       "Use the struct of the group's ReportHit, or BuiltInTriangleIntersectionAttributes.")
                    .severity = Severity::Warning;
        if (hitShaders.size() == 2 && hitShaders[0]->payloadBytes != hitShaders[1]->payloadBytes)
            report("hit-group-payload", group,
                   text("In {}, {} takes a payload of {} bytes and {} one of {}.", group.name, hitShaders[0]->name,
                        hitShaders[0]->payloadBytes, hitShaders[1]->name, hitShaders[1]->payloadBytes),
                   "Declare the same payload in both, unless no ray ever runs both.")
                .severity = Severity::Warning;
    }

    const StateObject& state_;
    UncheckedList& unchecked_;
    std::vector<llvm::DenseMap<ir::FunctionId, std::vector<SizedRayCall>>> calls_;  ///< by library
    Findings findings_;
};

}  // namespace

Findings checkConfigs(const StateObject& state, UncheckedList& unchecked) {
    return ConfigChecker(state, unchecked).run();
}

}  // namespace dxlens::pipeline
