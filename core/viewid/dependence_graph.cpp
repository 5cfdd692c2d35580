#include "core/viewid/dependence_graph.h"

#include "core/dxil/signature_access.h"
#include "core/ir/control_dependence.h"
#include "core/ir/pointers.h"
#include "core/viewid/hidden_state.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <utility>

namespace dxlens::viewid {
namespace {

using dxil::DxOp;
using dxil::SignatureKind;
using dxil::Stage;
using ir::BlockId;
using ir::FunctionId;
using ir::Op;
using ir::ValueId;

enum class NodeKind : uint8_t {
    Source,
    Output,    ///< output set * kMaxScalars + scalar
    Topology,  ///< the primitives that the shader emits
    Store,     ///< a store to an output, which unlike other instructions does not depend on all its operands
    Value,     ///< an instruction or an argument
    Control,   ///< whether a block runs
    Callers,   ///< whether a function runs
    Result,    ///< what a function returns
    Memory,    ///< what a pointer may point at
    Hidden,    ///< a variable of HiddenState
};
constexpr size_t kNodeKinds = static_cast<size_t>(NodeKind::Hidden) + 1;

/// How the walk came to a node. The same code gets a node for each context that it is met in.
struct Context {
    bool isPatchConstantPass = false;
    /// Entered through the result of one call, which already depends on its own arguments and conditions. Going on to
    /// all callers would mix unrelated calls.
    bool isInsideCall = false;

    Context outsideCalls() const { return {isPatchConstantPass}; }
};

struct Node {
    NodeKind kind = NodeKind::Source;
    uint32_t id = 0;
    Context context;
};

bool readsMemory(Op op) {
    return op == Op::Load || op == Op::AtomicRmw || op == Op::CmpXchg;
}

/// The pointers that this one is derived from; none for a base such as a global or an alloca.
llvm::ArrayRef<ValueId> originsOf(const ir::Value& pointer) {
    const llvm::ArrayRef<ValueId> operands = pointer.operands;
    if (ir::derivesPointer(pointer))
        return operands.take_front();
    if (pointer.op == Op::Select)
        return operands.drop_front();
    return pointer.op == Op::Phi ? operands : llvm::ArrayRef<ValueId>();
}

/// Grows the graph from the outputs and the code: each node gets its edges in turn, and they add the nodes that they
/// lead to.
class GraphBuilder {
public:
    GraphBuilder(const dxil::Shader& shader, const dxil::EntryPoint& entry, Mode mode)
        : shader_(shader), module_(shader.module), entry_(entry), mode_(mode), shape_(emptyState(shader, entry)),
          functions_(module_.functionCount()), stores_(shape_.outputs.size() * kMaxScalars) {}

    DependenceGraph build() && {
        reserve();
        for (uint32_t source = 0; source <= DependenceGraph::kViewIdNode; ++source)
            indexOf({NodeKind::Source, source});
        scanPass(entry_.function, false);
        if (entry_.stage == Stage::Hull)
            scanPass(entry_.tessellation.patchConstantFunction, true);

        for (uint32_t set = 0; set < shape_.outputs.size(); ++set) {
            graph_.outputs.emplace_back();
            for (uint32_t scalar = 0; scalar < shape_.outputs[set].scalars.size(); ++scalar)
                graph_.outputs.back().push_back(indexOf(outputNode(set, scalar)));
        }
        graph_.topology = indexOf({NodeKind::Topology});

        while (graph_.firstEdges.size() <= nodes_.size()) {
            expand(nodes_[graph_.firstEdges.size() - 1]);
            graph_.firstEdges.push_back(static_cast<uint32_t>(graph_.edges.size()));
        }
        return std::move(graph_);
    }

private:
    static constexpr NodeIndex kNoNode = ~0U;

    struct FunctionFacts {
        std::unique_ptr<ir::ControlDependence> control;  ///< null if no pass reaches the function
        std::array<bool, 2> isInPass = {false, false};
        std::vector<ValueId> returns;
        std::vector<ValueId> calls;  ///< to it
    };

    bool isSound() const { return mode_ == Mode::Sound; }

    void reserve() {
        constexpr size_t kTypicalEdgesPerNode = 4;
        const size_t nodeCount = module_.valueCount() + module_.blockCount();
        nodes_.reserve(nodeCount);
        graph_.instructions.reserve(nodeCount);
        graph_.firstEdges.reserve(nodeCount);
        graph_.edges.reserve(kTypicalEdgesPerNode * nodeCount);
        indices_[0][0][static_cast<size_t>(NodeKind::Value)].resize(module_.valueCount(), kNoNode);
    }

    /// One walk over the code finds the callees too; a large shader does not fit the cache, so each walk counts.
    void scanPass(FunctionId root, bool isPatchConstantPass) {
        llvm::SmallVector<FunctionId> pending = {root};
        while (!pending.empty()) {
            const FunctionId function = pending.pop_back_val();
            if (!function || !module_[function].isDefined() ||
                std::exchange(functions_[function.index].isInPass[isPatchConstantPass], true))
                continue;
            for (const BlockId block : module_[function].blocks)
                scanBlock(block, isPatchConstantPass, pending);
            if (!functions_[function.index].control)
                functions_[function.index].control = std::make_unique<ir::ControlDependence>(module_, function);
        }
    }

    void scanBlock(BlockId block, bool isPatchConstantPass, llvm::SmallVector<FunctionId>& callees) {
        FunctionFacts& facts = functions_[module_[block].function.index];
        const bool isFirstScan = !facts.control;
        for (const ValueId instruction : module_.instructions(block)) {
            const ir::Value& value = module_[instruction];
            // Nodes are expanded in the order that they were made, and the code's own order is the fastest by far.
            if (!module_[value.type].isVoid() || !value.targets.empty())
                indexOf({NodeKind::Value, instruction.index, {isPatchConstantPass}});
            if (value.op == Op::Ret && isFirstScan)
                facts.returns.push_back(instruction);
            if (value.op != Op::Call)
                continue;
            if (module_[value.callee].isDefined())
                callees.push_back(value.callee);
            else if (module_.typeOf(instruction).isVoid())
                scanStore(instruction, isPatchConstantPass);
            if (isFirstScan && isSound())
                scanCall(instruction);
        }
    }

    void scanCall(ValueId call) {
        const DxOp op = dxil::opcodeOf(module_, call);
        if (op == DxOp::None)
            functions_[module_[call].callee.index].calls.push_back(call);
        else if (dxil::infoOf(op).has(dxil::kShapesTopology))
            topologyOps_.push_back(call);
        else
            hidden_.addWriter(shader_, {module_, call});
    }

    void scanStore(ValueId instruction, bool isPatchConstantPass) {
        const auto access = dxil::signatureAccess(module_, instruction, entry_.stage);
        if (!access || !access->isStore() || (access->op == DxOp::StorePatchConstant) != isPatchConstantPass)
            return;
        const uint32_t stream = entry_.signature(access->signature)[access->element].stream;
        for (const auto [index, set] : llvm::enumerate(shape_.outputs))
            if (set.signature == access->signature && set.stream == stream)
                for (const uint32_t scalar : scalarsOf(*access))
                    stores_[index * kMaxScalars + scalar].push_back(instruction);
    }

    /// A row that is no constant stands for all rows.
    llvm::SmallVector<uint32_t, 4> scalarsOf(const dxil::SignatureAccess& access) const {
        const dxil::SignatureElement& element = entry_.signature(access.signature)[access.element];
        llvm::SmallVector<uint32_t, 4> scalars;
        for (uint32_t row = 0; row < element.rows && element.isAllocated(); ++row)
            if (access.row.value_or(row) == row)
                scalars.push_back(element.scalar(row, access.col));
        return scalars;
    }

    Node outputNode(uint32_t set, uint32_t scalar) const {
        return {NodeKind::Output, set * kMaxScalars + scalar, {entry_.stage == Stage::Hull && set == 1}};
    }

    NodeIndex indexOf(const Node& node) {
        std::vector<NodeIndex>& indices =
            indices_[node.context.isPatchConstantPass][node.context.isInsideCall][static_cast<size_t>(node.kind)];
        if (node.id >= indices.size())
            indices.resize(node.id + 1, kNoNode);
        NodeIndex& index = indices[node.id];
        if (index == kNoNode) {
            index = static_cast<NodeIndex>(nodes_.size());
            nodes_.push_back(node);
            const bool isInstruction = node.kind == NodeKind::Store ||
                                       (node.kind == NodeKind::Value && module_[ValueId{node.id}].isInstruction());
            graph_.instructions.push_back(isInstruction ? ValueId{node.id} : ValueId{});
        }
        return index;
    }

    /// An edge with a gap exists in the sound graph only.
    void dependOn(const Node& node, Link link = Link::Data, Gap gap = Gap::None) {
        if (gap == Gap::None || isSound())
            graph_.edges.push_back({indexOf(node), link, gap});
    }

    void dependOn(ValueId id, Context context, Link link = Link::Data, Gap gap = Gap::None) {
        const ir::Value& value = module_[id];
        if (value.isInstruction() ? factsOf(value.block).control != nullptr : value.kind == ir::ValueKind::Argument)
            dependOn({NodeKind::Value, id.index, context}, link, gap);
    }

    void dependOnSource(Source source, Gap gap = Gap::None) {
        dependOn({NodeKind::Source, DependenceGraph::nodeOf(source)}, Link::Read, gap);
    }

    void dependOnConditionsOf(BlockId block, Context context, Gap gap = Gap::None) {
        dependOn({NodeKind::Control, block.index, context}, Link::Control, gap);
    }

    const FunctionFacts& factsOf(BlockId block) const { return functions_[module_[block].function.index]; }

    void expand(Node node) {
        const Context context = node.context;
        switch (node.kind) {
        case NodeKind::Source: break;
        case NodeKind::Output:
            for (const ValueId store : stores_[node.id])
                dependOn({NodeKind::Store, store.index, context});
            break;
        case NodeKind::Topology:
            for (const ValueId call : topologyOps_)
                dependOn(call, context);
            break;
        case NodeKind::Store: expandStore({node.id}, context); break;
        case NodeKind::Value: expandValue({node.id}, context); break;
        case NodeKind::Control: expandControl({node.id}, context); break;
        case NodeKind::Callers:
            for (const ValueId call : functions_[node.id].calls)
                dependOnConditionsOf(module_[call].block, context);
            break;
        case NodeKind::Result:
            for (const ValueId ret : functions_[node.id].returns)
                dependOn(ret, context);
            break;
        case NodeKind::Memory: expandMemory({node.id}, context); break;
        case NodeKind::Hidden:
            for (const ValueId writer : hidden_[node.id].writers)
                dependOn(writer, context);
            break;
        }
    }

    void expandStore(ValueId store, Context context) {
        const dxil::SignatureAccess access = *dxil::signatureAccess(module_, store, entry_.stage);
        dependOn(access.stored, context);
        dependOnConditionsOf(module_[store].block, context);
        dependOn(access.rowOperand, context, Link::Data, Gap::StoreIndex);
        if (access.vertex)
            dependOn(access.vertex, context, Link::Data, Gap::StoreIndex);
    }

    void expandControl(BlockId block, Context context) {
        const FunctionFacts& facts = factsOf(block);
        const Gap gap = facts.control->hasSingleExit(block) ? Gap::None : Gap::SeveralExits;
        for (const BlockId decider : facts.control->deciders(block))
            dependOn(module_[decider].last, context, Link::Control, gap);
        if (!context.isInsideCall && !facts.calls.empty())
            dependOn({NodeKind::Callers, module_[block].function.index, context}, Link::Control, Gap::Call);
    }

    void expandValue(ValueId id, Context context) {
        const ir::Value& value = module_[id];
        if (!value.isInstruction()) {
            if (!context.isInsideCall)
                for (const ValueId actual : actualsOf(id))
                    dependOn(actual, context, Link::Data, Gap::Call);
            return;
        }
        for (const ValueId operand : value.operands)
            dependOn(operand, context);
        dependOnConditionsOf(value.block, context);
        if (readsMemory(value.op))
            dependOn({NodeKind::Memory, value.operands.front().index, context}, Link::Memory);
        else if (value.op == Op::Phi)
            expandPhi(id, context);
        else if (value.op == Op::Call)
            expandCall(id, context);
    }

    void expandPhi(ValueId id, Context context) {
        const ir::Value& phi = module_[id];
        for (const BlockId block : factsOf(phi.block).control->assignmentsOfConstants(id))
            dependOnConditionsOf(block, context);
        if (!llvm::all_equal(phi.operands))
            for (const BlockId incoming : phi.targets)
                dependOn(module_[incoming].last, context, Link::Control, Gap::PhiChoice);
    }

    void expandCall(ValueId call, Context context) {
        const DxOp op = dxil::opcodeOf(module_, call);
        if (op == DxOp::None) {
            const FunctionId callee = module_[call].callee;
            const Gap gap = functions_[callee.index].isInPass[context.isPatchConstantPass] ? Gap::None : Gap::Call;
            dependOn({NodeKind::Result, callee.index, {context.isPatchConstantPass, isSound()}}, Link::Data, gap);
            return;
        }
        if (op == DxOp::ViewID)
            dependOnSource({});
        if (const auto access = dxil::signatureAccess(module_, call, entry_.stage); access && !access->isStore())
            expandRead(*access, context);
        for (const uint32_t variable : hidden_.readBy(shader_, {module_, call})) {
            const Gap gap = hidden_[variable].gap;
            dependOn({NodeKind::Hidden, variable, context.outsideCalls()},
                     gap == Gap::Discard ? Link::Control : Link::Memory, gap);
        }
    }

    void expandRead(const dxil::SignatureAccess& access, Context context) {
        if (access.signature == SignatureKind::Output && !context.isPatchConstantPass && mode_ == Mode::DxcAtLeast)
            return;
        const Gap gap = access.has(dxil::kEvaluatesInput) ? Gap::EvaluatedRead : Gap::None;
        for (const uint32_t scalar : scalarsOf(access)) {
            if (access.signature == SignatureKind::Output)
                dependOn(outputNode(0, scalar), Link::Memory);
            else if (access.signature == SignatureKind::Input)
                dependOnSource({Source::Kind::Input, scalar}, gap);
            else if (entry_.stage == Stage::Domain)
                dependOnSource({Source::Kind::PatchConstant, scalar});
        }
    }

    void expandMemory(ValueId pointer, Context context) {
        const ir::Value& value = module_[pointer];
        for (const ValueId origin : originsOf(value))
            dependOn({NodeKind::Memory, origin.index, context}, Link::Memory);
        if (!originsOf(value).empty())
            return;
        if (value.kind == ir::ValueKind::Argument)
            for (const ValueId actual : actualsOf(pointer))
                dependOn({NodeKind::Memory, actual.index, context.outsideCalls()}, Link::Memory, Gap::Call);
        dependOnWritersOf(pointer, value.is(Op::Alloca) ? context : context.outsideCalls());
    }

    /// Follows every use of a base, whatever the offset or the order. DXC never enters a callee on this walk,
    /// so callees come last, and what it can reach without them is linked without a gap.
    void dependOnWritersOf(ValueId base, Context context) {
        llvm::SmallVector<std::pair<ValueId, Gap>> pending = {{base, Gap::None}};
        llvm::SmallDenseSet<ValueId, 16> seen = {base};
        while (!pending.empty()) {
            const auto [pointer, gap] = pending.pop_back_val();
            for (const ValueId id : module_.users(pointer)) {
                const ir::Value& user = module_[id];
                if (isSound() && user.op == Op::Call && module_[user.callee].isDefined())
                    for (const auto [actual, formal] : llvm::zip(user.operands, module_[user.callee].arguments))
                        if (actual == pointer && module_.typeOf(formal).isPointer() && seen.insert(formal).second)
                            pending.insert(pending.begin(), {formal, Gap::Call});
                if (user.op == Op::Load || !seen.insert(id).second)
                    continue;
                if (user.op == Op::Store || readsMemory(user.op))
                    dependOn(id, gap == Gap::None ? context : context.outsideCalls(), Link::Memory, gap);
                else
                    pending.emplace_back(id, gap);
            }
        }
    }

    /// What the calls pass for an argument; nothing in Mode::Dxc.
    std::vector<ValueId> actualsOf(ValueId argument) {
        if (owners_.empty())
            for (const FunctionId function : module_.functions())
                for (const ValueId formal : module_[function].arguments)
                    owners_[formal] = function;
        std::vector<ValueId> actuals;
        for (const ValueId call : functions_[owners_.lookup(argument).index].calls)
            actuals.push_back(module_[call].operands[module_[argument].bits]);
        return actuals;
    }

    const dxil::Shader& shader_;
    const ir::Module& module_;
    const dxil::EntryPoint& entry_;
    Mode mode_;
    State shape_;
    std::vector<FunctionFacts> functions_;
    std::vector<std::vector<ValueId>> stores_;  ///< by the ID of an output node
    std::vector<ValueId> topologyOps_;
    llvm::DenseMap<ValueId, FunctionId> owners_;  ///< of arguments
    HiddenState hidden_;

    std::vector<Node> nodes_;
    std::vector<NodeIndex> indices_[2][2][kNodeKinds];  ///< by context, kind and ID
    DependenceGraph graph_;
};

}  // namespace

std::optional<Source> DependenceGraph::sourceAt(NodeIndex node) {
    if (node >= kViewIdNode)
        return node == kViewIdNode ? std::optional(Source{}) : std::nullopt;
    return Source{node < kMaxScalars ? Source::Kind::Input : Source::Kind::PatchConstant, node % kMaxScalars};
}

NodeIndex DependenceGraph::nodeOf(Source source) {
    if (source.kind == Source::Kind::ViewId)
        return kViewIdNode;
    return source.scalar + (source.kind == Source::Kind::Input ? 0 : kMaxScalars);
}

DependenceGraph buildDependenceGraph(const dxil::Shader& shader, const dxil::EntryPoint& entry, Mode mode) {
    return GraphBuilder(shader, entry, mode).build();
}

}  // namespace dxlens::viewid
