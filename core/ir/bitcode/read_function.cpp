#include "core/ir/bitcode/read_state.h"
#include "core/ir/builder.h"
#include "core/ir/debug_info.h"

namespace dxlens::ir::bitcode {
namespace {

/// Checks only what it takes to give each instruction a type; the verifier does the rest.
class FunctionReader {
public:
    FunctionReader(ReadState& state, FunctionId function)
        : state_(state), module_(state.module), function_(function), voidType_(module_.types.voidType()) {}

    void read() {
        const size_t moduleValueCount = state_.values.size();
        llvm::append_range(state_.values, module_[function_].arguments);
        state_.readBlock(
            kFunctionBlock, [&](Record& record) { readRecord(record); },
            [&](unsigned block) { return readSubBlock(block); });
        if (blocks().empty() || blockIndex_ != blocks().size())
            state_.fail("a function ends before its last block does");
        if (!state_.failed())
            resolveForwardUses();
        state_.values.resize(moduleValueCount);
    }

private:
    /// An operand that is defined further down. Until then an undef of its type stands in.
    struct ForwardUse {
        size_t instruction;
        size_t position;
        uint64_t number;
        bool isWrapped;  ///< in metadata, as the argument of a debug intrinsic
    };

    const std::vector<BlockId>& blocks() const { return module_[function_].blocks; }

    bool readSubBlock(unsigned block) {
        switch (block) {
        case kConstantsBlock: readConstants(state_); return true;
        case kSymbolTableBlock: readSymbols(state_, blocks()); return true;
        case kMetadataBlock: state_.readBlock(block, [&](Record& record) { readLocalMetadata(record); }); return true;
        case kAttachmentBlock: state_.readBlock(block, [&](Record& record) { readAttachment(record); }); return true;
        default: return false;
        }
    }

    void readLocalMetadata(Record& record) {
        if (record.codeAs<MetadataCode>() != MetadataCode::Value)
            return state_.fail("a function has metadata nodes of its own, which DXIL does not allow");
        record.nextType();
        wrappedValues_.push_back(record.next());
    }

    void readAttachment(Record& record) {
        ValueId owner = module_[function_].value;
        if (record.remaining() % 2 == 1) {
            const uint64_t index = record.next();
            if (index >= instructions_.size())
                return state_.fail("metadata is attached to instruction {}, which is not defined", index);
            owner = instructions_[index];
        }
        while (record.remaining() > 0) {
            const auto kind = state_.attachmentKinds.find(static_cast<uint32_t>(record.nextAtMost(0xFFFF, "kind")));
            if (kind == state_.attachmentKinds.end())
                return state_.fail("metadata is attached under a kind that is not defined");
            module_.attach(owner, kind->second, state_.metadataAt(record.next()));
        }
    }

    void readRecord(Record& record) {
        switch (record.codeAs<InstructionCode>()) {
        case InstructionCode::DeclareBlocks: return declareBlocks(record.next());
        case InstructionCode::Location: readLocation(record); [[fallthrough]];
        case InstructionCode::LocationAgain:
            if (!instructions_.empty())
                module_.setLocation(instructions_.back(), location_);
            return;
        default: return readInstruction(record);
        }
    }

    void declareBlocks(uint64_t count) {
        // A terminator takes at least 4 bits.
        if (!blocks().empty() || count > state_.bitsLeft() / 4)
            return state_.fail("a function declares {} blocks, which cannot be", count);
        for (uint64_t index = 0; index < count; ++index)
            module_.addBlock(function_);
    }

    void readLocation(Record& record) {
        Metadata node{.kind = MetadataKind::Debug, .debugCode = kDebugLocation, .numbers{record.next(), record.next()}};
        for (const uint64_t field : {record.next(), record.next()})
            node.operands.push_back(field == 0 ? MetadataId{} : state_.metadataAt(field - 1));
        location_ = node.operands.front() ? module_.metadata.intern(std::move(node)) : MetadataId{};
    }

    void readInstruction(Record& record) {
        if (blockIndex_ >= blocks().size())
            return state_.fail("an instruction lies outside every block");
        current_ = {.type = voidType_};
        decode(record);
        if (!current_.type)
            state_.fail("the operands of {} do not fit it", nameOf(current_.op));
        if (state_.failed())
            return;
        const bool endsBlock = isTerminator(current_.op);
        const bool hasResult = current_.type != voidType_;
        instructions_.push_back(module_.insert(std::move(current_), blocks()[blockIndex_]));
        if (hasResult)
            state_.values.push_back(std::exchange(givesFirstMember_, false) ? firstMemberOf(instructions_.back())
                                                                            : instructions_.back());
        blockIndex_ += endsBlock ? 1 : 0;
    }

    void resolveForwardUses() {
        for (const ForwardUse& use : forwardUses_) {
            const ValueId user = instructions_[use.instruction];
            ValueId operand = state_.valueAt(use.number);
            if (use.isWrapped)
                operand = module_.metadataArgument(module_.metadata.value(operand));
            if (module_[operand].type != module_[module_[user].operands[use.position]].type)
                return state_.fail("value {} is used with another type than it has", use.number);
            module_.setOperand(user, use.position, operand);
        }
    }

    // Each of these appends one operand to the current instruction and gives its type.

    TypeId operandAt(uint64_t number, TypeId typeIfForward) {
        if (number < state_.values.size()) {
            current_.operands.push_back(state_.valueAt(number));
            return module_[current_.operands.back()].type;
        }
        forwardUses_.push_back({instructions_.size(), current_.operands.size(), number, false});
        current_.operands.push_back(module_.undef(typeIfForward));
        return typeIfForward;
    }

    /// Operands count back from the next value's number, wrapping at 32 bits.
    uint32_t absolute(uint64_t relative) const { return static_cast<uint32_t>(state_.values.size() - relative); }

    TypeId operand(Record& record, TypeId type) { return operandAt(absolute(record.next()), type); }

    /// The type follows only a forward reference.
    TypeId typedOperand(Record& record) {
        const uint32_t number = absolute(record.next());
        return operandAt(number, number < state_.values.size() ? TypeId{} : record.nextType());
    }

    void metadataOperand(Record& record) {
        const uint32_t number = absolute(record.next());
        const size_t local = number - state_.metadata.size();
        if (number >= state_.metadata.size() && local < wrappedValues_.size()) {
            forwardUses_.push_back({instructions_.size(), current_.operands.size(), wrappedValues_[local], true});
            current_.operands.push_back(module_.undef(module_.types.metadata()));
        } else {
            current_.operands.push_back(module_.metadataArgument(state_.metadataAt(number)));
        }
    }

    void target(Record& record) {
        current_.targets.push_back(blocks()[record.nextAtMost(blocks().size() - 1, "block number")]);
    }

    void flag(Record& record, ValueFlag flag) { current_.flags |= record.next() != 0 ? flag : 0; }

    /// LLVM takes a number that it does not know for the strongest ordering, and naga writes one.
    static Ordering ordering(Record& record) {
        return static_cast<Ordering>(std::min(record.next(), static_cast<uint64_t>(Ordering::Sequential)));
    }

    void orderingAndScope(Record& record) {
        current_.ordering = ordering(record);
        current_.flags |= record.next() == 0 ? kSingleThread : 0;
    }

    void decode(Record& record) {
        using enum InstructionCode;
        switch (record.codeAs<InstructionCode>()) {
        case Binary:
            current_.type = operand(record, typedOperand(record));
            return state_.decodeBinary(record, current_);
        case Cast:
            typedOperand(record);
            current_.type = record.nextType();
            current_.op = state_.decodeCast(record);
            return;
        case OldCompare:
        case Compare:
            current_.type = comparisonType(module_, operand(record, typedOperand(record)));
            state_.decodePredicate(record, current_);
            current_.flags = current_.op == Op::FCmp ? record.nextOptional() & kFastMathFlags : 0;
            return;
        case OldSelect:
        case Select: return decodeSelect(record);
        case Phi: return decodePhi(record);
        case Call: return decodeCall(record);
        case Ret:
        case Br:
        case Switch:
        case Unreachable: return decodeTerminator(record);
        case ExtractValue:
        case InsertValue:
        case ExtractElement:
        case InsertElement:
        case ShuffleVector: return decodeAggregateOp(record);
        default: return decodeMemoryOp(record);
        }
    }

    /// The record has the condition last, and we have it first.
    void decodeSelect(Record& record) {
        current_.op = Op::Select;
        current_.operands.emplace_back();
        current_.type = operand(record, typedOperand(record));
        if (record.codeAs<InstructionCode>() == InstructionCode::OldSelect)
            operand(record, module_.types.integer(1));
        else
            typedOperand(record);
        moveLastOperandToFront();
    }

    void moveLastOperandToFront() {
        current_.operands.front() = current_.operands.pop_back_val();
        if (!forwardUses_.empty() && forwardUses_.back().instruction == instructions_.size() &&
            forwardUses_.back().position == current_.operands.size())
            forwardUses_.back().position = 0;
    }

    void decodePhi(Record& record) {
        current_.op = Op::Phi;
        current_.type = record.nextType();
        while (record.remaining() > 0) {
            operandAt(absolute(static_cast<uint64_t>(record.nextSigned())), current_.type);
            target(record);
        }
    }

    void decodeCall(Record& record) {
        constexpr uint64_t kHasFunctionType = 1 << 15;
        current_.op = Op::Call;
        current_.attributes = state_.attributesAt(record.next());
        const uint64_t convention = record.next();
        current_.flags = (convention & 1) != 0 ? kTailCall : 0;
        if ((convention & kHasFunctionType) != 0)
            record.nextType();
        current_.callee = module_.asFunction(state_.valueAt(absolute(record.next())));
        if (!current_.callee)
            return state_.fail("a call does not name a function");
        const Type& type = module_[module_[current_.callee].type];
        current_.type = type.element;
        current_.operands.reserve(std::min(type.members.size(), record.remaining()));
        for (const TypeId parameter : type.members) {
            if (module_[parameter].kind == TypeKind::Metadata)
                metadataOperand(record);
            else
                operand(record, parameter);
        }
        if (record.remaining() > 0)
            state_.fail("a call has more arguments than its function has parameters");
    }

    void decodeTerminator(Record& record) {
        switch (record.codeAs<InstructionCode>()) {
        case InstructionCode::Ret:
            current_.op = Op::Ret;
            if (record.remaining() > 0)
                typedOperand(record);
            return;
        case InstructionCode::Br:
            current_.op = Op::Br;
            target(record);
            if (record.remaining() > 0) {
                target(record);
                operand(record, module_.types.integer(1));
            }
            return;
        case InstructionCode::Switch:
            current_.op = Op::Switch;
            operand(record, record.nextType());
            target(record);
            while (record.remaining() > 0) {
                current_.operands.push_back(state_.valueAt(record.next()));
                target(record);
            }
            return;
        default: current_.op = Op::Unreachable;
        }
    }

    void decodeAggregateOp(Record& record) {
        const TypeId whole = typedOperand(record);
        const TypeId element = module_[whole].isVector() ? module_[whole].element : TypeId{};
        current_.type = whole;
        switch (record.codeAs<InstructionCode>()) {
        case InstructionCode::ExtractValue:
            current_.op = Op::ExtractValue;
            current_.indices.assign(record.rest().begin(), record.rest().end());
            current_.type = partType(module_, whole, current_.indices);
            return;
        case InstructionCode::InsertValue:
            current_.op = Op::InsertValue;
            typedOperand(record);
            current_.indices.assign(record.rest().begin(), record.rest().end());
            return;
        case InstructionCode::ExtractElement:
            current_.op = Op::ExtractElement;
            typedOperand(record);
            current_.type = element;
            return;
        case InstructionCode::InsertElement:
            current_.op = Op::InsertElement;
            operand(record, element ? element : whole);
            typedOperand(record);
            return;
        default:
            current_.op = Op::ShuffleVector;
            operand(record, whole);
            const Type& mask = module_[typedOperand(record)];
            current_.type = element && mask.isVector() ? module_.types.vector(element, mask.count) : TypeId{};
        }
    }

    TypeId pointee(TypeId pointer) {
        if (!module_[pointer].isPointer())
            state_.fail("memory is accessed through something that is no pointer");
        return state_.failed() ? module_.types.integer(32) : module_[pointer].element;
    }

    /// Gives the value's type.
    TypeId pointerAndValue(Record& record, bool isValueTyped) {
        const TypeId pointer = typedOperand(record);
        return isValueTyped ? typedOperand(record) : operand(record, pointee(pointer));
    }

    void decodeMemoryOp(Record& record) {
        using enum InstructionCode;
        const auto code = record.codeAs<InstructionCode>();
        switch (code) {
        case Alloca: return decodeAlloca(record);
        case OldElementPointer:
        case OldInBoundsElementPointer:
        case ElementPointer: return decodeElementPointer(record);
        case Load:
        case AtomicLoad:
            current_.op = Op::Load;
            current_.type = pointee(typedOperand(record));
            if (record.remaining() == (code == Load ? 3 : 5))
                record.nextType();
            return decodeAccess(record, code == AtomicLoad);
        case Store:
        case OldStore:
        case AtomicStore:
        case OldAtomicStore:
            // The record has the pointer first, and we have the value first.
            current_.op = Op::Store;
            current_.operands.emplace_back();
            pointerAndValue(record, code == Store || code == AtomicStore);
            moveLastOperandToFront();
            return decodeAccess(record, code == AtomicStore || code == OldAtomicStore);
        case AtomicRmw:
            current_.op = Op::AtomicRmw;
            current_.type = operand(record, pointee(typedOperand(record)));
            current_.atomicOp =
                static_cast<AtomicOp>(record.nextAtMost(static_cast<uint64_t>(AtomicOp::UMin), "atomic operation"));
            flag(record, kVolatile);
            return orderingAndScope(record);
        case OldCmpXchg:
        case CmpXchg: return decodeCompareExchange(record);
        case Fence: current_.op = Op::Fence; return orderingAndScope(record);
        default: state_.fail("instruction code {} is not part of DXIL", record.code());
        }
    }

    void decodeAccess(Record& record, bool isAtomic) {
        current_.alignment = record.nextAlignment();
        flag(record, kVolatile);
        if (isAtomic)
            orderingAndScope(record);
    }

    void decodeAlloca(Record& record) {
        constexpr uint64_t kAlignmentMask = 0x1F;
        constexpr uint64_t kNamesAllocatedType = 1 << 6;
        current_.op = Op::Alloca;
        const TypeId type = record.nextType();
        const TypeId countType = record.nextType();
        operandAt(record.next(), countType);
        const uint64_t details = record.next();
        current_.alignment = state_.alignmentFrom(details & kAlignmentMask);
        current_.type = (details & kNamesAllocatedType) != 0 ? module_.types.pointer(type) : type;
    }

    void decodeElementPointer(Record& record) {
        current_.op = Op::GetElementPtr;
        const auto code = record.codeAs<InstructionCode>();
        if (code == InstructionCode::ElementPointer) {
            flag(record, kInBounds);
            record.nextType();
        } else if (code == InstructionCode::OldInBoundsElementPointer) {
            current_.flags = kInBounds;
        }
        const TypeId base = typedOperand(record);
        while (record.remaining() > 0)
            typedOperand(record);
        current_.type = elementPointerType(module_, base, llvm::ArrayRef(current_.operands).drop_front());
    }

    void decodeCompareExchange(Record& record) {
        current_.op = Op::CmpXchg;
        const bool isValueTyped = record.codeAs<InstructionCode>() == InstructionCode::CmpXchg;
        const TypeId type = operand(record, pointerAndValue(record, isValueTyped));
        current_.type = module_.types.structure({}, {type, module_.types.integer(1)});
        flag(record, kVolatile);
        orderingAndScope(record);
        current_.failureOrdering = record.remaining() > 0 ? ordering(record) : withoutRelease(current_.ordering);
        // The form from before weak exchanges, which naga writes, gives the old value alone.
        givesFirstMember_ = record.remaining() == 0;
        current_.flags |= record.nextOptional() != 0 ? kWeak : 0;
    }

    static Ordering withoutRelease(Ordering ordering) {
        if (ordering == Ordering::Release)
            return Ordering::Monotonic;
        return ordering == Ordering::AcquireRelease ? Ordering::Acquire : ordering;
    }

    ValueId firstMemberOf(ValueId pair) {
        return module_.insert(
            {.op = Op::ExtractValue, .type = module_.typeOf(pair).members.front(), .operands = {pair}, .indices = {0}},
            blocks()[blockIndex_]);
    }

    ReadState& state_;
    Module& module_;
    FunctionId function_;
    TypeId voidType_;
    size_t blockIndex_ = 0;
    Value current_;
    bool givesFirstMember_ = false;  ///< the current record's result is not that of its instruction
    MetadataId location_;
    std::vector<ValueId> instructions_;
    std::vector<ForwardUse> forwardUses_;
    std::vector<uint64_t> wrappedValues_;  ///< the value numbers behind the function's own metadata numbers
};

}  // namespace

void readFunctionBody(ReadState& state, FunctionId function) {
    FunctionReader(state, function).read();
}

}  // namespace dxlens::ir::bitcode
