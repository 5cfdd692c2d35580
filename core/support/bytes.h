#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

namespace dxlens {

using Bytes = std::span<const uint8_t>;
using ByteBuffer = std::vector<uint8_t>;

inline std::string_view asText(Bytes bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline Bytes asBytes(std::string_view characters) {
    return {reinterpret_cast<const uint8_t*>(characters.data()), characters.size()};
}

/// Reads little-endian fields. A read past the end gives zeros and sets `overran`, so a decoder checks once per
/// structure. Check `holds` before looping over a count that came from the file.
class ByteReader {
public:
    explicit ByteReader(Bytes bytes, uint64_t position = 0) : bytes_(bytes), position_(position) {}

    uint8_t u8() { return static_cast<uint8_t>(unsignedOf(1)); }
    uint16_t u16() { return static_cast<uint16_t>(unsignedOf(2)); }
    uint32_t u32() { return static_cast<uint32_t>(unsignedOf(4)); }
    uint64_t u64() { return unsignedOf(8); }
    float f32();
    Bytes take(uint64_t size);
    /// Text up to a NUL, which is consumed too.
    std::string_view terminatedText();

    void seek(uint64_t position) { position_ = position; }
    uint64_t position() const { return position_; }
    uint64_t remaining() const { return position_ < bytes_.size() ? bytes_.size() - position_ : 0; }
    bool holds(uint64_t count, uint64_t itemBytes) const { return itemBytes == 0 || count <= remaining() / itemBytes; }
    bool overran() const { return overran_; }

private:
    uint64_t unsignedOf(unsigned size);

    Bytes bytes_;
    uint64_t position_;
    bool overran_ = false;
};

/// Appends little-endian fields.
class ByteWriter {
public:
    void u8(uint8_t value) { bytes_.push_back(value); }
    void u16(uint16_t value) { appendUnsigned(value, 2); }
    void u32(uint32_t value) { appendUnsigned(value, 4); }
    void u64(uint64_t value) { appendUnsigned(value, 8); }
    void f32(float value);
    void append(Bytes bytes) { bytes_.insert(bytes_.end(), bytes.begin(), bytes.end()); }
    void terminatedText(std::string_view characters);
    void padTo(size_t alignment);
    void overwriteU32(size_t position, uint32_t value);

    size_t size() const { return bytes_.size(); }
    Bytes bytes() const { return bytes_; }
    ByteBuffer take() { return std::move(bytes_); }

private:
    void appendUnsigned(uint64_t value, unsigned size);

    ByteBuffer bytes_;
};

}  // namespace dxlens
