#include "core/scenario/inputs.h"

#include "core/dxil/constant_buffers.h"
#include "core/scenario/checks.h"
#include "core/scenario/spelling.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::scenario {
namespace {

using Holder = decltype(Input::holder);

constexpr size_t kMaxInputsInGroup = 128;

auto& argumentAt(auto& scenario, Input::Slot slot) {
    return std::get<Trace>(scenario.work).table(slot.record.table).records[slot.record.index].arguments[slot.argument];
}

auto& valuesIn(auto& scenario, const Holder& holder) {
    if (const auto* slot = std::get_if<Input::Slot>(&holder))
        return std::get<Values>(argumentAt(scenario, *slot));
    return std::get<Buffer>(scenario.resources.at(std::get<std::string>(holder))).data;
}

ScalarType typeOf(const dxil::BufferField& field) {
    using enum ScalarType;
    const ScalarType word = wordTypeOf(field.type);
    const uint32_t bytes = field.sizeBytes / std::max(field.components, 1U);
    if (bytes == 2)
        return word == F32 ? F16 : word == I32 ? I16 : U16;
    if (bytes == 8)
        return word == F32 ? F64 : word == I32 ? I64 : U64;
    return word;
}

class Lister {
public:
    explicit Lister(const Scenario& scenario) : scenario_(scenario) {}

    /// The variables that lie within the holder's data; or its rows, if they have no names.
    void addConstants(const Holder& holder, uint32_t start, const dxil::ConstantBuffer* names,
                      InputGroup& group) const {
        const Values& values = valuesIn(scenario_, holder);
        const auto add = [&](Input input) {
            if (input.offset + input.components * bytesOf(input.type) <= values.bytes.size() &&
                group.inputs.size() < kMaxInputsInGroup)
                group.inputs.push_back(std::move(input));
        };
        if (names && !names->fields.empty()) {
            for (const dxil::BufferField& field : names->fields)
                add({field.name, holder, start + field.offset, field.components, typeOf(field)});
            return;
        }
        const uint64_t end = std::min<uint64_t>(values.bytes.size(), names ? uint64_t{start} + names->sizeBytes : ~0U);
        for (uint32_t offset = start; offset < end && group.inputs.size() < kMaxInputsInGroup;
             offset += dxil::kBufferRowBytes) {
            const auto bytes = static_cast<uint32_t>(std::min<uint64_t>(dxil::kBufferRowBytes, end - offset));
            add({text("row {}", (offset - start) / dxil::kBufferRowBytes), holder, offset, bytes / bytesOf(values.type),
                 values.type});
        }
    }

    void addBoundBuffers(const dxil::Shader& shader, std::vector<InputGroup>& groups) {
        for (const dxil::ConstantBuffer& buffer : buffersOf(shader)) {
            for (const auto& [place, view] : bindingsOf(scenario_, shader.resources[buffer.resource])) {
                InputGroup group{.title = text("{} ({})", view.resource, place.label())};
                if (!scenario_.find<Buffer>(view.resource) || !titles_.insert(group.title).second)
                    continue;
                addConstants(view.resource, view.offset, &buffer, group);
                groups.push_back(std::move(group));
            }
        }
    }

    void addArgument(const raytracing::StateObject& state, const raytracing::Export& item, Input::Slot slot,
                     InputGroup& group) {
        std::vector<std::string> fed;
        const dxil::ConstantBuffer* names = nullptr;
        for (const raytracing::Feed& feed : raytracing::feedsOf(state, item)) {
            if (!feed.local || feed.local->binding.parameter != slot.argument ||
                feed.local->binding.kind == rootsig::RootBinding::Kind::StaticSampler)
                continue;
            fed.push_back(state.resource(feed.resource).displayName());
            for (const dxil::ConstantBuffer& buffer : buffersOf(*state.libraries[feed.resource.library]))
                names = buffer.resource == feed.resource.index ? &buffer : names;
        }
        const Argument& argument = argumentAt(scenario_, slot);
        if (std::holds_alternative<Values>(argument))
            return addConstants(slot, 0, names, group);
        const auto* view = std::get_if<View>(&argument);
        group.inputs.push_back({text("{} ({})", fed.empty() ? text("argument {}", slot.argument) : listed(fed),
                                     view ? "view" : "table start"),
                                slot});
        if (view && names && scenario_.find<Buffer>(view->resource))
            addConstants(view->resource, view->offset, names, group);
    }

private:
    const std::vector<dxil::ConstantBuffer>& buffersOf(const dxil::Shader& shader) {
        const auto [known, isNew] = buffers_.try_emplace(&shader);
        if (isNew)
            known->second = dxil::constantBuffers(shader);
        return known->second;
    }

    const Scenario& scenario_;
    std::map<const dxil::Shader*, std::vector<dxil::ConstantBuffer>> buffers_;
    std::set<std::string> titles_;  ///< several stages may read one buffer
};

Error setConstants(Values& holder, const Input& input, std::string_view value) {
    llvm::SmallVector<llvm::StringRef> parts;
    llvm::SplitString(value, parts, ", \t");
    if (parts.size() != input.components)
        return failure("it takes {}", counted(input.components, "number"));
    Values values = Values::zeros(input.type, parts.size());
    for (const auto [index, part] : llvm::enumerate(parts)) {
        const std::optional<Number> number = parseNumber(part);
        if (!number || !values.set(index, *number))
            return failure("'{}' is no {}", part.str(), spelling::kTypes[static_cast<size_t>(input.type)]);
    }
    std::ranges::copy(values.bytes, holder.bytes.data() + input.offset);
    // A file's floats cannot spell every pattern of bits.
    if (input.type != holder.type && holder.bytes.size() % 4 == 0)
        holder.type = ScalarType::Mixed;
    return Error::success();
}

Error setReference(const Scenario& scenario, Argument& argument, llvm::StringRef value) {
    uint32_t number = 0;
    if (std::holds_alternative<TableStart>(argument)) {
        if (value.trim().getAsInteger(10, number))
            return failure("it takes an index into the heap");
        argument = TableStart{number};
        return Error::success();
    }
    const auto [name, offset] = value.rsplit('+');
    const bool hasOffset = !offset.trim().getAsInteger(10, number);
    const std::string resource = (hasOffset ? name : value).trim().str();
    const auto* buffer = scenario.find<Buffer>(resource);
    if (!buffer && !scenario.find<Scene>(resource))
        return failure("'{}' is no buffer or scene of this scenario", resource);
    if (number > (buffer ? buffer->data.bytes.size() : 0))
        return failure("byte {} is past the end of '{}'", number, resource);
    argument = View{resource, number};
    return Error::success();
}

}  // namespace

std::vector<InputGroup> inputsOf(const Scenario& scenario, std::span<const dxil::ShaderPtr> shaders) {
    Lister lister(scenario);
    std::vector<InputGroup> groups;
    for (const dxil::ShaderPtr& shader : shaders)
        lister.addBoundBuffers(*shader, groups);
    const auto* trace = std::get_if<Trace>(&scenario.work);
    // A damaged state object is the run's to report.
    const auto state =
        trace ? llvm::expectedToOptional(raytracing::buildStateObject(shaders, scenario.application)) : std::nullopt;
    for (const RecordId id : state ? trace->recordIds() : std::vector<RecordId>()) {
        const Record& record = trace->record(id);
        InputGroup& group = groups.emplace_back(InputGroup{text("{} ({})", id.label(), record.name), record.name});
        const raytracing::Export* item = state->findExport(record.name);
        for (size_t argument = 0; item && argument < record.arguments.size(); ++argument)
            lister.addArgument(*state, *item, {id, argument}, group);
    }
    std::erase_if(groups, [](const InputGroup& group) { return group.inputs.empty(); });
    return groups;
}

std::string textOf(const Scenario& scenario, const Input& input) {
    if (input.components == 0) {
        const Argument& argument = argumentAt(scenario, std::get<Input::Slot>(input.holder));
        if (const auto* view = std::get_if<View>(&argument))
            return view->offset == 0 ? view->resource : text("{} + {}", view->resource, view->offset);
        return text("{}", std::get<TableStart>(argument).index);
    }
    const uint8_t* first = valuesIn(scenario, input.holder).bytes.data() + input.offset;
    const Values values{input.type, ByteBuffer(first, first + size_t{input.components} * bytesOf(input.type))};
    std::vector<std::string> parts;
    for (size_t index = 0; index < values.size(); ++index)
        parts.push_back(values.textAt(index));
    return llvm::join(parts, ", ");
}

Error setValue(Scenario& scenario, const Input& input, std::string_view value) {
    DXLENS_TRY(within(input.name,
                      input.components == 0
                          ? setReference(scenario, argumentAt(scenario, std::get<Input::Slot>(input.holder)), value)
                          : setConstants(valuesIn(scenario, input.holder), input, value)));
    if (const auto* name = std::get_if<std::string>(&input.holder))
        std::get<Buffer>(scenario.resources.at(*name)).file.clear();
    scenario.outdateExpectations();
    return Error::success();
}

}  // namespace dxlens::scenario
