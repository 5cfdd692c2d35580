#pragma once

#include "core/dxil/shader.h"

// One node of a work graph, as its shader declares it (DirectX-Specs, WorkGraphs.md).
namespace dxlens::workgraph {

using Grid = std::array<uint32_t, 3>;

/// With DXIL's numbers.
enum class Launch : uint8_t { Broadcasting = 1, Coalescing, Thread };
/// As in [NodeLaunch("...")].
std::string_view nameOf(Launch launch);

struct NodeId {
    std::string name;
    uint32_t index = 0;

    /// "Fill[1]", or "Fill" for index 0.
    std::string label() const;
    /// Takes "Fill", "Fill[0]" and "Fill[1]".
    static NodeId parse(std::string_view label);
    friend auto operator<=>(const NodeId&, const NodeId&) = default;
};

/// Where a record has its SV_DispatchGrid.
struct GridField {
    uint32_t offset = 0;
    uint32_t componentBytes = 4;
    uint32_t components = 1;

    uint32_t bytes() const { return componentBytes * components; }
    friend bool operator==(const GridField&, const GridField&) = default;
};

struct RecordType {
    uint32_t bytes = 0;  ///< 0 for an empty record
    std::optional<GridField> grid;
    bool tracksSharing = false;  ///< it has [NodeTrackRWInputSharing]
    ir::TypeId type;             ///< of the struct; none if the code never touches such a record
};

struct Input {
    RecordType record;
    bool isWritable = false;
    uint32_t maxRecords = 1;  ///< for one group of a coalescing node
};

struct Output {
    static constexpr uint32_t kUnbounded = ~0U;

    NodeId target;  ///< of an array, the first
    RecordType record;
    uint32_t maxRecords = 1;  ///< for one group; shared by all outputs that have the same `budget`
    size_t budget = 0;        ///< the output that declares `maxRecords`: this one, unless it has [MaxRecordsSharedWith]
    bool isArray = false;
    uint32_t arraySize = 1;
    bool allowsSparse = false;

    /// "Fill", "Fill[2..5]" or "Fill[0..]".
    std::string label() const;
};

struct Node {
    NodeId id;
    const dxil::Shader* library = nullptr;
    const dxil::EntryPoint* entry = nullptr;
    Launch launch = Launch::Broadcasting;
    bool isProgramEntry = false;
    Grid threads = {1, 1, 1};
    std::optional<Grid> grid;     ///< fixed by [NodeDispatchGrid]
    std::optional<Grid> maxGrid;  ///< where the records give the grid
    uint32_t maxRecursion = 0;
    std::optional<NodeId> sharesInputOf;
    std::optional<uint32_t> localTableIndex;
    uint32_t groupSharedBytes = 0;
    Input input;
    std::vector<Output> outputs;

    bool takesGridFromRecord() const { return launch == Launch::Broadcasting && !grid; }
};

/// Metadata that is absent or damaged leaves the defaults. The node points into the library.
Node readNode(const dxil::Shader& library, const dxil::EntryPoint& entry);

/// The position among its node's outputs of the one that a node handle or a handle of output records comes from;
/// nothing for an input record, or where the handle passes through a choice or memory.
std::optional<size_t> outputBehind(const ir::Module& module, ir::ValueId handle);

}  // namespace dxlens::workgraph
