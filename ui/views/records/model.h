#pragma once

#include "core/raytracing/table_dump.h"
#include "ui/frame/scene.h"

namespace dxlens::ui {

struct DumpFile {
    std::string path;
    ByteBuffer bytes;
};

struct RecordsOptions {
    raytracing::TableOptions tables;
    /// What the user is editing, which stands in for the scene's library inputs until it is saved.
    std::optional<raytracing::ApplicationState> draft;
    std::shared_ptr<const DumpFile> dump;
    raytracing::TableKind dumpedTable = raytracing::TableKind::HitGroup;

    friend bool operator==(const RecordsOptions&, const RecordsOptions&) = default;
};

/// A field of a dump, or a record without any.
struct DumpRow {
    size_t record = 0;
    size_t field = 0;
};

struct RecordsModel {
    raytracing::ApplicationState application;
    raytracing::StateObject state;
    raytracing::ShaderTables tables;
    std::vector<raytracing::CallSite> callSites;
    std::vector<std::string> callLabels;  ///< one for each call site
    raytracing::TableDump dump;
    std::vector<DumpRow> dumpRows;
    std::string sentence;
    /// Inputs and options that could not be used. The model goes without them, so their controls stay on screen.
    std::vector<std::string> problems;

    const raytracing::Export& ownerOf(const raytracing::Record& record) const { return state.exports[record.owner]; }
    /// Of an export, or of a hit shader's first group; null for any other name.
    const raytracing::Record* findRecord(std::string_view name) const;
};

Expected<RecordsModel> buildRecordsModel(const Scene& scene, const RecordsOptions& options);

}  // namespace dxlens::ui
