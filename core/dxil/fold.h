#pragma once

#include "core/ir/module.h"

namespace dxlens::dxil {

/// The constant that a `dx.op` call gives, or none. It covers only ops whose result is the same on every GPU.
ir::ValueId foldOp(ir::Module& module, ir::ValueId call);

}  // namespace dxlens::dxil
