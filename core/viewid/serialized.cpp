#include "core/viewid/serialized.h"

#include <bit>
#include <llvm/Support/MathExtras.h>

namespace dxlens::viewid {
namespace {

using dxil::Stage;

constexpr uint32_t kWordBits = 32;

/// A run of rows, each a bit set over the scalars of one output set. The ViewID mask is a run of one row.
struct Table {
    uint32_t set = 0;
    Source::Kind kind = Source::Kind::ViewId;
    uint32_t rows = 0;
};

size_t wordsPerRow(const OutputSet& set) {
    return llvm::divideCeil(set.scalars.size(), kWordBits);
}

Table maskTable(const State& state, uint32_t set) {
    return {set, Source::Kind::ViewId, state.usesViewId ? 1U : 0U};
}

void append(std::vector<uint32_t>& words, const State& state, const Table& table) {
    const OutputSet& set = state.outputs[table.set];
    const size_t start = words.size();
    const size_t stride = wordsPerRow(set);
    words.resize(start + table.rows * stride);
    for (size_t output = 0; output < set.scalars.size(); ++output)
        for (const Source source : set.scalars[output].list())
            if (source.kind == table.kind && source.scalar < table.rows)
                words[start + source.scalar * stride + output / kWordBits] |= 1U << output % kWordBits;
}

class WordReader {
public:
    explicit WordReader(std::span<const uint32_t> words) : words_(words) {}

    Expected<uint32_t> count() {
        DXLENS_TRY(need(1));
        const uint32_t count = words_[position_++];
        if (count > kMaxScalars)
            return failure("the ViewID state counts {} scalars in word {}, but a signature holds at most {}", count,
                           position_ - 1, kMaxScalars);
        return count;
    }

    Error table(State& state, const Table& table) {
        OutputSet& set = state.outputs[table.set];
        const size_t stride = wordsPerRow(set);
        DXLENS_TRY(need(table.rows * stride));
        for (size_t index = 0; index < table.rows * stride; ++index, ++position_) {
            const auto row = static_cast<uint32_t>(index / stride);
            for (uint32_t bits = words_[position_]; bits != 0; bits &= bits - 1) {
                const size_t output = index % stride * kWordBits + std::countr_zero(bits);
                if (output >= set.scalars.size())
                    return failure("word {} of the ViewID state marks a scalar beyond its signature", position_);
                set.scalars[output].add({table.kind, row});
            }
        }
        return Error::success();
    }

    Error finish() const {
        if (position_ < words_.size())
            return failure("the ViewID state has {} after its last table", counted(words_.size() - position_, "word"));
        return Error::success();
    }

private:
    Error need(size_t count) const {
        if (count > words_.size() - position_)
            return failure("the ViewID state ends after {}; it needs at least {}", counted(words_.size(), "word"),
                           position_ + count);
        return Error::success();
    }

    std::span<const uint32_t> words_;
    size_t position_ = 0;
};

}  // namespace

std::vector<uint32_t> toMetadataWords(const State& state) {
    std::vector<uint32_t> words = {state.inputCount};
    for (uint32_t set = 0; set < state.outputs.size(); ++set) {
        words.push_back(static_cast<uint32_t>(state.outputs[set].scalars.size()));
        append(words, state, maskTable(state, set));
        append(words, state, {set, Source::Kind::Input, state.inputCount});
    }
    if (state.stage == Stage::Domain) {
        words.push_back(state.patchConstantInputCount);
        append(words, state, {0, Source::Kind::PatchConstant, state.patchConstantInputCount});
    }
    return words;
}

Expected<State> fromMetadataWords(std::span<const uint32_t> words, Stage stage, bool usesViewId) {
    WordReader reader(words);
    State state = emptyState(stage, usesViewId);
    DXLENS_ASSIGN(state.inputCount, reader.count());
    for (uint32_t set = 0; set < state.outputs.size(); ++set) {
        DXLENS_ASSIGN(const uint32_t count, reader.count());
        state.outputs[set].scalars.resize(count);
        DXLENS_TRY(reader.table(state, maskTable(state, set)));
        DXLENS_TRY(reader.table(state, {set, Source::Kind::Input, state.inputCount}));
    }
    if (stage == Stage::Domain) {
        DXLENS_ASSIGN(state.patchConstantInputCount, reader.count());
        DXLENS_TRY(reader.table(state, {0, Source::Kind::PatchConstant, state.patchConstantInputCount}));
    }
    DXLENS_TRY(reader.finish());
    return state;
}

Expected<std::optional<State>> storedState(const dxil::Shader& shader) {
    if (!shader.storedViewIdState)
        return std::nullopt;
    return fromMetadataWords(*shader.storedViewIdState, shader.stage, shader.has(dxil::ShaderFlag::ViewId));
}

}  // namespace dxlens::viewid
