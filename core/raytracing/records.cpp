#include "core/raytracing/records.h"

#include <llvm/Support/MathExtras.h>

namespace dxlens::raytracing {
namespace {

using rootsig::BindingMatch;

constexpr uint64_t kConstantBytes = 4;
constexpr uint64_t kAddressBytes = 8;

std::optional<BindingMatch> bindingIn(const rootsig::RootSignature* signature, const dxil::Resource& resource,
                                      dxil::Stage stage) {
    return signature ? rootsig::findBinding(*signature, rootsig::registersOf(resource), stage) : std::nullopt;
}

BoundBy sourceOf(const std::optional<BindingMatch>& match, BoundBy parameterSource) {
    if (!match || !match->isWhole())
        return BoundBy::Unknown;
    return match->binding.kind == rootsig::RootBinding::Kind::StaticSampler ? BoundBy::Static : parameterSource;
}

/// A shader that has no binding for the resource leaves it to a global root signature that we were not shown. That
/// contradicts only a local binding.
BoundBy merged(BoundBy left, BoundBy right) {
    if (left == right)
        return left;
    const BoundBy known = left == BoundBy::Unknown ? right : right == BoundBy::Unknown ? left : BoundBy::Mixed;
    return known == BoundBy::Local ? BoundBy::Mixed : known;
}

}  // namespace

Error checkIdentifierSize(uint32_t identifierBytes) {
    if (identifierBytes % kConstantBytes == 0 && identifierBytes <= kMaxRecordBytes)
        return Error::success();
    return failure("the identifier size {} must be a multiple of 4, at most {}", identifierBytes, kMaxRecordBytes);
}

RecordLayout layOutRecord(std::span<const rootsig::RootParameter> parameters, uint32_t identifierBytes) {
    RecordLayout layout;
    layout.identifierBytes = identifierBytes;
    layout.size = identifierBytes;
    for (const rootsig::RootParameter& parameter : parameters) {
        const uint64_t offset = llvm::alignTo(layout.size, parameter.isConstants() ? kConstantBytes : kAddressBytes);
        const uint64_t size = parameter.isConstants() ? kConstantBytes * parameter.constantCount : kAddressBytes;
        layout.fields.push_back({offset, size, offset - layout.size});
        layout.size = offset + size;
    }
    layout.stride = llvm::alignTo(layout.size, kRecordAlignment);
    return layout;
}

std::string_view nameOf(TableKind table) {
    constexpr std::array<std::string_view, 4> kNames = {"raygen", "miss", "hit", "callable"};
    return kNames[static_cast<size_t>(table)];
}

TableKind tableOf(const Export& item) {
    if (item.isHitGroup())
        return TableKind::HitGroup;
    switch (item.entry->stage) {
    case dxil::Stage::RayGeneration: return TableKind::RayGeneration;
    case dxil::Stage::Miss: return TableKind::Miss;
    case dxil::Stage::Callable: return TableKind::Callable;
    default: return TableKind::HitGroup;
    }
}

std::span<const rootsig::RootParameter> parametersOf(const StateObject& state, const Export& item) {
    const rootsig::RootSignature* signature = state.localRootSignature(item);
    return signature ? std::span(signature->parameters) : std::span<const rootsig::RootParameter>();
}

std::vector<Record> recordsOf(const StateObject& state, uint32_t identifierBytes) {
    std::vector<Record> records;
    for (size_t index = 0; index < state.exports.size(); ++index) {
        const Export& item = state.exports[index];
        if (item.groups.empty())
            records.push_back({index, tableOf(item), layOutRecord(parametersOf(state, item), identifierBytes)});
    }
    return records;
}

bool Feed::isFedBy(size_t parameter) const {
    return local && local->binding.kind != rootsig::RootBinding::Kind::StaticSampler &&
           local->binding.parameter == parameter;
}

std::vector<Feed> feedsOf(const StateObject& state, const Export& item) {
    constexpr dxil::Stage kAnyRayStage = dxil::Stage::RayGeneration;
    std::vector<Feed> feeds;
    for (const ResourceRef ref : item.resources)
        feeds.push_back({ref, bindingIn(state.localRootSignature(item), state.resource(ref), kAnyRayStage),
                         bindingIn(state.globalRootSignature(item), state.resource(ref), kAnyRayStage)});
    return feeds;
}

std::vector<std::string> namesFedBy(const StateObject& state, std::span<const Feed> feeds, size_t parameter) {
    std::vector<std::string> names;
    for (const Feed& feed : feeds)
        if (feed.isFedBy(parameter))
            names.push_back(state.resource(feed.resource).displayName());
    return names;
}

std::string doubtAboutRecord(const StateObject& state, const Export& item) {
    const std::optional<Association>& local = item.association(Role::LocalRootSignature);
    const bool isSettled =
        local && (local->kind == Association::Kind::Explicit || local->kind == Association::Kind::Inherited ||
                  state.subobjects[local->through.value_or(local->subobject)].scope.kind != Scope::Kind::Library);
    if (isSettled)
        return {};
    if (!item.absentShaders.empty())
        return text("The record of {} is not certain: no given library defines {}, which may bring a local root "
                    "signature.",
                    item.name, listed(item.absentShaders));
    if (item.awaitsSubobject)
        return text("The record of {} is not certain: an association gives it a subobject that no given file defines.",
                    item.name);
    if (local || !state.globalRootSignature(item))
        return {};
    for (const Feed& feed : feedsOf(state, item))
        if (!feed.global && state.resource(feed.resource).lowerBound != dxil::Resource::kUnassigned)
            return text("The record of {} is not certain: only a local root signature that is not given can bind {}.",
                        item.name, state.resource(feed.resource).displayName());
    return {};
}

std::string_view nameOf(BoundBy source) {
    constexpr std::array<std::string_view, 5> kNames = {"", "local", "static", "global", "mixed"};
    return kNames[static_cast<size_t>(source)];
}

BoundBy boundBy(const Feed& feed) {
    const BoundBy local = sourceOf(feed.local, BoundBy::Local);
    return local != BoundBy::Unknown ? local : sourceOf(feed.global, BoundBy::Global);
}

std::vector<BoundBy> boundBy(const StateObject& state, size_t library) {
    std::vector<std::optional<BoundBy>> seen(state.libraries[library]->resources.size());
    for (const Export& item : state.exports) {
        if (item.isHitGroup())
            continue;
        for (const Feed& feed : feedsOf(state, item)) {
            if (feed.resource.library != library)
                continue;
            std::optional<BoundBy>& source = seen[feed.resource.index];
            source = merged(source.value_or(boundBy(feed)), boundBy(feed));
        }
    }
    std::vector<BoundBy> sources;
    for (const std::optional<BoundBy>& source : seen)
        sources.push_back(source.value_or(BoundBy::Unknown));
    return sources;
}

std::vector<BoundBy> boundBy(const dxil::Shader& shader, const rootsig::RootSignature& signature) {
    std::vector<BoundBy> sources;
    for (const dxil::Resource& resource : shader.resources)
        sources.push_back(sourceOf(bindingIn(&signature, resource, shader.stage), BoundBy::Global));
    return sources;
}

}  // namespace dxlens::raytracing
