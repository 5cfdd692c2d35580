#include "core/pipeline/positions.h"

#include "core/dxil/handles.h"
#include "core/dxil/signature_access.h"
#include "core/dxil/stages.h"
#include "core/support/files.h"

#include <llvm/ADT/Hashing.h>
#include <llvm/Support/MD5.h>
#include <map>

namespace dxlens::pipeline {
namespace {

/// Hashes each value by what it computes, leaving out the numbers that differ between two compilations.
class Formulas {
public:
    explicit Formulas(const dxil::Shader& shader) : shader_(shader), module_(shader.module) {
        for (const ir::ValueId id : module_.instructions(shader.entry().function))
            hashes_[id] = compute(id);
    }

    uint64_t of(ir::ValueId id) const {
        const ir::Value& value = module_[id];
        // An instruction that comes later, round a loop, counts as 0.
        return value.isInstruction()
                   ? hashes_.lookup(id)
                   : uint64_t{llvm::hash_combine(value.kind, value.kind == ir::ValueKind::Global ? 0 : value.bits)};
    }

private:
    uint64_t compute(ir::ValueId id) const {
        const ir::Value& value = module_[id];
        if (dxil::OpCall(module_, id).is(dxil::OpFamily::Handle)) {
            const dxil::HandleSource source = dxil::resolveHandle(shader_, id).sources.front();
            const uint64_t index = source.index ? of(source.index) : 0;
            if (source.kind != dxil::HandleSource::Kind::Declared)
                return index;
            const dxil::Resource& resource = shader_.resources[source.resource];
            return llvm::hash_combine(resource.resourceClass(), resource.space, resource.lowerBound, index);
        }
        if (const auto access = dxil::signatureAccess(module_, id, shader_.stage); access && !access->isStore()) {
            const dxil::SignatureElement& element = shader_.entry().signature(access->signature)[access->element];
            return llvm::hash_combine(llvm::StringRef(element.semantic).upper(),
                                      element.indices[access->row.value_or(0)], access->col,
                                      access->vertex ? of(access->vertex) : 0);
        }
        llvm::SmallVector<uint64_t> operands;
        for (const ir::ValueId operand : value.operands)
            operands.push_back(of(operand));
        // `precise` changes how DXC spells a product and a sum, so those are brought into one form.
        if (value.is(ir::Op::FMul))
            return productOf(value.operands[0], value.operands[1]);
        if (value.is(ir::Op::FAdd))
            return sumOf(operands[0], operands[1]);
        if (const dxil::OpCall call(module_, id); call && call.info().op == dxil::DxOp::FMad)
            return sumOf(productOf(call[dxil::OpRole::A], call[dxil::OpRole::B]), of(call[dxil::OpRole::C]));
        if (llvm::is_contained({ir::Op::Add, ir::Op::Mul, ir::Op::Phi}, value.op))
            llvm::sort(operands);
        return llvm::hash_combine(value.op, value.predicate, llvm::hash_combine_range(operands),
                                  llvm::hash_combine_range(value.indices));
    }

    /// In any order and grouping.
    static uint64_t sumOf(uint64_t left, uint64_t right) { return left + right; }

    uint64_t productOf(ir::ValueId left, ir::ValueId right) const {
        if (module_.floatOf(left) == 1.0 || module_.floatOf(right) == 1.0)
            return of(module_.floatOf(left) == 1.0 ? right : left);
        return llvm::hash_combine(std::min(of(left), of(right)), std::max(of(left), of(right)));
    }

    const dxil::Shader& shader_;
    const ir::Module& module_;
    llvm::DenseMap<ir::ValueId, uint64_t> hashes_;
};

struct PositionCode {
    size_t roundings = 0;
    bool mayBeReordered = false;
    bool readsResource = false;
};

PositionCode codeBehind(const ir::Module& module, std::vector<ir::ValueId> pending) {
    PositionCode code;
    llvm::DenseSet<ir::ValueId> seen;
    while (!pending.empty()) {
        const ir::ValueId id = pending.back();
        pending.pop_back();
        const ir::Value& value = module[id];
        if (!value.isInstruction() || !seen.insert(id).second)
            continue;
        llvm::append_range(pending, value.operands);
        const dxil::OpCall call(module, id);
        code.readsResource |= call.has(dxil::kReadsConstants) || call.has(dxil::kReadsResource);
        if (ir::isFloatBinary(value.op)) {
            ++code.roundings;
            code.mayBeReordered |= value.has(ir::kFast);
        } else if (call.is(dxil::OpFamily::Arithmetic) && call.has(dxil::OpRole::B) && module.typeOf(id).isFloat()) {
            code.roundings += 2;
            code.mayBeReordered |= !module.attachment(id, "dx.precise");
        }
    }
    return code;
}

/// Without a pixel shader, user data among the outputs tells that one is to come.
bool writesColor(const dxil::Shader& producer, const dxil::Shader* pixel, const FixedState& state) {
    if (pixel)
        return std::ranges::count(pixel->entry().outputs(), dxil::SemanticKind::Target, &dxil::SignatureElement::kind) >
               0;
    const bool hasUserData = std::ranges::count(producer.entry().outputs(), dxil::SemanticKind::Arbitrary,
                                                &dxil::SignatureElement::kind) > 0;
    if (state.isComplete || (state.renderTargets && state.renderTargets->empty()))
        return false;
    return hasUserData;
}

bool mayShareDepth(const PositionUse& left, const PositionUse& right) {
    return left.code != right.code &&
           (!left.depthFormat || !right.depthFormat || equalsIgnoringCase(*left.depthFormat, *right.depthFormat));
}

}  // namespace

std::optional<PositionUse> positionUseOf(std::span<const dxil::ShaderPtr> shaders, const FixedState& state) {
    const dxil::Shader* producer = nullptr;
    const dxil::Shader* pixel = nullptr;
    for (const dxil::ShaderPtr& shader : shaders)
        if (dxil::isGraphics(shader->stage))
            (shader->stage == dxil::Stage::Pixel ? pixel : producer) = shader.get();
    const std::optional<Bytes> part = producer ? producer->container.find("DXIL") : std::nullopt;
    if (!part || !producer->entry().function ||
        (state.depthFormat && targetKindOf(*state.depthFormat) != TargetKind::Depth))
        return std::nullopt;
    const ir::Module& module = producer->module;
    std::vector<dxil::SignatureAccess> stores;
    std::vector<ir::ValueId> stored;
    for (const ir::ValueId id : module.instructions(producer->entry().function)) {
        const auto access = dxil::signatureAccess(module, id, producer->stage);
        if (access && access->isStore() &&
            producer->entry().signature(access->signature)[access->element].kind == dxil::SemanticKind::Position) {
            stores.push_back(*access);
            stored.push_back(access->stored);
        }
    }
    // A full-screen triangle, or a position that is only passed on, comes out the same in any order.
    constexpr size_t kRoundingsOfTransform = 8;
    const PositionCode code = codeBehind(module, stored);
    if (!code.readsResource || code.roundings < kRoundingsOfTransform)
        return std::nullopt;
    PositionUse use = {.file = producer->path,
                       .code = llvm::MD5::hash({part->data(), part->size()}),
                       .isPrecise = !code.mayBeReordered || producer->has(dxil::ShaderFlag::DisableMathRefactoring),
                       .writesColor = writesColor(*producer, pixel, state),
                       .isGuess = !pixel && !state.isComplete && !state.renderTargets,
                       .depthFormat = state.depthFormat,
                       .store = stores.front().call};
    const Formulas formulas(*producer);
    for (const dxil::SignatureAccess& store : stores)
        use.formula += llvm::hash_combine(store.col, formulas.of(store.stored));
    return use;
}

std::vector<std::pair<size_t, Finding>> checkPositions(std::span<const std::optional<PositionUse>> uses) {
    // Two with different code are enough to find a partner for any other, so no two lists are compared in full.
    std::map<std::pair<uint64_t, bool>, std::map<std::string, std::vector<const PositionUse*>>> partners;
    for (const std::optional<PositionUse>& use : uses)
        if (use)
            if (auto& few = partners[{use->formula, use->writesColor}][use->depthFormat.value_or("")];
                few.empty() || (few.size() == 1 && few.front()->code != use->code))
                few.push_back(&*use);
    const auto partnerOf = [&](const PositionUse& use) -> const PositionUse* {
        for (const auto& [format, few] : partners[{use.formula, !use.writesColor}])
            for (const PositionUse* other : few)
                if (mayShareDepth(use, *other))
                    return other;
        return nullptr;
    };
    std::vector<std::pair<size_t, Finding>> findings;
    for (const auto [index, use] : llvm::enumerate(uses)) {
        const PositionUse* other = use && !use->isPrecise ? partnerOf(*use) : nullptr;
        if (!other)
            continue;
        findings.emplace_back(
            index,
            Finding{.severity = Severity::Warning,
                    .rule = "position-not-precise",
                    .file = use->file,
                    .message = text("SV_Position is computed as in {}, which {} {}, but is not precise. A driver may "
                                    "round the two differently, so that a depth test between them flickers.",
                                    fileName(other->file), other->isGuess ? "seems to draw" : "draws",
                                    other->writesColor ? "color" : "only depth"),
                    .fix = "Declare the output `precise float4 position : SV_Position` in both shaders.",
                    .subject = "SV_Position",
                    .otherFile = other->file,
                    .instruction = use->store});
    }
    return findings;
}

}  // namespace dxlens::pipeline
