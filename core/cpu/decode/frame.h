#pragma once

#include "core/cpu/decode/order.h"
#include "core/cpu/decode/types.h"
#include "core/cpu/launch.h"
#include "core/cpu/ops/ops.h"

namespace dxlens::cpu::decode {

/// What all functions of one `Code` share. After a refusal the work goes on with empty operands, and soon ends.
struct Unit {
    Unit(Launch& launch, Code& code, const CompileOptions& options);

    template <class... Args>
    void refuse(std::format_string<const Args&...> pattern, const Args&... arguments) {
        if (refusal.empty())
            refusal = text(pattern, arguments...);
    }
    /// Also refuses code that has grown too large.
    bool hasFailed();

    const Types& typesOf(const dxil::Shader& shader) { return types.try_emplace(&shader, shader).first->second; }
    /// Gives a pointer to it. `initial` may be empty.
    Operand addVariable(Variable variable, llvm::ArrayRef<uint8_t> initial);

    Launch& launch;
    Code& code;
    const CompileOptions& options;
    bool watchesInstructions;
    StepWriter writer;
    std::vector<const rootsig::RootSignature*> signatures;
    std::map<const dxil::Shader*, Types> types;
    std::map<std::pair<const dxil::Shader*, ir::FunctionId>, Order> orders;
    llvm::DenseMap<std::pair<const dxil::Shader*, ir::ValueId>, Operand> constants;
    uint32_t depth = 0;
    std::string refusal;
};

/// One inlined call of a function. blocks.cpp has its control flow, values.cpp its instructions, and calls.cpp its
/// calls.
class Frame {
public:
    Frame(Unit& unit, const dxil::Shader& shader, ir::FunctionId function);

    /// Appends its blocks, and gives its result. All but the entry point leave a block open for their caller.
    Operand decode(llvm::ArrayRef<Operand> arguments, bool isEntry);

private:
    using Operands = llvm::SmallVector<Operand, 12>;

    /// The first block that can leave a loop, whose branch has the loop's own line.
    ir::BlockId loopTestOf(ir::BlockId head) const;
    void openBlock(ir::BlockId source = {});
    /// Gives its position.
    size_t closeBlock(Block::Exit exit);
    /// Ends the block, and goes on in the next.
    Block& splitBlock(Block::Exit exit);
    void decodeBlock(ir::BlockId block);
    void decodeTerminator(ir::BlockId block);
    /// `label` is a position among the order's items; the one after them is the caller's.
    void addEdge(size_t from, uint32_t label, uint32_t firstStep, uint64_t caseValue = 0);
    void copyPhis(ir::BlockId from, ir::BlockId to);
    Operand& phiOf(ir::ValueId id);
    /// For an observer of instructions.
    void announce(ir::ValueId id, const Operand& result, llvm::ArrayRef<Operand> operands = {});

    Operand typeOf(ir::TypeId type);
    Operand operandOf(ir::ValueId id);
    Operands operandsOf(const ir::Value& value);
    Operand constantOf(ir::ValueId id);
    Operand addressOf(ir::ValueId global);
    Operand decodeValue(ir::ValueId id, llvm::ArrayRef<Operand> operands);
    Operand decodeAddress(const ir::Value& value, llvm::ArrayRef<Operand> operands);
    Operand decodeAccess(const ir::Value& value, llvm::ArrayRef<Operand> operands);
    Operand decodeParts(const ir::Value& value, llvm::ArrayRef<Operand> operands);
    Operand isEqual(const Operand& index, uint32_t number);

    /// A library gives its static variables their first values in functions of its own.
    void runConstructors();
    Operand decodeCall(ir::ValueId id, llvm::ArrayRef<Operand> operands);
    Operand callFunction(const ir::Value& value, llvm::ArrayRef<Operand> operands);
    Operand decodeOperation(Call call);
    Operand decodeResourceOperation(Call call);
    Operand decodeHandle(const Call& call);
    void decodeBarrier(ir::ValueId id);
    /// `resource` is null for a heap.
    Operand handleAt(ResourceBinding binding, const Operand& element);
    Operand declaredHandle(const dxil::Resource* resource, const Operand& element, bool isNonUniform);
    /// From a load of a library's global.
    Operand loadedHandle(const dxil::Resource& resource, const ir::Value& load);
    uint32_t addShape(HandleShape shape);

    Unit& unit_;
    Code& code_;
    StepWriter& writer_;
    const dxil::Shader& shader_;
    const ir::Module& module_;
    const Types& types_;
    ir::FunctionId function_;
    const Order* order_ = nullptr;
    bool isEntry_ = false;
    Operand result_;
    llvm::DenseMap<ir::ValueId, Operand> values_;
    std::vector<std::pair<size_t, size_t>> labelled_;  ///< the edges, by block, whose targets are still labels
};

}  // namespace dxlens::cpu::decode
