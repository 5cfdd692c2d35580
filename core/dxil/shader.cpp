#include "core/dxil/shader.h"

#include "core/ir/cfg.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>

namespace dxlens::dxil {

const EntryPoint* Shader::findEntry(std::string_view name) const {
    const auto found = std::ranges::find_if(
        entries, [&](const EntryPoint& entry) { return entry.name == name || entry.symbolName == name; });
    return found == entries.end() ? nullptr : &*found;
}

const Resource* Shader::findResource(ResourceClass resourceClass, uint64_t id) const {
    const auto found = std::ranges::find_if(resources, [&](const Resource& resource) {
        return resource.resourceClass() == resourceClass && resource.id == id;
    });
    return found == resources.end() ? nullptr : &*found;
}

const BadInstruction* Shader::obscuringInstruction() const {
    const auto found = std::ranges::find_if(
        badInstructions, [](const BadInstruction& bad) { return bad.kind != BadInstruction::Kind::Harmless; });
    return found == badInstructions.end() ? nullptr : &*found;
}

Error requireKnownCode(const Shader& shader, std::string_view work) {
    const BadInstruction* bad = shader.obscuringInstruction();
    if (!bad)
        return Error::success();
    return failure("cannot be {}: {}; {}", work, bad->reason,
                   bad->kind == BadInstruction::Kind::TooNew ? "compile it for shader model 6.9 or earlier"
                                                             : "`dxlens disasm` marks it for the compiler's makers");
}

std::string Shader::profile() const {
    constexpr uint32_t kOfflineLinkMinor = 15;
    std::string kind = llvm::StringRef(abbreviationOf(stage)).lower();
    if (!hasShaderModel())
        return kind;
    return text("{}_{}_{}", kind, shaderModel.major,
                shaderModel.minor == kOfflineLinkMinor ? "x" : std::to_string(shaderModel.minor));
}

std::vector<ir::FunctionId> functionsOf(const Shader& shader, const EntryPoint& entry) {
    std::vector<ir::FunctionId> functions = ir::reachableFunctions(shader.module, entry.function);
    for (const ir::FunctionId function :
         ir::reachableFunctions(shader.module, entry.tessellation.patchConstantFunction))
        if (!llvm::is_contained(functions, function))
            functions.push_back(function);
    return functions;
}

std::string_view unmangled(std::string_view symbolName) {
    if (!symbolName.starts_with("\x01?"))
        return symbolName;
    symbolName.remove_prefix(2);
    return symbolName.substr(0, symbolName.find('@'));
}

}  // namespace dxlens::dxil
