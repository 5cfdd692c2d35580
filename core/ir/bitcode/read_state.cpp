#include "core/ir/bitcode/read_state.h"

namespace dxlens::ir::bitcode {

uint64_t Record::failAsTooShort() {
    state_->fail("a record with code {} is too short", code_);
    return 0;
}

int64_t Record::nextSigned() {
    const uint64_t stored = next();
    if (stored == 1)
        return std::numeric_limits<int64_t>::min();
    const auto magnitude = static_cast<int64_t>(stored >> 1);
    return (stored & 1) != 0 ? -magnitude : magnitude;
}

uint64_t Record::nextAtMost(uint64_t largest, std::string_view what) {
    const uint64_t value = next();
    if (value <= largest)
        return value;
    state_->fail("{} is not a valid {}", value, what);
    return 0;
}

TypeId Record::nextType() {
    return state_->typeAt(next());
}

uint32_t Record::nextAlignment() {
    return state_->alignmentFrom(next());
}

std::string Record::restAsText() {
    std::string characters(fields_.begin(), fields_.end());
    fields_ = {};
    return characters;
}

ReadState::ReadState(Bytes bitcode) : cursor_(llvm::ArrayRef<uint8_t>(bitcode.data(), bitcode.size())) {
    cursor_.setBlockInfo(&blockInfo_);
}

void ReadState::failWith(const std::string& message) {
    if (fault_.empty())
        fault_ = text("at byte {} of the bitcode, {}", cursor_.GetCurrentBitNo() / 8, message);
}

bool ReadState::accept(llvm::Error error) {
    if (error)
        fail("the bit stream is broken ({})", messageOf(std::move(error)));
    return !failed();
}

uint64_t ReadState::bitsLeft() const {
    return cursor_.SizeInBytes() * 8 - cursor_.GetCurrentBitNo();
}

TypeId ReadState::typeAt(uint64_t number) {
    if (number < types.size())
        return types[number];
    fail("type {} is not defined", number);
    return module.types.integer(32);
}

ValueId ReadState::valueAt(uint64_t number) {
    if (number < values.size() && values[number])
        return values[number];
    fail("value {} is not defined", number);
    return standIn();
}

MetadataId ReadState::metadataAt(uint64_t number) {
    if (number < metadata.size())
        return metadata[number];
    fail("metadata node {} is not defined", number);
    return module.metadata.tuple({});
}

AttributesId ReadState::attributesAt(uint64_t number) {
    if (number > attributeLists.size())
        fail("attribute list {} is not defined", number);
    return number == 0 || failed() ? AttributesId{} : attributeLists[number - 1];
}

uint32_t ReadState::alignmentFrom(uint64_t encoded) {
    constexpr uint64_t kLargest = 30;
    if (encoded > kLargest)
        fail("an alignment of 2 to the power of {} is too large", encoded - 1);
    return encoded == 0 || failed() ? 0 : 1U << (encoded - 1);
}

void ReadState::decodeBinary(Record& record, Value& value) {
    const bool isFloat = module.types.scalarOf(value.type).isFloat();
    const llvm::ArrayRef<Op> ops = isFloat ? llvm::ArrayRef<Op>(kFloatBinaryOps) : kIntegerBinaryOps;
    value.op = ops[record.nextAtMost(ops.size() - 1, "binary operator")];
    if (value.op == Op::None)
        fail("an integer operator is applied to floats");

    const uint64_t flags = record.nextOptional();
    if (isFloat)
        value.flags = flags & kFastMathFlags;
    else if (value.op == Op::Add || value.op == Op::Sub || value.op == Op::Mul || value.op == Op::Shl)
        value.flags = ((flags & 1) != 0 ? kNoUnsignedWrap : 0) | ((flags & 2) != 0 ? kNoSignedWrap : 0);
    else if (value.op == Op::UDiv || value.op == Op::SDiv || value.op == Op::LShr || value.op == Op::AShr)
        value.flags = (flags & 1) != 0 ? kExact : 0;
}

void ReadState::decodePredicate(Record& record, Value& value) {
    value.predicate = static_cast<Predicate>(record.nextAtMost(static_cast<uint64_t>(Predicate::SLe), "comparison"));
    if (value.predicate > Predicate::True && value.predicate < Predicate::Eq)
        fail("{} is not a valid comparison", static_cast<unsigned>(value.predicate));
    value.op = value.predicate < Predicate::Eq ? Op::FCmp : Op::ICmp;
}

Op ReadState::decodeCast(Record& record) {
    const auto first = static_cast<uint64_t>(kFirstCast);
    return static_cast<Op>(first + record.nextAtMost(static_cast<uint64_t>(Op::AddrSpaceCast) - first, "cast"));
}

void ReadState::readBlockInfo() {
    std::optional<llvm::BitstreamBlockInfo> info;
    if (!accept(cursor_.ReadBlockInfoBlock().moveInto(info)))
        return;
    if (info)
        blockInfo_ = std::move(*info);
    else
        fail("the table of abbreviations is broken");
}

void ReadState::readBlock(unsigned block, RecordHandler onRecord, BlockHandler onBlock) {
    llvm::SmallVector<uint64_t, 64> fields;
    llvm::BitstreamEntry entry{};
    accept(cursor_.EnterSubBlock(block));
    while (!failed() && accept(cursor_.advance().moveInto(entry))) {
        if (entry.Kind == llvm::BitstreamEntry::EndBlock)
            return;
        if (entry.Kind == llvm::BitstreamEntry::Error) {
            fail("block {} has no end", block);
        } else if (entry.Kind == llvm::BitstreamEntry::Record) {
            fields.clear();
            unsigned code = 0;
            if (accept(cursor_.readRecord(entry.ID, fields).moveInto(code))) {
                Record record(*this, code, fields);
                onRecord(record);
            }
        } else if (entry.ID == kBlockInfoBlock) {
            readBlockInfo();
        } else if (!onBlock || !onBlock(entry.ID)) {
            accept(cursor_.SkipBlock());
        }
    }
}

void ReadState::findModule() {
    constexpr uint64_t kMagicBits = 32;
    llvm::BitstreamEntry entry{};
    accept(cursor_.JumpToBit(kMagicBits));
    while (!failed() && accept(cursor_.advance().moveInto(entry))) {
        if (entry.Kind != llvm::BitstreamEntry::SubBlock)
            fail("there is no module");
        else if (entry.ID == kModuleBlock)
            return;
        else if (entry.ID == kBlockInfoBlock)
            readBlockInfo();
        else
            accept(cursor_.SkipBlock());
    }
}

}  // namespace dxlens::ir::bitcode
