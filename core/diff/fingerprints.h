#pragma once

#include "core/diff/contents.h"
#include "core/dxil/shader.h"

namespace dxlens::diff {

/// Hashes of an instruction that leave out numbers and names, from the least to the most context.
enum class Detail : uint8_t {
    Shape,     ///< the operation and its type
    Own,       ///< also its flags and constant operands
    Near,      ///< also the Own hashes of its other operands
    Wide,      ///< also their Near hashes
    Complete,  ///< all that it is computed from, back to the phis
};
inline constexpr size_t kDetailCount = 5;

/// A block's label, or an instruction.
struct Line {
    ir::BlockId block;
    ir::ValueId instruction;  ///< none for a label
    std::array<uint64_t, kDetailCount> hashes{};
    uint64_t inputs = 0;  ///< the type and operands alone: equal where only the operation was changed

    uint64_t hash(Detail detail) const { return hashes[static_cast<size_t>(detail)]; }
};

/// Turns the functions of one shader into lines whose hashes can be compared with another shader's.
class Fingerprinter {
public:
    explicit Fingerprinter(const dxil::Shader& shader);

    const ir::Module& module() const { return module_; }
    /// A variable goes by the number of its pair, so that its users stay the same when its contents change.
    void identify(ir::ValueId global, size_t pair) { contents_.identify(global, mix(pair)); }
    uint64_t ofConstant(ir::ValueId id) { return contents_.ofConstant(id); }

    /// In reverse post-order, so that the order of blocks in the file is no difference. Debug calls are left out.
    std::vector<Line> linesOf(ir::FunctionId function);

private:
    uint64_t ofAttributes(ir::AttributesId id);
    uint64_t shapeOf(ir::ValueId id);
    /// An element's or resource's ID stands for what it names, so that renumbering them changes nothing.
    uint64_t ofFixedOperand(ir::ValueId user, size_t position);
    Line lineOf(ir::ValueId id);

    const dxil::Shader& shader_;
    const ir::Module& module_;
    const dxil::EntryPoint* entry_ = nullptr;
    llvm::DenseMap<ir::FunctionId, const dxil::EntryPoint*> entries_;
    Contents contents_;
    llvm::DenseMap<const dxil::Resource*, uint64_t> resources_;
    llvm::DenseMap<ir::AttributesId, uint64_t> attributes_;
    std::vector<std::array<uint64_t, kDetailCount>> values_;
};

/// "dx.op.traceRay" for "dx.op.traceRay.struct.Payload", since the names of structs are no difference.
std::string_view withoutStructOverload(std::string_view function);

/// Whether the order of the two operands is no difference.
bool commutes(ir::Op op);

}  // namespace dxlens::diff
