#include "core/ir/writer/function_writer.h"

#include "core/ir/debug_info.h"

#include <llvm/Bitcode/LLVMBitCodes.h>
#include <utility>

namespace dxlens::ir::writer {
namespace {

using namespace llvm::bitc;

constexpr uint64_t kExplicitAllocaType = 1 << 6;

class FunctionWriter {
public:
    FunctionWriter(RecordStream& stream, const Module& module, const Numbering& numbers, FunctionId function)
        : stream_(stream), module_(module), numbers_(numbers), id_(function), function_(module[function]),
          instructions_(module.instructions(function)),
          nextValue_(numbers.moduleValueCount() + function_.arguments.size()) {}

    void write() {
        stream_.enter(FUNCTION_BLOCK_ID);
        stream_.emit(FUNC_CODE_DECLAREBLOCKS, {function_.blocks.size()});
        writeLocalMetadata();
        for (const ValueId id : instructions_) {
            record_.clear();
            const unsigned code = encode(module_[id]);
            stream_.emit(code, record_);
            writeLocation(module_[id].location);
            nextValue_ += module_.typeOf(id).isVoid() ? 0 : 1;
        }
        writeNames();
        writeAttachments();
        stream_.leave();
    }

private:
    void add(uint64_t number) { record_.push_back(number); }
    void add(TypeId type) { add(numbers_.of(type)); }
    void add(BlockId block) { add(numbers_.of(block)); }

    /// An operand is its distance back from the next value, wrapping at 32 bits. Metadata is measured the same way.
    void addValue(ValueId id) {
        const Value& value = module_[id];
        const uint32_t number = value.kind == ValueKind::Metadata
                                    ? numbers_.of(MetadataId{static_cast<uint32_t>(value.bits)})
                                    : numbers_.of(id);
        add(nextValue_ - number);
    }

    /// The type follows only where the reader has not met the value yet.
    void addTyped(ValueId id) {
        addValue(id);
        if (numbers_.of(id) >= nextValue_)
            add(module_[id].type);
    }

    void addAllTyped(llvm::ArrayRef<ValueId> operands) {
        for (const ValueId operand : operands)
            addTyped(operand);
    }

    void addOrdering(const Value& instruction) {
        add(static_cast<uint64_t>(instruction.ordering));
        add(instruction.has(kSingleThread) ? 0 : 1);
    }

    /// Fills the record and gives its code.
    unsigned encode(const Value& instruction) {
        if (isTerminator(instruction.op))
            return encodeTerminator(instruction);
        if (instruction.op >= Op::Alloca && instruction.op <= Op::Fence)
            return encodeMemory(instruction);
        if (instruction.op >= Op::ExtractValue)
            return encodePartAccess(instruction);
        if (instruction.op == Op::Phi)
            return encodePhi(instruction);
        return instruction.op == Op::Call ? encodeCall(instruction) : encodeArithmetic(instruction);
    }

    unsigned encodeArithmetic(const Value& instruction) {
        const auto& operands = instruction.operands;
        if (instruction.op == Op::Select) {
            addTyped(operands[1]);
            addValue(operands[2]);
            addTyped(operands[0]);
            return FUNC_CODE_INST_VSELECT;
        }
        addTyped(operands[0]);
        if (isCast(instruction.op)) {
            add(instruction.type);
            add(encodeCast(instruction.op));
            return FUNC_CODE_INST_CAST;
        }
        addValue(operands[1]);
        add(isBinary(instruction.op) ? encodeBinary(instruction.op) : static_cast<uint64_t>(instruction.predicate));
        appendFlags(record_, instruction);
        return isBinary(instruction.op) ? FUNC_CODE_INST_BINOP : FUNC_CODE_INST_CMP2;
    }

    unsigned encodeTerminator(const Value& instruction) {
        switch (instruction.op) {
        case Op::Ret: addAllTyped(instruction.operands); return FUNC_CODE_INST_RET;
        case Op::Br:
            for (const BlockId target : instruction.targets)
                add(target);
            for (const ValueId condition : instruction.operands)
                addValue(condition);
            return FUNC_CODE_INST_BR;
        case Op::Switch:
            add(module_[instruction.operands[0]].type);
            addValue(instruction.operands[0]);
            add(instruction.targets[0]);
            for (size_t index = 1; index < instruction.targets.size(); ++index) {
                add(numbers_.of(instruction.operands[index]));
                add(instruction.targets[index]);
            }
            return FUNC_CODE_INST_SWITCH;
        default: return FUNC_CODE_INST_UNREACHABLE;
        }
    }

    unsigned encodePhi(const Value& phi) {
        add(phi.type);
        for (size_t index = 0; index < phi.operands.size(); ++index) {
            add(encodeSigned(int64_t{nextValue_} - numbers_.of(phi.operands[index])));
            add(phi.targets[index]);
        }
        return FUNC_CODE_INST_PHI;
    }

    unsigned encodeCall(const Value& call) {
        const Function& callee = module_[call.callee];
        add(numbers_.orNull(call.attributes));
        add(kExplicitCallType | callee.callingConvention << 1 | (call.has(kTailCall) ? 1 : 0));
        add(callee.type);
        addValue(callee.value);
        const llvm::ArrayRef<ValueId> arguments = call.operands;
        const size_t fixedCount = module_[callee.type].members.size();
        for (const ValueId argument : arguments.take_front(fixedCount))
            addValue(argument);
        addAllTyped(arguments.drop_front(fixedCount));
        return FUNC_CODE_INST_CALL;
    }

    /// The end of a load or store. Gives whether it is atomic.
    bool addAccess(const Value& instruction) {
        add(encodeAlignment(instruction.alignment));
        add(instruction.has(kVolatile));
        if (instruction.ordering == Ordering::NotAtomic)
            return false;
        addOrdering(instruction);
        return true;
    }

    unsigned encodeMemory(const Value& instruction) {
        const auto& operands = instruction.operands;
        switch (instruction.op) {
        case Op::Alloca:
            add(module_[instruction.type].element);
            add(module_[operands[0]].type);
            add(numbers_.of(operands[0]));
            add(kExplicitAllocaType | encodeAlignment(instruction.alignment));
            return FUNC_CODE_INST_ALLOCA;
        case Op::Load:
            addTyped(operands[0]);
            add(instruction.type);
            return addAccess(instruction) ? FUNC_CODE_INST_LOADATOMIC : FUNC_CODE_INST_LOAD;
        case Op::Store:
            addAllTyped({operands[1], operands[0]});
            return addAccess(instruction) ? FUNC_CODE_INST_STOREATOMIC : FUNC_CODE_INST_STORE;
        case Op::GetElementPtr:
            add(instruction.has(kInBounds));
            add(module_.typeOf(operands[0]).element);
            addAllTyped(operands);
            return FUNC_CODE_INST_GEP;
        default: return encodeAtomic(instruction);
        }
    }

    unsigned encodeAtomic(const Value& instruction) {
        const auto& operands = instruction.operands;
        if (instruction.op == Op::Fence) {
            addOrdering(instruction);
            return FUNC_CODE_INST_FENCE;
        }
        addAllTyped(llvm::ArrayRef(operands).drop_back());
        addValue(operands.back());
        if (instruction.op == Op::AtomicRmw)
            add(static_cast<uint64_t>(instruction.atomicOp));
        add(instruction.has(kVolatile));
        addOrdering(instruction);
        if (instruction.op == Op::AtomicRmw)
            return FUNC_CODE_INST_ATOMICRMW_OLD;
        add(static_cast<uint64_t>(instruction.failureOrdering));
        add(instruction.has(kWeak));
        return FUNC_CODE_INST_CMPXCHG;
    }

    unsigned encodePartAccess(const Value& instruction) {
        const auto& operands = instruction.operands;
        if (instruction.op == Op::InsertElement || instruction.op == Op::ShuffleVector) {
            addTyped(operands[0]);
            addValue(operands[1]);
            addTyped(operands[2]);
            return instruction.op == Op::InsertElement ? FUNC_CODE_INST_INSERTELT : FUNC_CODE_INST_SHUFFLEVEC;
        }
        addAllTyped(operands);
        record_.append(instruction.indices.begin(), instruction.indices.end());
        if (instruction.op == Op::ExtractElement)
            return FUNC_CODE_INST_EXTRACTELT;
        return instruction.op == Op::ExtractValue ? FUNC_CODE_INST_EXTRACTVAL : FUNC_CODE_INST_INSERTVAL;
    }

    void writeLocation(MetadataId location) {
        if (!location)
            return;
        const Metadata& node = module_[location];
        if (std::exchange(lastLocation_, location) == location)
            stream_.emit(FUNC_CODE_DEBUG_LOC_AGAIN, {});
        else
            stream_.emit(FUNC_CODE_DEBUG_LOC, {debugNumber(node, "line"), debugNumber(node, "column"),
                                               numbers_.orNull(debugReference(node, "scope")),
                                               numbers_.orNull(debugReference(node, "inlinedAt"))});
    }

    struct Entry {
        unsigned code;
        Record operands;
    };

    void writeBlockOf(unsigned block, const std::vector<Entry>& entries) {
        if (entries.empty())
            return;
        stream_.enter(block);
        for (const Entry& entry : entries)
            stream_.emit(entry.code, entry.operands);
        stream_.leave();
    }

    void writeLocalMetadata() {
        std::vector<Entry> entries;
        for (const MetadataId node : numbers_.localNodes(id_)) {
            const ValueId value = module_[node].value;
            entries.push_back({METADATA_VALUE, {numbers_.of(module_[value].type), numbers_.of(value)}});
        }
        writeBlockOf(METADATA_BLOCK_ID, entries);
    }

    void writeNames() {
        std::vector<Entry> entries;
        const auto name = [&](unsigned code, uint32_t number, std::string_view characters) {
            if (!characters.empty())
                appendText(entries.emplace_back(Entry{code, {number}}).operands, characters);
        };
        for (const ValueId argument : function_.arguments)
            name(VST_CODE_ENTRY, numbers_.of(argument), module_.nameOf(argument));
        for (const BlockId block : function_.blocks)
            name(VST_CODE_BBENTRY, numbers_.of(block), module_[block].name);
        for (const ValueId id : instructions_)
            if (!module_.typeOf(id).isVoid())
                name(VST_CODE_ENTRY, numbers_.of(id), module_.nameOf(id));
        writeBlockOf(VALUE_SYMTAB_BLOCK_ID, entries);
    }

    void writeAttachments() {
        std::vector<Entry> entries;
        const auto attach = [&](ValueId owner, Record operands) {
            if (module_.attachments(owner).empty())
                return;
            for (const Attachment& attachment : module_.attachments(owner))
                operands.append({attachment.kind, numbers_.of(attachment.node)});
            entries.push_back({METADATA_ATTACHMENT, std::move(operands)});
        };
        attach(function_.value, {});
        for (size_t position = 0; position < instructions_.size(); ++position)
            attach(instructions_[position], {position});
        writeBlockOf(METADATA_ATTACHMENT_ID, entries);
    }

    RecordStream& stream_;
    const Module& module_;
    const Numbering& numbers_;
    FunctionId id_;
    const Function& function_;
    std::vector<ValueId> instructions_;
    uint32_t nextValue_;
    MetadataId lastLocation_;
    Record record_;
};

}  // namespace

void writeFunctionBody(RecordStream& stream, const Module& module, const Numbering& numbers, FunctionId function) {
    FunctionWriter(stream, module, numbers, function).write();
}

}  // namespace dxlens::ir::writer
