#pragma once

#include "core/raytracing/records.h"

// Whole shader tables in one buffer, and the record that a ray selects.
namespace dxlens::raytracing {

/// Stands for a record with a null identifier, which runs nothing, in TableChoices::order.
inline constexpr std::string_view kNullRecordName = "null";

/// What the application decides about one table.
struct TableChoices {
    std::vector<std::string> order;  ///< exports, which may repeat; empty for each export that has an identifier, once
    std::optional<uint32_t> stride;  ///< the smallest legal one if not given
    friend bool operator==(const TableChoices&, const TableChoices&) = default;
};

struct TableOptions {
    std::array<TableChoices, kTableKinds.size()> tables;
    uint32_t identifierBytes = kShaderIdentifierBytes;

    TableChoices& operator[](TableKind kind) { return tables[static_cast<size_t>(kind)]; }
    const TableChoices& operator[](TableKind kind) const { return tables[static_cast<size_t>(kind)]; }
    friend bool operator==(const TableOptions&, const TableOptions&) = default;
};

struct ShaderTable {
    TableKind kind = TableKind::HitGroup;
    std::vector<std::optional<size_t>> entries;  ///< positions in ShaderTables::records; nothing for a null record
    std::optional<size_t> largest;               ///< the record that sets the stride, likewise
    uint64_t start = 0;                          ///< in the buffer
    uint64_t gapBefore = 0;
    uint64_t stride = 0;  ///< 0 makes every index select the first record
    uint64_t size = 0;
    uint64_t usedBytes = 0;  ///< identifiers and arguments
    bool hasGivenOrder = false;

    uint64_t wastedBytes() const { return size - usedBytes; }
};

struct ShaderTables {
    std::vector<Record> records;
    std::array<ShaderTable, kTableKinds.size()> tables;
    uint32_t identifierBytes = kShaderIdentifierBytes;
    uint64_t size = 0;
    uint64_t wastedBytes = 0;  ///< padding inside and after records, and the gaps between tables

    const ShaderTable& operator[](TableKind kind) const { return tables[static_cast<size_t>(kind)]; }
};

/// Raygen, miss, hit and callable tables one after another. Fails on an unknown export or an illegal stride.
Expected<ShaderTables> layOutTables(const StateObject& state, const TableOptions& options = {});

/// What the layout had to assume or leave out, as sentences.
std::vector<std::string> doubtsAbout(const StateObject& state, const ShaderTables& tables);

/// The export's name, or kNullRecordName.
std::string_view entryName(const StateObject& state, const ShaderTables& tables, std::optional<size_t> entry);

/// The numbers that select records, as the shader and the acceleration structure give them.
struct RayIndices {
    uint32_t rayContribution = 0;
    uint32_t multiplier = 1;
    uint32_t geometry = 0;
    uint32_t instanceContribution = 0;
    uint32_t missIndex = 0;
    uint32_t callableIndex = 0;
    friend bool operator==(const RayIndices&, const RayIndices&) = default;
};

struct SelectedRecord {
    uint64_t index = 0;
    uint64_t offset = 0;          ///< from the start of its table
    std::optional<size_t> entry;  ///< a position in ShaderTable::entries; nothing outside the table, which is undefined
    std::string formula;          ///< "1 + 2 × 3 + 0 = 7"
};

/// From the bits of each number that count.
uint64_t recordIndex(TableKind table, const RayIndices& ray);
SelectedRecord selectRecord(const ShaderTable& table, const RayIndices& ray);

/// A TraceRay or CallShader, with those of its indices that are constants.
struct CallSite {
    std::string caller;
    size_t library = 0;
    ir::ValueId call;
    bool isCallable = false;
    std::optional<uint32_t> rayContribution;
    std::optional<uint32_t> multiplier;
    std::optional<uint32_t> missIndex;
    std::optional<uint32_t> callableIndex;

    /// `ray` with the constants put in.
    RayIndices applyTo(RayIndices ray) const;
    /// "TraceRay in Shade (contribution 0, multiplier 1, miss varies)".
    std::string label() const;
};

/// Each call once, those of raygen shaders first.
std::vector<CallSite> callSitesOf(const StateObject& state);

/// An order of a local root signature's parameters that needs a smaller stride.
struct ParameterOrder {
    std::vector<size_t> positions;  ///< of the parameters as they are now
    uint64_t stride = 0;
    std::string hlsl;
};

std::optional<ParameterOrder> suggestOrder(std::span<const rootsig::RootParameter> parameters,
                                           uint32_t identifierBytes = kShaderIdentifierBytes);

}  // namespace dxlens::raytracing
