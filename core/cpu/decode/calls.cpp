#include "core/dxil/calls.h"
#include "core/cpu/decode/frame.h"
#include "core/dxil/handles.h"
#include "core/dxil/wide_components.h"
#include "core/ir/cfg.h"
#include "core/ir/pointers.h"

namespace dxlens::cpu::decode {
namespace {

using dxil::DxOp;
using dxil::OpFamily;
using dxil::OpRole;

void callHost(Wave& wave, const Call& call) {
    wave.host().call(wave, call);
}

void callQueryHost(Wave& wave, const Call& call) {
    wave.queryHost().call(wave, call);
}

void tellRecordOffset(Wave& wave, const Step& step) {
    for (const uint32_t lane : wave.active())
        wave.words(step.result)[lane] = wave.host().recordOffset(wave, lane);
}

uint32_t usedMembersOf(const ir::Module& module, ir::ValueId id) {
    uint32_t mask = 0;
    for (const ir::ValueId user : module.users(id))
        mask |= module[user].is(ir::Op::ExtractValue) ? 1U << module[user].indices.front() % 32 : ~0U;
    return mask;
}

/// The rows of a function's result and parameters, which can be compared between modules.
std::vector<uint32_t> rowsOfSignature(const Types& types, const ir::Module& module, ir::FunctionId function) {
    const ir::Type& type = module[module[function].type];
    std::vector<uint32_t> rows = {types[type.element].rows};
    for (const ir::TypeId parameter : type.members)
        rows.push_back(types[parameter].rows);
    return rows;
}

constexpr uint32_t kFencesGroup = 1;
constexpr uint32_t kFencesDevice = 2;

void countFence(Wave& wave, const Step& step) {
    wave.groupFences += (step.detail & kFencesGroup) != 0 ? 1 : 0;
    wave.deviceFences += (step.detail & kFencesDevice) != 0 ? 1 : 0;
}

}  // namespace

void Frame::runConstructors() {
    writer_.site = {&shader_, module_[module_[function_].blocks.front()].first};
    for (const dxil::ShaderPtr& library : unit_.launch.program().shaders) {
        if (library.get() != &shader_ && !(library->isLibrary() && shader_.isLibrary()))
            continue;
        for (const ir::FunctionId constructor : ir::constructorsOf(library->module)) {
            splitBlock(Block::Exit::Jump);
            Frame(unit_, *library, constructor).decode({}, false);
        }
    }
}

Operand Frame::decodeCall(ir::ValueId id, llvm::ArrayRef<Operand> operands) {
    const dxil::OpCall view(module_, id);
    if (!view)
        return callFunction(module_[id], operands);
    const dxil::OpInfo& info = view.info();
    if (const dxil::Stage stage = code_.stage.entry->stage; !info.allows(stage)) {
        unit_.refuse("a {} shader cannot use {}", nameOf(stage), info.name);
        return {};
    }
    code_.usesQuads = code_.usesQuads || info.has(dxil::kUsesGradients) || info.family == OpFamily::Quad;
    return decodeOperation({&info,
                            {&shader_, id},
                            types_[module_[id].type],
                            {operands.begin(), operands.end()},
                            usedMembersOf(module_, id)});
}

Operand Frame::callFunction(const ir::Value& value, llvm::ArrayRef<Operand> operands) {
    const std::string_view name = module_.nameOf(value.callee);
    const Operand& type = types_[value.type];
    // Of the bad instructions, only those whose results are unused get this far.
    if (name.starts_with("llvm.dbg.") || name.starts_with("llvm.lifetime.") || name.starts_with("dx.op."))
        return writer_.constant(type, {});
    if (name == "dx.break")
        return writer_.constant(type, {1});
    if (dxil::unmangled(name) == "Fallback_ShaderRecordOffset" && type.rows == 1) {
        const Operand result = writer_.allocateMasked(type);
        writer_.append({.kernel = tellRecordOffset, .result = result.row});
        return result;
    }
    const dxil::Shader* owner = &shader_;
    ir::FunctionId function = value.callee;
    for (const dxil::ShaderPtr& library : unit_.launch.program().shaders) {
        const ir::FunctionId exported = library->module.findFunction(name);
        if (!owner->module[function].isDefined() && exported &&
            library->module[exported].linkage != ir::Linkage::Internal)
            std::tie(owner, function) = std::pair(library.get(), exported);
    }
    if (!owner->module[function].isDefined())
        unit_.refuse("it calls {}, which no given library defines; add the library that exports it",
                     dxil::unmangled(name));
    else if (rowsOfSignature(unit_.typesOf(*owner), owner->module, function) !=
             rowsOfSignature(types_, module_, value.callee))
        unit_.refuse("{} has other parameters in {} than its caller expects", dxil::unmangled(name), owner->path);
    else if (Error error = dxil::requireKnownCode(*owner, "run"))
        unit_.refuse("{}", messageOf(std::move(error)));
    if (unit_.hasFailed())
        return {};
    splitBlock(Block::Exit::Jump);
    return Frame(unit_, *owner, function).decode(operands, false);
}

Operand Frame::decodeOperation(Call call) {
    Kernel kernel = nullptr;
    switch (call.info->family) {
    case OpFamily::Arithmetic:
    case OpFamily::Conversion:
        if (const std::optional<Operand> result = writeArithmetic(writer_, call))
            return *result;
        break;
    case OpFamily::Handle: return decodeHandle(call);
    case OpFamily::Barrier: decodeBarrier(call.site.instruction); return {};
    case OpFamily::Resource:
    case OpFamily::Sample:
    case OpFamily::Gather:
    case OpFamily::Atomic: return decodeResourceOperation(std::move(call));
    case OpFamily::Pixel:
    case OpFamily::Derivative:
    case OpFamily::Wave:
    case OpFamily::Quad: kernel = laneKernel(call); break;
    case OpFamily::SystemValue: kernel = laneKernel(call) ? laneKernel(call) : runCall<callHost>; break;
    case OpFamily::Signature:
        for (const OpRole role : {OpRole::Element, OpRole::Column})
            if (!call[role].constant || call.site.shader != code_.stage.shader)
                unit_.refuse("{} needs a constant element and column of its own shader", call.info->name);
        [[fallthrough]];
    case OpFamily::Geometry:
    case OpFamily::RayTracing:
    case OpFamily::Reordering:
    case OpFamily::Mesh:
    case OpFamily::Node: kernel = runCall<callHost>; break;
    case OpFamily::RayQuery: kernel = runCall<callQueryHost>; break;
    case OpFamily::Register:
    case OpFamily::Feedback:
    case OpFamily::Other: break;
    }
    if (!kernel)
        unit_.refuse("the reference device cannot run {}", call.info->name);
    return writer_.call(kernel, std::move(call));
}

Operand Frame::decodeResourceOperation(Call call) {
    if (!call.info->has(OpRole::Resource)) {
        const Kernel kernel = bufferKernel(call);
        return writer_.call(kernel ? kernel : runCall<callHost>, std::move(call));
    }
    const Operand& handle = call[OpRole::Resource];
    const dxil::ResourceShape& shape = code_.shapes[handle.shape].shape;
    if (call.info->has(dxil::kReadsConstants) && handle.constant && call[OpRole::Address].constant) {
        const Descriptor& descriptor = unit_.launch.resources()[*handle.constant];
        if (descriptor.storage && !descriptor.storage->texture)
            return writer_.constant(call.result, readConstants(descriptor, call, *call[OpRole::Address].constant,
                                                               code_.hasMinimumPrecision));
    }
    const Kernel kernel = dxil::isTexture(shape.kind) ? textureKernel(call) : bufferKernel(call);
    if (handle.shape == 0)
        unit_.refuse("{} uses a handle that cannot be traced to a declaration or a heap", call.info->name);
    else if (!kernel || shape.resourceClass == dxil::ResourceClass::Sampler ||
             shape.kind == dxil::ResourceKind::AccelerationStructure)
        unit_.refuse("the reference device cannot run {} on a {}", call.info->name, shape.hlslName());
    return writer_.call(kernel, std::move(call));
}

void Frame::decodeBarrier(ir::ValueId id) {
    const dxil::Barrier barrier = *dxil::barrierOf(module_, id);
    if (dxil::OpCall(module_, id).has(OpRole::Resource) && unit_.launch.options().sanitizes)
        unit_.launch.addCaveat("A barrier on one UAV was taken to order all, so races on the others across it were "
                               "not looked for.");
    if (!barrier.waitsForGroup) {
        writer_.append(
            {.kernel = countFence,
             .detail = (barrier.coversGroupShared ? kFencesGroup : 0) | (barrier.coversUavs ? kFencesDevice : 0)});
        code_.fencesGroupMemory = code_.fencesGroupMemory || barrier.coversGroupShared;
        code_.fencesDeviceMemory = code_.fencesDeviceMemory || barrier.coversUavs;
    } else if (code_.stage.entry->threads[0] != 0) {
        Block& block = splitBlock(Block::Exit::Barrier);
        block.ordersGroupMemory = barrier.coversGroupShared;
        block.ordersDeviceMemory = barrier.coversUavs;
        openBlock();
    }
}

uint32_t Frame::addShape(HandleShape shape) {
    const auto found = std::ranges::find(code_.shapes, shape);
    if (found != code_.shapes.end())
        return static_cast<uint32_t>(found - code_.shapes.begin());
    code_.shapes.push_back(std::move(shape));
    return static_cast<uint32_t>(code_.shapes.size() - 1);
}

Operand Frame::handleAt(ResourceBinding binding, const Operand& element) {
    if (element.constant && !binding.isLocal)
        return writer_.constant(
            kPointerType, {*element.constant < binding.range.count ? binding.range.first + *element.constant : 0, 0});
    const Operand result = writer_.allocateMasked(kPointerType);
    writer_.append({.kernel = makeHandle,
                    .result = result.row,
                    .inputs = {element.row},
                    .detail = static_cast<uint32_t>(code_.bindings.size())});
    code_.bindings.push_back(binding);
    return result;
}

Operand Frame::declaredHandle(const dxil::Resource* resource, const Operand& element, bool isNonUniform) {
    if (!resource) {
        unit_.refuse("a handle names a resource that the shader does not declare");
        return {};
    }
    ResourceBinding binding{&shader_, resource, unit_.options.isLocal && unit_.options.isLocal(shader_, *resource),
                            isNonUniform};
    if (!binding.isLocal) {
        if (Expected<DescriptorRange> range = unit_.launch.resources().locate(*resource, unit_.signatures))
            binding.range = *range;
        else
            unit_.refuse("{}", messageOf(range.takeError()));
    }
    Operand handle = handleAt(binding, element);
    handle.shape =
        addShape({resource->shape, dxil::declaresWideComponents(module_, *resource), false, resource->displayName()});
    return handle;
}

Operand Frame::loadedHandle(const dxil::Resource& resource, const ir::Value& load) {
    ir::TypeId type = module_.typeOf(resource.global).element;
    while (module_[type].isArray())
        type = module_[type].element;
    const uint32_t stride = std::max(types_.bytesOf(type), 1U);
    const Operand offset = writer_.at(operandOf(load.operands[0]).row + 1, kWordType);
    const Operand element = offset.constant ? writer_.constant(kWordType, {*offset.constant / stride})
                                            : writeComputation(writer_, {.op = ir::Op::UDiv}, kWordType,
                                                               {offset, writer_.constant(kWordType, {stride})});
    const bool isNonUniform = llvm::any_of(ir::derivationOf(module_, load.operands[0]), [&](ir::ValueId step) {
        return static_cast<bool>(module_.attachment(step, "dx.nonuniform"));
    });
    const Operand handle = declaredHandle(&resource, element, isNonUniform);
    // A constant buffer's global has the type of its contents, which may have any number of rows.
    Operand result =
        types_[load.type].rows > handle.rows ? writer_.join(types_[load.type], {handle, Operand()}) : handle;
    result.shape = handle.shape;
    result.constant = handle.constant;
    return result;
}

Operand Frame::decodeHandle(const Call& call) {
    const auto memberOf = [&](OpRole role, uint32_t index) {
        return index < call[role].rows ? writer_.at(call[role].row + index, kWordType).constant.value_or(0) : 0;
    };
    const auto atRegister = [&](const dxil::Resource* resource) {
        const Operand& index = call[OpRole::Index];
        const uint32_t first = resource ? resource->lowerBound : 0;
        const Operand element = index.constant ? writer_.constant(kWordType, {*index.constant - first})
                                               : writeComputation(writer_, {.op = ir::Op::Sub}, kWordType,
                                                                  {index, writer_.constant(kWordType, {first})});
        return declaredHandle(resource, element, memberOf(OpRole::NonUniform, 0) != 0);
    };
    switch (call.op()) {
    case DxOp::CreateHandle:
        return atRegister(shader_.findResource(static_cast<dxil::ResourceClass>(memberOf(OpRole::Class, 0)),
                                               memberOf(OpRole::RangeId, 0)));
    case DxOp::CreateHandleFromBinding: {
        // Its members are the lower bound, the upper bound, the space and the class.
        const auto found = std::ranges::find_if(shader_.resources, [&](const dxil::Resource& resource) {
            return resource.lowerBound == memberOf(OpRole::Binding, 0) &&
                   resource.space == memberOf(OpRole::Binding, 2) &&
                   static_cast<uint32_t>(resource.resourceClass()) == memberOf(OpRole::Binding, 3);
        });
        return atRegister(found == shader_.resources.end() ? nullptr : &*found);
    }
    case DxOp::CreateHandleFromHeap: {
        const Resources& resources = unit_.launch.resources();
        return handleAt({.isNonUniform = memberOf(OpRole::NonUniform, 0) != 0,
                         .range = memberOf(OpRole::IsSamplerHeap, 0) != 0 ? resources.samplerHeap() : resources.heap()},
                        call[OpRole::Index]);
    }
    default: break;
    }
    const Operand& source = call[OpRole::Source];
    Operand handle = source.constant ? writer_.constant(kPointerType, {*source.constant, 0})
                                     : writer_.join(kPointerType, {writer_.at(source.row, kWordType), Operand()});
    handle.shape = source.shape;
    if (call.op() != DxOp::AnnotateHandle)
        return handle;
    HandleShape shape = code_.shapes[source.shape];
    shape.shape = dxil::decodeProperties({memberOf(OpRole::Properties, 0), memberOf(OpRole::Properties, 1)});
    if (source.shape == 0) {
        shape.name = "The heap";
        shape.mayBeWide = dxil::mayHaveWideComponents(shape.shape);
        shape.isWide = llvm::any_of(module_.users(call.site.instruction), [&](ir::ValueId user) {
            return dxil::accessesWideComponents(module_, user, shape.shape);
        });
    }
    handle.shape = addShape(std::move(shape));
    return handle;
}

}  // namespace dxlens::cpu::decode
