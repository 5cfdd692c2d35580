#include "ui/views/records/model.h"

#include <algorithm>

namespace dxlens::ui {
namespace {

using namespace raytracing;

template <class T>
bool takeOrNote(Expected<T> result, T& target, RecordsModel& model) {
    if (!result) {
        model.problems.push_back(messageOf(result.takeError()));
        return false;
    }
    target = std::move(*result);
    return true;
}

std::string sentenceFor(const RecordsModel& model) {
    const ShaderTables& tables = model.tables;
    std::string sentence = text("{}; the tables take {} bytes, of which {} are padding.",
                                counted(tables.records.size(), "record"), tables.size, tables.wastedBytes);
    if (const std::vector<std::string> doubts = doubtsAbout(model.state, tables); !doubts.empty())
        return text("{} {}{}", sentence, doubts.front(),
                    doubts.size() > 1 ? text(" `dxlens sbt` lists {} more.", doubts.size() - 1) : "");
    for (const Record& record : tables.records)
        if (const auto order = suggestOrder(parametersOf(model.state, model.ownerOf(record))))
            return text("{} Another parameter order would shrink {} from {} to {}.", sentence,
                        model.ownerOf(record).name, record.layout.stride, order->stride);
    return sentence;
}

void addDump(RecordsModel& model, const DumpFile& file, TableKind kind) {
    takeOrNote(within(file.path, decodeTable(model.state, model.tables, kind, file.bytes)), model.dump, model);
    for (size_t record = 0; record < model.dump.records.size(); ++record)
        for (size_t field = 0; field < std::max<size_t>(model.dump.records[record].fields.size(), 1); ++field)
            model.dumpRows.push_back({record, field});
}

}  // namespace

const Record* RecordsModel::findRecord(std::string_view name) const {
    const Export* item = state.findExport(name);
    if (!item)
        return nullptr;
    const size_t owner = item->groups.empty() ? item - state.exports.data() : item->groups.front();
    return &*std::ranges::lower_bound(tables.records, owner, {}, &Record::owner);
}

Expected<RecordsModel> buildRecordsModel(const Scene& scene, const RecordsOptions& options) {
    RecordsModel model;
    model.application = options.draft ? *options.draft : scene.checkSettings->application;
    if (!options.draft && !scene.resolved->applicationProblem.empty())
        model.problems.push_back(scene.resolved->applicationProblem);
    // No patch changes a record, and after `records` only the originals still tell what each argument feeds.
    DXLENS_ASSIGN(model.state, buildStateObject(scene.originals, model.application));
    if (!takeOrNote(layOutTables(model.state, options.tables), model.tables, model)) {
        DXLENS_ASSIGN(model.tables, layOutTables(model.state));
    }
    model.callSites = callSitesOf(model.state);
    for (const CallSite& site : model.callSites)
        model.callLabels.push_back(site.label());
    if (options.dump)
        addDump(model, *options.dump, options.dumpedTable);
    model.sentence = sentenceFor(model);
    return model;
}

}  // namespace dxlens::ui
