#include "core/patch/edits.h"

#include "core/container/container_writer.h"
#include "core/container/runtime_tables.h"
#include "core/dxil/calls.h"
#include "core/dxil/derived/part_builders.h"
#include "core/dxil/handles.h"
#include "core/dxil/signature_access.h"

#include <algorithm>

namespace dxlens::patch {
namespace {

using dxil::DxOp;
using dxil::OpRole;
using dxil::Resource;
using dxil::ResourceKind;

/// Shader model 6.6 made handles the only way to hold a resource, and annotates each with its shape.
bool annotatesHandles(const dxil::Shader& shader) {
    return shader.shaderModel >= dxil::Version{6, 6};
}

/// DXC reads a view's component count and a structure's size from the first member of its type.
ir::TypeId contentsType(ir::TypeTable& types, const dxil::ResourceShape& shape) {
    if (shape.kind == ResourceKind::CBuffer)
        return types.array(types.vector(types.integer(32), 4), llvm::divideCeil(shape.sizeBytes, 16));
    if (shape.kind == ResourceKind::StructuredBuffer) {
        const uint32_t unitBytes = shape.strideBytes % 4 == 0 ? 4 : 2;
        return types.array(types.integer(8 * unitBytes), shape.strideBytes / unitBytes);
    }
    if (shape.elementType == dxil::ComponentType::Invalid || shape.componentCount == 0)
        return types.integer(32);
    const uint32_t bits = std::max(dxil::bitWidth(shape.elementType), 16U);
    const ir::TypeId scalar = dxil::isFloat(shape.elementType) ? types.floating(bits) : types.integer(bits);
    return shape.componentCount == 1 ? scalar : types.vector(scalar, shape.componentCount);
}

ir::TypeId objectTypeOf(ir::TypeTable& types, const Resource& resource) {
    const ResourceKind kind = resource.shape.kind;
    const bool isStruct =
        kind == ResourceKind::RawBuffer || kind == ResourceKind::Sampler || kind == ResourceKind::AccelerationStructure;
    std::string name = (isStruct ? "struct." : "class.") + resource.shape.hlslName();
    if (kind == ResourceKind::CBuffer)
        name = resource.name.empty() ? "constants" : resource.name;
    else if (!isStruct && !name.ends_with('>'))
        name += text("<Bytes{}>", resource.shape.strideBytes);
    return types.structure(name, {contentsType(types, resource.shape)});
}

ir::TypeId rangeType(ir::TypeTable& types, ir::TypeId item, uint32_t count) {
    return count == 1 ? item : types.array(item, count == Resource::kUnbounded ? 0 : count);
}

std::string freeSymbolName(const ir::Module& module, const std::string& wanted) {
    std::string name = wanted;
    for (int suffix = 1; name.empty() || module.findGlobal(name) || module.findFunction(name); ++suffix)
        name = text("{}.{}", wanted, suffix);
    return name;
}

void addSymbol(dxil::Shader& shader, Resource& resource, ir::TypeId objectType) {
    ir::Module& module = shader.module;
    const ir::TypeId declared = rangeType(module.types, objectType, resource.count);
    if (!shader.isLibrary()) {
        resource.symbol = module.undef(module.types.pointer(declared));
        return;
    }
    const bool holdsHandles = annotatesHandles(shader);
    const ir::TypeId held = holdsHandles ? rangeType(module.types, dxil::handleType(module), resource.count) : declared;
    resource.name = freeSymbolName(module, resource.name);
    resource.symbol = resource.global = module.addGlobal(resource.name, held, 0, {.isConstant = true, .alignment = 4});
    if (holdsHandles)
        resource.symbol = module.constantExpression({.kind = ir::ValueKind::ConstantExpr,
                                                     .op = ir::Op::BitCast,
                                                     .type = module.types.pointer(declared),
                                                     .operands = {resource.global}});
}

/// A constant for the struct that `op` takes in that role.
ir::ValueId structOperand(ir::Module& module, DxOp op, OpRole role, llvm::ArrayRef<uint32_t> members) {
    const ir::TypeId type = module[module[dxil::declareOp(module, op)].type].members[dxil::infoOf(op).positionOf(role)];
    llvm::SmallVector<ir::ValueId> parts;
    for (const uint32_t member : members)
        parts.push_back(module.constantInteger(module[type].members[parts.size()], member));
    return module.constantAggregate(type, parts);
}

ir::ValueId createLibraryHandle(ir::Builder& builder, const Resource& resource, ir::ValueId arrayIndex,
                                bool isNonUniform) {
    ir::Module& module = builder.module();
    ir::ValueId pointer = resource.global;
    while (module[module.typeOf(pointer).element].isArray()) {
        pointer = builder.elementPointer(pointer, {builder.u32(0), arrayIndex});
        if (isNonUniform)
            module.attach(pointer, module.metadata.kind("dx.nonuniform"),
                          module.metadata.tuple({module.metadata.value(builder.u32(1))}));
        arrayIndex = builder.u32(0);
    }
    const ir::ValueId object = builder.load(pointer, 4);
    return dxil::callOp(builder, DxOp::CreateHandleForLib, module[object].type, {object});
}

ir::ValueId createBoundHandle(const dxil::Shader& shader, ir::Builder& builder, const Resource& resource,
                              ir::ValueId arrayIndex, bool isNonUniform) {
    ir::Module& module = builder.module();
    ir::ValueId shaderRegister = arrayIndex;
    if (const std::optional<uint64_t> constant = module.integerOf(arrayIndex))
        shaderRegister = builder.u32(resource.lowerBound + *constant);
    else if (resource.lowerBound != 0)
        shaderRegister = builder.binary(ir::Op::Add, arrayIndex, builder.u32(resource.lowerBound));

    const auto classNumber = static_cast<uint8_t>(resource.resourceClass());
    const ir::ValueId nonUniform = module.constantBool(isNonUniform);
    if (!annotatesHandles(shader))
        return dxil::callOp(builder, DxOp::CreateHandle, {},
                            {module.constantU8(classNumber), builder.u32(resource.id), shaderRegister, nonUniform});
    const ir::ValueId binding =
        structOperand(module, DxOp::CreateHandleFromBinding, OpRole::Binding,
                      {resource.lowerBound, upperBoundOf(resource), resource.space, classNumber});
    return dxil::callOp(builder, DxOp::CreateHandleFromBinding, {}, {binding, shaderRegister, nonUniform});
}

/// Gives each resource the next ID of its class, in the `createHandle` calls too.
void renumberResources(dxil::Shader& shader) {
    ir::Module& module = shader.module;
    llvm::DenseMap<std::pair<uint64_t, uint64_t>, uint32_t> newIds;
    std::array<uint32_t, 4> counts = {};
    for (Resource& resource : shader.resources) {
        const auto classNumber = static_cast<size_t>(resource.resourceClass());
        newIds[{classNumber, resource.id}] = counts[classNumber];
        resource.id = counts[classNumber]++;
    }
    for (const ir::ValueId call : dxil::collectCalls(module, DxOp::CreateHandle)) {
        const dxil::OpCall creation(module, call);
        const uint32_t id =
            newIds.lookup({module[creation[OpRole::Class]].bits, module[creation[OpRole::RangeId]].bits});
        dxil::setOperand(module, call, OpRole::RangeId, module.constantU32(id));
    }
}

}  // namespace

size_t addResource(dxil::Shader& shader, Resource resource, ir::TypeId objectType) {
    std::vector<Resource>& resources = shader.resources;
    const auto ofClass = std::ranges::equal_range(resources, resource.resourceClass(), {}, &Resource::resourceClass);
    resource.id = ofClass.size();
    resource.global = {};
    resource.record = {};
    addSymbol(shader, resource, objectType ? objectType : objectTypeOf(shader.module.types, resource));
    const auto added = resources.insert(ofClass.end(), std::move(resource));
    return added - resources.begin();
}

ir::ValueId createHandle(dxil::Shader& shader, ir::Builder& builder, size_t resource, ir::ValueId arrayIndex,
                         bool isNonUniform) {
    const Resource& declared = shader.resources[resource];
    const ir::ValueId index = arrayIndex ? arrayIndex : builder.u32(0);
    const ir::ValueId handle = shader.isLibrary() ? createLibraryHandle(builder, declared, index, isNonUniform)
                                                  : createBoundHandle(shader, builder, declared, index, isNonUniform);
    if (!annotatesHandles(shader))
        return handle;
    const ir::ValueId properties =
        structOperand(shader.module, DxOp::AnnotateHandle, OpRole::Properties, dxil::encodeProperties(declared.shape));
    return dxil::callOp(builder, DxOp::AnnotateHandle, {}, {handle, properties});
}

std::vector<Resource> removeUnusedResources(dxil::Shader& shader) {
    const std::vector<size_t> used = dxil::resourcesUsedBy(shader, shader.module.functions());
    std::vector<Resource> kept;
    std::vector<Resource> removed;
    for (size_t position = 0; position < shader.resources.size(); ++position)
        (std::ranges::binary_search(used, position) ? kept : removed).push_back(std::move(shader.resources[position]));
    for (const Resource& resource : removed)
        if (resource.global)
            shader.module.eraseGlobal(resource.global);
    shader.resources = std::move(kept);
    renumberResources(shader);
    return removed;
}

std::vector<ir::ValueId> removeElements(dxil::Shader& shader, dxil::EntryPoint& entry, dxil::SignatureKind kind,
                                        llvm::function_ref<bool(uint32_t)> isRemoved) {
    ir::Module& module = shader.module;
    dxil::Signature kept;
    std::vector<ir::ValueId> newIds;
    for (const dxil::SignatureElement& element : entry.signature(kind)) {
        newIds.push_back(isRemoved(newIds.size()) ? ir::ValueId{} : module.constantU32(kept.size()));
        if (newIds.back())
            kept.push_back(element);
    }
    entry.signature(kind) = std::move(kept);

    std::vector<ir::ValueId> erased;
    for (const ir::FunctionId function : dxil::functionsOf(shader, entry)) {
        for (const ir::ValueId call : module.instructions(function)) {
            const std::optional<dxil::SignatureAccess> access = dxil::signatureAccess(module, call, entry.stage);
            if (!access || access->signature != kind)
                continue;
            if (newIds[access->element]) {
                dxil::setOperand(module, call, OpRole::Element, newIds[access->element]);
                continue;
            }
            if (!access->isStore())
                module.replaceUses(call, module.undef(module[call].type));
            module.erase(call);
            erased.push_back(call);
        }
    }
    return erased;
}

void setSubobjects(dxil::Shader& shader, std::span<const container::Subobject> subobjects) {
    container::RuntimeDataWriter writer(/*sharesRecords=*/false);
    for (const container::Subobject& subobject : subobjects)
        writer.add(subobject);
    shader.container = container::withPart(shader.container, "RDAT", writer.finish());
}

}  // namespace dxlens::patch
