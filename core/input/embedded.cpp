#include "core/input/embedded.h"

#include "core/container/pdb.h"
#include "core/support/files.h"

#include <llvm/ADT/StringRef.h>

namespace dxlens::input {
namespace {

/// The name alone is common in programs that handle shaders. This also keeps each false start cheap.
bool hasPlausibleHeader(Bytes bytes) {
    constexpr uint32_t kMaxParts = 64;
    ByteReader header(bytes, 20);
    const uint32_t version = header.u32();
    const uint32_t size = header.u32();
    const uint32_t partCount = header.u32();
    return version == 1 && size <= bytes.size() && partCount > 0 && partCount <= kMaxParts;
}

std::vector<EmbeddedContainer> scan(Bytes bytes) {
    std::vector<EmbeddedContainer> found;
    for (size_t offset = 0; (offset = asText(bytes).find("DXBC", offset)) != std::string_view::npos;) {
        const Bytes rest = bytes.subspan(offset);
        auto container =
            hasPlausibleHeader(rest) ? llvm::expectedToOptional(container::readContainer(rest)) : std::nullopt;
        const size_t length = container ? container->bytes.size() : 1;
        if (container)
            found.push_back({offset, std::move(*container)});
        offset += length;
    }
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

std::vector<EmbeddedContainer> findContainers(Bytes file) {
    if (container::isPdb(file))
        if (auto pdb = llvm::expectedToOptional(container::readPdb(file)))
            return {{.container = std::move(pdb->container)}};
    if (std::vector<EmbeddedContainer> found = scan(file); !found.empty())
        return found;
    // A header from a Windows editor may have comments that are not UTF-8.
    const std::optional<std::string> source = llvm::expectedToOptional(decodeText(file));
    return scan(bytesOfArrays(source ? std::string_view(*source) : asText(file)));
}

}  // namespace dxlens::input
