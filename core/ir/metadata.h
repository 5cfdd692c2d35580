#pragma once

#include "core/ir/ids.h"
#include "core/support/stable_vector.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace dxlens::ir {

enum class MetadataKind : uint8_t { String, Value, Tuple, Debug };

struct Metadata {
    MetadataKind kind = MetadataKind::Tuple;
    bool isDistinct = false;
    uint8_t debugCode = 0;  ///< a debug node's bitcode record code; debug_info.h names its fields
    ValueId value;
    std::string string;
    llvm::SmallVector<MetadataId, 4> operands;  ///< a tuple's items or a debug node's references; none is `null`
    std::vector<uint64_t> numbers;              ///< a debug node's other fields

    friend bool operator==(const Metadata&, const Metadata&) = default;
};

struct NamedMetadata {
    std::string name;
    std::vector<MetadataId> operands;
};

/// A `!kind !node` pair on an instruction or function; `kind` indexes MetadataTable::kindNames.
struct Attachment {
    uint32_t kind = 0;
    MetadataId node;
    friend bool operator==(const Attachment&, const Attachment&) = default;
};

/// Nodes are immutable: build a new one and name it. Whatever nothing reaches is neither printed nor written.
/// Nodes may form cycles and long chains, so walk them with a work list.
class MetadataTable {
public:
    std::vector<NamedMetadata> named;
    std::vector<std::string> kindNames;

    const Metadata& operator[](MetadataId id) const { return nodes_[id.index]; }
    uint32_t size() const { return static_cast<uint32_t>(nodes_.size()); }

    /// Adds a node even if an equal one exists. Its operands may name nodes that are still to come.
    MetadataId append(Metadata node);
    MetadataId intern(Metadata node);
    MetadataId string(std::string_view characters);
    MetadataId value(ValueId value);
    MetadataId tuple(llvm::ArrayRef<MetadataId> items);

    /// Empty if there is no such list.
    llvm::ArrayRef<MetadataId> find(std::string_view name) const;
    /// An empty list removes the name.
    void setNamed(std::string_view name, std::vector<MetadataId> operands);
    /// The number of an attachment kind such as "dx.nonuniform", which is added if it is new.
    uint32_t kind(std::string_view name);

    bool refersTo(ValueId value) const { return byValue_.contains(value); }
    void replaceValue(ValueId from, ValueId to);

private:
    StableVector<Metadata, 64> nodes_;
    llvm::DenseMap<ValueId, llvm::SmallVector<MetadataId, 1>> byValue_;
    std::unordered_multimap<size_t, MetadataId> byHash_;
    uint32_t hashedCount_ = 0;  ///< hashing waits for the first `intern`, which most modules never see
};

}  // namespace dxlens::ir
