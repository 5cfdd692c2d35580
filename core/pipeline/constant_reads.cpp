#include "core/pipeline/constant_reads.h"

#include "core/dxil/constant_buffers.h"
#include "core/dxil/handles.h"
#include "core/dxil/opcodes.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::pipeline {
namespace {

constexpr size_t kHandleOperand = 1;
constexpr size_t kPlaceOperand = 2;

std::vector<ConstantRead> readsOf(const ir::Module& module, ir::ValueId load, dxil::DxOp op) {
    const std::optional<uint64_t> place = module.integerOf(module[load].operands[kPlaceOperand]);
    if (op == dxil::DxOp::CBufferLoad)
        return {{load, place, module.typeOf(load).bits / 8}};

    std::vector<ConstantRead> reads;
    for (const ir::ValueId user : module.users(load)) {
        if (!module[user].is(ir::Op::ExtractValue) || !module.isUsed(user))
            continue;
        ConstantRead read{.instruction = user,
                          .size = dxil::kBufferRowBytes / static_cast<uint32_t>(module.typeOf(load).partCount())};
        if (place)
            read.offset = *place * dxil::kBufferRowBytes + module[user].indices.front() * read.size;
        reads.push_back(read);
    }
    return reads;
}

}  // namespace

ConstantReads findConstantReads(const dxil::Shader& shader) {
    const ir::Module& module = shader.module;
    ConstantReads reads;
    for (const dxil::DxOp op : {dxil::DxOp::CBufferLoadLegacy, dxil::DxOp::CBufferLoad})
        for (const ir::ValueId load : dxil::collectCalls(module, op))
            for (const dxil::HandleSource& source :
                 resolveHandle(shader, module[load].operands[kHandleOperand]).sources) {
                const bool isDeclared = source.kind == dxil::HandleSource::Kind::Declared;
                if (isDeclared || source.kind == dxil::HandleSource::Kind::Unknown)
                    llvm::append_range(reads[{module.functionOf(load), isDeclared ? source.resource : kUntracedBuffer}],
                                       readsOf(module, load, op));
            }
    return reads;
}

}  // namespace dxlens::pipeline
