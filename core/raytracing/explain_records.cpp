#include "core/raytracing/explain_records.h"

#include "core/rootsig/text.h"

namespace dxlens::raytracing {
namespace {

using rootsig::BindingMatch;
using rootsig::RootBinding;
using rootsig::RootParameter;

std::string sizeText(uint64_t count) {
    return counted(count, "byte");
}

std::string offsetText(uint64_t offset) {
    return text("{} ({:#x})", offset, offset);
}

std::string placeOf(const BindingMatch& match, const dxil::Resource& resource) {
    const RootBinding& binding = match.binding;
    if (binding.kind != RootBinding::Kind::Range || !match.isWhole())
        return binding.label();
    return text("parameter {}, descriptor {}", binding.parameter, binding.descriptorOf(resource.lowerBound));
}

std::string howAssociated(const StateObject& state, const Export& item, Role role) {
    const std::optional<Association>& association = item.association(role);
    if (!association)
        return text("No {} is associated with {}, and its scope has no default one.", nameOf(role), item.name);
    const auto name = [&](size_t subobject) { return state.subobjects[subobject].name; };
    std::string reason = text("Its {} is {}, ", nameOf(role), name(association->subobject));
    switch (association->kind) {
    case Association::Kind::Explicit:
        reason += text("which the association {} gives it.", name(*association->through));
        break;
    case Association::Kind::EmptyList:
        reason += text("the default: the association {} lists no exports.", name(*association->through));
        break;
    case Association::Kind::Unclaimed: reason += "the default, because no association names it."; break;
    case Association::Kind::Inherited: reason += "which its shaders have."; break;
    }
    if (association->overridden)
        reason += text(" The application's association replaces the library's {}.", name(*association->overridden));
    if (association->rival)
        reason +=
            text(" {} has an equal claim and differs, so D3D12 refuses the state object.", name(*association->rival));
    return reason;
}

std::string_view contentsOf(const RootParameter& parameter) {
    if (parameter.isConstants())
        return "Root constants are stored in the record itself, 4 bytes each, aligned to 4.";
    return parameter.isTable()
               ? "A table argument is an 8-byte GPU descriptor handle, aligned to 8. It points at the "
                 "table's first descriptor in the heap."
               : "A root descriptor is the 8-byte GPU address of a buffer, aligned to 8. It has no size "
                 "or format, so accesses are not bounds-checked.";
}

std::string_view indexRule(TableKind kind) {
    switch (kind) {
    case TableKind::HitGroup:
        return "The index is ray contribution + multiplier × geometry index + instance contribution. Only 4 bits of "
               "the first two count, and 24 of the last; geometries count from 0 in each bottom-level structure.";
    case TableKind::Miss: return "The index is the low 16 bits of TraceRay's miss index.";
    case TableKind::Callable: return "The index is the first argument of CallShader.";
    case TableKind::RayGeneration: return "A dispatch names one raygen record by its address, a multiple of 64.";
    }
    return {};
}

}  // namespace

std::string sourceLabel(const StateObject& state, const Feed& feed) {
    const dxil::Resource& resource = state.resource(feed.resource);
    if (feed.local && feed.local->isWhole())
        return "local " + placeOf(*feed.local, resource);
    if (feed.global && feed.global->isWhole())
        return "global " + placeOf(*feed.global, resource);
    return feed.local || feed.global ? "not wholly bound" : "not bound";
}

std::string whyBound(const BindingMatch& match, const dxil::Resource& resource, std::string_view signature) {
    const RootBinding& binding = match.binding;
    const std::string place = text("In {}, {} binds {}", signature, binding.label(), binding.registers.label());
    if (match.fit == BindingMatch::Fit::Hidden)
        return place + ", but its visibility or a DENY flag hides it from this stage.";
    if (match.fit == BindingMatch::Fit::Partial)
        return text("{}, which is only part of {}. A resource must lie wholly inside one binding.", place,
                    rootsig::registersOf(resource).label());
    if (binding.kind == RootBinding::Kind::Range)
        return text("{}, from descriptor {} of the table. That makes {} descriptor {}.", place, binding.tableOffset,
                    resource.binding(), binding.descriptorOf(resource.lowerBound));
    if (binding.kind == RootBinding::Kind::StaticSampler)
        return place + ". A static sampler needs no argument.";
    const std::string_view obstacle = rootsig::rootDescriptorObstacle(resource.shape);
    return obstacle.empty() ? place + "." : text("{}, but a root descriptor cannot back {}.", place, obstacle);
}

Explanation explainRecord(const StateObject& state, const Export& item, const RecordLayout& layout) {
    Explanation why{.title = "Record of " + item.name};
    why.facts = {{"Export", kindOf(item)},
                 {"Table", std::string(nameOf(tableOf(item)))},
                 {"Size", sizeText(layout.size)},
                 {"Smallest stride", sizeText(layout.stride)}};
    for (const size_t shader : item.shaders)
        why.facts.push_back({kindOf(state.exports[shader]), state.exports[shader].name});
    for (const size_t group : item.groups)
        why.facts.push_back({"In hit group", state.exports[group].name});
    for (const std::string& shader : item.absentShaders)
        why.facts.push_back({"Shader of another library", shader});
    why.reasons.push_back(howAssociated(state, item, Role::LocalRootSignature));
    if (std::string doubt = doubtAboutRecord(state, item); !doubt.empty())
        why.reasons.push_back(std::move(doubt));
    if (lacksGroup(item))
        why.reasons.emplace_back("It is in no hit group, so it has no identifier. This is the record of a group that "
                                 "the application would make of it.");
    why.reasons.push_back(text("The record is a {}-byte shader identifier and {}. Strides are multiples of {}, so {} "
                               "need a stride of {}.",
                               layout.identifierBytes, counted(layout.fields.size(), "argument"), kRecordAlignment,
                               sizeText(layout.size), layout.stride));
    if (layout.size > kMaxRecordBytes)
        why.reasons.push_back(text("D3D12 refuses a record above {} bytes.", kMaxRecordBytes));
    if (const std::optional<ParameterOrder> order = suggestOrder(parametersOf(state, item), layout.identifierBytes))
        why.reasons.push_back(
            text("This order needs no padding, and a stride of only {}: {}", order->stride, order->hlsl));
    return why;
}

Explanation explainIdentifier(const Export& item, const RecordLayout& layout) {
    return {"Shader identifier",
            {{"Export", item.name}, {"Offset", "0"}, {"Size", sizeText(layout.identifierBytes)}},
            {text("Copy here what GetShaderIdentifier gives for {}. Its contents are the driver's own; all zeros run "
                  "nothing.",
                  item.name)}};
}

Explanation explainField(const StateObject& state, const Export& item, const RecordLayout& layout, size_t parameter) {
    const RootParameter& declared = parametersOf(state, item)[parameter];
    const RecordField& field = layout.fields[parameter];
    Explanation why{.title = text("Parameter {}: {}", parameter, declared.label())};
    why.facts = {{"Offset", offsetText(field.offset)}, {"Size", sizeText(field.size)}};
    if (!declared.isTable())
        why.facts.push_back({"Register", declared.registers().label()});
    const std::vector<std::string> fed = namesFedBy(state, feedsOf(state, item), parameter);
    why.facts.push_back({"Feeds", fed.empty() ? "nothing that is used" : listed(fed)});

    const std::string before = parameter == 0 ? "The identifier" : text("Parameter {}", parameter - 1);
    why.reasons = {std::string(contentsOf(declared)),
                   field.paddingBefore == 0 ? text("{} ends at {}, which is already aligned.", before, field.offset)
                                            : text("{} ends at {}, which rounds up to {}.", before,
                                                   field.offset - field.paddingBefore, field.offset),
                   "Declared as " + rootsig::toHlsl(declared) + "."};
    return why;
}

Explanation explainPadding(const StateObject& state, const Export& item, const RecordLayout& layout, size_t parameter) {
    if (parameter >= layout.fields.size())
        return {"Padding to the stride",
                {{"Offset", offsetText(layout.size)}, {"Size", sizeText(layout.stride - layout.size)}},
                {text("A stride is a multiple of {}. {} more would fit at no cost.", kRecordAlignment,
                      counted((layout.stride - layout.size) / 4, "root constant"))}};
    const RecordField& field = layout.fields[parameter];
    return {"Alignment padding",
            {{"Offset", offsetText(field.offset - field.paddingBefore)}, {"Size", sizeText(field.paddingBefore)}},
            {text("Parameter {}, a {}, must start on a multiple of 8. A packed struct on the CPU would put it {} too "
                  "early.",
                  parameter, parametersOf(state, item)[parameter].label(), sizeText(field.paddingBefore))}};
}

Explanation explainRange(const RootParameter& table, size_t range) {
    const rootsig::DescriptorRange& declared = table.ranges[range];
    const rootsig::RegisterRange& registers = declared.registers;
    const bool isAppended = declared.offset == rootsig::DescriptorRange::kAppend;
    return {text("Range {}: {}", range, registers.label()),
            {{"First descriptor", std::to_string(rootsig::rangeOffsets(table)[range])},
             {"Descriptors", registers.isUnbounded() ? "unbounded" : std::to_string(registers.count)}},
            {!isAppended  ? "It gives its own offset in the table."
             : range == 0 ? "It is the first range and gives no offset, so it starts the table."
                          : "It gives no offset, so it starts where the range before it ends.",
             "Declared as " + rootsig::toHlsl(declared) + "."}};
}

Explanation explainFeed(const StateObject& state, const Export& item, const RecordLayout& layout, const Feed& feed) {
    const dxil::Resource& resource = state.resource(feed.resource);
    Explanation why{.title = text("{} in {}", resource.displayName(), item.name)};
    why.facts = {
        {"Type", resource.shape.hlslName()}, {"Register", resource.binding()}, {"From", sourceLabel(state, feed)}};
    if (boundBy(feed) == BoundBy::Local)
        why.facts.push_back({"Record offset", offsetText(layout.fields[feed.local->binding.parameter].offset)});
    if (feed.local)
        why.reasons.push_back(whyBound(*feed.local, resource, state.associated(item, Role::LocalRootSignature)->name));
    if (feed.global)
        why.reasons.push_back(
            whyBound(*feed.global, resource, state.associated(item, Role::GlobalRootSignature)->name));
    if (feed.local && feed.global)
        why.reasons.emplace_back("The local and the global root signature must not share a register.");
    if (!feed.local && !feed.global)
        why.reasons.emplace_back(
            !state.globalRootSignature(item)
                ? "No local root signature has its register, so the application's global one must."
            : !state.localRootSignature(item)
                ? "The global root signature lacks its register, so the application must add a local one that has it."
                : "Neither root signature has its register, so D3D12 refuses the state object.");
    return why;
}

std::string objectionToOffset(std::span<const RootParameter> parameters, const RecordLayout& layout, size_t parameter,
                              uint64_t offset) {
    const RecordField& field = layout.fields[parameter];
    if (offset == field.offset)
        return {};
    if (offset < layout.identifierBytes)
        return text("The first {} of a record are the shader identifier.", sizeText(layout.identifierBytes));
    if (const uint64_t free = field.offset - field.paddingBefore; offset < free)
        return text("Arguments keep the order of the root signature, and the one before this ends at {}.", free);
    if (const uint32_t alignment = parameters[parameter].isConstants() ? 4 : 8; offset % alignment != 0)
        return text("{} is no multiple of {}. {}", offset, alignment, contentsOf(parameters[parameter]));
    return "That leaves a gap. An argument starts at the first offset behind the one before it that is aligned for it.";
}

std::string objectionToStride(const RecordLayout& layout, uint64_t stride) {
    if (stride < layout.size)
        return text("The record takes {}, so the next one would start inside it.", sizeText(layout.size));
    if (stride % kRecordAlignment != 0)
        return text("A stride must be a multiple of {}.", kRecordAlignment);
    return stride == layout.stride ? "" : "That stride is legal, but a smaller one holds the record too.";
}

Explanation explainTable(const StateObject& state, const ShaderTables& tables, TableKind kind) {
    const ShaderTable& table = tables[kind];
    Explanation why{.title = text("The {} table", nameOf(kind))};
    why.facts = {{"Start", offsetText(table.start)},
                 {"Records", std::to_string(table.entries.size())},
                 {"Stride", sizeText(table.stride)},
                 {"Size", sizeText(table.size)},
                 {"Wasted", sizeText(table.wastedBytes())}};
    if (table.largest)
        why.reasons.push_back(text("All records of a table share one stride, which must hold the largest: {}, with {}.",
                                   entryName(state, tables, table.largest),
                                   sizeText(tables.records[*table.largest].layout.size)));
    why.reasons.push_back(
        text("A table starts on a multiple of {}{}.", kTableAlignment,
             table.gapBefore == 0 ? "" : text(", which leaves {} unused before it", sizeText(table.gapBefore))));
    why.reasons.emplace_back(indexRule(kind));
    return why;
}

Explanation explainEntry(const StateObject& state, const ShaderTables& tables, TableKind kind, size_t entry) {
    const ShaderTable& table = tables[kind];
    const std::optional<size_t> record = table.entries[entry];
    Explanation why{"Null record", {}, {"Its identifier is all zeros, so nothing runs."}};
    if (record)
        why = explainRecord(state, state.exports[tables.records[*record].owner], tables.records[*record].layout);
    why.facts.push_back({"Index", std::to_string(entry)});
    why.facts.push_back({"Byte in the buffer", offsetText(table.start + entry * table.stride)});
    why.reasons.push_back(text("Its table starts at {} and has a stride of {}.", table.start, table.stride));
    return why;
}

Explanation explainSelection(const StateObject& state, const ShaderTables& tables, TableKind kind,
                             const RayIndices& ray) {
    const ShaderTable& table = tables[kind];
    const SelectedRecord selected = selectRecord(table, ray);
    Explanation why{.title = text("The selected {} record", nameOf(kind))};
    why.facts = {
        {"Index", selected.formula},
        {"Byte in the table", offsetText(selected.offset)},
        {"Runs", selected.entry ? std::string(entryName(state, tables, table.entries[*selected.entry])) : "undefined"}};
    why.reasons.emplace_back(indexRule(kind));
    if (!selected.entry)
        why.reasons.push_back(
            text("The table has {}; what happens outside it is undefined.", counted(table.entries.size(), "record")));
    return why;
}

}  // namespace dxlens::raytracing
