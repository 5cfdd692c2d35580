#include "core/dxil/wide_components.h"

#include "core/dxil/calls.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::dxil {

bool mayHaveWideComponents(const ResourceShape& shape) {
    return shape.kind <= ResourceKind::TypedBuffer && (shape.componentCount == 1 || shape.componentCount == 2) &&
           !isFloat(shape.elementType) && bitWidth(shape.elementType) >= 32;
}

bool accessesWideComponents(const ir::Module& module, ir::ValueId call, const ResourceShape& shape) {
    if (!mayHaveWideComponents(shape))
        return false;
    const OpCall access(module, call);
    if (access.is(OpFamily::Atomic))
        return module.typeOf(call).bits == 64;
    if (!access.has(kConvertsFormat))
        return false;
    if (access.has(kWritesResource)) {
        // A store always has four values, and DXC repeats the first in place of those that the element lacks.
        const llvm::ArrayRef<ir::ValueId> values = access.range(OpRole::Value, 4);
        return llvm::any_of(values.drop_front(shape.componentCount),
                            [&](ir::ValueId value) { return value != values.front() && !module[value].isUndef(); });
    }
    return llvm::any_of(module.users(call), [&](ir::ValueId user) {
        const ir::Value& read = module[user];
        return read.is(ir::Op::ExtractValue) && read.indices.front() >= shape.componentCount &&
               read.indices.front() < 4;
    });
}

}  // namespace dxlens::dxil
