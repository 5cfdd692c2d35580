#include "core/ir/bitcode/read_state.h"

namespace dxlens::ir::bitcode {
namespace {

/// A constant may name one that comes later in its block, so the block is stored first and built on demand.
class ConstantReader {
public:
    explicit ConstantReader(ReadState& state)
        : state_(state), module_(state.module), firstNumber_(state.values.size()),
          currentType_(module_.types.integer(32)) {}

    void store(Record& record) {
        if (record.codeAs<ConstantCode>() == ConstantCode::SetType) {
            currentType_ = record.nextType();
            if (!module_[currentType_].isData())
                state_.fail("a constant has a type that cannot hold data");
            return;
        }
        stored_.push_back({record.code(), currentType_, fields_.size(), record.remaining()});
        fields_.insert(fields_.end(), record.rest().begin(), record.rest().end());
        state_.values.emplace_back();
    }

    void buildAll() {
        for (size_t number = firstNumber_; number < state_.values.size() && !state_.failed(); ++number)
            constantAt(number);
    }

private:
    struct Stored {
        unsigned code;
        TypeId type;
        size_t firstField;
        size_t fieldCount;
    };

    ValueId constantAt(uint64_t number) {
        if (state_.failed() || number < firstNumber_ || number >= state_.values.size() || state_.values[number])
            return state_.valueAt(number);
        if (depth_ == kMaxNesting) {
            state_.fail("a constant contains itself or is nested too deeply");
            return state_.standIn();
        }
        const Stored& stored = stored_[number - firstNumber_];
        Record record(state_, stored.code, llvm::ArrayRef(fields_).slice(stored.firstField, stored.fieldCount));
        ++depth_;
        const ValueId constant = build(record, stored.type);
        --depth_;
        measure(constant);
        return state_.values[number] = constant;
    }

    void measure(ValueId constant) {
        if (module_[constant].operands.empty())
            return;
        Extent extent;
        for (const ValueId operand : module_[constant].operands)
            extent.include(state_.constantExtents.lookup(operand));
        if (extent.isTooLarge())
            state_.fail("a constant is nested too deeply or is too large");
        state_.constantExtents[constant] = extent;
    }

    ValueId build(Record& record, TypeId type) {
        switch (record.codeAs<ConstantCode>()) {
        case ConstantCode::Null: return module_.zero(type);
        case ConstantCode::Undef: return module_.undef(type);
        case ConstantCode::Integer: return scalar(type, TypeKind::Integer, static_cast<uint64_t>(record.nextSigned()));
        case ConstantCode::Float: return scalar(type, TypeKind::Float, record.next());
        case ConstantCode::Aggregate:
        case ConstantCode::String:
        case ConstantCode::TerminatedString:
        case ConstantCode::Data: return aggregate(record, type);
        default: return expression(record, type);
        }
    }

    ValueId scalar(TypeId type, TypeKind wanted, uint64_t bits) {
        if (!type || module_[type].kind != wanted || !module_[type].isScalar()) {
            state_.fail("a number does not fit its type");
            return state_.standIn();
        }
        return wanted == TypeKind::Float ? module_.constantFloatBits(type, bits) : module_.constantInteger(type, bits);
    }

    ValueId aggregate(Record& record, TypeId id) {
        const Type& type = module_[id];
        const auto code = record.codeAs<ConstantCode>();
        const uint64_t count = record.remaining() + (code == ConstantCode::TerminatedString ? 1 : 0);
        llvm::SmallVector<ValueId, 16> parts;
        if (count != type.partCount() || count == 0)
            state_.fail("a constant has {} parts, but its type has {}", count, type.partCount());
        while (parts.size() < count && !state_.failed()) {
            const TypeId partType = type.part(parts.size());
            const uint64_t field = record.nextOptional();
            parts.push_back(code == ConstantCode::Aggregate ? constantAt(field)
                                                            : scalar(partType, module_[partType].kind, field));
            if (module_[parts.back()].type != partType)
                state_.fail("a part of a constant has the wrong type");
        }
        return state_.failed() ? state_.standIn() : module_.constantAggregate(id, parts);
    }

    ValueId typedOperand(Record& record) {
        record.nextType();
        return constantAt(record.next());
    }

    /// The verifier checks the types.
    ValueId expression(Record& record, TypeId type) {
        Value value{.type = type};
        switch (record.codeAs<ConstantCode>()) {
        case ConstantCode::Cast:
            value.op = state_.decodeCast(record);
            value.operands = {typedOperand(record)};
            break;
        case ConstantCode::InBoundsElementPointer: value.flags = kInBounds; [[fallthrough]];
        case ConstantCode::ElementPointer:
            value.op = Op::GetElementPtr;
            if (record.remaining() % 2 == 1)
                record.nextType();
            while (record.remaining() > 0)
                value.operands.push_back(typedOperand(record));
            break;
        case ConstantCode::Binary: {
            const uint64_t op = record.next();
            value.operands = {constantAt(record.next()), constantAt(record.next())};
            const uint64_t opAndFlags[] = {op, record.nextOptional()};
            Record rest(state_, record.code(), opAndFlags);
            state_.decodeBinary(rest, value);
            break;
        }
        case ConstantCode::Select:
            value.op = Op::Select;
            value.operands = {constantAt(record.next()), constantAt(record.next()), constantAt(record.next())};
            break;
        case ConstantCode::Compare:
            value.operands = {typedOperand(record), constantAt(record.next())};
            state_.decodePredicate(record, value);
            break;
        default: state_.fail("constant code {} is not part of DXIL", record.code());
        }
        return state_.failed() ? state_.standIn() : module_.constantExpression(std::move(value));
    }

    ReadState& state_;
    Module& module_;
    size_t firstNumber_;
    TypeId currentType_;
    uint32_t depth_ = 0;
    std::vector<Stored> stored_;
    std::vector<uint64_t> fields_;
};

}  // namespace

void readConstants(ReadState& state) {
    ConstantReader reader(state);
    state.readBlock(kConstantsBlock, [&](Record& record) { reader.store(record); });
    reader.buildAll();
}

}  // namespace dxlens::ir::bitcode
