#pragma once

#include "core/ir/bitcode/codes.h"
#include "core/ir/limits.h"
#include "core/ir/module.h"
#include "core/support/bytes.h"
#include "core/support/error.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Bitstream/BitstreamReader.h>

// What the readers of the bitcode's blocks share. Only the first fault is kept, and after it every accessor gives a
// harmless stand-in. So a reader runs to the end of its record without checks, and `readBlock` stops there.
namespace dxlens::ir::bitcode {

class ReadState;

class Record {
public:
    Record(ReadState& state, unsigned code, llvm::ArrayRef<uint64_t> fields)
        : state_(&state), code_(code), fields_(fields) {}

    unsigned code() const { return code_; }
    template <class Code>
    Code codeAs() const {
        return static_cast<Code>(code_);
    }
    size_t remaining() const { return fields_.size(); }
    llvm::ArrayRef<uint64_t> rest() const { return fields_; }

    uint64_t next() { return fields_.empty() ? failAsTooShort() : fields_.consume_front(); }
    /// 0 at the record's end.
    uint64_t nextOptional() { return fields_.empty() ? 0 : next(); }
    /// The sign is in bit 0.
    int64_t nextSigned();
    uint64_t nextAtMost(uint64_t largest, std::string_view what);
    TypeId nextType();
    /// Stored as its logarithm plus one.
    uint32_t nextAlignment();
    std::string restAsText();

private:
    uint64_t failAsTooShort();

    ReadState* state_;
    unsigned code_;
    llvm::ArrayRef<uint64_t> fields_;
};

class ReadState {
public:
    explicit ReadState(Bytes bitcode);

    Module module;
    // The file's own numbering of each kind of thing.
    std::vector<TypeId> types;
    std::vector<ValueId> values;
    std::vector<MetadataId> metadata;
    std::vector<AttributesId> attributeLists;
    llvm::DenseMap<uint32_t, uint32_t> attachmentKinds;
    llvm::DenseMap<ValueId, Extent> constantExtents;

    template <class... Args>
    void fail(std::format_string<const Args&...> pattern, const Args&... arguments) {
        failWith(text(pattern, arguments...));
    }
    bool failed() const { return !fault_.empty(); }
    const std::string& fault() const { return fault_; }

    TypeId typeAt(uint64_t number);
    ValueId valueAt(uint64_t number);
    MetadataId metadataAt(uint64_t number);
    /// 0 stands for none.
    AttributesId attributesAt(uint64_t number);
    ValueId standIn() { return module.undef(module.types.integer(32)); }
    uint32_t alignmentFrom(uint64_t encoded);
    /// Fills in `op` and `flags` of a binary instruction or expression whose type is set.
    void decodeBinary(Record& record, Value& value);
    /// Fills in `op` and `predicate` of a comparison.
    void decodePredicate(Record& record, Value& value);
    Op decodeCast(Record& record);
    uint64_t bitsLeft() const;

    using RecordHandler = llvm::function_ref<void(Record&)>;
    /// Gives false to have the block skipped.
    using BlockHandler = llvm::function_ref<bool(unsigned block)>;
    /// Reads the block whose start the enclosing one has just reported.
    void readBlock(unsigned block, RecordHandler onRecord, BlockHandler onBlock = {});
    /// Reads up to the start of the module block.
    void findModule();

private:
    void failWith(const std::string& message);
    bool accept(llvm::Error error);
    void readBlockInfo();

    llvm::BitstreamCursor cursor_;
    llvm::BitstreamBlockInfo blockInfo_;
    std::string fault_;
};

void readAttributeGroups(ReadState& state, std::unordered_map<uint64_t, AttributeGroup>& groups);
void readAttributeLists(ReadState& state, const std::unordered_map<uint64_t, AttributeGroup>& groups);
void readTypes(ReadState& state);
void readConstants(ReadState& state);
void readModuleMetadata(ReadState& state);
/// `blocks` is empty for the module's own table.
void readSymbols(ReadState& state, llvm::ArrayRef<BlockId> blocks);
void readFunctionBody(ReadState& state, FunctionId function);

}  // namespace dxlens::ir::bitcode
