#include "core/ir/cfg.h"

#include <algorithm>
#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/GenericDomTreeConstruction.h>

// LLVM's dominator algorithm works on any graph that describes itself like this.
namespace dxlens::ir::flow {

struct Graph;

struct Node {
    Graph* graph = nullptr;
    unsigned number = 0;
    llvm::SmallVector<Node*, 2> successors;
    llvm::SmallVector<Node*, 2> predecessors;

    Graph* getParent() const { return graph; }
    void printAsOperand(llvm::raw_ostream& /*stream*/, bool /*withType*/) const {}
};

/// The root comes first.
struct Graph {
    std::vector<Node> nodes;

    Node& front() { return nodes.front(); }
    void connect(size_t from, size_t to) {
        nodes[from].successors.push_back(&nodes[to]);
        nodes[to].predecessors.push_back(&nodes[from]);
    }
};

}  // namespace dxlens::ir::flow

template <>
struct llvm::GraphTraits<dxlens::ir::flow::Node*> {
    using NodeRef = dxlens::ir::flow::Node*;
    using ChildIteratorType = NodeRef*;
    static ChildIteratorType child_begin(NodeRef node) { return node->successors.begin(); }
    static ChildIteratorType child_end(NodeRef node) { return node->successors.end(); }
    static unsigned getNumber(const dxlens::ir::flow::Node* node) { return node->number; }
};

// With numbered nodes, LLVM keeps its tables in vectors instead of hash maps.
template <>
struct llvm::GraphTraits<const dxlens::ir::flow::Node*> : GraphTraits<dxlens::ir::flow::Node*> {};

template <>
struct llvm::GraphTraits<llvm::Inverse<dxlens::ir::flow::Node*>> {
    using NodeRef = dxlens::ir::flow::Node*;
    using ChildIteratorType = NodeRef*;
    static ChildIteratorType child_begin(NodeRef node) { return node->predecessors.begin(); }
    static ChildIteratorType child_end(NodeRef node) { return node->predecessors.end(); }
};

template <>
struct llvm::GraphTraits<dxlens::ir::flow::Graph*> : GraphTraits<dxlens::ir::flow::Node*> {
    using Graph = dxlens::ir::flow::Graph;
    using nodes_iterator = pointer_iterator<NodeRef>;
    static unsigned getMaxNumber(const Graph* graph) { return graph->nodes.size(); }
    static unsigned getNumberEpoch(const Graph* /*graph*/) { return 0; }
    static NodeRef getEntryNode(Graph* graph) { return &graph->front(); }
    static nodes_iterator nodes_begin(Graph* graph) { return nodes_iterator(graph->nodes.data()); }
    static nodes_iterator nodes_end(Graph* graph) { return nodes_iterator(graph->nodes.data() + graph->nodes.size()); }
};

namespace dxlens::ir {

Cfg::Cfg(const Module& module, FunctionId function)
    : blocks_(module[function].blocks), successors_(blocks_.size()), predecessors_(blocks_.size()) {
    indices_.reserve(blocks_.size());
    for (const BlockId block : blocks_)
        indices_.try_emplace(block, indices_.size());
    for (size_t index = 0; index < blocks_.size(); ++index) {
        for (const BlockId successor : module.successors(blocks_[index])) {
            auto& predecessors = predecessors_[indexOf(successor)];
            if (!predecessors.empty() && predecessors.back() == blocks_[index])
                continue;
            predecessors.push_back(blocks_[index]);
            successors_[index].push_back(successor);
        }
    }
}

std::vector<BlockId> Cfg::reversePostOrder() const {
    std::vector<BlockId> order;
    std::vector<bool> isVisited(blocks_.size());
    std::vector<std::pair<BlockId, size_t>> path{{blocks_.front(), 0}};
    isVisited[0] = true;
    while (!path.empty()) {
        const auto [block, visitedCount] = path.back();
        if (visitedCount == successors(block).size()) {
            order.push_back(block);
            path.pop_back();
            continue;
        }
        ++path.back().second;
        // Last successor first, so that the reversed order lists a branch's true side before its false side.
        const BlockId successor = successors(block)[successors(block).size() - 1 - visitedCount];
        if (!isVisited[indexOf(successor)]) {
            isVisited[indexOf(successor)] = true;
            path.emplace_back(successor, 0);
        }
    }
    std::ranges::reverse(order);
    return order;
}

// Post-dominators are the dominators of the reversed graph. LLVM's own post-dominator tree would also take in
// endless loops, which DXC's does not.
DominatorTree::DominatorTree(const Cfg& cfg, Direction direction) : cfg_(&cfg), nodes_(cfg.blocks().size()) {
    flow::Graph graph;  // a virtual root, then the blocks
    graph.nodes.resize(nodes_.size() + 1, {.graph = &graph});
    const bool isPost = direction == Direction::Post;
    for (size_t index = 0; index < nodes_.size(); ++index) {
        const BlockId block = cfg.blocks()[index];
        graph.nodes[index + 1].number = index + 1;
        if (isPost ? cfg.successors(block).empty() : index == 0)
            graph.connect(0, index + 1);
        for (const BlockId next : isPost ? cfg.predecessors(block) : cfg.successors(block))
            graph.connect(index + 1, cfg.indexOf(next) + 1);
    }

    llvm::DomTreeBase<flow::Node> tree;
    tree.recalculate(graph);
    tree.updateDFSNumbers();
    for (size_t index = 0; index < nodes_.size(); ++index) {
        const auto* found = tree.getNode(&graph.nodes[index + 1]);
        if (!found)
            continue;
        nodes_[index].enter = found->getDFSNumIn();
        nodes_[index].leave = found->getDFSNumOut();
        if (const auto parent = static_cast<size_t>(found->getIDom()->getBlock() - graph.nodes.data()); parent > 0) {
            nodes_[index].parent = cfg.blocks()[parent - 1];
            nodes_[parent - 1].children.push_back(cfg.blocks()[index]);
        }
    }
}

bool DominatorTree::dominates(BlockId ancestor, BlockId block) const {
    const Node& outer = node(ancestor);
    const Node& inner = node(block);
    return outer.enter != 0 && outer.enter <= inner.enter && inner.leave <= outer.leave;
}

std::vector<FunctionId> reachableFunctions(const Module& module, FunctionId root) {
    if (!root || !module[root].isDefined())
        return {};
    // Most shaders are inlined whole, and for a large one the list of functions shows that sooner than its code.
    const auto isCalled = [&](FunctionId id) { return module[id].isDefined() && module.isUsed(module[id].value); };
    if (module.functions().size() < module[root].blocks.size() && std::ranges::none_of(module.functions(), isCalled))
        return {root};
    std::vector<FunctionId> reached{root};
    llvm::SmallDenseSet<FunctionId, 8> isReached{root};
    for (size_t next = 0; next < reached.size(); ++next)
        for (const BlockId block : module[reached[next]].blocks)
            for (const ValueId id : module.instructions(block))
                if (const FunctionId callee = module[id].callee;
                    callee && module[callee].isDefined() && isReached.insert(callee).second)
                    reached.push_back(callee);
    return reached;
}

std::vector<FunctionId> constructorsOf(const Module& module) {
    std::vector<FunctionId> functions;
    const ValueId list = module.findGlobal("llvm.global_ctors");
    if (!list || module[list].operands.empty())
        return functions;
    for (const ValueId item : module[module[list].operands[0]].operands)
        for (const ValueId field : llvm::ArrayRef(module[item].operands).take_front(3))
            if (const FunctionId function = module.asFunction(field); function && module[function].isDefined())
                functions.push_back(function);
    return functions;
}

}  // namespace dxlens::ir
