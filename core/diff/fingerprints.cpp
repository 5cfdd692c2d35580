#include "core/diff/fingerprints.h"

#include "core/diff/globals.h"
#include "core/dxil/signature_access.h"
#include "core/ir/cfg.h"

#include "core/ir/debug_info.h"
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>
#include <unordered_map>

namespace dxlens::diff {
namespace {

constexpr auto kOwn = static_cast<size_t>(Detail::Own);
constexpr auto kComplete = static_cast<size_t>(Detail::Complete);

}  // namespace

std::string_view withoutStructOverload(std::string_view function) {
    constexpr std::string_view kPrefix = "dx.op.";
    const size_t overload = function.starts_with(kPrefix) ? function.find('.', kPrefix.size()) : function.npos;
    const bool isStruct = overload != function.npos && function.find('.', overload + 1) != function.npos;
    return isStruct ? function.substr(0, overload) : function;
}

bool commutes(ir::Op op) {
    using enum ir::Op;
    return op == Add || op == FAdd || op == Mul || op == FMul || op == And || op == Or || op == Xor;
}

Fingerprinter::Fingerprinter(const dxil::Shader& shader)
    : shader_(shader), module_(shader.module), contents_(shader.module), values_(module_.valueCount()) {
    for (const dxil::EntryPoint& entry : shader.entries)
        for (const ir::FunctionId function : functionsOf(shader, entry))
            entries_.try_emplace(function, &entry);

    // A resource is known by its binding, and by its rank among those that share it.
    std::unordered_map<uint64_t, uint32_t> ranks;
    for (const dxil::Resource& resource : shader.resources) {
        const uint64_t binding = mix(ofText(resource.binding()),
                                     resource.lowerBound == dxil::Resource::kUnassigned ? ofText(resource.name) : 0);
        const uint64_t hash = resources_[&resource] = mix(binding, ranks[binding]++);
        if (resource.global)
            contents_.identify(resource.global, mix(hash, ofText(declarationOf(module_, contents_, resource.global))));
    }
}

uint64_t Fingerprinter::ofAttributes(ir::AttributesId id) {
    const auto [known, isNew] = attributes_.try_emplace(id);
    if (isNew)
        known->second = ofText(llvm::join(spelled(module_[id]), " "));
    return known->second;
}

uint64_t Fingerprinter::shapeOf(ir::ValueId id) {
    const ir::Value& value = module_[id];
    const uint64_t callee = value.callee ? ofText(withoutStructOverload(module_.nameOf(value.callee))) : 0;
    return mix(value.op, dxil::opcodeOf(module_, id), callee, contents_.ofType(value.type));
}

uint64_t Fingerprinter::ofFixedOperand(ir::ValueId user, size_t position) {
    const dxil::OpCall call(module_, user);
    const auto plays = [&](dxil::OpRole role) { return call.has(role) && call.info().positionOf(role) == position; };
    if (entry_ && plays(dxil::OpRole::Element)) {
        if (const std::optional<dxil::SignatureAccess> access = dxil::signatureAccess(module_, user, entry_->stage);
            access && access->element < entry_->signature(access->signature).size()) {
            const dxil::SignatureElement& element = entry_->signature(access->signature)[access->element];
            return mix(ofText(llvm::StringRef(element.semantic).upper()), element.indices.front(), element.stream);
        }
    }
    if (plays(dxil::OpRole::RangeId)) {
        const auto resourceClass = static_cast<dxil::ResourceClass>(module_[call[dxil::OpRole::Class]].bits);
        if (const dxil::Resource* resource =
                shader_.findResource(resourceClass, module_[call[dxil::OpRole::RangeId]].bits))
            return resources_.lookup(resource);
    }
    return ofConstant(module_[user].operands[position]);
}

Line Fingerprinter::lineOf(ir::ValueId id) {
    const ir::Value& value = module_[id];
    Line line{.block = value.block, .instruction = id, .hashes{shapeOf(id)}};
    const bool isUnordered = commutes(value.op) || value.op == ir::Op::Phi;
    std::array<uint64_t, kDetailCount> operands{};
    for (size_t position = 0; position < value.operands.size(); ++position) {
        const ir::ValueId operand = value.operands[position];
        const bool isComputed = module_[operand].isInstruction();
        const uint64_t own = isComputed ? 0 : ofFixedOperand(id, position);
        for (size_t detail = kOwn; detail < kDetailCount; ++detail) {
            // An operand that comes later, around a loop, still has zeros.
            const size_t source = detail == kComplete ? detail : detail - 1;
            const uint64_t part = isComputed && detail > kOwn ? values_[operand.index][source] : own;
            operands[detail] += mix(part, isUnordered ? 0 : position);
        }
    }

    const uint16_t flags = value.has(ir::kFast) ? value.flags | ir::kFastMathFlags : value.flags;
    uint64_t own = mix(line.hash(Detail::Shape), flags, value.predicate, value.atomicOp, value.ordering,
                       value.failureOrdering, value.alignment, value.targets.size(), operands[kOwn],
                       ofAttributes(value.attributes), contents_.ofAttachments(id));
    for (const uint32_t index : value.indices)
        own = mix(own, index);
    for (size_t detail = kOwn; detail < kDetailCount; ++detail)
        line.hashes[detail] = mix(own, operands[detail]);
    line.inputs = mix(contents_.ofType(value.type), operands[kComplete]);
    values_[id.index] = line.hashes;
    return line;
}

std::vector<Line> Fingerprinter::linesOf(ir::FunctionId function) {
    if (!function)
        return {};
    entry_ = entries_.lookup(function);
    const ir::Cfg cfg(module_, function);
    std::vector<ir::BlockId> blocks = cfg.reversePostOrder();
    const llvm::DenseSet<ir::BlockId> reached(llvm::from_range, blocks);
    llvm::copy_if(cfg.blocks(), std::back_inserter(blocks), [&](ir::BlockId id) { return !reached.contains(id); });

    std::vector<Line> lines;
    for (const ir::BlockId block : blocks) {
        const size_t label = lines.size();
        lines.push_back({.block = block});
        for (const ir::ValueId id : module_.instructions(block))
            if (!isDebugCall(module_, module_[id]))
                lines.push_back(lineOf(id));
        // A label is known by the code behind it.
        for (size_t detail = kOwn + 1; detail < kDetailCount; ++detail)
            lines[label].hashes[detail] = mix(lines[label + 1].hashes[detail]);
    }
    return lines;
}

}  // namespace dxlens::diff
