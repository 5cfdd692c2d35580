#include "core/diff/fingerprints.h"

#include "core/dxil/signature_access.h"
#include "core/ir/cfg.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>
#include <unordered_map>

namespace dxlens::diff {
namespace {

constexpr auto kOwn = static_cast<size_t>(Detail::Own);
constexpr auto kComplete = static_cast<size_t>(Detail::Complete);

/// Unlike llvm::hash_combine, the same in every process, so that ties always fall the same way.
template <class... Parts>
uint64_t mix(Parts... parts) {
    const std::array<uint64_t, sizeof...(Parts)> words{static_cast<uint64_t>(parts)...};
    return llvm::xxh3_64bits(llvm::ArrayRef(reinterpret_cast<const uint8_t*>(words.data()), sizeof(words)));
}

uint64_t ofText(llvm::StringRef characters) {
    return llvm::xxh3_64bits(characters);
}

}  // namespace

bool commutes(ir::Op op) {
    using enum ir::Op;
    return op == Add || op == FAdd || op == Mul || op == FMul || op == And || op == Or || op == Xor;
}

Fingerprinter::Fingerprinter(const dxil::Shader& shader)
    : shader_(shader), module_(shader.module), types_(module_.types.size()), values_(module_.valueCount()) {
    for (const dxil::EntryPoint& entry : shader.entries)
        for (const ir::FunctionId function : functionsOf(shader, entry))
            entries_.try_emplace(function, &entry);

    // A resource's global is known by its binding, and any other by its contents and its rank among its equals.
    llvm::DenseMap<ir::ValueId, const dxil::Resource*> resources;
    for (const dxil::Resource& resource : shader.resources)
        resources[resource.global] = &resource;
    std::unordered_map<uint64_t, uint32_t> ranks;
    for (const ir::ValueId global : module_.globals()) {
        uint64_t hash = mix(ofType(module_[global].type), module_.global(global).isConstant);
        for (const ir::ValueId initializer : module_[global].operands)
            hash = mix(hash, ofConstant(initializer));
        if (const dxil::Resource* resource = resources.lookup(global))
            hash = mix(ofText(resource->binding()),
                       resource->lowerBound == dxil::Resource::kUnassigned ? ofText(resource->name) : 0);
        values_[global.index][kOwn] = mix(hash, ranks[hash]++);
    }
}

uint64_t Fingerprinter::ofType(ir::TypeId id) {
    if (!id || types_[id.index] != 0)
        return id ? types_[id.index] : 0;
    const ir::Type& type = module_[id];
    uint64_t hash = mix(type.kind, type.bits, type.addressSpace, type.count, type.isPacked, ofType(type.element));
    for (const ir::TypeId member : type.members)
        hash = mix(hash, ofType(member));
    return types_[id.index] = hash;
}

uint64_t Fingerprinter::ofConstant(ir::ValueId id) {
    uint64_t& known = values_[id.index][kOwn];
    const ir::Value& value = module_[id];
    if (known != 0 || value.kind == ir::ValueKind::Global)
        return known;
    if (value.kind == ir::ValueKind::Function)
        return known = ofText(module_.nameOf(id));
    uint64_t hash = mix(value.kind, value.op, value.predicate, value.flags, ofType(value.type), value.bits);
    for (const ir::ValueId operand : value.operands)
        hash = mix(hash, ofConstant(operand));
    return known = hash;
}

uint64_t Fingerprinter::ofNode(ir::MetadataId id, unsigned depth) {
    if (!id)
        return 0;
    const ir::Metadata& node = module_[id];
    uint64_t hash = node.value && module_[node.value].isConstant() ? ofConstant(node.value) : ofText(node.string);
    if (depth > 0)
        for (const ir::MetadataId operand : node.operands)
            hash = mix(hash, ofNode(operand, depth - 1));
    return hash;
}

uint64_t Fingerprinter::shapeOf(ir::ValueId id) {
    const ir::Value& value = module_[id];
    const dxil::DxOp op = dxil::opcodeOf(module_, id);
    // The name of a dx.op function adds only its overload, in which a struct's name may have any suffix.
    const uint64_t callee = value.callee && op == dxil::DxOp::None ? ofText(module_.nameOf(value.callee)) : 0;
    return mix(value.op, op, callee, ofType(value.type));
}

uint64_t Fingerprinter::ofFixedOperand(ir::ValueId user, size_t position) {
    constexpr size_t kElementOperand = 1;
    constexpr size_t kClassOperand = 1;
    constexpr size_t kIdOperand = 2;
    const auto& operands = module_[user].operands;
    if (position == kElementOperand && entry_) {
        if (const std::optional<dxil::SignatureAccess> access = dxil::signatureAccess(module_, user, entry_->stage)) {
            const dxil::SignatureElement& element = entry_->signature(access->signature)[access->element];
            return mix(ofText(llvm::StringRef(element.semantic).upper()), element.indices.front(), element.stream);
        }
    }
    if (position == kIdOperand && dxil::opcodeOf(module_, user) == dxil::DxOp::CreateHandle) {
        const auto resourceClass = static_cast<dxil::ResourceClass>(module_[operands[kClassOperand]].bits);
        return ofText(shader_.findResource(resourceClass, module_[operands[kIdOperand]].bits)->binding());
    }
    return ofConstant(operands[position]);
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
    uint64_t own = mix(line.hash(Detail::Shape), flags & ~ir::kTailCall, value.predicate, value.atomicOp,
                       value.ordering, value.alignment, value.targets.size(), operands[kOwn]);
    for (const uint32_t index : value.indices)
        own = mix(own, index);
    for (const ir::Attachment& attachment : module_.attachments(id))
        if (const std::string& kind = module_.metadata.kindNames[attachment.kind];
            kind.starts_with("dx.") && !kind.starts_with("dx.dbg") && kind != "dx.temp")
            own += mix(ofText(kind), ofNode(attachment.node, 1));
    for (size_t detail = kOwn; detail < kDetailCount; ++detail)
        line.hashes[detail] = mix(own, operands[detail]);
    line.inputs = mix(ofType(value.type), operands[kComplete]);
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
            if (!module_[id].callee || !module_.nameOf(module_[id].callee).starts_with("llvm.dbg."))
                lines.push_back(lineOf(id));
        // A label is known by the code behind it.
        for (size_t detail = kOwn + 1; detail < kDetailCount; ++detail)
            lines[label].hashes[detail] = mix(lines[label + 1].hashes[detail]);
    }
    return lines;
}

}  // namespace dxlens::diff
