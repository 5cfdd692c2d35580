#pragma once

#include "core/signature/masks.h"

#include <bitset>

// The dependency map of LLVM's DirectX back end: every output that is written depends on every input that is read.
namespace dxlens::signature {

using ScalarSet = std::bitset<dxil::kSignatureRows * dxil::kSignatureColumns>;

/// The scalars that a stream's code reads (of an input) or writes (of an output). A column that is used in one row of
/// an element counts in all its rows.
ScalarSet usedScalars(const dxil::EntryPoint& entry, const EntryUse& uses, dxil::SignatureKind kind,
                      uint32_t stream = 0);

/// [4 * input vectors, 4 * output vectors, one mask of outputs for each input scalar]. Further streams and patch
/// constants follow in the order of `dx.viewIdState`, each as a count and a table. There are no ViewID masks.
std::vector<uint32_t> conservativeState(const dxil::Shader& shader, const dxil::EntryPoint& entry);

}  // namespace dxlens::signature
