#include "core/spirv/declared_call.h"

#include "core/spirv/function.h"

#include <cstddef>

namespace dxlens::spirv {
namespace {

/// None unless the translator supplies the function.
Id suppliedResult(Context& context, std::string_view name) {
    if (name == "dx.break")
        return context.code.boolean(true);
    if (dxil::unmangled(name) == "Fallback_ShaderRecordOffset")
        return context.recordWord(context.code.u32(offsetof(RecordHeader, tableOffset) / 4));
    return 0;
}

/// The scalar types of a function's result and parameters, which can be compared between modules.
std::vector<Ids> flatSignature(Context& context, const dxil::Shader& shader, ir::FunctionId function) {
    const ir::Type& type = shader.module[shader.module[function].type];
    std::vector<Ids> types = {context.scalarTypes(shader, type.element)};
    for (const ir::TypeId parameter : type.members)
        types.push_back(context.scalarTypes(shader, parameter));
    return types;
}

}  // namespace

Operand callDeclared(Context& context, const dxil::Shader& owner, ir::FunctionId function,
                     llvm::ArrayRef<Operand> arguments) {
    const std::string_view name = owner.module.nameOf(function);
    const std::string_view plainName = dxil::unmangled(name);
    if (name.starts_with("dx.op.")) {  // a bad instruction; only one whose result is unused gets this far
        Operand zeros;
        for (const Id type : context.scalarTypes(owner, owner.module[owner.module[function].type].element))
            zeros.scalars.push_back(context.code.nullConstant(type));
        return zeros;
    }
    if (const Id result = suppliedResult(context, name)) {
        if (flatSignature(context, owner, function).front() != Ids{context.code.typeOf(result)})
            context.refuse("{} is declared with the wrong result", plainName);
        return {{result}};
    }
    for (const dxil::ShaderPtr& library : context.options.libraries) {
        const ir::Module& module = library->module;
        const ir::FunctionId exported = module.findFunction(name);
        if (!exported || !module[exported].isDefined() || module[exported].linkage == ir::Linkage::Internal)
            continue;
        if (flatSignature(context, *library, exported) != flatSignature(context, owner, function))
            context.refuse("{} has other parameters in {} than its caller expects", plainName, library->path);
        return inlineFunction(context, *library, exported, arguments);
    }
    context.refuse("it calls {}, which no given library defines; add the library that exports it", plainName);
    return {};
}

}  // namespace dxlens::spirv
