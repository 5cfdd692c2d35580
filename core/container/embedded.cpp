#include "core/container/embedded.h"

#include "core/container/pdb.h"
#include "core/support/files.h"

#include <llvm/ADT/StringRef.h>

namespace dxlens::container {
namespace {

/// `whose` is the owner of the offsets in a message.
FoundContainers scan(Bytes bytes, std::string_view whose) {
    // Each try hashes all that its header claims, so a file full of false starts must not get a try for each.
    uint64_t bytesToWaste = 8 * uint64_t{bytes.size()};
    FoundContainers found;
    size_t damagedCount = 0;
    for (size_t next = 0; const std::optional<size_t> offset = findContainerHeader(bytes, next);) {
        const Bytes rest = bytes.subspan(*offset);
        const uint32_t size = ByteReader(rest, kSizeOffset).u32();
        next = *offset + 1;
        if (damagedCount > 0 && (size > rest.size() || size > bytesToWaste)) {
            ++damagedCount;
            continue;
        }
        Expected<Container> container = readContainer(rest);
        if (container) {
            found.whole.push_back({*offset, std::move(*container)});
            next = *offset + size;
            continue;
        }
        const std::string reason = messageOf(container.takeError());
        bytesToWaste -= size > rest.size() ? 0 : size;
        if (damagedCount++ == 0)
            found.damage = text("the container at byte {} of {} {}", *offset, whose, reason);
    }
    if (const size_t last = asText(bytes).rfind("DXBC");
        damagedCount == 0 && !found.whole.empty() && bytes.size() - last < kSizeOffset)
        found.damage = text("the last container of {} is cut inside its header; copy or compile it again", whose);
    if (damagedCount > 1)
        found.damage += text(" ({} more cannot be read either)", damagedCount - 1);
    return found;
}

llvm::StringRef skipBlanksAndComments(llvm::StringRef source) {
    for (source = source.ltrim(); source.starts_with("//") || source.starts_with("/*"); source = source.ltrim())
        source = source.drop_front(2).split(source[1] == '/' ? "\n" : "*/").second;
    return source;
}

/// The numbers that follow each opening brace, for as long as they are bytes.
ByteBuffer bytesOfArrays(llvm::StringRef source) {
    ByteBuffer bytes;
    while (!source.empty()) {
        source = skipBlanksAndComments(source.split('{').second);
        for (uint8_t byte = 0; !source.consumeInteger(0, byte); source = skipBlanksAndComments(source)) {
            bytes.push_back(byte);
            source = skipBlanksAndComments(source.ltrim("uU"));
            if (!source.consume_front(","))
                break;
        }
    }
    return bytes;
}

}  // namespace

std::optional<size_t> findContainerHeader(Bytes bytes, size_t from) {
    // The name alone is common in programs that handle shaders.
    for (; (from = asText(bytes).find("DXBC", from)) != std::string_view::npos; ++from)
        if (ByteReader(bytes, from + kVersionOffset).u32() == 1)
            return from;
    return std::nullopt;
}

FoundContainers findContainers(Bytes file) {
    if (isPdb(file))
        if (auto pdb = llvm::expectedToOptional(readPdb(file)))
            return {.whole = {{.container = std::move(pdb->container)}}};
    if (findContainerHeader(file))
        return scan(file, "the file");
    // A header from a Windows editor may have comments that are not UTF-8.
    const std::optional<std::string> decoded = llvm::expectedToOptional(decodeText(file));
    const llvm::StringRef source = decoded ? std::string_view(*decoded) : asText(file);
    FoundContainers found = scan(bytesOfArrays(source), "its arrays");
    // `dxc -Fh` writes a listing in front of each array.
    if (const size_t listings = source.count("target datalayout");
        !found.whole.empty() && found.damage.empty() && listings > found.whole.size())
        found.damage = text("it has {} and only {}; compile it again", counted(listings, "listing"),
                            counted(found.whole.size(), "whole array"));
    for (EmbeddedContainer& item : found.whole)
        item.offset = 0;
    return found;
}

}  // namespace dxlens::container
