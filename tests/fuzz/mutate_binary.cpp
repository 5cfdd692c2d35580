#include "core/container/container_writer.h"
#include "core/container/pdb.h"
#include "tests/fuzz/mutate.h"

#include <cstring>
#include <llvm/Bitstream/BitstreamReader.h>
#include <llvm/Bitstream/BitstreamWriter.h>
#include <llvm/Support/CRC.h>
#include <llvm/Support/Endian.h>

namespace dxlens::fuzz {
namespace {

constexpr unsigned kMagicBits = 32;
constexpr uint32_t kEdgeWords[] = {0, 1, 2, 3, 4, 8, 31, 32, 33, 127, 255, 4096, 65536, 0x7fffffff, 0xffffffff};

struct StreamItem {
    enum class Kind : uint8_t { Enter, Leave, Record };
    Kind kind = Kind::Record;
    unsigned code = 0;  ///< of a record, or the ID of the block that is entered
    llvm::SmallVector<uint64_t, 8> fields;
};

/// The first block, with all that is in it and without abbreviations. Empty if it is damaged.
std::vector<StreamItem> readItems(Bytes bitcode) {
    llvm::BitstreamCursor cursor(llvm::ArrayRef<uint8_t>(bitcode.data(), bitcode.size()));
    llvm::BitstreamBlockInfo blockInfo;
    cursor.setBlockInfo(&blockInfo);
    if (bitcode.size() * 8 < kMagicBits || llvm::errorToBool(cursor.JumpToBit(kMagicBits)))
        return {};
    std::vector<StreamItem> items;
    for (int depth = 0; items.empty() || depth > 0;) {
        const std::optional<llvm::BitstreamEntry> entry = llvm::expectedToStdOptional(cursor.advance());
        if (!entry || entry->Kind == llvm::BitstreamEntry::Error)
            return {};
        if (entry->Kind == llvm::BitstreamEntry::EndBlock) {
            items.push_back({StreamItem::Kind::Leave});
            --depth;
        } else if (entry->Kind == llvm::BitstreamEntry::Record) {
            StreamItem& item = items.emplace_back();
            if (llvm::errorToBool(cursor.readRecord(entry->ID, item.fields).moveInto(item.code)))
                return {};
        } else if (entry->ID == llvm::bitc::BLOCKINFO_BLOCK_ID) {
            const auto info = llvm::expectedToStdOptional(cursor.ReadBlockInfoBlock()).value_or(std::nullopt);
            if (!info)
                return {};
            blockInfo = *info;
        } else {
            if (llvm::errorToBool(cursor.EnterSubBlock(entry->ID)))
                return {};
            items.push_back({StreamItem::Kind::Enter, entry->ID});
            ++depth;
        }
    }
    return items;
}

ByteBuffer writeItems(Bytes magic, std::span<const StreamItem> items) {
    constexpr unsigned kCodeBits = 2;  // enough without abbreviations
    llvm::SmallVector<char, 0> buffer;
    {
        llvm::BitstreamWriter stream(buffer);
        for (const uint8_t byte : magic)
            stream.Emit(byte, 8);
        for (const StreamItem& item : items)
            switch (item.kind) {
            case StreamItem::Kind::Enter: stream.EnterSubblock(item.code, kCodeBits); break;
            case StreamItem::Kind::Leave: stream.ExitBlock(); break;
            case StreamItem::Kind::Record: stream.EmitRecord(item.code, item.fields); break;
            }
    }
    return {buffer.begin(), buffer.end()};
}

uint64_t otherNumber(uint64_t number, std::mt19937& random) {
    switch (random() % 4) {
    case 0: return kEdgeWords[random() % std::size(kEdgeWords)];
    case 1: return random() % (number + 1 == 0 ? number : number + 1);
    case 2: return number + 1 + random() % 4;
    default: return number - 1 - random() % 4;
    }
}

void mutateRecord(std::vector<StreamItem>& items, std::mt19937& random) {
    const size_t position = random() % items.size();
    StreamItem& item = items[position];
    if (item.kind != StreamItem::Kind::Record)
        return;
    StreamItem& neighbour = items[std::min<size_t>(position + 1 + random() % 8, items.size() - 1)];
    const unsigned choice = random() % 16;
    if (choice == 0) {
        items.erase(items.begin() + static_cast<ptrdiff_t>(position));
    } else if (choice == 1 && neighbour.kind == item.kind) {
        item = neighbour;
    } else if (choice == 2 && neighbour.kind == item.kind) {
        std::swap(item, neighbour);
    } else if (choice == 3) {
        item.code = otherNumber(item.code, random);
    } else if (choice == 4 || item.fields.empty()) {
        item.fields.resize(random() % (item.fields.size() + 3));
    } else {
        uint64_t& field = item.fields[random() % item.fields.size()];
        field = otherNumber(field, random);
    }
}

ByteBuffer mutatePart(Bytes bytes, std::string_view name, std::mt19937& random) {
    const std::optional<container::Container> whole = llvm::expectedToStdOptional(container::readContainer(bytes));
    const std::optional<Bytes> part = whole ? whole->find(name) : std::nullopt;
    if (!whole || !part)
        return {bytes.begin(), bytes.end()};
    return container::withPart(*whole, name, mutateProgram(*part, random)).bytes;
}

/// Each chunk has its length, its type, its data, and a checksum of the last two.
void mendPngChecksums(ByteBuffer& file) {
    constexpr size_t kSignatureBytes = 8;
    constexpr size_t kFrameBytes = 12;
    for (size_t start = kSignatureBytes; start + kFrameBytes <= file.size();) {
        const size_t length = llvm::support::endian::read32be(&file[start]);
        if (length > file.size() - start - kFrameBytes)
            return;
        llvm::support::endian::write32be(&file[start + 8 + length], llvm::crc32({&file[start + 4], length + 4}));
        start += kFrameBytes + length;
    }
}

}  // namespace

ByteBuffer mutateProgram(Bytes part, std::mt19937& random) {
    std::optional<container::Program> program = llvm::expectedToStdOptional(container::readProgram(part));
    std::vector<StreamItem> items = program ? readItems(program->bitcode) : std::vector<StreamItem>();
    if (!program || items.empty() || items.front().kind != StreamItem::Kind::Enter)
        return {part.begin(), part.end()};
    mutateRecord(items, random);
    const ByteBuffer bitcode = writeItems(program->bitcode.first(kMagicBits / 8), items);
    program->bitcode = bitcode;
    return container::writeProgram(*program);
}

ByteBuffer mutateWords(Bytes bytes, std::mt19937& random) {
    ByteBuffer result(bytes.begin(), bytes.end());
    if (uint32_t word = 0; result.size() >= sizeof word) {
        uint8_t* place = &result[random() % (result.size() / sizeof word) * sizeof word];
        std::memcpy(&word, place, sizeof word);
        word = otherNumber(word, random);
        std::memcpy(place, &word, sizeof word);
    }
    return result;
}

ByteBuffer mutateContainer(Bytes bytes, std::mt19937& random) {
    const std::optional<container::Container> whole = llvm::expectedToStdOptional(container::readContainer(bytes));
    if (!whole || whole->parts.empty())
        return {bytes.begin(), bytes.end()};
    std::vector<container::OwnedPart> parts = container::copyParts(*whole);
    const auto part = parts.begin() + static_cast<ptrdiff_t>(random() % parts.size());
    if (random() % 16 == 0)
        parts.erase(part);
    else
        part->data = (container::isProgram(part->data) ? mutateProgram : mutateWords)(part->data, random);
    return container::assembleContainer(parts).bytes;
}

ByteBuffer mutateCode(Bytes bytes, std::mt19937& random) {
    return mutatePart(bytes, "DXIL", random);
}

ByteBuffer mutateDebugCode(Bytes bytes, std::mt19937& random) {
    return mutatePart(bytes, "ILDB", random);
}

ByteBuffer mutatePdb(Bytes bytes, std::mt19937& random) {
    std::optional<container::Pdb> pdb = llvm::expectedToStdOptional(container::readPdb(bytes));
    if (!pdb)
        return {bytes.begin(), bytes.end()};
    if (const std::optional<Bytes> part = pdb->container.find("SRCI"); part && !part->empty() && random() % 2 == 0) {
        constexpr std::string_view kPathSigns = "./\\:\" -@";
        ByteBuffer changed(part->begin(), part->end());
        const size_t start = random() % changed.size();
        for (uint8_t& byte :
             std::span(changed).subspan(start, std::min<size_t>(1 + random() % 3, changed.size() - start)))
            byte = kPathSigns[random() % kPathSigns.size()];
        pdb->container = container::withPart(pdb->container, "SRCI", changed);
    } else if (auto changed = llvm::expectedToStdOptional(
                   container::readContainer(mutateContainer(pdb->container.bytes, random)))) {
        pdb->container = std::move(*changed);
    }
    return container::writePdb(*pdb);
}

ByteBuffer mutateImage(Bytes bytes, std::mt19937& random) {
    constexpr size_t kHeaderBytes = 400;
    ByteBuffer result(bytes.begin(), bytes.end());
    if (result.empty())
        return result;
    const size_t start = random() % (random() % 4 == 0 ? result.size() : std::min(result.size(), kHeaderBytes));
    if (random() % 2 == 0)
        result[start] = static_cast<uint8_t>(otherNumber(result[start], random));
    else
        std::ranges::copy(mutateWords(bytes.subspan(start, std::min<size_t>(4, bytes.size() - start)), random),
                          &result[start]);
    if (asText(result).starts_with("\x89PNG"))
        mendPngChecksums(result);
    return result;
}

ByteBuffer mutateMesh(Bytes bytes, std::mt19937& random) {
    if (!asText(bytes).starts_with("glTF"))
        return mutateText(bytes, random);
    ByteReader reader(bytes);
    ByteWriter writer;
    writer.append(reader.take(12));
    const uint32_t length = reader.u32();
    const uint32_t type = reader.u32();
    const ByteBuffer json = mutateText(reader.take(length), random);
    if (reader.overran())
        return {bytes.begin(), bytes.end()};
    writer.u32(static_cast<uint32_t>(json.size()));
    writer.u32(type);
    writer.append(json);
    writer.append(reader.take(reader.remaining()));
    return writer.take();
}

}  // namespace dxlens::fuzz
