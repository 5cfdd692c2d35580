#include "core/dxil/wide_components.h"

#include "core/dxil/opcodes.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::dxil {

bool mayHaveWideComponents(const ResourceShape& shape) {
    return shape.kind <= ResourceKind::TypedBuffer && (shape.componentCount == 1 || shape.componentCount == 2) &&
           !isFloat(shape.elementType) && bitWidth(shape.elementType) >= 32;
}

bool accessesWideComponents(const ir::Module& module, ir::ValueId call, const ResourceShape& shape) {
    if (!mayHaveWideComponents(shape))
        return false;
    // A store always has four values, and DXC repeats the first in place of those that the element lacks.
    const auto storesMore = [&](size_t first) {
        const llvm::ArrayRef<ir::ValueId> operands = module[call].operands;
        return operands.size() >= first + 4 &&
               llvm::any_of(operands.slice(first, 4).drop_front(shape.componentCount),
                            [&](ir::ValueId value) { return value != operands[first] && !module[value].isUndef(); });
    };
    switch (opcodeOf(module, call)) {
    case DxOp::BufferLoad:
    case DxOp::TextureLoad:
        return llvm::any_of(module.users(call), [&](ir::ValueId user) {
            const ir::Value& read = module[user];
            return read.is(ir::Op::ExtractValue) && read.indices.front() >= shape.componentCount &&
                   read.indices.front() < 4;
        });
    case DxOp::BufferStore: return storesMore(4);
    case DxOp::TextureStore:
    case DxOp::TextureStoreSample: return storesMore(5);
    case DxOp::AtomicBinOp:
    case DxOp::AtomicCompareExchange: return module.typeOf(call).bits == 64;
    default: return false;
    }
}

}  // namespace dxlens::dxil
