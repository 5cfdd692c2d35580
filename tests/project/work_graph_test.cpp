#include "core/rootsig/text.h"
#include "core/workgraph/rules.h"
#include "tests/project/engine_files.h"

namespace dxlens::test {
namespace {

std::vector<std::string> graphRulesOf(const std::vector<std::string>& names) {
    std::vector<dxil::ShaderPtr> libraries;
    for (const std::string& name : names)
        libraries.push_back(loadShader(name + ".dxil"));
    std::vector<std::string> rules;
    for (const workgraph::GraphFinding& finding : checkGraph(workgraph::buildGraph(libraries)))
        rules.push_back(finding.rule);
    return rules;
}

TEST(WorkGraph, HasItsNodesEdgesAndDepths) {
    const dxil::ShaderPtr library = loadShader("engine/graph.good.dxil");
    const workgraph::Graph graph = workgraph::buildGraph(std::vector{library});
    std::vector<std::string> edges;
    for (const workgraph::Edge& edge : graph.edges)
        edges.push_back(text("{} {}", graph.nodes[edge.from].id.label(), graph.nodes[edge.to].id.label()));
    EXPECT_THAT(edges, UnorderedElementsAre("Start Work", "Start Leaf", "Start Leaf[1]", "Work Work", "Work Last"));
    const size_t last = graph.find({"Last"}).value();
    EXPECT_EQ(graph.nodes[last].input.record.bytes, 8U);
    EXPECT_EQ(depthsOf(graph).levels[last], 3U);
    EXPECT_EQ(depthsOf(graph).chains[last], 6U);
    EXPECT_TRUE(graph.isEntry(graph.find({"Start"}).value()));
}

TEST(WorkGraph, KeepsItsLevelsInSpiteOfACircle) {
    const dxil::ShaderPtr library = loadShader("engine/graph.cycle.dxil");
    const workgraph::Graph graph = workgraph::buildGraph(std::vector{library});
    const workgraph::Depths depths = depthsOf(graph);
    EXPECT_THAT(depths.circle, UnorderedElementsAre("Start", "Work", "Last"));
    EXPECT_EQ(depths.levels[graph.find({"Start"}).value()], 1U);
    EXPECT_EQ(depths.levels[graph.find({"Last"}).value()], 3U);
}

TEST(WorkGraph, BreaksOneRuleForEachMistake) {
    const std::pair<std::string, std::vector<std::string>> cases[] = {{"good", {}},
                                                                      {"sparse", {}},
                                                                      {"recursion", {"graph-recursion"}},
                                                                      {"cycle", {"graph-record-size", "graph-cycle"}},
                                                                      {"depth", {"graph-depth"}},
                                                                      {"layout", {"graph-record-layout"}},
                                                                      {"limit", {"graph-output-limit"}},
                                                                      {"array", {"graph-node-array"}},
                                                                      {"asks", {"graph-max-records"}},
                                                                      {"sharing", {"graph-shared-input"}}};
    for (const auto& [variant, rules] : cases)
        EXPECT_EQ(graphRulesOf({"engine/graph." + variant}), rules) << variant;
    EXPECT_THAT(graphRulesOf({"features/work_graph.lib"}), IsEmpty());
    EXPECT_THAT(graphRulesOf({"engine/work-graph/dangling"}), ElementsAre("graph-output-missing", "graph-record-size"));
    EXPECT_THAT(graphRulesOf({"engine/graph.good", "engine/graph.sparse"}), Contains("graph-duplicate-node"));
}

TEST(WorkGraph, RefusesGridsTrackingAndSizesPastTheLimits) {
    const dxil::ShaderPtr library = loadShader("engine/graph.good.dxil");
    const auto ruleAfter = [&](const char* name, void (*edit)(workgraph::Node&)) {
        workgraph::Graph graph = workgraph::buildGraph(std::vector{library});
        edit(graph.nodes[graph.find({name}).value()]);
        return checkGraph(graph).at(0).rule;
    };
    EXPECT_EQ(ruleAfter("Start", [](workgraph::Node& node) { node.grid.reset(); }), "graph-grid");
    EXPECT_EQ(ruleAfter("Start", [](workgraph::Node& node) { node.grid = {4096, 4096, 1}; }), "graph-grid");
    EXPECT_EQ(ruleAfter("Last", [](workgraph::Node& node) { node.input.record.tracksSharing = true; }),
              "graph-record-tracking");
    EXPECT_EQ(ruleAfter("Last", [](workgraph::Node& node) { node.maxRecursion = 0xFFFFFF; }), "graph-node-count");
}

TEST(WorkGraph, IsBoundByItsGlobalRootSignature) {
    const ScratchFolder folder;
    const auto rulesWith = [&](std::string_view root, int status) {
        const std::string state = folder.write(
            "state.json",
            text(R"({{"version": 1, "global_root_signatures": [{{"name": "Root", "text": "{}"}}]}})", root));
        return rulesIn(lastJson({"check", enginePath("graph.good.dxil"), "--state-object", state}, status));
    };
    EXPECT_THAT(rulesWith("UAV(u1)", 0), IsEmpty());
    EXPECT_THAT(rulesWith("UAV(u0)", 1), ElementsAre("root-unbound"));
}

}  // namespace
}  // namespace dxlens::test
