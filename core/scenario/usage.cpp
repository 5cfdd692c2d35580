#include "core/scenario/usage.h"

#include "core/dxil/calls.h"
#include "core/dxil/constant_buffers.h"
#include "core/dxil/handles.h"
#include "core/dxil/wide_components.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::scenario {
namespace {

using dxil::DxOp;
using ir::ValueId;

/// DXC multiplies a row and a vector as a chain of multiply-adds, and a column and a scalar one component at a time.
bool startsRowProduct(const ir::Module& module, ValueId load, ValueId component) {
    const auto isOtherComponent = [&](ValueId operand) {
        return module[operand].is(ir::Op::ExtractValue) && module[operand].operands[0] == load && operand != component;
    };
    return llvm::any_of(module.users(component), [&](ValueId product) {
        return module[product].is(ir::Op::FMul) && llvm::any_of(module.users(product), [&](ValueId sum) {
                   return dxil::opcodeOf(module, sum) == DxOp::FMad &&
                          llvm::any_of(module[sum].operands, isOtherComponent);
               });
    });
}

void noteConstantLoad(const dxil::Shader& shader, const dxil::ConstantLoad& load, Usage& usage) {
    for (const dxil::ConstantRead& read : dxil::readsOf(shader, load)) {
        if (read.offset && shader.module.typeOf(read.instruction).isInteger(32))
            usage.integerWords.insert(*read.offset / 4);
        if (startsRowProduct(shader.module, load.call, read.instruction))
            usage.matrixRows.insert(load.offset ? *load.offset / dxil::kBufferRowBytes : Usage::kAnyRegister);
    }
}

void noteCall(const dxil::Shader& shader, const dxil::OpCall& call, Usage& usage) {
    const ir::Module& module = shader.module;
    const ir::Type& result = module.typeOf(call.id());
    if (const std::optional<dxil::ConstantLoad> load = dxil::constantLoad(shader, call.id()))
        noteConstantLoad(shader, *load, usage);
    usage.hasAtomics |= call.is(dxil::OpFamily::Atomic);
    usage.hasWideAtomics |= call.is(dxil::OpFamily::Atomic) && result.isInteger(64);
    usage.isCompared |= call.has(dxil::OpRole::Reference);
    const bool reads = call.has(dxil::kReadsResource) || call.has(dxil::kReadsConstants);
    if (reads && result.isStruct() && !call.has(dxil::OpRole::Sampler)) {
        usage.isRead = true;
        usage.readsIntegers |= module[result.members.front()].isInteger();
    }
}

void noteHeapCall(const dxil::Shader& shader, const dxil::OpCall& call, const dxil::ResourceShape& shape,
                  Usage& usage) {
    noteCall(shader, call, usage);
    usage.isWide |= dxil::accessesWideComponents(shader.module, call.id(), shape);
    usage.mayBeWide = !usage.isWide && !usage.hasAtomics && dxil::mayHaveWideComponents(shape);
}

/// The shape of a descriptor from a heap calls 64-bit components U32 too.
void widenHeapShapes(std::map<HeapUse, Usage>& heap) {
    std::map<HeapUse, Usage> widened;
    while (!heap.empty()) {
        auto use = heap.extract(heap.begin());
        if (use.mapped().hasWideAtomics && use.key().shape.kind <= dxil::ResourceKind::TypedBuffer)
            use.key().shape.elementType = dxil::ComponentType::U64;
        widened.insert(std::move(use));
    }
    heap = std::move(widened);
}

}  // namespace

ShaderUsage usageOf(const dxil::Shader& shader) {
    using Source = dxil::HandleSource;
    const ir::Module& module = shader.module;
    ShaderUsage usage{.resources = std::vector<Usage>(shader.resources.size())};
    for (const ir::FunctionId function : module.functions()) {
        for (const ValueId id : module.instructions(function)) {
            const dxil::OpCall call(module, id);
            if (!call || call.is(dxil::OpFamily::Handle))
                continue;
            for (const ValueId operand : module[id].operands) {
                if (module.typeOf(operand).name != "dx.types.Handle")
                    continue;
                const dxil::HandleInfo handle = dxil::resolveHandle(shader, operand);
                for (const Source& source : handle.sources) {
                    if (source.kind == Source::Kind::Declared)
                        noteCall(shader, call, usage.resources[source.resource]);
                    else if (source.kind != Source::Kind::Unknown && handle.shape)
                        noteHeapCall(shader, call, *handle.shape,
                                     usage.heap[{*handle.shape, module.integerOf(source.index)}]);
                }
            }
        }
    }
    for (const auto [resource, known] : llvm::zip(shader.resources, usage.resources)) {
        known.isWide = dxil::declaresWideComponents(module, resource);
        known.hasWideAtomics |= resource.usesAtomic64;
    }
    widenHeapShapes(usage.heap);
    return usage;
}

}  // namespace dxlens::scenario
