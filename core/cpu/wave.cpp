#include "core/cpu/wave.h"

#include "core/cpu/fault_log.h"
#include "core/cpu/group.h"
#include "core/cpu/launch.h"
#include "core/cpu/numbers.h"
#include "core/cpu/observer.h"
#include "core/support/half.h"

#include <algorithm>
#include <cstring>

namespace dxlens::cpu {

void copyMemory(Memory target, Memory source) {
    std::copy_n(source.bytes.begin(), std::min(target.bytes.size(), source.bytes.size()), target.bytes.begin());
    std::copy_n(source.marks.begin(), std::min(target.marks.size(), source.marks.size()), target.marks.begin());
}

Wave::Wave(Worker& worker, const Code& code, Host& host, Group* group)
    : worker_(worker), launch_(worker.launch()), code_(code), host_(host), group_(group),
      observer_(launch_.options().observer), laneCount_(code.lanes),
      isWatched_(launch_.options().sanitizes || code.announcesInstructions), words_(size_t{code.rowCount} * laneCount_),
      memory_(code.laneImage.size() * laneCount_), waiting_(code.blocks.size()), rounds_(code.blocks.size()) {
    if (launch_.options().sanitizes) {
        marks_.resize(words_.size() + 1);
        memoryMarks_.resize(code.laneMarks.size() * laneCount_);
        for (const Operand& operand : code.undefined)
            std::fill_n(marks(operand.row), size_t{operand.rows} * laneCount_, kNeverWritten);
    }
    for (const auto& [row, value] : code.constants)
        fill(row, value);
    for (const Step& step : code.preamble)
        step.kernel(*this, step);
    makeRegions();
}

Wave::~Wave() = default;

void Wave::makeRegions() {
    regions_.push_back({.name = "nothing"});
    for (const Variable& variable : code_.variables) {
        Region region{.size = variable.bytes, .name = variable.name};
        if (variable.kind == Variable::Kind::Shared) {
            region = group_ ? group_->sharedRegion(variable) : Region{.name = variable.name};
        } else if (variable.kind == Variable::Kind::Constant) {
            region.bytes = const_cast<uint8_t*>(variable.initial.data());
            region.isReadOnly = true;
        } else {
            region.bytes = memory_.data() + variable.offset;
            region.laneStride = static_cast<uint32_t>(code_.laneImage.size());
            region.marks = isSanitized() ? memoryMarks_.data() + variable.offset / kBytesOfMark : nullptr;
        }
        regions_.push_back(region);
    }
}

void Wave::resetVariables() {
    regions_.resize(code_.variables.size() + 1);
    for (const uint32_t lane : code_.laneImage.empty() ? LaneMask() : started_) {
        std::ranges::copy(code_.laneImage, memory_.data() + lane * code_.laneImage.size());
        if (isSanitized())
            std::ranges::copy(code_.laneMarks, memoryMarks_.data() + lane * code_.laneMarks.size());
    }
}

void Wave::start(LaneMask lanes, LaneMask helpers) {
    // A run that was stopped leaves lanes waiting.
    if (position_ < waiting_.size())
        std::ranges::fill(waiting_, LaneMask());
    if (repeats_ != 0)
        std::ranges::fill(rounds_, 0);
    started_ = active_ = waiting_[0] = lanes;
    helpers_ = helpers;
    retired_ = {};
    position_ = 0;
    isAtBarrier_ = hasAcquired = false;
    for (const auto& [row, count] : code_.masked)
        std::fill_n(words(row), size_t{count} * laneCount_, 0);
    resetVariables();
    if (queryHost_)
        queryHost_->reset();
    if (observer_)
        observer_->onStart(*this);
}

bool Wave::run() {
    if (std::exchange(isAtBarrier_, false))
        take(code_.blocks[position_].edges[0], active_);
    while (position_ < waiting_.size()) {
        active_ = std::exchange(waiting_[position_], {}).without(retired_);
        if (!active_) {
            ++position_;
            continue;
        }
        const Block& block = code_.blocks[position_];
        if (observer_ && block.source)
            observer_->onBlock(*this, *block.shader, block.source);
        runSteps(block.firstStep, block.endStep);
        step_ = block.exitStep;
        switch (active_ ? block.exit : Block::Exit::Return) {
        case Block::Exit::Jump: take(block.edges[0], active_); break;
        case Block::Exit::Branch: branch(block); break;
        case Block::Exit::Switch: select(block); break;
        case Block::Exit::Repeat:
            if (!repeat(block))
                return true;
            break;
        case Block::Exit::Barrier: isAtBarrier_ = true; return false;
        case Block::Exit::Return: break;
        }
    }
    if (observer_)
        observer_->onEnd(*this);
    return true;
}

void Wave::runSteps(uint32_t first, uint32_t end) {
    if (isWatched_)
        return runWatchedSteps(first, end);
    const Step* steps = code_.steps.data();
    for (uint32_t index = first; index < end && active_; ++index) {
        step_ = index;
        steps[index].kernel(*this, steps[index]);
    }
}

void Wave::runWatchedSteps(uint32_t first, uint32_t end) {
    for (uint32_t index = first; index < end && active_; ++index) {
        const Step& step = code_.steps[step_ = index];
        if (isSanitized() && step.flow == Flow::Call) {
            const Operand& result = code_.calls[step.detail].result;
            std::fill_n(marks(result.row), size_t{result.rows} * laneCount_, 0);
        }
        const LaneMask before = active_;
        step.kernel(*this, step);
        if (isSanitized() && step.flow > Flow::Call)
            passMarks(*this, step);
        if (code_.infos[index].endsInstruction) {
            // Lanes that the instruction ended have still run it.
            const LaneMask after = std::exchange(active_, before);
            observer_->onInstruction(*this, code_.infos[index].site, code_.infos[index].result);
            active_ = after;
        }
    }
}

void Wave::take(const Edge& edge, LaneMask lanes) {
    if (!lanes)
        return;
    active_ = lanes;
    runSteps(edge.firstStep, edge.endStep);
    waiting_[edge.target] |= lanes;
}

void Wave::branch(const Block& block) {
    check(block.condition, Sink::Branch);
    const uint32_t* conditions = words(block.condition.row);
    LaneMask taken;
    for (uint32_t lane = 0; lane < std::min(laneCount_, 64U); ++lane)
        taken.low |= uint64_t{conditions[lane] & 1} << lane;
    for (uint32_t lane = 64; lane < laneCount_; ++lane)
        taken.high |= uint64_t{conditions[lane] & 1} << (lane - 64);
    const LaneMask lanes = active_;
    take(block.edges[0], lanes & taken);
    take(block.edges[1], lanes.without(taken));
}

void Wave::select(const Block& block) {
    check(block.condition, Sink::Branch);
    for (LaneMask rest = active_; rest;) {
        const uint64_t value = bits(block.condition, rest.first());
        LaneMask alike;
        for (const uint32_t lane : rest)
            if (bits(block.condition, lane) == value)
                alike.add(lane);
        const auto* edge = std::find_if(block.edges.begin() + 1, block.edges.end(), [&](const Edge& candidate) {
            return (uint64_t{candidate.caseHigh} << 32 | candidate.caseLow) == value;
        });
        take(edge == block.edges.end() ? block.edges[0] : *edge, alike);
        rest = rest.without(alike);
    }
}

/// False if the run has been stopped.
bool Wave::repeat(const Block& block) {
    constexpr uint32_t kRepeatsBetweenLooks = 256;
    ++rounds_[position_];
    if (++repeats_ % kRepeatsBetweenLooks == 0 && !launch_.keepTime(worker_)) {
        // An endless loop may have short ones inside. It is the outermost that has gone round about as often.
        constexpr uint64_t kMostInnerRounds = 1 << 12;
        const uint64_t most = std::ranges::max(rounds_);
        size_t blamed = position_;
        for (size_t outer = position_ + 1; outer < rounds_.size(); ++outer)
            if (rounds_[outer] > most / kMostInnerRounds && code_.blocks[outer].edges[0].target <= position_)
                blamed = outer;
        const dxil::Stage stage = code_.stage.entry->stage;
        launch_.stop(worker_,
                     text("{}, in the loop at {}, which had gone round {} times in {}; look for what keeps it "
                          "from ending, or allow more time with --timeout",
                          launch_.timeLimitMessage(), launch_.placeOf(code_.infos[code_.blocks[blamed].exitStep].site),
                          rounds_[blamed], run::invocationText(stage, numbersOf(stage, invocations[active_.first()]))));
    }
    waiting_[position_ = block.edges[0].target] |= active_;
    return !launch_.isStopped();
}

void Wave::demote(LaneMask lanes) {
    helpers_ |= lanes;
    // A helper goes on only for the sake of its quad.
    LaneMask useless = helpers_;
    for (const uint32_t lane : code_.usesQuads ? started_.without(helpers_) : LaneMask())
        useless = useless.without(LaneMask::quadOf(lane));
    if (!code_.waveOpsIncludeHelpers || helpers_ == started_)
        retire(useless);
}

void Wave::retire(LaneMask lanes) {
    retired_ |= lanes;
    active_ = active_.without(lanes);
}

const uint32_t* Wave::activeWords() {
    if (expanded_ != active_) {
        expanded_ = active_;
        for (uint32_t lane = 0; lane < laneCount_; ++lane)
            activeWords_[lane] = active_.has(lane) ? ~0U : 0;
    }
    return activeWords_.data();
}

void Wave::setBits(const Operand& operand, uint32_t lane, uint64_t value) {
    setWord(operand, lane, static_cast<uint32_t>(operand.bits < 32 ? value & ((1U << operand.bits) - 1) : value));
    if (operand.bits == 64)
        words(operand.row + 1)[lane] = static_cast<uint32_t>(value >> 32);
}

float Wave::number(const Operand& operand, uint32_t lane) const {
    return operand.bits == 16 ? fromHalf(word(operand, lane)) : asFloat(word(operand, lane));
}

void Wave::setNumber(const Operand& operand, uint32_t lane, float value) {
    setWord(operand, lane, operand.bits == 16 ? toHalf(value) : bitsOf(value));
}

const Descriptor& Wave::descriptor(const Operand& handle, uint32_t lane) const {
    return launch_.resources()[word(handle, lane)];
}

Memory Wave::memoryAt(uint32_t number, uint32_t offset, uint32_t bytes, uint32_t lane) {
    const Region& found = region(number);
    if (offset >= found.size)
        return {};
    const size_t start = size_t{lane} * found.laneStride + offset;
    const size_t size = std::min(bytes, found.size - offset);
    return {{found.bytes + start, size},
            found.marks ? std::span(found.marks + start / kBytesOfMark, size / kBytesOfMark) : std::span<Mark>()};
}

Memory Wave::memory(const Operand& pointer, uint32_t lane) {
    return memoryAt(word(pointer, lane), words(pointer.row + 1)[lane], pointer.pointeeBytes, lane);
}

Memory Wave::parameter(size_t position, uint32_t lane) {
    return memoryAt(code_.parameters[position], 0, ~0U, lane);
}

uint32_t Wave::addRegion(const Region& region) {
    regions_.push_back(region);
    return static_cast<uint32_t>(regions_.size() - 1);
}

void Wave::setPointer(const Operand& pointer, uint32_t lane, uint32_t region, uint32_t offset) {
    setWord(pointer, lane, region);
    words(pointer.row + 1)[lane] = offset;
}

void Wave::fail(std::string_view message) {
    launch_.stop(worker_, text("{}: {}", launch_.placeOf(site()), message));
    retire(started_);
}

Host& Wave::queryHost() {
    if (!queryHost_)
        queryHost_ = launch_.makeQueryHost(*this);
    return *queryHost_;
}

Mark Wave::newMark(MarkKind kind, uint32_t lane) {
    if (active_.has(lane))
        worker_.faults().noteOrigin(siteNumber(), invocations[lane], !helpers_.has(lane));
    return makeMark(kind, siteNumber());
}

void Wave::report(Mark mark, Sink sink, uint32_t lane) {
    if (mark != 0 && !helpers_.has(lane))
        worker_.report(placed(mark, lane), sink, code_, invocations[lane]);
}

void Wave::check(const Operand& operand, Sink sink) {
    if (!isSanitized())
        return;
    for (Row row = operand.row; row < operand.row + operand.rows; row += operand.rowsEach()) {
        const Mark* found = marks(row);
        Mark any = 0;
        for (uint32_t lane = 0; lane < laneCount_; ++lane)
            any |= found[lane];
        for (const uint32_t lane : any != 0 ? active_ : LaneMask())
            report(found[lane], sink, lane);
    }
}

void Wave::raise(run::FaultKind kind, uint32_t lane, llvm::function_ref<std::string()> message) {
    if (!helpers_.has(lane))
        worker_.raise(kind, siteNumber(), invocations[lane], message);
}

}  // namespace dxlens::cpu
