#include "core/container/pdb.h"

#include <algorithm>
#include <llvm/Support/MathExtras.h>

namespace dxlens::container {
namespace {

constexpr std::string_view kMagic = "Microsoft C/C++ MSF 7.00\r\n";
constexpr size_t kSuperBlockOffset = 32;
constexpr uint32_t kInfoStream = 1;
constexpr size_t kInfoHashOffset = 12;
constexpr uint32_t kContainerStream = 5;
constexpr uint32_t kAbsentStream = ~0U;

/// Joins the blocks that `blockList` names next.
Expected<ByteBuffer> readStream(Bytes file, uint32_t blockBytes, ByteReader& blockList, uint32_t size) {
    if (size > file.size())
        return failure("the PDB is truncated");
    ByteWriter stream;
    while (stream.size() < size) {
        ByteReader block(file, uint64_t{blockList.u32()} * blockBytes);
        stream.append(block.take(std::min<uint64_t>(blockBytes, size - stream.size())));
        if (block.overran() || blockList.overran())
            return failure("the PDB is truncated");
    }
    return stream.take();
}

ByteBuffer infoStream(const Digest& shaderHash) {
    constexpr uint32_t kFormatVersion = 20000404;
    ByteWriter stream;
    stream.u32(kFormatVersion);
    stream.u32(0);  // time stamp
    stream.u32(1);  // age
    stream.append(shaderHash);
    for (const uint32_t word : {0, 0, 1, 0, 0, 0, 0})  // an empty table of stream names, with a capacity of 1
        stream.u32(word);
    return stream.take();
}

}  // namespace

bool isPdb(Bytes bytes) {
    return asText(bytes).starts_with(kMagic);
}

Expected<Pdb> readPdb(Bytes bytes) {
    ByteReader header(bytes, kSuperBlockOffset);
    const uint32_t blockBytes = header.u32();
    header.u64();  // the free list and the number of blocks
    const uint32_t directoryBytes = header.u32();
    header.u32();
    ByteReader directoryBlocks(bytes, uint64_t{header.u32()} * blockBytes);
    if (header.overran() || blockBytes == 0)
        return failure("the PDB's header is truncated or damaged");
    DXLENS_ASSIGN(const ByteBuffer directory, readStream(bytes, blockBytes, directoryBlocks, directoryBytes));

    ByteReader sizes(directory);
    const uint32_t streamCount = sizes.u32();
    ByteReader blockLists(directory, 4 + uint64_t{4} * streamCount);
    std::vector<ByteBuffer> streams(kContainerStream + 1);
    for (uint32_t index = 0; index < std::min<size_t>(streamCount, streams.size()); ++index) {
        const uint32_t size = sizes.u32();
        DXLENS_ASSIGN(streams[index], readStream(bytes, blockBytes, blockLists, size == kAbsentStream ? 0 : size));
    }
    if (!isContainer(streams[kContainerStream]))
        return failure("this PDB holds no shader; it belongs to an ordinary program");

    Pdb pdb;
    std::ranges::copy(ByteReader(streams[kInfoStream], kInfoHashOffset).take(pdb.shaderHash.size()),
                      pdb.shaderHash.begin());
    DXLENS_ASSIGN(pdb.container, readContainer(streams[kContainerStream]));
    return pdb;
}

ByteBuffer writePdb(const Pdb& pdb) {
    constexpr uint32_t kBlockBytes = 512;
    constexpr uint32_t kFreeListBlock = 1;
    constexpr uint32_t kFirstDataBlock = 3;  // behind the header and two free lists
    ByteWriter data;
    const auto nextBlock = [&] { return static_cast<uint32_t>(kFirstDataBlock + data.size() / kBlockBytes); };
    const auto addBlocks = [&](Bytes contents, ByteWriter& blockList) {
        for (uint32_t block = 0; block < llvm::divideCeil(contents.size(), kBlockBytes); ++block)
            blockList.u32(nextBlock() + block);
        data.append(contents);
        data.padTo(kBlockBytes);
    };

    const ByteBuffer info = infoStream(pdb.shaderHash);
    std::array<Bytes, kContainerStream + 1> streams;
    streams[kInfoStream] = info;
    streams[kContainerStream] = pdb.container.bytes;
    ByteWriter directory;
    directory.u32(streams.size());
    for (const Bytes stream : streams)
        directory.u32(stream.size());
    for (const Bytes stream : streams)
        addBlocks(stream, directory);
    ByteWriter directoryBlocks;
    addBlocks(directory.bytes(), directoryBlocks);
    const uint32_t mapBlock = nextBlock();
    data.append(directoryBlocks.bytes());
    data.padTo(kBlockBytes);

    ByteWriter file;
    file.append(asBytes(kMagic));
    file.append(asBytes("\032DS"));
    file.padTo(kSuperBlockOffset);
    for (const uint32_t word :
         {kBlockBytes, kFreeListBlock, nextBlock(), static_cast<uint32_t>(directory.size()), 0U, mapBlock})
        file.u32(word);
    file.padTo(kFirstDataBlock * kBlockBytes);
    file.append(data.bytes());
    return file.take();
}

}  // namespace dxlens::container
