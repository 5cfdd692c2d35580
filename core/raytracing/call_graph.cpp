#include "core/raytracing/call_graph.h"

#include "core/dxil/handles.h"

#include <algorithm>
#include <llvm/ADT/DenseSet.h>
#include <set>

// Most code neither names a resource nor calls a helper, so this starts from their users, not from each instruction.
namespace dxlens::raytracing {
namespace {

using Nodes = std::vector<CallGraph::Node>;

void addGlobalUsers(Nodes& nodes, const ir::Module& module, ir::ValueId global, size_t resource) {
    llvm::SmallVector<ir::ValueId, 8> pointers = {global};
    while (!pointers.empty()) {
        const ir::ValueId pointer = pointers.pop_back_val();
        for (const ir::ValueId user : module.users(pointer)) {
            if (const ir::FunctionId function = module.functionOf(user))
                nodes[function.index].resources.push_back(resource);
            else if (module[user].kind == ir::ValueKind::ConstantExpr && module[user].operands.front() == pointer)
                pointers.push_back(user);
        }
    }
}

void addResources(Nodes& nodes, const dxil::Shader& library) {
    const ir::Module& module = library.module;
    for (size_t position = 0; position < library.resources.size(); ++position)
        if (const ir::ValueId global = library.resources[position].global)
            addGlobalUsers(nodes, module, global, position);
    for (CallGraph::Node& node : nodes) {
        std::vector<size_t>& resources = node.resources;
        resources.erase(std::ranges::unique(resources).begin(), resources.end());
    }
    // These reach a resource by its binding instead. DXC puts neither into a library.
    if (module.findFunction("dx.op.createHandle") || module.findFunction("dx.op.createHandleFromBinding"))
        for (const ir::FunctionId function : module.functions())
            nodes[function.index].resources = dxil::resourcesUsedBy(library, function);
}

/// The functions that use one that is no intrinsic.
std::set<ir::FunctionId> callersIn(const ir::Module& module) {
    std::set<ir::FunctionId> callers;
    for (const ir::FunctionId callee : module.functions())
        if (!isIntrinsic(module, callee))
            for (const ir::ValueId user : module.users(module[callee].value))
                if (const ir::FunctionId caller = module.functionOf(user))
                    callers.insert(caller);
    return callers;
}

void addCalls(CallGraph::Node& node, const StateObject& state, FunctionRef caller) {
    const ir::Module& module = state.libraries[caller.library]->module;
    llvm::SmallDenseSet<ir::FunctionId, 16> seen;
    for (const ir::ValueId instruction : module.instructions(caller.function)) {
        const ir::FunctionId callee = module[instruction].callee;
        if (!module[instruction].is(ir::Op::Call) || !seen.insert(callee).second || isIntrinsic(module, callee))
            continue;
        if (const std::optional<FunctionRef> definition = state.calleeOf(caller.library, instruction))
            node.calls.push_back({callee, *definition});
        else
            node.unresolved.emplace_back(module.nameOf(callee));
    }
}

}  // namespace

bool isIntrinsic(const ir::Module& module, ir::FunctionId function) {
    const std::string_view name = module.nameOf(function);
    return !module[function].isDefined() && (name.starts_with("dx.") || name.starts_with("llvm."));
}

CallGraph::CallGraph(const StateObject& state) : nodes_(state.libraries.size()) {
    for (size_t index = 0; index < nodes_.size(); ++index) {
        const dxil::Shader& library = *state.libraries[index];
        if (!library.isLibrary())
            continue;
        Nodes& nodes = nodes_[index];
        nodes.resize(library.module.functionCount());
        addResources(nodes, library);
        for (const ir::FunctionId caller : callersIn(library.module))
            addCalls(nodes[caller.index], state, {index, caller});
    }
}

std::vector<FunctionRef> CallGraph::reachableFrom(FunctionRef root) const {
    std::vector<FunctionRef> functions = {root};
    std::set<FunctionRef> seen = {root};
    for (size_t next = 0; next < functions.size(); ++next)
        for (const Call& call : (*this)[functions[next]].calls)
            if (seen.insert(call.definition).second)
                functions.push_back(call.definition);
    return functions;
}

}  // namespace dxlens::raytracing
