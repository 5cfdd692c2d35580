#include "core/spirv/context.h"

#include "core/dxil/stages.h"
#include <cstddef>

namespace dxlens::spirv {
namespace {

constexpr uint32_t kRecordWords = 4096 / 4;  // D3D's largest record

}  // namespace

bool Context::hasThreadGroup() const {
    return dxil::hasThreadGroup(entry.stage);
}

void Context::requireStores() {
    if (isStage(dxil::Stage::Pixel))
        state.features.insert(Feature::FragmentStoresAndAtomics);
    else if (!hasThreadGroup() && !isRayTracing(entry.stage))
        state.features.insert(Feature::VertexPipelineStoresAndAtomics);
}

const ScalarLayout& Context::layoutOf(const dxil::Shader& owner) {
    return state.layouts.try_emplace(&owner, owner.module).first->second;
}

Id Context::scalarType(const ir::Type& type) {
    if (type.isFloat())
        return code.floatType(type.bits);
    if (type.isInteger(1))
        return code.boolType();
    if (type.isInteger(16) || type.isInteger(64))
        return code.uintType(type.bits);
    // DXIL has i8 only for small operands of its own operations.
    if (type.isInteger() && type.bits != 32 && type.bits != 8)
        refuse("a {}-bit integer has no Vulkan form", type.bits);
    return code.uintType();
}

llvm::SmallVector<ScalarLayout::Scalar, 4> Context::scalarsOf(const dxil::Shader& owner, ir::TypeId type) {
    const ScalarLayout& layout = layoutOf(owner);
    if (!layout.canList(type))
        refuse("a value with {} scalars is too large or too deeply nested", layout.countOf(type));
    if (hasFailed() || !spend(layout.stepsOf(type)))
        return {};
    return layout.scalarsOf(type);
}

Ids Context::scalarTypes(const dxil::Shader& owner, ir::TypeId type) {
    if (const ir::Type& scalar = owner.module[type]; scalar.isScalar())
        return {scalarType(scalar)};
    Ids types;
    for (const ScalarLayout::Scalar& scalar : scalarsOf(owner, type))
        types.push_back(scalarType(owner.module[scalar.type]));
    return types;
}

Id Context::addVariable(spv::StorageClass storage, Id type, std::string_view name, Id initializer) {
    const Id id = code.globalVariable(storage, type, initializer);
    code.name(id, name);
    interface.insert(id);
    return id;
}

Id Context::variable(VariableKind kind, uint64_t key, llvm::function_ref<Id()> create) {
    Id& id = variables_[{kind, key}];
    if (!id)
        id = create();
    return id;
}

Id Context::privateWord(VariableKind kind, std::string_view name) {
    return variable(kind, 0, [&] { return addVariable(spv::StorageClassPrivate, code.uintType(), name, code.u32(0)); });
}

Id Context::builtIn(spv::BuiltIn which, spv::StorageClass storage, Id type,
                    llvm::ArrayRef<spv::Decoration> decorations) {
    return variable(VariableKind::BuiltIn, uint64_t{which} << 32 | storage, [&] {
        const Id id = addVariable(storage, type, {});
        code.decorate(id, spv::DecorationBuiltIn, {which});
        for (const spv::Decoration decoration : decorations)
            code.decorate(id, decoration);
        return id;
    });
}

Id Context::loadBuiltIn(spv::BuiltIn which, Id type) {
    llvm::SmallVector<spv::Decoration, 2> decorations;
    if (isStage(dxil::Stage::Pixel) && code.partOf(type) == code.uintType())
        decorations.push_back(spv::DecorationFlat);
    // These can change while a ray-tracing shader runs.
    const bool isOfWave = which == spv::BuiltInSubgroupSize || which == spv::BuiltInSubgroupLocalInvocationId;
    if ((isOfWave && isRayTracing(entry.stage)) ||
        (which == spv::BuiltInRayTmaxKHR && isStage(dxil::Stage::Intersection)))
        decorations.push_back(spv::DecorationVolatile);
    return code.load(builtIn(which, spv::StorageClassInput, type, decorations));
}

Id Context::loadBuiltIn(spv::BuiltIn which, Id scalarType, Id component) {
    const Id vector = builtIn(which, spv::StorageClassInput, code.vectorType(scalarType, 3));
    return code.load(code.element(vector, {code.atMost(component, 2)}));
}

Id Context::pushConstant(PushConstant member, uint32_t component) {
    const Id block = variable(VariableKind::PushConstants, 0, [&] {
        const Id address = code.uintType(64);
        const Id word = code.uintType();
        constexpr uint32_t kRay = offsetof(PushConstants, loggedRay);
        const Id type = code.blockType({address, address, address, word, word, word, word},
                                       {offsetof(PushConstants, descriptors), offsetof(PushConstants, sink),
                                        offsetof(PushConstants, recordLog), offsetof(PushConstants, view), kRay,
                                        kRay + 4, kRay + 8});
        return addVariable(spv::StorageClassPushConstant, type, "PushConstants");
    });
    return code.load(code.element(block, {code.u32(static_cast<uint32_t>(member) + component)}));
}

Id Context::recordWord(Id index) {
    if (!isRayTracing(entry.stage))
        refuse("only a ray-tracing shader has a shader record");
    const Id block = variable(VariableKind::ShaderRecord, 0, [&] {
        const Id type = code.blockType({code.stridedArrayType(code.uintType(), kRecordWords, 4)}, {0U});
        return addVariable(spv::StorageClassShaderRecordBufferKHR, type, "ShaderRecord");
    });
    return code.load(code.element(block, {code.u32(0), index}));
}

}  // namespace dxlens::spirv
