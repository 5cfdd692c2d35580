#include "core/container/container_writer.h"

#include <algorithm>

namespace dxlens::container {

std::vector<OwnedPart> copyParts(const Container& container) {
    std::vector<OwnedPart> parts;
    for (const Part& part : container.parts) {
        const Bytes data = container.data(part);
        parts.push_back({part.name, {data.begin(), data.end()}});
    }
    return parts;
}

void setHash(Container& container, HashStatus hash) {
    std::ranges::copy(hashFor(hash, container.bytes), container.bytes.begin() + kHashOffset);
    container.hash = hash;
}

Container assembleContainer(std::span<const OwnedPart> parts, HashStatus hash) {
    ByteWriter writer;
    writer.append(asBytes("DXBC"));
    writer.append(Digest{});
    writer.u16(1);
    writer.u16(0);
    writer.u32(0);
    writer.u32(parts.size());
    const size_t offsets = writer.size();
    writer.append(ByteBuffer(4 * parts.size()));

    Container container;
    for (const OwnedPart& part : parts) {
        writer.overwriteU32(offsets + 4 * container.parts.size(), writer.size());
        writer.append(asBytes(part.name));
        writer.u32(part.data.size());
        container.parts.push_back(
            {part.name, static_cast<uint32_t>(writer.size()), static_cast<uint32_t>(part.data.size())});
        writer.append(part.data);
    }
    writer.overwriteU32(kSizeOffset, writer.size());
    container.bytes = writer.take();
    setHash(container, hash);
    return container;
}

Container withPart(const Container& container, std::string_view name, Bytes data) {
    std::vector<OwnedPart> parts = copyParts(container);
    auto part = std::ranges::find(parts, name, &OwnedPart::name);
    if (part == parts.end())
        part = parts.insert(std::ranges::find(parts, "DXIL", &OwnedPart::name), {.name = std::string(name)});
    part->data.assign(data.begin(), data.end());
    return assembleContainer(parts, inheritedHash(container.hash));
}

ByteBuffer writeProgram(const Program& program) {
    constexpr uint32_t kBitcodeOffset = 16;  // from the word DXIL
    ByteWriter part;
    part.u32(program.version);
    part.u32(0);
    part.append(asBytes("DXIL"));
    part.u32(program.dxilVersion);
    part.u32(kBitcodeOffset);
    part.u32(program.bitcode.size());
    part.append(program.bitcode);
    part.padTo(4);
    part.overwriteU32(4, part.size() / 4);
    return part.take();
}

void putPart(std::vector<OwnedPart>& parts, OwnedPart part) {
    std::erase_if(parts, [&](const OwnedPart& old) { return old.name == part.name; });
    parts.push_back(std::move(part));
}

}  // namespace dxlens::container
