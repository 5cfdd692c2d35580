#include "core/cpu/draw/records.h"

#include "core/cpu/numbers.h"
#include "core/support/half.h"

#include "core/cpu/launch.h"
#include "core/cpu/ops/views.h"
#include <llvm/ADT/STLExtras.h>

namespace dxlens::cpu::graphics {
namespace {

using dxil::OpRole;

/// Calls `visit(lane, word)` for the active lanes that have a record and whose row is in the element.
template <class Visit>
void visitWords(Wave& wave, const Call& call, const Layout& layout, const LaneRecords& which, Visit visit) {
    const uint32_t element = *call[OpRole::Element].constant;
    const uint32_t col = *call[OpRole::Column].constant;
    const Operand& row = call[OpRole::Row];
    if (row.constant) {
        const uint32_t word = layout.wordOf(element, *row.constant, col);
        for (const uint32_t lane : wave.active())
            if (which[lane] != kNoRecord)
                visit(lane, word);
        return;
    }
    wave.check(row, Sink::Address);
    for (const uint32_t lane : wave.active()) {
        const std::optional<uint32_t> index = indexAmong(wave, row, lane, layout.elements()[element].rows, "row");
        if (index && which[lane] != kNoRecord)
            visit(lane, layout.wordOf(element, *index, col));
    }
}

}  // namespace

Layout::Layout(const dxil::Signature& elements)
    : elements_(elements), registerWords_(dxil::kSignatureColumns * dxil::usedRows(elements, 0)),
      words_(registerWords_) {
    for (const dxil::SignatureElement& element : elements) {
        const bool hasRegister = element.isAllocated() && element.stream == 0;
        firstWords_.push_back(hasRegister ? element.scalar(0, 0) : words_);
        words_ += hasRegister ? 0 : dxil::kSignatureColumns * element.rows;
    }
}

std::vector<uint32_t> Layout::wordsOf(dxil::SemanticKind kind) const {
    std::vector<uint32_t> words;
    for (const auto [id, element] : llvm::enumerate(elements_))
        for (uint32_t row = 0; element.kind == kind && element.stream == 0 && row < element.rows; ++row)
            for (uint32_t col = 0; col < element.cols; ++col)
                words.push_back(wordOf(id, row, col));
    return words;
}

std::optional<uint32_t> Layout::find(dxil::SemanticKind kind) const {
    const std::vector<uint32_t> words = wordsOf(kind);
    return words.empty() ? std::nullopt : std::optional(words.front());
}

void Records::reset(const Layout& layout, size_t count, Keeping keeping) {
    stride_ = layout.words();
    registerWords_ = layout.registerWords();
    words_.assign(count * stride_, 0);
    marks_.assign(keeping.marks ? words_.size() : 0, kNeverWritten);
    writers_.assign(keeping.writers ? count : 0, {});
}

void Records::noteWrite(Wave& wave, uint32_t lane, uint32_t record, uint32_t word) {
    writers_[record] = {&wave.code(), wave.invocations[lane]};
    if (wave.code().announcesInstructions)
        wave.launch().options().observer->onOutput(wave, lane, record, word);
}

void Records::noteRead(Wave& wave, uint32_t lane, uint32_t record, uint32_t word, float weight) const {
    if (const auto& [code, invocation] = writers_[record]; code)
        wave.launch().options().observer->onInput(wave, lane, {code, invocation, record, word, weight});
}

void loadElement(Wave& wave, const Call& call, const Layout& layout, const Records& records, const LaneRecords& which) {
    const uint32_t linked = std::min(layout.registerWords(), records.registerWords());
    wave.fill(call.result.row, 0);
    if (records.hasWriters() && wave.code().announcesInstructions)
        visitWords(wave, call, layout, which,
                   [&](uint32_t lane, uint32_t word) { records.noteRead(wave, lane, which[lane], word); });
    if (call.result.bits == 32 && !wave.isSanitized()) {
        uint32_t* results = wave.words(call.result.row);
        visitWords(wave, call, layout, which, [&](uint32_t lane, uint32_t word) {
            results[lane] = word < linked ? records[which[lane]][word] : 0;
        });
        return;
    }
    visitWords(wave, call, layout, which, [&](uint32_t lane, uint32_t word) {
        if (word < linked)
            setResult(wave, call, lane, records[which[lane]][word], records.mark(which[lane], word));
        else
            wave.setMark(call.result, lane, kNeverWritten);
    });
}

void storeElement(Wave& wave, const Call& call, const Layout& layout, Records& records, const LaneRecords& which) {
    const Operand& value = call[OpRole::Value];
    const uint32_t* words = wave.words(value.row);
    // One store is enough to name a vertex's writer, unless the stores themselves are watched.
    if (records.hasWriters() && (wave.code().announcesInstructions || call[OpRole::Column].constant == 0U))
        visitWords(wave, call, layout, which,
                   [&](uint32_t lane, uint32_t word) { records.noteWrite(wave, lane, which[lane], word); });
    if (value.bits == 32 && !wave.isSanitized()) {
        visitWords(wave, call, layout, which,
                   [&](uint32_t lane, uint32_t word) { records[which[lane]][word] = words[lane]; });
        return;
    }
    const dxil::ComponentType type = layout.elements()[*call[OpRole::Element].constant].type;
    visitWords(wave, call, layout, which, [&](uint32_t lane, uint32_t word) {
        records.set(which[lane], word, widenedWord(wave, value, lane, type == dxil::ComponentType::I16),
                    wave.placed(wave.mark(value, lane), lane));
    });
}

void setResult(Wave& wave, const Call& call, uint32_t lane, uint32_t word, Mark mark) {
    const Operand& result = call.result;
    if (result.bits == 16 && result.isFloat)
        wave.setNumber(result, lane, asFloat(word));
    else
        wave.setWord(result, lane, result.bits == 16 ? word & 0xFFFF : word);
    wave.setMark(result, lane, mark);
}

std::optional<uint32_t> indexAmong(Wave& wave, const Operand& index, uint32_t lane, uint32_t count,
                                   std::string_view what) {
    const uint32_t value = wave.word(index, lane);
    if (value < count)
        return value;
    wave.raise(run::FaultKind::OutOfBounds, lane, [&] {
        return text("This names {} {}, and there {} {}.", what, value, count == 1 ? "is" : "are", count);
    });
    return std::nullopt;
}

}  // namespace dxlens::cpu::graphics
