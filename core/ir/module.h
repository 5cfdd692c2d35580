#pragma once

#include "core/ir/attributes.h"
#include "core/ir/metadata.h"
#include "core/ir/types.h"
#include "core/ir/value.h"

#include <iterator>
#include <llvm/ADT/iterator_range.h>
#include <optional>

namespace dxlens::ir {

/// Numbered as in bitcode.
enum class Linkage : uint8_t {
    External = 0,
    Appending = 2,
    Internal = 3,
    ExternalWeak = 7,
    Common = 8,
    Private = 9,
    AvailableExternally = 12,
    Weak = 16,
    WeakOdr = 17,
    LinkOnce = 18,
    LinkOnceOdr = 19,
};

/// A global variable. Its value is a pointer, and has the initializer, if any, as its one operand.
struct Global {
    ValueId value;
    Linkage linkage = Linkage::External;
    bool isConstant = false;
    bool hasUnnamedAddress = false;
    bool isExternallyInitialized = false;
    uint32_t alignment = 0;
};

struct Function {
    ValueId value;  ///< its address, which carries its name and its uses
    TypeId type;    ///< a function type
    Linkage linkage = Linkage::External;
    bool hasUnnamedAddress = false;
    uint32_t callingConvention = 0;
    uint32_t alignment = 0;
    AttributesId attributes;
    std::vector<ValueId> arguments;
    std::vector<BlockId> blocks;  ///< in layout order, the entry first; empty for a declaration

    bool isDefined() const { return !blocks.empty(); }
};

struct Block {
    FunctionId function;  ///< none once it is erased
    ValueId first;
    ValueId last;  ///< the terminator
    std::string name;
};

/// An LLVM 3.7 module with typed pointers. It is a plain value: copy it, then edit the copy. References into it stay
/// valid across edits. A module that a reader returns has passed `verify`.
class Module {
public:
    class InstructionIterator;
    using InstructionRange = llvm::iterator_range<InstructionIterator>;
    using Users = llvm::SmallVector<ValueId, 8>;

    std::string triple;
    std::string dataLayout;
    TypeTable types;
    MetadataTable metadata;

    // Reading

    const Value& operator[](ValueId id) const { return values_[id.index]; }
    const Block& operator[](BlockId id) const { return blocks_[id.index]; }
    const Function& operator[](FunctionId id) const { return functions_[id.index]; }
    const Type& operator[](TypeId id) const { return types[id]; }
    const Metadata& operator[](MetadataId id) const { return metadata[id]; }
    /// An empty list for none.
    const AttributeList& operator[](AttributesId id) const;

    /// Upper bounds of the IDs, erased entries included, for side tables.
    uint32_t valueCount() const { return static_cast<uint32_t>(values_.size()); }
    uint32_t blockCount() const { return static_cast<uint32_t>(blocks_.size()); }
    uint32_t functionCount() const { return static_cast<uint32_t>(functions_.size()); }

    const std::vector<FunctionId>& functions() const { return functionOrder_; }
    const std::vector<ValueId>& globals() const { return globalOrder_; }
    const Global& global(ValueId id) const { return globals_[(*this)[id].bits]; }
    FunctionId findFunction(std::string_view name) const;
    ValueId findGlobal(std::string_view name) const;
    /// The function that a value is the address of, or none.
    FunctionId asFunction(ValueId id) const;
    /// The function that holds an instruction, or none.
    FunctionId functionOf(ValueId instruction) const;

    const Type& typeOf(ValueId id) const { return types[(*this)[id].type]; }
    std::string_view nameOf(ValueId id) const {
        return links_[id.index].name == kNoEntry ? std::string_view() : names_[links_[id.index].name];
    }
    std::string_view nameOf(FunctionId id) const { return nameOf((*this)[id].value); }
    /// The zero-extended value of an integer constant; nothing for any other value.
    std::optional<uint64_t> integerOf(ValueId id) const;
    std::optional<int64_t> signedIntegerOf(ValueId id) const;
    std::optional<double> floatOf(ValueId id) const;

    /// Erasing the current instruction while iterating is safe.
    InstructionRange instructions(BlockId block) const;
    /// Every instruction of a function in layout order, as a snapshot.
    std::vector<ValueId> instructions(FunctionId function) const;
    ValueId next(ValueId instruction) const { return links_[instruction.index].next; }
    ValueId previous(ValueId instruction) const { return links_[instruction.index].previous; }
    llvm::ArrayRef<BlockId> successors(BlockId block) const { return (*this)[(*this)[block].last].targets; }

    /// The instructions, constants and globals that have `id` as an operand or callee: a snapshot, each once, in ID
    /// order. Uses of integers, floats, null and undef are not tracked.
    Users users(ValueId id) const;
    bool isUsed(ValueId id) const { return links_[id.index].useCount > 0; }
    /// Of an instruction, or of a function through its value; the debug location is not among them.
    llvm::ArrayRef<Attachment> attachments(ValueId id) const;
    MetadataId attachment(ValueId id, std::string_view kindName) const;

    // Constants, each stored once: equal IDs mean equal constants.

    ValueId constantInteger(TypeId type, uint64_t value);
    ValueId constantU32(uint32_t value) { return constantInteger(types.integer(32), value); }
    ValueId constantU8(uint8_t value) { return constantInteger(types.integer(8), value); }
    ValueId constantBool(bool value) { return constantInteger(types.integer(1), value ? 1 : 0); }
    ValueId constantFloatBits(TypeId type, uint64_t bits);
    /// Rounds to the type.
    ValueId constantFloat(TypeId type, double value);
    ValueId zero(TypeId type);
    ValueId undef(TypeId type);
    /// All zeros become a Null and all undefs an Undef, as in LLVM.
    ValueId constantAggregate(TypeId type, llvm::ArrayRef<ValueId> parts);
    ValueId constantExpression(Value expression);
    ValueId metadataArgument(MetadataId node);

    // Editing. Builder makes new instructions; the files in edit/ do larger rewrites.

    AttributesId internAttributes(AttributeList list);
    ValueId addGlobal(std::string_view name, TypeId valueType, uint32_t addressSpace, Global properties = {});
    /// None makes it a declaration.
    void setInitializer(ValueId global, ValueId constant);
    /// Metadata that named the global gets undef.
    void eraseGlobal(ValueId id);

    /// A declaration with its arguments, until it gets a block.
    FunctionId addFunction(std::string_view name, TypeId type, AttributesId attributes = {});
    /// For linkage, attributes and the order of blocks.
    Function& editFunction(FunctionId id) { return functions_[id.index]; }
    void eraseBody(FunctionId id);
    void eraseFunction(FunctionId id);

    /// At the function's end, or right after `after`.
    BlockId addBlock(FunctionId function, BlockId after = {});
    /// Erases blocks of one function with their instructions. Phis elsewhere are the caller's to mend.
    void eraseBlocks(llvm::ArrayRef<BlockId> blocks);

    /// In front of `before`, or at the block's end.
    ValueId insert(Value&& instruction, BlockId block, ValueId before = {});
    void move(ValueId instruction, BlockId block, ValueId before = {});
    /// Gives an instruction new contents; it keeps its ID, place, name and users.
    void rewrite(ValueId instruction, Value contents);
    void setOperand(ValueId instruction, size_t position, ValueId operand);
    void setTarget(ValueId instruction, size_t position, BlockId target);
    /// In instructions, initializers and metadata. Constants built on `from` are rebuilt on `to`, if that is one.
    void replaceUses(ValueId from, ValueId to);
    /// The instruction stays readable, with no block. Metadata that named it gets undef.
    void erase(ValueId instruction);
    void replaceAndErase(ValueId instruction, ValueId replacement);

    /// Names of globals and functions must be unique in the module, and local ones in their function.
    void setName(ValueId id, std::string_view name);
    void setName(BlockId id, std::string_view name) { blocks_[id.index].name = name; }
    void setLocation(ValueId instruction, MetadataId location) { edit(instruction).location = location; }
    /// None removes the attachment.
    void attach(ValueId id, uint32_t kind, MetadataId node);

private:
    static constexpr uint32_t kNoEntry = ~0U;

    /// Apart from the values, and small, so that following a list stays in the cache.
    struct Links {
        ValueId previous;
        ValueId next;
        uint32_t name = kNoEntry;
        uint32_t lastUse = kNoEntry;
        uint32_t useCount = 0;
        bool tracksUses = false;
        bool hasAttachments = false;
    };
    /// A use is never unlinked, which keeps erasing O(1); `users` skips the stale ones.
    struct Use {
        ValueId user;
        uint32_t earlier;
    };

    Value& edit(ValueId id) { return values_[id.index]; }
    ValueId addValue(Value&& value);
    ValueId internScalar(ValueKind kind, TypeId type, uint64_t bits);
    ValueId internCompound(Value constant);
    void addUse(ValueId used, ValueId user);
    void dropUse(ValueId used);
    void addUses(ValueId user);
    void dropUses(ValueId user);
    bool stillUses(ValueId user, ValueId used) const;
    void link(ValueId instruction, BlockId block, ValueId before);
    void unlink(ValueId instruction);
    void forgetInMetadata(ValueId id);

    StableVector<Value> values_;
    StableVector<Links> links_;
    StableVector<Block, 64> blocks_;
    StableVector<Function, 32> functions_;
    StableVector<Global, 32> globals_;
    StableVector<std::string, 64> names_;
    StableVector<AttributeList, 16> attributeLists_;
    std::vector<Use> uses_;
    std::vector<FunctionId> functionOrder_;
    std::vector<ValueId> globalOrder_;
    llvm::DenseMap<std::pair<uint64_t, uint64_t>, ValueId> scalars_;
    std::unordered_multimap<size_t, ValueId> compounds_;
    std::unordered_map<std::string, ValueId> symbols_;
    llvm::DenseMap<ValueId, llvm::SmallVector<Attachment, 2>> attachments_;
};

class Module::InstructionIterator {
public:
    using iterator_category = std::forward_iterator_tag;
    using value_type = ValueId;
    using difference_type = std::ptrdiff_t;
    using pointer = const ValueId*;
    using reference = ValueId;

    InstructionIterator() = default;
    InstructionIterator(const Module* module, ValueId current) : module_(module), current_(current) {}

    ValueId operator*() const { return current_; }
    InstructionIterator& operator++() {
        do
            current_ = module_->next(current_);
        while (current_ && !(*module_)[current_].block);
        return *this;
    }
    InstructionIterator operator++(int) {
        const InstructionIterator old = *this;
        ++*this;
        return old;
    }
    bool operator==(const InstructionIterator& other) const { return current_ == other.current_; }

private:
    const Module* module_ = nullptr;
    ValueId current_;
};

}  // namespace dxlens::ir
