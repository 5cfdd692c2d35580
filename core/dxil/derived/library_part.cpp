#include "core/dxil/derived/entry_records.h"
#include "core/dxil/derived/part_builders.h"
#include "core/dxil/derived/parts.h"
#include "core/dxil/derived/requirements.h"

#include <llvm/ADT/SetVector.h>

// The RDAT part of a library.
namespace dxlens::dxil {
namespace {

using container::RuntimeResource;

enum class Callers : uint8_t { Excluded, Included };

/// The functions whose code names a global or a function, directly or inside a constant.
llvm::SetVector<ir::FunctionId> functionsUsing(const ir::Module& module, ir::ValueId symbol, Callers callers) {
    llvm::SetVector<ir::FunctionId> functions;
    llvm::SetVector<ir::ValueId> constants;
    constants.insert(symbol);
    for (size_t next = 0; next < constants.size(); ++next) {
        for (const ir::ValueId user : module.users(constants[next])) {
            if (!module[user].isInstruction())
                constants.insert(user);
            else if (functions.insert(module.functionOf(user)) && callers == Callers::Included)
                constants.insert(module[functions.back()].value);
        }
    }
    return functions;
}

RuntimeResource runtimeResourceOf(const Resource& resource) {
    const ResourceShape& shape = resource.shape;
    const auto flag = [](bool isSet, RuntimeResource::Flag bit) { return isSet ? bit : 0U; };
    return {.name = resource.name,
            .resourceClass = static_cast<uint32_t>(shape.resourceClass),
            .kind = static_cast<uint32_t>(shape.kind),
            .id = resource.id,
            .space = resource.space,
            .lowerBound = resource.lowerBound,
            .upperBound = upperBoundOf(resource),
            .flags = flag(shape.isGloballyCoherent, RuntimeResource::kGloballyCoherent) |
                     flag(shape.hasCounter, RuntimeResource::kCounter) |
                     flag(shape.isRasterizerOrdered, RuntimeResource::kRasterizerOrdered) |
                     flag(resource.usesAtomic64, RuntimeResource::kAtomic64) |
                     flag(shape.isReorderCoherent, RuntimeResource::kReorderCoherent)};
}

class LibraryPartBuilder {
public:
    explicit LibraryPartBuilder(const Shader& shader)
        : shader_(shader), module_(shader.module), writer_(shader.validatorAtLeast({1, 7})),
          uses_(module_.functionCount()) {}

    ByteBuffer build(std::span<const container::Subobject> subobjects) {
        addResources();
        addDependencies();
        for (const GroupSharedVariable& variable : groupSharedVariables(module_))
            for (const ir::FunctionId user : functionsUsing(module_, variable.global, Callers::Included))
                uses_[user.index].groupSharedBytes += variable.bytes;
        const Requirements requirements = requirementsOf(shader_, subobjects);
        for (const ir::FunctionId function : module_.functions())
            if (module_[function].isDefined())
                addFunction(function, requirements.functions.lookup(function));
        for (const container::Subobject& subobject : subobjects)
            writer_.add(subobject);
        return writer_.finish();
    }

private:
    struct Uses {
        std::vector<uint32_t> resources;
        std::vector<uint32_t> dependencies;
        uint32_t groupSharedBytes = 0;
    };

    void addResources() {
        uint32_t position = 0;
        for (const Resource* resource : resourcesInPartOrder(shader_)) {
            writer_.add(runtimeResourceOf(*resource));
            if (resource->global)
                for (const ir::FunctionId user : functionsUsing(module_, resource->global, Callers::Excluded))
                    uses_[user.index].resources.push_back(position);
            ++position;
        }
    }

    void addDependencies() {
        for (const ir::FunctionId id : module_.functions()) {
            const std::string_view name = module_.nameOf(id);
            if (module_[id].isDefined() || name.starts_with("dx.op.") || name.starts_with("llvm."))
                continue;
            for (const ir::FunctionId user : functionsUsing(module_, module_[id].value, Callers::Excluded))
                uses_[user.index].dependencies.push_back(writer_.string(name));
        }
    }

    uint32_t arrayOrNone(const std::vector<uint32_t>& items) {
        return items.empty() ? container::kNoRecord : writer_.array(items);
    }

    void addFunction(ir::FunctionId function, const FunctionRequirements& needs) {
        const Uses& uses = uses_[function.index];
        const Stage stage = needs.entry != nullptr ? needs.entry->stage : Stage::Library;
        const uint64_t features = featuresOf(needs.flags);
        std::vector<uint32_t> words = {writer_.string(module_.nameOf(function)),
                                       writer_.string(unmangled(module_.nameOf(function))),
                                       arrayOrNone(uses.resources),
                                       arrayOrNone(uses.dependencies),
                                       static_cast<uint32_t>(stage),
                                       isRayTracing(stage) ? needs.entry->payloadBytes : 0,
                                       isRayTracing(stage) ? needs.entry->attributeBytes : 0,
                                       static_cast<uint32_t>(features),
                                       static_cast<uint32_t>(features >> 32),
                                       needs.stages,
                                       encodeTarget(stage, {6, needs.shaderModelMinor})};
        if (shader_.validatorAtLeast({1, 8}))
            llvm::append_range(words, entryWords(needs, uses));
        writer_.record(container::RuntimeTable::Functions, words);
    }

    std::array<uint32_t, 2> entryWords(const FunctionRequirements& needs, const Uses& uses) {
        if (needs.entry == nullptr)
            return {0, container::kNoRecord};
        const WaveSize& wave = needs.entry->waveSize;
        const EntryRecord record = addEntryRecord(writer_, shader_, *needs.entry, uses.groupSharedBytes,
                                                  (needs.flags & maskOf(ShaderFlag::ViewId)) != 0);
        return {wave.min | std::max(wave.min, wave.max) << 8 | uint32_t{record.flags} << 16, record.position};
    }

    const Shader& shader_;
    const ir::Module& module_;
    container::RuntimeDataWriter writer_;
    std::vector<Uses> uses_;
};

}  // namespace

ByteBuffer buildRuntimeData(const Shader& shader, std::span<const container::Subobject> subobjects) {
    return LibraryPartBuilder(shader).build(subobjects);
}

}  // namespace dxlens::dxil
