#include "core/raytracing/call_graph.h"

#include "core/dxil/handles.h"

#include <llvm/ADT/DenseSet.h>
#include <set>

namespace dxlens::raytracing {

const CallGraph::Node& CallGraph::operator[](FunctionRef function) {
    const auto [place, isNew] = nodes_.try_emplace(function);
    Node& node = place->second;
    if (!isNew)
        return node;
    const dxil::Shader& library = *state_.libraries[function.library];
    const ir::Module& module = library.module;
    node.resources = dxil::resourcesUsedBy(library, function.function);
    llvm::SmallDenseSet<ir::FunctionId, 16> seen;
    for (const ir::ValueId instruction : module.instructions(function.function)) {
        const ir::FunctionId callee = module[instruction].callee;
        if (!module[instruction].is(ir::Op::Call) || !seen.insert(callee).second)
            continue;
        const std::string_view name = module.nameOf(callee);
        if (const std::optional<FunctionRef> definition = state_.calleeOf(function.library, instruction))
            node.calls.push_back({callee, *definition});
        else if (!name.starts_with("dx.") && !name.starts_with("llvm."))
            node.unresolved.emplace_back(name);
    }
    return node;
}

std::vector<FunctionRef> CallGraph::reachableFrom(FunctionRef root) {
    std::vector<FunctionRef> functions = {root};
    std::set<FunctionRef> seen = {root};
    for (size_t next = 0; next < functions.size(); ++next)
        for (const Call& call : (*this)[functions[next]].calls)
            if (seen.insert(call.definition).second)
                functions.push_back(call.definition);
    return functions;
}

}  // namespace dxlens::raytracing
