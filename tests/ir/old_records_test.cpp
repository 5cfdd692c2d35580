#include "core/dxil/listing.h"
#include "core/ir/bitcode/codes.h"
#include "core/ir/reader.h"
#include "core/ir/writer/records.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>

namespace dxlens::ir {
namespace {

TEST(Reader, TakesTheRecordsThatLlvmReadsAndNoLongerWrites) {
    using namespace bitcode;
    writer::RecordStream stream(4);
    const auto emit = [&](auto code, llvm::ArrayRef<uint64_t> fields) {
        stream.emit(static_cast<unsigned>(code), fields);
    };
    emit(ModuleCode::Version, {1});
    stream.enter(kTypeBlock);
    emit(TypeCode::Void, {});
    emit(TypeCode::Integer, {32});
    emit(TypeCode::Pointer, {1, 0});
    emit(TypeCode::Function, {0, 0, 2, 1});
    stream.leave();
    constexpr uint64_t kOldLinkerPrivate = 13;
    emit(ModuleCode::Function, {3, 0, 0, kOldLinkerPrivate, 0, 0});
    stream.enter(kFunctionBlock);
    // Operands count back from the next value; the arguments are a pointer and a number.
    emit(InstructionCode::DeclareBlocks, {1});
    emit(InstructionCode::OldCompare, {1, 1, static_cast<uint64_t>(Predicate::Eq)});
    emit(InstructionCode::OldSelect, {2, 2, 1});
    emit(InstructionCode::OldInBoundsElementPointer, {4, 1});
    emit(InstructionCode::OldStore, {1, 2, 3, 0});
    emit(InstructionCode::OldCmpXchg, {1, 2, 4, 0, 6, 1, 6, 0});
    emit(InstructionCode::Ret, {});
    stream.leave();

    const std::string listing = dxil::disassemble(test::valueOf(readBitcode(stream.finish())));
    for (const char* line : {"define private void", "%3 = icmp eq i32 %1, %1", "%4 = select i1 %3, i32 %1, i32 %1",
                             "%5 = getelementptr inbounds i32, i32* %0, i32 %4", "store i32 %4, i32* %5, align 4",
                             "cmpxchg i32* %5, i32 %4, i32 %1 seq_cst seq_cst"})
        EXPECT_THAT(listing, testing::HasSubstr(line));
}

}  // namespace
}  // namespace dxlens::ir
