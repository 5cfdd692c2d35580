#pragma once

#include "core/raytracing/shader_tables.h"

// Reads a shader table that was saved from an application or a capture.
namespace dxlens::raytracing {

struct DumpedField {
    std::string name;
    uint64_t offset = 0;  ///< in its record
    std::string value;
    std::string warning;  ///< why the value looks wrong, if it does
};

struct DumpedRecord {
    uint64_t offset = 0;           ///< in the dump
    std::optional<size_t> record;  ///< in ShaderTables::records; nothing if null, or if there is no telling
    std::string name;              ///< of the export, else "null" or "unknown"
    std::vector<DumpedField> fields;
};

inline constexpr size_t kMaxDumpedFields = 1 << 20;

struct TableDump {
    TableKind kind = TableKind::HitGroup;
    std::vector<DumpedRecord> records;
    std::vector<std::string> notes;
};

/// `bytes` is one table from its first record on. Identifiers are opaque, so the first records are taken to be the
/// table's entries in order, and later ones are recognised by having the same identifier as one of those.
Expected<TableDump> decodeTable(const StateObject& state, const ShaderTables& tables, TableKind kind, Bytes bytes);

}  // namespace dxlens::raytracing
