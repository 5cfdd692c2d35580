// MD5's rounds with a padding of their own. LLVM's MD5 cannot give its state before it has added the standard one.
#include "core/container/container.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <llvm/Support/Endian.h>

namespace dxlens::container {
namespace {

constexpr size_t kBlockBytes = 64;
constexpr size_t kHashedFrom = 20;

using State = std::array<uint32_t, 4>;
using Sines = std::array<uint32_t, 64>;

Sines makeSines() {
    Sines sines{};
    for (size_t step = 0; step < sines.size(); ++step)
        sines[step] = static_cast<uint32_t>(std::fabs(std::sin(static_cast<double>(step + 1))) * 0x1p32);
    return sines;
}

void absorb(State& state, Bytes blocks) {
    static const Sines kSines = makeSines();
    constexpr int kShifts[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    for (; !blocks.empty(); blocks = blocks.subspan(kBlockBytes)) {
        auto [a, b, c, d] = state;
        const auto advance = [&](size_t step, uint32_t mixed, size_t word) {
            const uint32_t sum = a + mixed + kSines[step] + llvm::support::endian::read32le(&blocks[word % 16 * 4]);
            a = std::exchange(d, std::exchange(c, b));
            b += std::rotl(sum, kShifts[step / 16][step % 4]);
        };
        for (size_t step = 0; step < 16; ++step)
            advance(step, (b & c) | (~b & d), step);
        for (size_t step = 16; step < 32; ++step)
            advance(step, (d & b) | (~d & c), 5 * step + 1);
        for (size_t step = 32; step < 48; ++step)
            advance(step, b ^ c ^ d, 3 * step + 5);
        for (size_t step = 48; step < 64; ++step)
            advance(step, c ^ (b | ~d), 7 * step);
        state = {state[0] + a, state[1] + b, state[2] + c, state[3] + d};
    }
}

ByteBuffer paddedTail(Bytes tail, uint32_t length) {
    constexpr size_t kLargestSharedTail = 55;
    const bool sharesBlock = tail.size() <= kLargestSharedTail;
    ByteWriter blocks;
    if (sharesBlock)
        blocks.u32(length << 3);
    blocks.append(tail);
    blocks.u8(0x80);
    blocks.padTo(kBlockBytes);
    if (!sharesBlock) {
        blocks.u32(length << 3);
        blocks.padTo(kBlockBytes);
    }
    blocks.overwriteU32(blocks.size() - 4, length << 1 | 1);
    return blocks.take();
}

}  // namespace

Digest containerHash(Bytes container) {
    const Bytes body = container.subspan(kHashedFrom);
    const size_t whole = body.size() - body.size() % kBlockBytes;
    State state = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476};
    absorb(state, body.first(whole));
    absorb(state, paddedTail(body.subspan(whole), static_cast<uint32_t>(body.size())));
    Digest digest{};
    for (size_t word = 0; word < state.size(); ++word)
        llvm::support::endian::write32le(&digest[4 * word], state[word]);
    return digest;
}

}  // namespace dxlens::container
