#include "core/workgraph/records.h"

#include "core/ir/data_layout.h"
#include "core/support/text.h"

#include <llvm/ADT/StringExtras.h>

namespace dxlens::workgraph {
namespace {

/// The scalars of a type in order, as runs of one kind, such as "f32" and 3.
using ScalarRuns = std::vector<std::pair<std::string, uint64_t>>;

void appendScalars(const ir::Module& module, ir::TypeId id, ScalarRuns& runs, uint64_t& budget) {
    const ir::Type& type = module[id];
    if (type.isScalar()) {
        const std::string name = text("{}{}", type.isFloat() ? 'f' : 'i', type.bits);
        if (runs.empty() || runs.back().first != name)
            runs.emplace_back(name, 0);
        ++runs.back().second;
    }
    for (uint64_t part = 0; part < type.partCount() && budget > 0; ++part)
        appendScalars(module, type.part(part), runs, --budget);
}

std::string scalarsIn(const ir::Module& module, ir::TypeId type) {
    uint64_t budget = 1 << 16;
    ScalarRuns runs;
    appendScalars(module, type, runs, budget);
    std::vector<std::string> parts;
    for (const auto& [name, count] : runs)
        parts.push_back(count == 1 ? name : text("{} × {}", count, name));
    return llvm::join(parts, ", ");
}

}  // namespace

std::vector<RecordMember> membersOf(const Node& node, const RecordType& record) {
    if (!record.type)
        return {};
    const ir::Module& module = node.library->module;
    const ir::DataLayout layout(module);
    const ir::Type& type = module[record.type];
    std::vector<RecordMember> members;
    for (uint64_t part = 0; part < std::min<uint64_t>(type.partCount(), record.bytes); ++part) {
        members.push_back(
            {layout.offsetOf(record.type, part), layout.sizeOf(type.part(part)), scalarsIn(module, type.part(part))});
    }
    return members;
}

std::string scalarsOf(const Node& node, const RecordType& record) {
    return scalarsIn(node.library->module, record.type);
}

std::string structNameOf(const Node& node, const RecordType& record) {
    // Such as "struct.Tile.1".
    return record.type
               ? llvm::StringRef(node.library->module[record.type].name).split('.').second.split('.').first.str()
               : "";
}

}  // namespace dxlens::workgraph
