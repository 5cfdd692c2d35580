#pragma once

#include "core/workgraph/node.h"

// What is in a record, as far as a node's code tells: it has the types of the members, without names or signs.
namespace dxlens::workgraph {

struct RecordMember {
    uint64_t offset = 0;
    uint64_t bytes = 0;
    std::string scalars;  ///< "2 × i32, f32"
};

/// Empty if the node's code never touches the record.
std::vector<RecordMember> membersOf(const Node& node, const RecordType& record);
/// Of all members together. The record must have a type.
std::string scalarsOf(const Node& node, const RecordType& record);
/// As in the source; empty if it is not known.
std::string structNameOf(const Node& node, const RecordType& record);

}  // namespace dxlens::workgraph
