#include "core/container/signature_part.h"

#include "core/container/copy_budget.h"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

namespace dxlens::container {
namespace {

constexpr uint32_t kFirstRowOffset = 8;

struct RowLayout {
    bool hasStream = false;
    bool hasPrecision = false;

    constexpr uint32_t bytes() const { return 24 + (hasStream ? 4 : 0) + (hasPrecision ? 4 : 0); }
};
constexpr RowLayout kNewestLayout{.hasStream = true, .hasPrecision = true};

std::optional<RowLayout> layoutOf(std::string_view name) {
    if (name == "ISG1" || name == "OSG1" || name == "PSG1")
        return kNewestLayout;
    if (name == "ISGN" || name == "OSGN" || name == "PCSG" || name == "OSG5")
        return RowLayout{.hasStream = name == "OSG5"};
    return std::nullopt;
}

struct NamedRow {
    const SignatureRow* row;
    uint32_t nameOffset;

    auto key() const { return std::tuple(row->stream, row->row, nameOffset); }
};

void writeRow(ByteWriter& part, const SignatureRow& row, uint32_t nameOffset) {
    for (const uint32_t word : {row.stream, nameOffset, row.semanticIndex, static_cast<uint32_t>(row.systemValue),
                                static_cast<uint32_t>(row.type), row.row})
        part.u32(word);
    part.u8(row.mask);
    part.u8(row.accessMask);
    part.u16(0);
    part.u32(static_cast<uint32_t>(row.minPrecision));
}

}  // namespace

bool isSignaturePart(std::string_view name) {
    return layoutOf(name).has_value();
}

Expected<std::vector<SignatureRow>> readSignaturePart(std::string_view name, Bytes part) {
    const std::optional<RowLayout> layout = layoutOf(name);
    if (!layout)
        return failure("the {} part is no signature", name);
    ByteReader reader(part);
    const uint32_t count = reader.u32();
    reader.seek(reader.u32());
    if (reader.overran() || !reader.holds(count, layout->bytes()))
        return failure("the {} part is truncated", name);

    CopyBudget budget(part);
    std::vector<SignatureRow> rows(count);
    for (SignatureRow& row : rows) {
        row.stream = layout->hasStream ? reader.u32() : 0;
        ByteReader semantic(part, reader.u32());
        row.semantic = semantic.terminatedText();
        if (semantic.overran() || !budget.spend(row.semantic.size()))
            return failure("the {} part has a damaged semantic name", name);
        row.semanticIndex = reader.u32();
        row.systemValue = static_cast<SystemValue>(reader.u32());
        row.type = static_cast<RegisterType>(reader.u32());
        row.row = reader.u32();
        row.mask = reader.u8();
        row.accessMask = reader.u8();
        reader.u16();
        row.minPrecision = static_cast<MinPrecision>(layout->hasPrecision ? reader.u32() : 0);
    }
    return rows;
}

ByteBuffer writeSignaturePart(std::span<const std::vector<SignatureRow>> elements, bool isCompact) {
    std::vector<NamedRow> rows;
    ByteWriter names;
    std::map<std::string_view, uint32_t> sharedNames;
    for (const std::vector<SignatureRow>& element : elements) {
        if (element.empty())
            continue;
        auto offset = static_cast<uint32_t>(names.size());
        if (isCompact || element.front().systemValue != SystemValue::None)
            offset = sharedNames.try_emplace(element.front().semantic, offset).first->second;
        if (offset == names.size())
            names.terminatedText(element.front().semantic);
        for (const SignatureRow& row : element)
            rows.push_back({&row, offset});
    }
    // Not a stable sort on purpose: the validator compares bytes, and leaves ties to its platform's std::sort.
    std::sort(rows.begin(), rows.end(), [](NamedRow left, NamedRow right) { return left.key() < right.key(); });

    ByteWriter part;
    part.u32(rows.size());
    part.u32(kFirstRowOffset);
    const auto namesStart = static_cast<uint32_t>(kFirstRowOffset + rows.size() * kNewestLayout.bytes());
    for (const NamedRow& named : rows)
        writeRow(part, *named.row, namesStart + named.nameOffset);
    part.append(names.bytes());
    if (isCompact)
        part.padTo(4);
    return part.take();
}

}  // namespace dxlens::container
