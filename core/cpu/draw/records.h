#pragma once

#include "core/cpu/observer.h"
#include "core/cpu/wave.h"
#include "core/dxil/signature.h"

// What stages hand on, and the instructions that read and write it. Stages meet by register, as on a GPU.
namespace dxlens::cpu::graphics {

/// Where a signature's scalars lie in a record: four words for each register, and then the elements that have none or
/// belong to another stream than the first. A word has 32 bits, also for a narrower element.
class Layout {
public:
    explicit Layout(const dxil::Signature& elements);

    const dxil::Signature& elements() const { return elements_; }
    uint32_t words() const { return words_; }
    uint32_t registerWords() const { return registerWords_; }
    uint32_t wordOf(size_t element, uint32_t row = 0, uint32_t col = 0) const {
        return firstWords_[element] + dxil::kSignatureColumns * row + col;
    }
    /// Of every scalar of a system value in the first stream, by element, row and column.
    std::vector<uint32_t> wordsOf(dxil::SemanticKind kind) const;
    /// The first of those.
    std::optional<uint32_t> find(dxil::SemanticKind kind) const;

private:
    const dxil::Signature& elements_;
    std::vector<uint32_t> firstWords_;
    uint32_t registerWords_;
    uint32_t words_;
};

/// What records keep besides their words.
struct Keeping {
    bool marks = false;
    bool writers = false;
};

/// Vertices, control points, patch constants or primitives, one after another.
class Records {
public:
    /// All words become 0 and count as never written.
    void reset(const Layout& layout, size_t count, Keeping keeping);

    uint32_t registerWords() const { return registerWords_; }
    uint32_t* operator[](size_t record) { return words_.data() + record * stride_; }
    const uint32_t* operator[](size_t record) const { return words_.data() + record * stride_; }
    Mark mark(size_t record, uint32_t word) const { return marks_.empty() ? 0 : marks_[record * stride_ + word]; }
    void set(size_t record, uint32_t word, uint32_t value, Mark mark = 0) {
        words_[record * stride_ + word] = value;
        if (!marks_.empty())
            marks_[record * stride_ + word] = mark;
    }

    bool hasWriters() const { return !writers_.empty(); }
    /// Each tells the observer, and needs `hasWriters`.
    void noteWrite(Wave& wave, uint32_t lane, uint32_t record, uint32_t word);
    void noteRead(Wave& wave, uint32_t lane, uint32_t record, uint32_t word, float weight = 1) const;

private:
    std::vector<std::pair<const Code*, Invocation>> writers_;
    uint32_t stride_ = 0;
    uint32_t registerWords_ = 0;
    std::vector<uint32_t> words_;
    std::vector<Mark> marks_;
};

/// The record of each active lane, or kNoRecord, which reads as zero and drops what is written.
using LaneRecords = PerLane<uint32_t>;
inline constexpr uint32_t kNoRecord = ~0U;

/// Runs an instruction that reads an element of `layout`, from records that another signature may have laid out.
void loadElement(Wave& wave, const Call& call, const Layout& layout, const Records& records, const LaneRecords& which);
void storeElement(Wave& wave, const Call& call, const Layout& layout, Records& records, const LaneRecords& which);

/// Gives a lane of a call's result a word of a record, narrowed if need be.
void setResult(Wave& wave, const Call& call, uint32_t lane, uint32_t word, Mark mark);

/// A lane's index among `count` things. Past them it raises a fault, in which `what` names one, and gives nothing.
std::optional<uint32_t> indexAmong(Wave& wave, const Operand& index, uint32_t lane, uint32_t count,
                                   std::string_view what);

/// For an instruction with a vertex operand: `recordOf(lane, vertex)`, where the vertex is one of `count`.
template <class RecordOf>
LaneRecords chooseRecords(Wave& wave, const Operand& vertex, uint32_t count, std::string_view what, RecordOf recordOf) {
    LaneRecords which;
    if (!vertex.constant)
        wave.check(vertex, Sink::Address);
    const uint32_t* indices = wave.words(vertex.row);
    for (const uint32_t lane : wave.active()) {
        const bool isInside = indices[lane] < count || indexAmong(wave, vertex, lane, count, what);
        which[lane] = isInside ? recordOf(lane, indices[lane]) : kNoRecord;
    }
    return which;
}

}  // namespace dxlens::cpu::graphics
