#include "core/inspect/banks.h"

#include "core/dxil/calls.h"
#include "core/inspect/layouts.h"
#include "core/ir/data_layout.h"
#include "core/ir/liveness.h"
#include "core/ir/pointers.h"

#include <set>

namespace dxlens::inspect {
namespace {

/// A number for each of the first lanes, apart from a term that all of them share.
using LaneNumbers = std::vector<int64_t>;

class LaneEvaluator {
public:
    LaneEvaluator(const ir::Module& module, std::array<uint32_t, 3> threads)
        : module_(module), threads_(threads),
          lanes_(std::min<uint64_t>(uint64_t{threads[0]} * threads[1] * threads[2], kBankCount)) {}

    /// In bytes from the start of the variable.
    std::optional<LaneNumbers> offsetsOf(ir::ValueId pointer, const ir::DataLayout& sizes) {
        LaneNumbers offsets(lanes_);
        for (const ir::ValueId step : ir::derivationOf(module_, pointer)) {
            const ir::Value& address = module_[step];
            ir::TypeId type = address.op == ir::Op::GetElementPtr ? module_[address.operands[0]].type : ir::TypeId();
            for (size_t position = 1; type && position < address.operands.size(); ++position) {
                const ir::ValueId index = address.operands[position];
                if (module_[type].isStruct()) {
                    type = module_[type].part(module_.integerOf(index).value_or(0));
                    continue;
                }
                type = module_[type].element;
                budget_ = kMostSteps;
                const std::optional<LaneNumbers> numbers = evaluate(index);
                if (!numbers)
                    return std::nullopt;
                for (size_t lane = 0; lane < lanes_; ++lane)
                    offsets[lane] += wrapped(static_cast<uint64_t>((*numbers)[lane]) * sizes.sizeOf(type));
            }
        }
        return offsets;
    }

private:
    static constexpr int kMostSteps = 64;

    static int64_t wrapped(uint64_t number) { return static_cast<int32_t>(number); }

    std::optional<LaneNumbers> threadNumbers(const dxil::OpCall& call) const {
        using dxil::DxOp;
        if (call.has(dxil::kIsUniform))
            return LaneNumbers(lanes_);
        const DxOp op = call.info().op;
        const uint64_t axis = call.constant(dxil::OpRole::Component).value_or(3);
        if (op != DxOp::FlattenedThreadIdInGroup && ((op != DxOp::ThreadId && op != DxOp::ThreadIdInGroup) || axis > 2))
            return std::nullopt;
        LaneNumbers numbers(lanes_);
        for (size_t lane = 0; lane < lanes_; ++lane)
            numbers[lane] = static_cast<int64_t>(std::array{lane % threads_[0], lane / threads_[0] % threads_[1],
                                                            lane / threads_[0] / threads_[1], lane}[axis]);
        return numbers;
    }

    std::optional<LaneNumbers> evaluate(ir::ValueId id) {
        const ir::Value& value = module_[id];
        if (module_.integerOf(id))
            return LaneNumbers(lanes_);
        if (const dxil::OpCall call(module_, id); call)
            return threadNumbers(call);
        if (budget_-- <= 0 || !value.isInstruction() || !ir::isBinary(value.op))
            return std::nullopt;
        std::optional<LaneNumbers> left = evaluate(value.operands[0]);
        const std::optional<LaneNumbers> right = left ? evaluate(value.operands[1]) : std::nullopt;
        const std::optional<uint64_t> constant = module_.integerOf(value.operands[1]);
        if (!right)
            return std::nullopt;
        for (size_t lane = 0; lane < lanes_; ++lane) {
            int64_t& number = (*left)[lane];
            if (value.op == ir::Op::Add || value.op == ir::Op::Sub)
                number = wrapped(value.op == ir::Op::Add ? number + (*right)[lane] : number - (*right)[lane]);
            else if (constant && (value.op == ir::Op::Mul || value.op == ir::Op::Shl))
                number = wrapped(static_cast<uint64_t>(number) *
                                 (value.op == ir::Op::Mul ? *constant : uint64_t{1} << (*constant & 31)));
            else if (!constant || value.op != ir::Op::Or || (number & *constant) != 0)  // else it is a sum
                return std::nullopt;
        }
        return left;
    }

    const ir::Module& module_;
    std::array<uint32_t, 3> threads_;
    size_t lanes_;
    int budget_ = 0;
};

uint32_t conflictAmong(const LaneNumbers& offsets) {
    std::array<std::set<uint32_t>, kBankCount> words;
    size_t worst = 0;
    for (const int64_t offset : offsets) {
        std::set<uint32_t>& bank = words[bankOf(static_cast<uint32_t>(offset))];
        bank.insert(static_cast<uint32_t>(offset) / 4);
        worst = std::max(worst, bank.size());
    }
    return static_cast<uint32_t>(worst);
}

}  // namespace

uint32_t worstBankConflict(const dxil::Shader& shader, ir::ValueId variable) {
    const ir::Module& module = shader.module;
    const ir::DataLayout sizes(module);
    uint32_t worst = 0;
    for (const ir::Use& use : ir::memoryUsesOf(module, variable)) {
        const ir::Value& access = module[use.instruction];
        const auto entry =
            std::ranges::find(shader.entries, module.functionOf(use.instruction), &dxil::EntryPoint::function);
        if (!(access.is(ir::Op::Load) || access.is(ir::Op::Store)) || entry == shader.entries.end())
            continue;
        if (const auto offsets = LaneEvaluator(module, entry->threads).offsetsOf(access.operands.back(), sizes);
            offsets && !llvm::all_equal(*offsets))
            worst = std::max(worst, conflictAmong(*offsets));
    }
    return worst;
}

}  // namespace dxlens::inspect
