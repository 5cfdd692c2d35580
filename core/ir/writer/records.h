#pragma once

#include "core/ir/value.h"
#include "core/support/bytes.h"

#include <llvm/Bitstream/BitstreamWriter.h>
#include <map>

namespace dxlens::ir::writer {

using Record = llvm::SmallVector<uint64_t, 24>;

/// A bitstream that writes each record with the first abbreviation that fits it.
class RecordStream {
public:
    /// Writes the magic number and opens the module block.
    explicit RecordStream(size_t typeCount);

    void enter(unsigned block);
    void leave();
    void emit(unsigned code, llvm::ArrayRef<uint64_t> operands);
    /// The characters follow `operands`.
    void emitText(unsigned code, std::string_view characters, Record operands = {});
    /// Closes the module block.
    ByteBuffer finish();

private:
    void defineAbbreviations(size_t typeCount);

    llvm::SmallVector<char, 0> buffer_;
    llvm::BitstreamWriter stream_;
    std::vector<unsigned> openBlocks_;
    std::map<unsigned, std::vector<std::shared_ptr<llvm::BitCodeAbbrev>>> abbreviations_;
};

/// The bit of a call's convention word that says that its function type follows.
inline constexpr uint64_t kExplicitCallType = 1 << 15;

void appendText(Record& record, std::string_view characters);
/// The sign goes to bit 0.
uint64_t encodeSigned(int64_t number);
uint64_t encodeAlignment(uint32_t bytes);
uint64_t encodeCast(Op op);
uint64_t encodeBinary(Op op);
/// Adds the fast-math, wrapping or exactness flags, if the value has any.
void appendFlags(Record& record, const Value& value);

}  // namespace dxlens::ir::writer
