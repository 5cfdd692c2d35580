#include "core/ir/bitcode/read_state.h"
#include "core/ir/debug_info.h"

namespace dxlens::ir::bitcode {
namespace {

constexpr uint64_t kMaxAttachmentKind = 0xFFF;

class MetadataReader {
public:
    explicit MetadataReader(ReadState& state)
        : state_(state), table_(state.module.metadata), firstNumber_(state.metadata.size()), firstId_(table_.size()) {}

    void read(Record& record) {
        switch (record.codeAs<MetadataCode>()) {
        case MetadataCode::String: return add({.kind = MetadataKind::String, .string = record.restAsText()});
        case MetadataCode::Value:
            record.nextType();
            return add({.kind = MetadataKind::Value, .value = state_.valueAt(record.next())});
        case MetadataCode::Tuple:
        case MetadataCode::DistinctTuple: return addTuple(record);
        case MetadataCode::Name: name_ = record.restAsText(); return;
        case MetadataCode::NamedList: return addNamedList(record);
        case MetadataCode::Kind: {
            const auto number = static_cast<uint32_t>(record.nextAtMost(kMaxAttachmentKind, "metadata kind"));
            if (!state_.attachmentKinds.try_emplace(number, table_.kind(record.restAsText())).second)
                state_.fail("metadata kind {} is defined twice", number);
            return;
        }
        default: return addDebugNode(record);
        }
    }

    void finish() {
        if (referencedCount_ > state_.metadata.size())
            state_.fail("metadata node {} is not defined", referencedCount_ - 1);
    }

private:
    void add(Metadata node) { state_.metadata.push_back(table_.append(std::move(node))); }

    /// The block's nodes get consecutive IDs, so the ID of one that is still to come is known.
    MetadataId nodeAt(uint64_t number) {
        referencedCount_ = std::max(referencedCount_, llvm::SaturatingAdd(number, uint64_t{1}));
        if (number < firstNumber_)
            return state_.metadata[number];
        return {static_cast<uint32_t>(firstId_ + (number - firstNumber_))};
    }

    MetadataId nodeOrNull(uint64_t field) { return field == 0 ? MetadataId{} : nodeAt(field - 1); }

    void addTuple(Record& record) {
        Metadata node{.isDistinct = record.codeAs<MetadataCode>() == MetadataCode::DistinctTuple};
        for (const uint64_t field : record.rest())
            node.operands.push_back(nodeOrNull(field));
        add(std::move(node));
    }

    void addNamedList(Record& record) {
        NamedMetadata& list = table_.named.emplace_back(NamedMetadata{.name = std::exchange(name_, {})});
        for (const uint64_t number : record.rest())
            list.operands.push_back(nodeAt(number));
    }

    void addDebugNode(Record& record) {
        const DebugSchema* schema = debugSchema(record.code());
        if (!schema)
            return state_.fail("metadata code {} is not part of DXIL", record.code());
        Metadata node{.kind = MetadataKind::Debug, .isDistinct = record.next() != 0, .debugCode = schema->code};
        for (const DebugField& field : schema->fields) {
            if (!field.isReference())
                node.numbers.push_back(record.nextOptional());
            else if (schema->code == kDebugLocation && node.operands.empty())
                node.operands.push_back(nodeAt(record.next()));
            else
                node.operands.push_back(nodeOrNull(record.nextOptional()));
        }
        if (schema->code == kDebugExpression)
            node.numbers = record.rest();
        add(std::move(node));
    }

    ReadState& state_;
    MetadataTable& table_;
    size_t firstNumber_;
    uint32_t firstId_;
    uint64_t referencedCount_ = 0;
    std::string name_;
};

}  // namespace

void readModuleMetadata(ReadState& state) {
    MetadataReader reader(state);
    state.readBlock(kMetadataBlock, [&](Record& record) { reader.read(record); });
    reader.finish();
}

}  // namespace dxlens::ir::bitcode
