#include "core/rootsig/rules.h"

#include "core/rootsig/words.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <tuple>

namespace dxlens::rootsig {
namespace {

using dxil::ResourceClass;
using dxil::Stage;

constexpr uint32_t kFirstReservedSpace = 0xFFFFFFF0;
constexpr uint64_t kMaxGlobalDwords = 64;
constexpr uint64_t kRegisterCount = uint64_t{1} << 32;
constexpr uint32_t kDataFlags = kDataVolatile | kDataStaticWhileSet | kDataStatic;
constexpr size_t kVisibilityCount = static_cast<size_t>(Visibility::Mesh) + 1;

struct StageAccess {
    Visibility visibility = Visibility::All;
    uint32_t denyFlag = 0;
};

StageAccess accessOf(Stage stage) {
    switch (stage) {
    case Stage::Vertex: return {Visibility::Vertex, kDenyVertex};
    case Stage::Hull: return {Visibility::Hull, kDenyHull};
    case Stage::Domain: return {Visibility::Domain, kDenyDomain};
    case Stage::Geometry: return {Visibility::Geometry, kDenyGeometry};
    case Stage::Pixel: return {Visibility::Pixel, kDenyPixel};
    case Stage::Amplification: return {Visibility::Amplification, kDenyAmplification};
    case Stage::Mesh: return {Visibility::Mesh, kDenyMesh};
    default: return {};
    }
}

/// What is wrong with a range's flags, or nothing.
std::string_view rangeFlagFault(const DescriptorRange& range) {
    const auto has = [&](uint32_t flags) { return (range.flags & flags) != 0; };
    if (unknownFlags(Vocabulary::DescriptorFlags, range.flags) != 0)
        return "a flag that does not exist";
    if (has(kDataFlags) && range.registers.resourceClass == ResourceClass::Sampler)
        return "a DATA flag, which samplers cannot take";
    if (std::popcount(range.flags & kDataFlags) > 1)
        return "more than one DATA flag";
    if (has(kDescriptorsVolatile) && has(kDataStatic | kDescriptorsStaticWithBoundsChecks))
        return "DESCRIPTORS_VOLATILE together with a flag that promises static descriptors";
    return {};
}

std::string_view samplerFault(const StaticSampler& sampler) {
    constexpr uint32_t kComparisonReduction = 1;
    if (!hasKeyword(Vocabulary::Filter, sampler.filter))
        return "a filter that does not exist";
    for (const uint32_t mode : {sampler.addressU, sampler.addressV, sampler.addressW})
        if (!hasKeyword(Vocabulary::Address, mode))
            return "an address mode that does not exist";
    if (!(sampler.mipLodBias >= -16.0F && sampler.mipLodBias <= 15.99F))
        return "a mipLODBias outside -16 to 15.99";
    if ((sampler.filter & StaticSampler::kAnisotropic) != 0 && sampler.maxAnisotropy > 16)
        return "a maxAnisotropy above 16";
    if (sampler.filter >> StaticSampler::kReductionShift == kComparisonReduction &&
        (sampler.comparison == 0 || !hasKeyword(Vocabulary::Comparison, sampler.comparison)))
        return "a comparison filter but no comparison function";
    if (!hasKeyword(Vocabulary::BorderColor, sampler.borderColor))
        return "a border colour that does not exist";
    if (std::isnan(sampler.minLod) || std::isnan(sampler.maxLod))
        return "a minLOD or maxLOD that is not a number";
    return unknownFlags(Vocabulary::SamplerFlags, sampler.flags) != 0 ? "a flag that does not exist" : "";
}

class Checker {
public:
    Checker(const RootSignature& signature, std::string_view name) : signature_(signature), name_(name) {}

    std::vector<Finding> check() {
        checkFlags();
        checkSize();
        for (size_t index = 0; index < signature_.parameters.size(); ++index)
            checkParameter(signature_.parameters[index], index);
        std::vector<RootBinding> bindings = bindingsOf(signature_);
        for (const RootBinding& binding : bindings)
            checkBinding(binding);
        checkOverlaps(std::move(bindings));
        return std::move(findings_);
    }

private:
    void report(std::string_view rule, std::string_view message, std::string fix) {
        Finding& finding = findings_.emplace_back();
        finding.rule = text("root-signature-{}", rule);
        finding.message = text("In {}, {}.", name_, message);
        finding.fix = std::move(fix);
        finding.subject = name_;
    }

    static std::string describe(const RootBinding& binding) {
        return text("{} ({})", binding.label(), binding.registers.label());
    }

    void checkFlags() {
        if (const uint32_t unknown = unknownFlags(Vocabulary::RootFlags, signature_.flags))
            report("flags", text("root flags {:#x} do not exist", unknown), "Clear them.");
        else if (signature_.isLocal() && signature_.flags != kLocalRootSignature)
            report("flags",
                   "LOCAL_ROOT_SIGNATURE is combined with " +
                       keywordsForFlags(Vocabulary::RootFlags, signature_.flags & ~kLocalRootSignature),
                   "Move the other flags to the global root signature.");
    }

    void checkSize() {
        uint64_t dwords = 0;
        for (const RootParameter& parameter : signature_.parameters)
            dwords += parameter.isConstants() ? parameter.constantCount : parameter.isTable() ? 1 : 2;
        if (!signature_.isLocal() && dwords > kMaxGlobalDwords)
            report("size", text("the parameters take {} DWORDs, and {} are allowed", dwords, kMaxGlobalDwords),
                   "Move constants into a constant buffer, or root descriptors into a table.");
    }

    void checkParameter(const RootParameter& parameter, size_t index) {
        if ((parameter.flags & ~kDataFlags) != 0 || std::popcount(parameter.flags) > 1)
            report("flags",
                   text("parameter {} has flags {}", index,
                        keywordsForFlags(Vocabulary::DescriptorFlags, parameter.flags)),
                   "Give a root descriptor at most one flag, a DATA one.");
        const auto isOfOtherHeap = [&](const DescriptorRange& range) {
            return (range.registers.resourceClass == ResourceClass::Sampler) != parameter.isSamplerTable();
        };
        if (std::ranges::any_of(parameter.ranges, isOfOtherHeap))
            report("mixed-table", text("the table in parameter {} mixes samplers with other descriptors", index),
                   "Give the samplers a table of their own.");
    }

    void checkBinding(const RootBinding& binding) {
        if (binding.registers.space >= kFirstReservedSpace)
            report("space", describe(binding) + " is in a space that the system reserves",
                   "Use a space below 0xFFFFFFF0.");
        if (signature_.isLocal() && binding.visibility != Visibility::All && binding.range == 0)
            report("visibility", describe(binding) + " is visible to one stage only, which a local one cannot be",
                   "Use SHADER_VISIBILITY_ALL.");
        if (binding.kind == RootBinding::Kind::Range)
            checkRange(binding, signature_.parameters[binding.parameter].ranges[binding.range]);
        if (binding.kind != RootBinding::Kind::StaticSampler)
            return;
        if (const std::string_view fault = samplerFault(signature_.staticSamplers[binding.parameter]); !fault.empty())
            report("sampler", text("{} has {}", describe(binding), fault), "Correct that argument.");
    }

    void checkRange(const RootBinding& binding, const DescriptorRange& range) {
        const RegisterRange& registers = range.registers;
        if (registers.count == 0)
            report("range", describe(binding) + " has no descriptors", "Remove it, or raise numDescriptors.");
        else if (binding.tableOffset >= kRegisterCount)
            report("range", describe(binding) + " is appended after an unbounded range",
                   "Put the unbounded range last, or give this one an offset.");
        else if (!registers.isUnbounded() &&
                 (registers.end() > kRegisterCount || binding.tableOffset + registers.count > kRegisterCount))
            report("range", describe(binding) + " has registers or offsets that overflow 32 bits",
                   "Lower numDescriptors, or make it unbounded.");
        if (const std::string_view fault = rangeFlagFault(range); !fault.empty())
            report("flags", text("{} has {}", describe(binding), fault), "Remove the flag.");
    }

    /// In register order, a binding that overlaps any earlier one of a visibility overlaps the one that reaches
    /// furthest.
    void checkOverlaps(std::vector<RootBinding> bindings) {
        std::ranges::stable_sort(bindings, {}, [](const RootBinding& binding) {
            return std::tuple(binding.registers.resourceClass, binding.registers.space, binding.registers.first);
        });
        std::array<const RootBinding*, kVisibilityCount> furthest = {};
        for (const RootBinding& binding : bindings) {
            const auto clash = std::ranges::find_if(furthest, [&](const RootBinding* other) {
                return other && other->registers.overlaps(binding.registers) &&
                       (other->visibility == binding.visibility || other->visibility == Visibility::All ||
                        binding.visibility == Visibility::All);
            });
            if (clash != furthest.end())
                report("overlap", text("{} overlaps {}", describe(binding), describe(**clash)),
                       "Bind each register once for each stage.");
            const RootBinding*& leader = furthest[static_cast<size_t>(binding.visibility)];
            if (binding.registers.count != 0 && !(leader && leader->registers.contains(binding.registers)))
                leader = &binding;
        }
    }

    const RootSignature& signature_;
    std::string_view name_;
    std::vector<Finding> findings_;
};

}  // namespace

std::string RootBinding::label() const {
    if (kind == Kind::StaticSampler)
        return text("static sampler {}", parameter);
    return kind == Kind::Range ? text("parameter {}, range {}", parameter, range) : text("parameter {}", parameter);
}

std::vector<RootBinding> bindingsOf(const RootSignature& signature) {
    using Kind = RootBinding::Kind;
    std::vector<RootBinding> bindings;
    for (size_t index = 0; index < signature.parameters.size(); ++index) {
        const RootParameter& parameter = signature.parameters[index];
        if (!parameter.isTable())
            bindings.push_back({parameter.isConstants() ? Kind::Constants : Kind::Descriptor, index, 0,
                                parameter.registers(), parameter.visibility});
        const std::vector<uint64_t> offsets = rangeOffsets(parameter);
        for (size_t range = 0; range < offsets.size(); ++range)
            bindings.push_back(
                {Kind::Range, index, range, parameter.ranges[range].registers, parameter.visibility, offsets[range]});
    }
    for (size_t index = 0; index < signature.staticSamplers.size(); ++index) {
        const StaticSampler& sampler = signature.staticSamplers[index];
        bindings.push_back({Kind::StaticSampler, index, 0, sampler.registers(), sampler.visibility});
    }
    return bindings;
}

RegisterRange registersOf(const dxil::Resource& resource) {
    return {resource.resourceClass(), resource.space, resource.lowerBound, resource.count};
}

std::optional<BindingMatch> findBinding(const RootSignature& signature, const RegisterRange& wanted, Stage stage) {
    using Fit = BindingMatch::Fit;
    if (wanted.first == dxil::Resource::kUnassigned)
        return std::nullopt;
    const StageAccess access = accessOf(stage);
    RegisterRange needed = wanted;
    if (needed.isUnbounded())
        needed.count = 1;

    std::optional<BindingMatch> best;
    for (const RootBinding& binding : bindingsOf(signature)) {
        if (!binding.registers.overlaps(needed))
            continue;
        const bool isVisible = (binding.visibility == Visibility::All || binding.visibility == access.visibility) &&
                               (signature.flags & access.denyFlag) == 0;
        const Fit fit = !isVisible ? Fit::Hidden : binding.registers.contains(needed) ? Fit::Whole : Fit::Partial;
        if (!best || fit < best->fit)
            best = BindingMatch{fit, binding};
    }
    return best;
}

std::string_view rootDescriptorObstacle(const dxil::ResourceShape& shape) {
    if (dxil::isTexture(shape.kind))
        return "a texture";
    if (shape.kind == dxil::ResourceKind::TypedBuffer || shape.kind == dxil::ResourceKind::TBuffer)
        return "a typed buffer";
    return shape.hasCounter ? "a UAV with a counter" : "";
}

std::vector<Finding> checkRootSignature(const RootSignature& signature, std::string_view name) {
    return Checker(signature, name).check();
}

}  // namespace dxlens::rootsig
