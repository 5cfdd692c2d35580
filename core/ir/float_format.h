#pragma once

#include "core/ir/types.h"

#include <llvm/ADT/APFloat.h>

namespace dxlens::ir {

inline const llvm::fltSemantics& formatOf(const Type& type) {
    if (type.bits == 16)
        return llvm::APFloat::IEEEhalf();
    return type.bits == 32 ? llvm::APFloat::IEEEsingle() : llvm::APFloat::IEEEdouble();
}

}  // namespace dxlens::ir
