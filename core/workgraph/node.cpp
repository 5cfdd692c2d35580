#include "core/workgraph/node.h"

#include "core/dxil/calls.h"
#include "core/dxil/derived/part_builders.h"
#include "core/dxil/metadata_view.h"

#include "core/support/text.h"

#include "core/ir/cfg.h"
#include "core/ir/liveness.h"
#include <algorithm>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace dxlens::workgraph {
namespace {

using dxil::DxOp;
using dxil::MetadataView;

// clang-format off
enum NodeTag : uint8_t {
    kLaunchTag = 13, kProgramEntryTag, kIdTag, kLocalTableIndexTag, kSharesInputTag, kGridTag, kMaxRecursionTag,
    kInputsTag, kOutputsTag, kMaxGridTag,
};
enum PortTag : uint8_t { kTargetTag, kFlagsTag, kRecordTag, kMaxRecordsTag, kSharedBudgetTag, kArraySizeTag, kSparseTag };
// clang-format on
enum RecordTag : uint8_t { kBytesTag, kGridFieldTag };
enum PortFlag : uint16_t { kWritable = 0x4, kArray = 0x10, kTracksSharing = 0x100 };

NodeId readId(MetadataView id) {
    return {std::string(id[0].string().value_or("")), id[1].u32()};
}

std::optional<Grid> readGrid(MetadataView grid) {
    return grid.isTuple() ? std::optional(Grid{grid[0].u32(), grid[1].u32(), grid[2].u32()}) : std::nullopt;
}

bool hasFlag(MetadataView port, PortFlag flag) {
    return (port.tagged(kFlagsTag).u32() & flag) != 0;
}

RecordType readRecord(MetadataView port) {
    const MetadataView properties = port.tagged(kRecordTag);
    RecordType record{.bytes = properties.tagged(kBytesTag).u32(), .tracksSharing = hasFlag(port, kTracksSharing)};
    if (const MetadataView grid = properties.tagged(kGridFieldTag); grid.isTuple()) {
        const bool isShort = grid[1].u32() == static_cast<uint32_t>(dxil::ComponentType::U16);
        const GridField field{grid[0].u32(), isShort ? 2U : 4U, std::clamp(grid[2].u32(), 1U, 3U)};
        if (uint64_t{field.offset} + field.bytes() <= record.bytes)
            record.grid = field;
    }
    return record;
}

/// DXC writes 0 where the source has no [MaxRecords], and the specification's default is 1.
uint32_t readMaxRecords(MetadataView port) {
    return std::max(port.tagged(kMaxRecordsTag).u32(), 1U);
}

std::vector<Output> readOutputs(MetadataView ports) {
    std::vector<Output> outputs;
    for (size_t index = 0; index < ports.size(); ++index) {
        const MetadataView port = ports[index];
        const uint32_t owner = port.tagged(kSharedBudgetTag).u32(~0U);
        const size_t budget = owner < ports.size() ? owner : index;
        const uint32_t arraySize = std::max(port.tagged(kArraySizeTag).u32(), 1U);
        outputs.push_back({.target = readId(port.tagged(kTargetTag)),
                           .record = readRecord(port),
                           .maxRecords = readMaxRecords(ports[budget]),
                           .budget = budget,
                           .isArray = hasFlag(port, kArray),
                           .arraySize = arraySize,
                           .allowsSparse = port.tagged(kSparseTag).u32() != 0 || arraySize == Output::kUnbounded});
    }
    return outputs;
}

/// The call that makes the first handle of a chain of annotations, subscripts and allocations.
ir::ValueId originOf(const ir::Module& module, ir::ValueId handle) {
    // Code that nothing reaches may use its own results.
    constexpr int kLongestChain = 64;
    for (int link = 0; link < kLongestChain && dxil::OpCall(module, handle).has(dxil::OpRole::NodeHandle); ++link)
        handle = dxil::OpCall(module, handle)[dxil::OpRole::NodeHandle];
    return handle;
}

/// The metadata has only the records' sizes, so their types come from the code that reads and writes them.
void findRecordTypes(Node& node, llvm::ArrayRef<ir::FunctionId> functions) {
    const ir::Module& module = node.library->module;
    for (const ir::ValueId call : dxil::collectCalls(module, functions, DxOp::GetNodeRecordPtr)) {
        const ir::ValueId handle = dxil::OpCall(module, call)[dxil::OpRole::NodeHandle];
        const std::optional<size_t> output = outputBehind(module, handle);
        if (output && *output < node.outputs.size())
            node.outputs[*output].record.type = module.typeOf(call).element;
        else if (dxil::opcodeOf(module, originOf(module, handle)) == DxOp::CreateNodeInputRecordHandle)
            node.input.record.type = module.typeOf(call).element;
    }
}

uint32_t groupSharedBytesOf(const ir::Module& module, ir::FunctionId function) {
    uint64_t bytes = 0;
    const std::vector<ir::FunctionId> functions = ir::reachableFunctions(module, function);
    for (const dxil::GroupSharedVariable& variable : dxil::groupSharedVariables(module)) {
        const auto isOwn = [&](const ir::Use& use) {
            return llvm::is_contained(functions, module.functionOf(use.instruction));
        };
        bytes += llvm::any_of(ir::memoryUsesOf(module, variable.global), isOwn) ? variable.bytes : 0;
    }
    return static_cast<uint32_t>(std::min<uint64_t>(bytes, UINT32_MAX));
}

}  // namespace

std::string_view nameOf(Launch launch) {
    constexpr std::string_view kNames[] = {"broadcasting", "coalescing", "thread"};
    return kNames[static_cast<size_t>(launch) - 1];
}

std::string NodeId::label() const {
    return index == 0 ? name : text("{}[{}]", name, index);
}

NodeId NodeId::parse(std::string_view label) {
    auto [name, subscript] = llvm::StringRef(label).rsplit('[');
    uint32_t index = 0;
    if (subscript.consume_back("]") && !subscript.getAsInteger(10, index))
        return {name.str(), index};
    return {std::string(label)};
}

std::string Output::label() const {
    if (arraySize == kUnbounded)
        return text("{}[{}..]", target.name, target.index);
    return arraySize == 1 ? target.label()
                          : text("{}[{}..{}]", target.name, target.index, uint64_t{target.index} + arraySize - 1);
}

Node readNode(const dxil::Shader& library, const dxil::EntryPoint& entry) {
    constexpr size_t kProperties = 4;
    const MetadataView properties = MetadataView(library.module, entry.record)[kProperties];
    const MetadataView id = properties.tagged(kIdTag);
    const MetadataView input = properties.tagged(kInputsTag)[0];
    Node node{.id = id.isTuple() ? readId(id) : NodeId{entry.name},
              .library = &library,
              .entry = &entry,
              .launch = static_cast<Launch>(std::clamp(properties.tagged(kLaunchTag).u32(), 1U, 3U)),
              .isProgramEntry = properties.tagged(kProgramEntryTag).u32() != 0,
              .grid = readGrid(properties.tagged(kGridTag)),
              .maxGrid = readGrid(properties.tagged(kMaxGridTag)),
              .maxRecursion = properties.tagged(kMaxRecursionTag).u32(),
              .groupSharedBytes = groupSharedBytesOf(library.module, entry.function),
              .input = {readRecord(input), hasFlag(input, kWritable), readMaxRecords(input)},
              .outputs = readOutputs(properties.tagged(kOutputsTag))};
    if (node.launch != Launch::Thread)
        std::ranges::transform(entry.threads, node.threads.begin(), [](uint32_t side) { return std::max(side, 1U); });
    if (const MetadataView shared = properties.tagged(kSharesInputTag); shared.isTuple())
        node.sharesInputOf = readId(shared);
    if (const uint32_t index = properties.tagged(kLocalTableIndexTag).u32(~0U); index != ~0U)
        node.localTableIndex = index;
    findRecordTypes(node, dxil::functionsOf(library, entry));
    return node;
}

std::optional<size_t> outputBehind(const ir::Module& module, ir::ValueId handle) {
    const ir::ValueId origin = originOf(module, handle);
    if (dxil::opcodeOf(module, origin) != DxOp::CreateNodeOutputHandle)
        return std::nullopt;
    return dxil::OpCall(module, origin).constant(dxil::OpRole::NodeNumber);
}

}  // namespace dxlens::workgraph
