#include "core/cpu/group.h"

#include "core/cpu/launch.h"

#include <algorithm>

namespace dxlens::cpu {
namespace {

/// From shader model 6.6, a group of even width and height is made of 2 by 2 quads.
bool isInSquares(const Code& code, Group::Extent threads) {
    return code.usesQuads && code.stage.shader->shaderModel >= dxil::Version{6, 6} && threads[0] % 2 == 0 &&
           threads[1] % 2 == 0;
}

}  // namespace

uint64_t groupCount(scenario::Extent groups) {
    return uint64_t{groups[0]} * groups[1] * groups[2];
}

scenario::Extent groupAt(uint64_t index, scenario::Extent groups) {
    return {static_cast<uint32_t>(index % groups[0]), static_cast<uint32_t>(index / groups[0] % groups[1]),
            static_cast<uint32_t>(index / groups[0] / groups[1])};
}

Group::Group(Worker& worker, const Code& code, Host& host, Extent threads)
    : worker_(worker), code_(code), threads_(threads), memory_(code.sharedBytes) {
    const auto [width, height, depth] = threads;
    const bool hasSquares = isInSquares(code, threads);
    for (uint32_t index = 0; index < width * height * depth; ++index) {
        const uint32_t inLayer = index % (width * height);
        const uint32_t quad = inLayer / 4;
        places_.push_back(hasSquares ? Extent{quad % (width / 2) * 2 + inLayer % 2,
                                              quad / (width / 2) * 2 + inLayer % 4 / 2, index / (width * height)}
                                     : Extent{inLayer % width, inLayer / width, index / (width * height)});
    }
    if (worker.launch().options().sanitizes) {
        marks_.resize(code.sharedBytes / kBytesOfMark);
        accesses_.resize(code.sharedBytes / kBytesOfMark);
    }
    // Without barriers, one wave can stand for all in turn, and stays in the cache.
    const bool waits = std::ranges::count(code.blocks, Block::Exit::Barrier, &Block::exit) != 0 ||
                       code.stage.entry->stage == dxil::Stage::Amplification;
    const size_t waveCount = waits ? llvm::divideCeil(places_.size(), code.lanes) : 1;
    for (size_t index = 0; index < waveCount; ++index)
        waves_.emplace_back(worker, code, host, this);
}

Group::~Group() = default;

uint32_t Group::indexOf(const Wave& wave, uint32_t lane) const {
    const auto [x, y, z] = placeOf(wave, lane);
    return (z * threads_[1] + y) * threads_[0] + x;
}

Region Group::sharedRegion(const Variable& variable) {
    const size_t firstMark = variable.offset / kBytesOfMark;
    return {.bytes = memory_.data() + variable.offset,
            .size = variable.bytes,
            .marks = marks_.empty() ? nullptr : marks_.data() + firstMark,
            .accesses = marks_.empty() ? nullptr : accesses_.data() + firstMark,
            .name = variable.name};
}

void Group::run(Extent id, uint32_t serial, uint32_t threadCount) {
    id_ = id;
    order_ = {.group = ++worker_.groupsRun * worker_.launch().workerCount() + worker_.index()};
    std::ranges::fill(memory_, 0);
    std::ranges::fill(marks_, kNeverWritten);
    std::ranges::fill(accesses_, Access());
    threadCount = std::min(threadCount, static_cast<uint32_t>(places_.size()));

    llvm::SmallVector<Wave*, 32> waiting;
    for (uint32_t first = 0; first < threadCount; first += code_.lanes) {
        Wave& wave = waves_[first / code_.lanes % waves_.size()];
        wave.firstThread = first;
        const LaneMask lanes = LaneMask::below(std::min(code_.lanes, threadCount - first));
        for (const uint32_t lane : lanes) {
            const auto [x, y, z] = places_[first + lane];
            wave.invocations[lane] = {{id[0] * threads_[0] + x, id[1] * threads_[1] + y, id[2] * threads_[2] + z},
                                      serial};
        }
        wave.start(lanes);
        if (!wave.run())
            waiting.push_back(&wave);
    }
    while (!waiting.empty() && !worker_.launch().isStopped()) {
        passBarrier(waiting, threadCount);
        llvm::erase_if(waiting, [](Wave* wave) { return wave->run(); });
    }
}

void Group::passBarrier(llvm::ArrayRef<Wave*> waiting, uint32_t threadCount) {
    Wave& first = *waiting.front();
    const Block& barrier = first.barrier();
    uint32_t arrived = 0;
    for (const Wave* wave : waiting) {
        arrived += &wave->barrier() == &barrier ? wave->active().count() : 0;
        order_.hasAcquired = order_.hasAcquired || wave->hasAcquired;
    }
    if (arrived != threadCount) {
        first.raise(run::FaultKind::DivergentBarrier, first.active().first(), [&] {
            return text("Only {} of the group's {} threads reach this barrier, which can hang a GPU; let all reach it, "
                        "and skip only their work.",
                        arrived, threadCount);
        });
    }
    ++order_.barriers;
    order_.groupBarriers += barrier.ordersGroupMemory || code_.fencesGroupMemory ? 1 : 0;
    order_.deviceBarriers += barrier.ordersDeviceMemory || code_.fencesDeviceMemory ? 1 : 0;
}

}  // namespace dxlens::cpu
