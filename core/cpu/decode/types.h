#pragma once

#include "core/cpu/code.h"
#include "core/ir/data_layout.h"

namespace dxlens::cpu::decode {

/// How one shader's types lie in rows and in memory.
class Types {
public:
    /// No value has more rows, and no variable more bytes.
    static constexpr uint32_t kMaxRows = 1 << 16;
    static constexpr uint32_t kMaxBytes = 1 << 24;

    explicit Types(const dxil::Shader& shader);

    /// Its `rows` are past kMaxRows for a type that is too large.
    const Operand& operator[](ir::TypeId type) const { return operands_[type.index]; }
    /// Past kMaxBytes likewise.
    uint32_t bytesOf(ir::TypeId type) const;
    uint32_t offsetOf(ir::TypeId aggregate, uint64_t part) const;
    /// The rows before a part of an aggregate, and that part's type.
    std::pair<uint32_t, ir::TypeId> partAt(ir::TypeId type, llvm::ArrayRef<uint32_t> indices) const;
    /// One for each row.
    llvm::SmallVector<MemoryPart, 1> layoutOf(ir::TypeId type) const;
    /// Whatever in the constant is no plain number counts as zero.
    std::vector<uint8_t> bytesOfConstant(ir::ValueId constant) const;
    /// The resource that a global of a library stands for, or null.
    const dxil::Resource* resourceAt(ir::ValueId global) const;

private:
    void addParts(ir::TypeId type, uint32_t offset, llvm::SmallVectorImpl<MemoryPart>& parts) const;

    const dxil::Shader& shader_;
    const ir::Module& module_;
    ir::DataLayout layout_;
    std::vector<Operand> operands_;
    std::vector<bool> isResource_;
};

inline constexpr Operand kPointerType{.rows = 2};

}  // namespace dxlens::cpu::decode
