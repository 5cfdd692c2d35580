#include "core/pipeline/constant_reads.h"

#include "core/dxil/handles.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::pipeline {

ConstantReads findConstantReads(const dxil::Shader& shader) {
    const ir::Module& module = shader.module;
    ConstantReads reads;
    for (const ir::FunctionId function : module.functions()) {
        for (const ir::ValueId instruction : module.instructions(function)) {
            const std::optional<dxil::ConstantLoad> load = dxil::constantLoad(shader, instruction);
            if (!load)
                continue;
            for (const dxil::HandleSource& source : resolveHandle(shader, load->handle).sources) {
                const bool isDeclared = source.kind == dxil::HandleSource::Kind::Declared;
                if (isDeclared || source.kind == dxil::HandleSource::Kind::Unknown)
                    llvm::append_range(reads[{function, isDeclared ? source.resource : kUntracedBuffer}],
                                       dxil::readsOf(shader, *load));
            }
        }
    }
    return reads;
}

}  // namespace dxlens::pipeline
