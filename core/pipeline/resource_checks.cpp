#include "core/pipeline/resource_checks.h"

#include "core/dxil/calls.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace dxlens::pipeline {
namespace {

using dxil::ConstantRead;
using dxil::ResourceClass;
using rootsig::BindingMatch;
using rootsig::RootBinding;

constexpr uint32_t kConstantBytes = 4;

Finding fault(std::string rule, const ResourceUse& use, const RootView& root, std::string message, std::string fix) {
    return {.rule = std::move(rule),
            .file = use.facts.shader().path,
            .message = std::move(message),
            .fix = std::move(fix),
            .subject = use.resource().displayName(),
            .otherFile = root.path};
}

/// "albedo (t2), which the pixel shader uses"
std::string mention(const ResourceUse& use) {
    const std::string registers = rootsig::registersOf(use.resource()).label();
    const std::string& name = use.resource().name;
    return text("{}, which {} uses", name.empty() ? registers : text("{} ({})", name, registers), use.user);
}

/// The clause of HLSL's root signature language for a range that holds the resource.
std::string rangeClause(const dxil::Resource& resource) {
    constexpr std::array<std::string_view, 4> kClauses = {"SRV", "UAV", "CBV", "Sampler"};
    std::string clause = text("{}({}{}", kClauses[static_cast<size_t>(resource.resourceClass())],
                              dxil::registerLetter(resource.resourceClass()), resource.lowerBound);
    if (resource.count != 1)
        clause += ", numDescriptors=" +
                  (resource.count == dxil::Resource::kUnbounded ? "unbounded" : std::to_string(resource.count));
    if (resource.space != 0)
        clause += text(", space={}", resource.space);
    return clause + ')';
}

Finding unbound(const ResourceUse& use, const RootView& root) {
    const dxil::Resource& resource = use.resource();
    std::string fix = text("Add DescriptorTable({}) to the root signature.", rangeClause(resource));
    for (const RootBinding& binding : rootsig::bindingsOf(root.signature)) {
        rootsig::RegisterRange moved = binding.registers;
        moved.space = resource.space;
        const auto isBoundByIt = [&](const dxil::Resource& other) {
            return binding.registers.overlaps(rootsig::registersOf(other));
        };
        if (moved.contains(rootsig::registersOf(resource)) &&
            llvm::none_of(use.facts.shader().resources, isBoundByIt)) {
            fix += text(" If {} is meant for it, move that from space {} to space {}.", binding.label(),
                        binding.registers.space, resource.space);
            break;
        }
    }
    return fault("root-unbound", use, root, text("{}, is bound nowhere in {}.", mention(use), root.name),
                 std::move(fix));
}

Finding hidden(const ResourceUse& use, const RootView& root, const RootBinding& binding) {
    rootsig::RootSignature undenied = root.signature;
    undenied.flags = 0;
    const bool isDenied = findBinding(undenied, rootsig::registersOf(use.resource()), use.facts.shader().stage)->fit !=
                          BindingMatch::Fit::Hidden;
    return fault("root-visibility", use, root,
                 text("{}, is hidden from that stage by {} of {} in {}.", mention(use),
                      isDenied ? "a DENY flag, in spite" : "the visibility", binding.label(), root.name),
                 isDenied ? "Remove the stage's DENY_*_SHADER_ROOT_ACCESS flag."
                          : "Give it visibility=SHADER_VISIBILITY_ALL, or add a parameter for this stage.");
}

/// The user's reads of a constant buffer.
std::vector<ConstantRead> readsBy(const ResourceUse& use) {
    const ConstantReads& all = use.facts.constantReads();
    std::vector<ConstantRead> reads;
    for (const ir::FunctionId function : use.functions)
        if (const auto found = all.find({function, use.index}); found != all.end())
            llvm::append_range(reads, found->second);
    return reads;
}

Finding overrun(const ResourceUse& use, const RootView& root, const RootBinding& binding,
                std::vector<ConstantRead> beyond) {
    std::ranges::stable_sort(beyond, {}, &ConstantRead::offset);
    std::vector<std::string> members;
    for (const ConstantRead& read : beyond) {
        std::string member = use.facts.memberAt(use.index, *read.offset);
        if (member.empty())
            member = text("byte {}", *read.offset);
        if (members.empty() || members.back() != member)
            members.push_back(std::move(member));
    }
    const uint64_t end = *beyond.back().offset + beyond.back().load.scalarBytes;
    const uint64_t count = root.signature.parameters[binding.parameter].constantCount;
    Finding finding = fault(
        "root-constants-overrun", use, root,
        text("{} is read at {}, up to byte {}, by {}, but {} in {} has only {}.", use.resource().displayName(),
             listed(members), end, use.user, binding.label(), root.name, counted(count, "root constant")),
        text("Raise num32BitConstants to {}, or bind the buffer as a CBV.", llvm::divideCeil(end, kConstantBytes)));
    finding.instruction = beyond.front().instruction;
    return finding;
}

Finding computedIndex(const ResourceUse& use, const RootView& root, ir::ValueId read) {
    Finding finding = fault("root-constants-indexed", use, root,
                            text("{} is made of root constants, which {} reads with a computed index.",
                                 use.resource().displayName(), use.user),
                            "Use constant indices only, or bind the buffer as a CBV.");
    finding.severity = Severity::Warning;
    finding.instruction = read;
    return finding;
}

Findings checkRootConstants(const ResourceUse& use, const RootView& root, const RootBinding& binding,
                            UncheckedList& unchecked) {
    for (const ir::FunctionId function : use.functions)
        if (use.facts.constantReads().contains({function, kUntracedBuffer}))
            unchecked.add("Some reads of constants cannot be traced to their buffer, so they were not compared with "
                          "the number of root constants.",
                          use.facts.shader().path);
    const uint64_t sizeBytes = uint64_t{kConstantBytes} * root.signature.parameters[binding.parameter].constantCount;
    std::vector<ConstantRead> beyond;
    ir::ValueId indexed;
    for (const ConstantRead& read : readsBy(use)) {
        if (!read.offset)
            indexed = read.instruction;
        else if (*read.offset + read.load.scalarBytes > sizeBytes)
            beyond.push_back(read);
    }
    Findings findings;
    if (!beyond.empty())
        findings.push_back(overrun(use, root, binding, std::move(beyond)));
    if (indexed)
        findings.push_back(computedIndex(use, root, indexed));
    return findings;
}

/// The compiler makes $Globals, so its user knows it only by the variables that landed there, and cannot give it a
/// register in the source.
void blameLooseVariables(Finding& finding, const ResourceUse& use, const std::string& otherCure) {
    if (use.resource().name != "$Globals")
        return;
    const std::vector<std::string> variables = use.facts.variablesOf(use.index);
    const std::string names = variables.empty() ? "global variables" : listedBriefly(variables);
    finding.message += text(" The compiler makes $Globals of what is declared outside any cbuffer and without "
                            "`static`: {}.",
                            names);
    finding.fix =
        text("Declare {} `static const` if the source gives the value. If the application does, {}", names, otherCure);
}

Findings checkBinding(const ResourceUse& use, const RootView& root, const std::optional<BindingMatch>& match,
                      UncheckedList& unchecked) {
    const dxil::Resource& resource = use.resource();
    if (!match)
        return {unbound(use, root)};

    const RootBinding& binding = match->binding;
    if (match->fit == BindingMatch::Fit::Hidden)
        return {hidden(use, root, binding)};
    if (match->fit == BindingMatch::Fit::Partial)
        return {
            fault("root-range", use, root,
                  text("{}, does not fit its range: {} in {} has only {}.", mention(use), binding.label(), root.name,
                       binding.registers.label()),
                  text("An array must lie inside one range: widen it, or give the array {}.", rangeClause(resource)))};
    if (binding.kind == RootBinding::Kind::Constants)
        return checkRootConstants(use, root, binding, unchecked);
    const std::string_view obstacle = rootsig::rootDescriptorObstacle(resource.shape);
    if (binding.kind == RootBinding::Kind::Descriptor && !obstacle.empty())
        return {fault("root-descriptor", use, root,
                      text("{}, is {}, which no root descriptor such as {} in {} can stand for.", mention(use),
                           obstacle, binding.label(), root.name),
                      text("Bind it with DescriptorTable({}).", rangeClause(resource)))};
    return {};
}

}  // namespace

Findings checkResource(const ResourceUse& use, const RootView& root, const std::optional<BindingMatch>& match,
                       UncheckedList& unchecked) {
    if (std::optional<Finding> unassigned = checkAssignment(use)) {
        unassigned->otherFile = root.path;
        return {std::move(*unassigned)};
    }
    Findings findings = checkBinding(use, root, match, unchecked);
    for (Finding& finding : findings)
        blameLooseVariables(finding, use, "mend the binding. " + finding.fix);
    return findings;
}

std::optional<Finding> checkAssignment(const ResourceUse& use) {
    const dxil::Resource& resource = use.resource();
    if (resource.lowerBound != dxil::Resource::kUnassigned && resource.space != dxil::Resource::kUnassigned)
        return std::nullopt;
    Finding finding{.rule = "resource-unassigned",
                    .file = use.facts.shader().path,
                    .message = text("{}, which {} uses, has no register, so no root signature can bind it.",
                                    resource.displayName(), use.user),
                    .fix = text("Declare it with register({}0), or compile with -auto-binding-space 0.",
                                dxil::registerLetter(resource.resourceClass())),
                    .subject = resource.displayName()};
    blameLooseVariables(finding, use, "use a cbuffer that has a register.");
    return finding;
}

bool indexesHeaps(const dxil::Shader& shader) {
    return shader.has(dxil::ShaderFlag::ResourceHeapIndexing) || shader.has(dxil::ShaderFlag::SamplerHeapIndexing);
}

Findings checkHeapIndexing(const dxil::Shader& shader, llvm::ArrayRef<ir::FunctionId> functions, std::string_view user,
                           const RootView& root) {
    if (!indexesHeaps(shader))
        return {};
    Findings findings;
    uint32_t flags = root.signature.flags;
    for (const ir::ValueId call : dxil::collectCalls(shader.module, functions, dxil::DxOp::CreateHandleFromHeap)) {
        const bool isSampler = dxil::OpCall(shader.module, call).constant(dxil::OpRole::IsSamplerHeap) == 1;
        const uint32_t flag = isSampler ? rootsig::kSamplerHeapIndexed : rootsig::kResourceHeapIndexed;
        if ((flags & flag) != 0)
            continue;
        flags |= flag;
        const std::string heap = isSampler ? "SamplerDescriptorHeap" : "ResourceDescriptorHeap";
        findings.push_back(
            {.rule = "root-heap-flag",
             .file = shader.path,
             .message = text("{} is indexed by {}, but {} does not allow that.", heap, user, root.name),
             .fix = text("Add RootFlags({}_HEAP_DIRECTLY_INDEXED).", isSampler ? "SAMPLER" : "CBV_SRV_UAV"),
             .subject = heap,
             .otherFile = root.path,
             .instruction = call});
    }
    return findings;
}

}  // namespace dxlens::pipeline
