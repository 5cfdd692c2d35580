#pragma once

#include "core/support/error.h"
#include "core/urb/access.h"
#include "core/urb/layout.h"

// Hull shaders as Intel's compiler has them just before it lowers them: LLVM IR with GenISA intrinsics.
namespace dxlens::urb {

/// Whether the module declares one of the hull intrinsics or defines one of the counts.
bool isGenIsa(const ir::Module& module);

/// A hull shader of Form::GenIsa. Attributes have no names there, so its signatures call them IN, OUT and PATCH.
/// `path` is stored, not put into errors.
Expected<dxil::Shader> shaderFromGenIsa(std::string path, ir::Module module);

/// What such a module says beyond its counts.
struct GenIsaSettings {
    DispatchMode dispatch = DispatchMode::SinglePatch;
    uint32_t headerSlots = 2;
};
GenIsaSettings genIsaSettings(const ir::Module& module);

/// One access for each intrinsic, in layout order.
std::vector<Access> genIsaAccesses(const dxil::Shader& shader);

}  // namespace dxlens::urb
