#include "core/report/plain_text.h"
#include "core/report/sections.h"
#include "core/signature/explain.h"
#include "core/signature/llvm_form.h"
#include "core/signature/wording.h"
#include "core/support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace dxlens::report {
namespace {

using signature::SignatureAnalysis;
using signature::Strategy;

const char* keyOf(Strategy strategy) {
    return strategy == Strategy::Optimized ? "optimized" : "prefix_stable";
}

Json elementsJson(const SignatureAnalysis& analysis) {
    Json list = Json::array();
    for (size_t id = 0; id < analysis.elements.size(); ++id) {
        const dxil::SignatureElement& element = analysis.elements[id];
        const signature::ElementUse& use = analysis.use[id];
        Json& item = list.emplace_back(objectWithRoom(16));
        item["semantic"] = element.semantic;
        item["indices"] = element.indices;
        item["stream"] = element.stream;
        item["row"] = element.startRow;
        item["col"] = element.startCol;
        item["rows"] = element.rows;
        item["cols"] = element.cols;
        item["type"] = signature::scalarName(element.type, analysis.site.isNative16Bit);
        item["interpolation"] = dxil::nameOf(element.interpolation);
        item["system_value"] = element.kind != dxil::SemanticKind::Arbitrary;
        item["usage"] = use.actual.usage;
        item["dynamic"] = use.actual.dynamic;
        item["dxc_usage"] = use.dxc.usage;
        item["dxc_dynamic"] = use.dxc.dynamic;
    }
    return list;
}

Json locationsJson(const signature::Packing& packing) {
    Json list = Json::array();
    for (const signature::Location location : packing.locations)
        list.push_back(Json::array({location.row, location.col}));
    return list;
}

Json llvmFormJson(const inspect::LlvmForm& form, const dxil::EntryPoint& entry) {
    Json json = Json::object();
    if (form.emitted) {
        json["text"] = signature::llvmFormText(entry);
        json["metadata"] = form.emitted->metadata;
        for (const auto& [name, bytes] : form.emitted->parts)
            json["parts"][name] = llvm::toHex(bytes, /*LowerCase=*/true);
    } else if (form.brokenRule) {
        json["error"] = form.brokenRule->message;
    }
    return json;
}

std::string shortRegisterName(signature::Location location, const dxil::SignatureElement& element) {
    const std::string name = signature::registerName(location, element.rows, element.cols);
    return location.isAllocated() ? name.substr(name.find(' ') + 1) : "-";
}

std::string streamText(const SignatureAnalysis& analysis, uint32_t stream) {
    std::vector<Row> rows = {{"semantic", "type", "register"}};
    if (analysis.isPacked())
        rows.front().insert(rows.front().end(), {"optimized", "interpolation"});
    rows.front().emplace_back("code");
    for (uint32_t id = 0; id < analysis.elements.size(); ++id) {
        const dxil::SignatureElement& element = analysis.elements[id];
        if (element.stream != stream)
            continue;
        Row& row =
            rows.emplace_back(Row{element.displayName(), signature::typeName(element, analysis.site.isNative16Bit),
                                  shortRegisterName(signature::locationOf(element), element)});
        if (analysis.isPacked()) {
            row.push_back(shortRegisterName(analysis.packing(Strategy::Optimized).locations[id], element));
            row.emplace_back(dxil::nameOf(element.interpolation));
        }
        row.push_back(signature::describeUse(analysis, id));
    }
    return text("{}: {}\n{}", signature::titleOf(analysis, stream), signature::summarize(analysis, stream),
                table(rows));
}

}  // namespace

void addSignatures(Json& json, const inspect::EntryInspection& inspected) {
    if (!inspected.signatures)
        return;
    Json signatures = objectWithRoom(4);
    Json packing = objectWithRoom(4);
    for (const SignatureAnalysis& analysis : *inspected.signatures) {
        const std::string key(dxil::nameOf(analysis.kind));
        signatures[key] = elementsJson(analysis);
        Json matches = Json::array();
        for (const Strategy strategy : signature::kStrategies) {
            packing[keyOf(strategy)][key] = locationsJson(analysis.packing(strategy));
            if (analysis.matches(strategy))
                matches.push_back(keyOf(strategy));
        }
        packing["matches"][key] = std::move(matches);
    }
    json["signatures"] = std::move(signatures);
    json["packing"] = std::move(packing);
    if (inspected.llvmForm)
        json["llvm_form"] = llvmFormJson(*inspected.llvmForm, *inspected.entry);
}

std::string signaturesText(const inspect::EntryInspection& inspected) {
    if (!inspected.signatures)
        return {};
    if (inspected.llvmForm) {
        const std::optional<Finding>& broken = inspected.llvmForm->brokenRule;
        return broken ? text("Invalid semantic signature: {} {}\n", broken->message, broken->fix)
                      : signature::llvmFormText(*inspected.entry);
    }
    std::string lines;
    for (const SignatureAnalysis& analysis : *inspected.signatures)
        for (const uint32_t stream : signature::streamsOf(analysis.elements))
            lines += (lines.empty() ? "" : "\n") + streamText(analysis, stream);
    return lines;
}

}  // namespace dxlens::report
