#include "core/cpu/rays/pipeline.h"

#include "core/cpu/rays/search.h"
#include "core/scenario/checks.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::cpu::rays {

using raytracing::Export;
using raytracing::TableKind;

class Pipeline::Builder {
public:
    Builder(Launch& launch, const scenario::Trace& work, const raytracing::StateObject& state)
        : launch_(launch), program_(launch.program()), work_(work), state_(state) {}

    Expected<Pipeline> build() && {
        for (const scenario::RecordId id : work_.recordIds()) {
            const auto table = static_cast<size_t>(id.table);
            DXLENS_ASSIGN(ShaderRecord record, recordAt(id));
            pipeline_.tables_[table].push_back(std::move(record));
            pipeline_.hasStride_[table] = program_.tables[id.table].stride != 0;
        }
        const Export& raygen = *state_.findExport(work_.record({TableKind::RayGeneration, 0}).name);
        if (const raytracing::ScopedSubobject* config = state_.associated(raygen, raytracing::Role::PipelineConfig)) {
            pipeline_.maxDepth_ = std::min(pipeline_.maxDepth_, config->maxRecursionDepth);
            pipeline_.flags_ = config->flags & (kSkipTriangles | kSkipBoxes);
        }
        return std::move(pipeline_);
    }

private:
    Expected<const RayShader*> shaderFor(const Export& item) {
        if (const RayShader* known = known_.lookup(&item))
            return known;
        auto shader = std::make_unique<RayShader>();
        shader->index = pipeline_.shaders_.size();
        for (const raytracing::Feed& feed : raytracing::feedsOf(state_, item)) {
            if (!program_.recordsHoldArguments || !feed.local ||
                feed.local->binding.kind == rootsig::RootBinding::Kind::StaticSampler)
                continue;
            const dxil::Resource& resource = state_.resource(feed.resource);
            const rootsig::RootBinding& binding = feed.local->binding;
            shader->locals[&resource] = {binding.parameter, binding.descriptorOf(resource.lowerBound)};
        }
        CompileOptions options{.isLocal = [&](const dxil::Shader&, const dxil::Resource& resource) {
            return shader->locals.contains(&resource);
        }};
        for (const auto* signature : {state_.localRootSignature(item), state_.globalRootSignature(item)}) {
            if (signature)
                options.signatures.push_back(signature);
        }
        DXLENS_ASSIGN(shader->code, launch_.compile({state_.libraries[item.scope.index], item.entry}, options));
        return known_[&item] = pipeline_.shaders_.emplace_back(std::move(shader)).get();
    }

    void addArgument(ShaderRecord& record, const rootsig::RootParameter& parameter,
                     const raytracing::RecordField& field, const scenario::Argument& argument) {
        Resources& resources = launch_.resources();
        if (const auto* view = std::get_if<scenario::View>(&argument)) {
            record.arguments.push_back({resources.add(*view), 1});
        } else if (const auto* table = std::get_if<scenario::TableStart>(&argument)) {
            const DescriptorRange heap = parameter.isSamplerTable() ? resources.samplerHeap() : resources.heap();
            record.arguments.push_back({heap.first + table->index, heap.count - table->index});
        } else {
            ByteBuffer bytes = std::get<scenario::Values>(argument).bytes;
            bytes.resize(field.size);
            record.arguments.push_back(
                {resources.addConstants(text("the constants of {}", record.id.label()), bytes), 1});
            record.constants.resize((field.offset - raytracing::kShaderIdentifierBytes) / sizeof(uint32_t));
            for (ByteReader reader(bytes); reader.remaining() > 0;)
                record.constants.emplace_back(reader.u32());
        }
    }

    Expected<ShaderRecord> recordAt(scenario::RecordId id) {
        const scenario::Record& given = work_.record(id);
        ShaderRecord record{
            .id = id, .name = given.name, .offset = static_cast<uint32_t>(id.index * program_.tables[id.table].stride)};
        const Export* item = state_.findExport(given.name);
        if (!item)
            return record;
        for (const Export* shader : scenario::shadersOf(state_, *item)) {
            const RayShader*& slot = shader->entry->stage == dxil::Stage::AnyHit         ? record.anyHit
                                     : shader->entry->stage == dxil::Stage::Intersection ? record.intersection
                                                                                         : record.shader;
            DXLENS_ASSIGN(slot, shaderFor(*shader));
        }
        const auto parameters = raytracing::parametersOf(state_, *item);
        const raytracing::RecordLayout layout = raytracing::layOutRecord(parameters);
        for (const auto [parameter, field, argument] : llvm::zip(parameters, layout.fields, given.arguments))
            addArgument(record, parameter, field, argument);
        return record;
    }

    Launch& launch_;
    const run::Program& program_;
    const scenario::Trace& work_;
    const raytracing::StateObject& state_;
    llvm::DenseMap<const Export*, const RayShader*> known_;
    Pipeline pipeline_;
};

Expected<Pipeline> Pipeline::build(Launch& launch, const scenario::Trace& work) {
    const run::Program& program = launch.program();
    DXLENS_ASSIGN(const auto state, raytracing::buildStateObject(program.shaders, program.scenario.application));
    return Builder(launch, work, state).build();
}

const ShaderRecord* Pipeline::find(TableKind table, uint32_t index) const {
    const auto position = static_cast<size_t>(table);
    const uint32_t entry = hasStride_[position] ? index : 0;
    return entry < tables_[position].size() ? &tables_[position][entry] : nullptr;
}

}  // namespace dxlens::cpu::rays
