#include "core/cost/arrays.h"

#include "core/dxil/derived/function_flags.h"
#include "core/dxil/source_map.h"
#include "core/ir/data_layout.h"
#include "core/ir/liveness.h"
#include "core/ir/pointers.h"
#include "core/ir/printer.h"

#include <llvm/Support/MathExtras.h>

namespace dxlens::cost {
namespace {

/// By type. A type comes after its parts.
std::vector<bool> typesWithArrays(const ir::Module& module) {
    std::vector<bool> hasArray(module.types.size());
    for (uint32_t index = 0; index < hasArray.size(); ++index) {
        const ir::Type& type = module[ir::TypeId{index}];
        hasArray[index] =
            type.isArray() || (type.isStruct() && llvm::any_of(type.members, [&](ir::TypeId member) -> bool {
                                   return hasArray[member.index];
                               }));
    }
    return hasArray;
}

bool isComputedAddress(const ir::Module& module, ir::ValueId pointer) {
    return module.typeOf(pointer).isPointer() && llvm::any_of(ir::derivationOf(module, pointer), [&](ir::ValueId step) {
               return module[step].is(ir::Op::GetElementPtr) &&
                      !llvm::all_of(llvm::drop_begin(module[step].operands),
                                    [&](ir::ValueId index) { return module[index].isConstant(); });
           });
}

void addAccesses(Array& array, const ir::Module& module, ir::ValueId variable, const dxil::SourceMap& sources) {
    ir::Uses uses = ir::memoryUsesOf(module, variable);
    std::ranges::sort(uses, {}, &ir::Use::instruction);
    for (const ir::Use& use : uses) {
        const ir::Value& access = module[use.instruction];
        if (!access.block)
            continue;
        array.users.push_back(module.functionOf(use.instruction));
        array.isIndexedDynamically =
            array.isIndexedDynamically ||
            llvm::any_of(access.operands, [&](ir::ValueId operand) { return isComputedAddress(module, operand); });
        if (!array.firstAccess || (!array.source && sources.find(use.instruction))) {
            array.firstAccess = use.instruction;
            array.source = dxil::sourceLineOf(sources, use.instruction);
        }
    }
    std::ranges::sort(array.users);
    array.users.erase(std::ranges::unique(array.users).begin(), array.users.end());
}

}  // namespace

std::string_view nameOf(Storage storage) {
    constexpr std::array<std::string_view, 3> kNames = {"local", "groupshared", "table"};
    return kNames[static_cast<size_t>(storage)];
}

std::vector<Array> findArrays(const ir::Module& module, const dxil::SourceMap& sources) {
    const ir::DataLayout layout(module);
    const std::vector<bool> hasArray = typesWithArrays(module);
    std::vector<Array> arrays;
    const auto add = [&](ir::ValueId variable, Storage storage, uint64_t count) {
        const ir::TypeId type = module.typeOf(variable).element;
        if (storage != Storage::GroupShared && !hasArray[type.index] && count == 1)
            return;
        const std::string_view ownName = dxil::unmangled(module.nameOf(variable));
        arrays.push_back({storage, ownName.empty() ? sources.localNames.lookup(variable) : std::string(ownName),
                          ir::typeName(module, type), llvm::SaturatingMultiply(layout.sizeOf(type), count)});
        addAccesses(arrays.back(), module, variable, sources);
    };
    for (const ir::ValueId global : module.globals()) {
        // One without an initializer is a resource.
        if (module.typeOf(global).addressSpace == dxil::kGroupSharedAddressSpace)
            add(global, Storage::GroupShared, 1);
        else if (!module[global].operands.empty() && !module.nameOf(global).starts_with("llvm."))
            add(global, module.global(global).isConstant ? Storage::Table : Storage::Local, 1);
    }
    for (const ir::FunctionId function : module.functions())
        for (const ir::ValueId id : module.instructions(function))
            if (module[id].is(ir::Op::Alloca))
                add(id, Storage::Local, module.integerOf(module[id].operands[0]).value_or(1));
    std::ranges::stable_sort(arrays, std::greater<>(), &Array::bytes);
    return arrays;
}

}  // namespace dxlens::cost
