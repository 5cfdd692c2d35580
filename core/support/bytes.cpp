#include "core/support/bytes.h"

#include <bit>
#include <llvm/Support/Endian.h>
#include <llvm/Support/MathExtras.h>

namespace dxlens {

float ByteReader::f32() {
    return std::bit_cast<float>(u32());
}

Bytes ByteReader::take(uint64_t size) {
    if (position_ > bytes_.size() || size > remaining()) {
        overran_ = true;
        return {};
    }
    position_ += size;
    return bytes_.subspan(position_ - size, size);
}

std::string_view ByteReader::terminatedText() {
    const size_t end = asText(bytes_).find('\0', position_);
    if (end == std::string_view::npos) {
        overran_ = true;
        return {};
    }
    const std::string_view characters = asText(take(end - position_));
    ++position_;
    return characters;
}

uint64_t ByteReader::unsignedOf(unsigned size) {
    const Bytes field = take(size);
    uint64_t value = 0;
    for (size_t index = 0; index < field.size(); ++index)
        value |= uint64_t{field[index]} << (8 * index);
    return value;
}

void ByteWriter::f32(float value) {
    u32(std::bit_cast<uint32_t>(value));
}

void ByteWriter::terminatedText(std::string_view characters) {
    append(asBytes(characters));
    u8(0);
}

void ByteWriter::padTo(size_t alignment) {
    bytes_.resize(llvm::alignTo(bytes_.size(), alignment));
}

void ByteWriter::overwriteU32(size_t position, uint32_t value) {
    llvm::support::endian::write32le(&bytes_[position], value);
}

void ByteWriter::appendUnsigned(uint64_t value, unsigned size) {
    for (unsigned index = 0; index < size; ++index)
        u8(static_cast<uint8_t>(value >> (8 * index)));
}

}  // namespace dxlens
