#include "core/scenario/usage.h"

#include "core/dxil/handles.h"
#include "core/dxil/opcodes.h"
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

void noteConstantLoad(const ir::Module& module, ValueId load, Usage& usage) {
    const std::optional<uint64_t> row = module.integerOf(module[load].operands[2]);
    for (const ValueId component : module.users(load)) {
        if (!module[component].is(ir::Op::ExtractValue))
            continue;
        if (row && module.typeOf(component).isInteger(32))
            usage.integerWords.insert(4 * *row + module[component].indices[0]);
        if (startsRowProduct(module, load, component))
            usage.matrixRows.insert(row.value_or(Usage::kAnyRegister));
    }
}

void noteCall(const ir::Module& module, ValueId call, DxOp op, Usage& usage) {
    const dxil::OpInfo& info = dxil::infoOf(op);
    const ir::Type& result = module.typeOf(call);
    if (op == DxOp::CBufferLoadLegacy)
        noteConstantLoad(module, call, usage);
    usage.hasAtomics |= info.family == dxil::OpFamily::Atomic;
    usage.hasWideAtomics |= info.family == dxil::OpFamily::Atomic && result.isInteger(64);
    usage.isCompared |= info.name.find("Cmp") != std::string_view::npos;
    if (result.isStruct() && info.name.find("Load") != std::string_view::npos) {
        usage.isRead = true;
        usage.readsIntegers |= module[result.members.front()].isInteger();
    }
}

void noteHeapCall(const ir::Module& module, ValueId call, DxOp op, const dxil::ResourceShape& shape, Usage& usage) {
    noteCall(module, call, op, usage);
    usage.isWide |= dxil::accessesWideComponents(module, call, shape);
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
        for (const ValueId call : module.instructions(function)) {
            const DxOp op = dxil::opcodeOf(module, call);
            if (op == DxOp::None || dxil::infoOf(op).family == dxil::OpFamily::Handle)
                continue;
            for (const ValueId operand : module[call].operands) {
                if (module.typeOf(operand).name != "dx.types.Handle")
                    continue;
                const dxil::HandleInfo handle = dxil::resolveHandle(shader, operand);
                for (const Source& source : handle.sources) {
                    if (source.kind == Source::Kind::Declared)
                        noteCall(module, call, op, usage.resources[source.resource]);
                    else if (source.kind != Source::Kind::Unknown && handle.shape)
                        noteHeapCall(module, call, op, *handle.shape,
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
