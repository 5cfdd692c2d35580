#include "core/container/container.h"

#include <algorithm>

namespace dxlens::container {
namespace {

constexpr uint32_t kHeaderBytes = 32;
constexpr uint32_t kPartHeaderBytes = 8;
constexpr uint32_t kProgramHeaderBytes = 24;
constexpr uint32_t kMaxParts = 1024;

HashStatus hashStatusOf(Bytes container) {
    const Bytes stored = container.subspan(4, Digest().size());
    using enum HashStatus;
    for (const HashStatus status : {Unsigned, Bypass, Preview, Valid})
        if (std::ranges::equal(stored, hashFor(status, container)))
            return status;
    return Wrong;
}

}  // namespace

std::string_view nameOf(HashStatus status) {
    static constexpr std::string_view kNames[] = {"none", "valid", "unsigned", "wrong", "bypass", "preview"};
    return kNames[static_cast<size_t>(status)];
}

Digest hashFor(HashStatus status, Bytes container) {
    if (status == HashStatus::Valid)
        return containerHash(container);
    Digest pattern;
    pattern.fill(status == HashStatus::Bypass ? 1 : status == HashStatus::Preview ? 2 : 0);
    return pattern;
}

std::optional<Bytes> Container::find(std::string_view name) const {
    const auto found = std::ranges::find(parts, name, &Part::name);
    return found == parts.end() ? std::nullopt : std::optional(data(*found));
}

bool isContainer(Bytes bytes) {
    return asText(bytes).starts_with("DXBC");
}

Expected<Container> readContainer(Bytes bytes) {
    if (!isContainer(bytes))
        return failure("is not a shader container: it does not start with DXBC");
    ByteReader header(bytes, 24);
    const uint32_t size = header.u32();
    const uint32_t partCount = header.u32();
    if (header.overran() || size > bytes.size())
        return failure("is truncated: it has {} of its {} bytes; copy or compile it again", bytes.size(),
                       header.overran() ? text("header's {}", kHeaderBytes) : std::to_string(size));
    bytes = bytes.first(size);

    ByteReader offsets(bytes, kHeaderBytes);
    if (size < kHeaderBytes || partCount > kMaxParts || !offsets.holds(partCount, 4))
        return failure("is damaged: its header lists {} parts in {} bytes; compile it again", partCount, size);
    Container container{.bytes{bytes.begin(), bytes.end()}, .hash = hashStatusOf(bytes)};
    uint64_t partBytes = 0;
    for (uint32_t index = 0; index < partCount; ++index) {
        const uint32_t offset = offsets.u32();
        ByteReader part(bytes, offset);
        const std::string_view name = asText(part.take(4));
        const Bytes data = part.take(part.u32());
        if (part.overran())
            return failure("is damaged: part {} at byte {} runs past the container's end; compile it again", index,
                           offset);
        // Whoever copies the parts would otherwise need up to a thousand times the file's size.
        partBytes += data.size();
        if (partBytes > size)
            return failure("is damaged: part {} at byte {} overlaps another; compile it again", index, offset);
        container.parts.push_back({std::string(name), offset + kPartHeaderBytes, static_cast<uint32_t>(data.size())});
    }
    return container;
}

bool isProgram(Bytes part) {
    return part.size() >= kProgramHeaderBytes && asText(part.subspan(8, 4)) == "DXIL";
}

Expected<Program> readProgram(Bytes part) {
    constexpr uint64_t kBitcodeHeaderOffset = 8;
    if (!isProgram(part))
        return failure("the program header is missing");
    ByteReader reader(part);
    Program program{.version = reader.u32()};
    reader.seek(kBitcodeHeaderOffset + 4);
    program.dxilVersion = reader.u32();
    const uint32_t offset = reader.u32();
    const uint32_t size = reader.u32();
    reader.seek(kBitcodeHeaderOffset + offset);
    program.bitcode = reader.take(size);
    if (reader.overran())
        return failure("the bitcode is truncated: {} bytes at offset {} do not fit in {}", size, offset, part.size());
    return program;
}

}  // namespace dxlens::container
