#include "core/patch/passes/urb/buffer_code.h"

#include "core/dxil/signature_access.h"
#include "core/patch/edits.h"
#include "core/urb/layout.h"

namespace dxlens::patch {
namespace {

using dxil::callOp;
using dxil::DxOp;
using dxil::SignatureKind;
using dxil::Stage;
using ir::Op;
using ir::ValueId;

constexpr uint32_t kDwordBytes = 4;
constexpr uint32_t kUavFenceGlobal = 2;
constexpr dxil::Version kFirstModelWithRawOps = {6, 2};

/// In the order of BufferPlan::constantsFor.
enum DrawConstant : uint8_t { kFirstVertex, kVertexCount, kPatchCount, kInstances };

ValueId addScaled(ir::Builder& builder, ValueId sum, ValueId value, int64_t scale) {
    return builder.binary(Op::Add, sum, builder.binary(Op::Mul, value, builder.u32(static_cast<uint32_t>(scale))));
}

ValueId addConstant(ir::Builder& builder, ValueId value, int64_t constant) {
    return constant == 0 ? value : builder.binary(Op::Add, value, builder.u32(static_cast<uint32_t>(constant)));
}

/// The host's constants, and the sizes that follow from them.
struct DrawValues {
    ValueId row;
    ValueId hullBytes;  ///< of all the hull entries in a region
    ValueId regionBytes;
};

DrawValues loadDrawValues(dxil::Shader& shader, ir::Builder& builder, size_t constants, const BufferPlan& plan) {
    const ValueId handle = createHandle(shader, builder, constants);
    const ValueId row =
        callOp(builder, DxOp::CBufferLoadLegacy, shader.module.types.integer(32), {handle, builder.u32(0)});
    const ValueId hullBytes =
        builder.binary(Op::Mul, builder.extractValue(row, kPatchCount), builder.u32(plan.hullEntryBytes));
    return {row, hullBytes,
            addScaled(builder, hullBytes, builder.extractValue(row, kVertexCount), plan.vertexEntryBytes)};
}

}  // namespace

BufferCode::BufferCode(dxil::Shader& shader, ir::FunctionId function, const BufferBindings& bindings,
                       const BufferPlan& plan)
    : shader_(shader), module_(shader.module), function_(function), bindings_(bindings), plan_(plan),
      i32_(module_.types.integer(32)), prologue_(module_, module_[function].blocks.front()) {
    prologue_.moveToStart(function);
}

ValueId BufferCode::lower(const urb::Message& message, const urb::Part& part) {
    const dxil::SignatureAccess access = *dxil::signatureAccess(module_, part.call, shader_.stage);
    if (access.isStore() && module_[access.stored].isUndef())
        return {};
    ir::Builder builder(module_, part.call);
    ValueId address = entryOf(builder, message, part.call);
    for (const urb::Term& term : message.offset.terms)
        address =
            addScaled(builder, address, valueOf(builder, {0, term.symbol, term.value}), term.scale * urb::kSlotBytes);
    if (message.factorStep != 0)
        address = addScaled(builder, address, valueOf(builder, message.factorIndex),
                            int64_t{message.factorStep} * kDwordBytes);
    address = addConstant(builder, address, message.offset.constant * urb::kSlotBytes + part.dword * kDwordBytes);
    if (!access.isStore())
        return loadDword(builder, address, module_[part.call].type);
    const dxil::ComponentType type = shader_.entry().signature(access.signature)[access.element].type;
    return storeDword(builder, address, access.stored, type == dxil::ComponentType::I16);
}

void BufferCode::publishEntry(SignatureKind signature) {
    for (const ValueId exit : returns()) {
        ir::Builder builder(module_, exit);
        callOp(builder, DxOp::Barrier, {}, {builder.u32(kUavFenceGlobal)});
        callOp(builder, signature == SignatureKind::Output ? DxOp::StoreOutput : DxOp::StorePatchConstant, i32_,
               {builder.u32(bindings_.handle(signature)), builder.u32(0), module_.constantU8(0), ownEntry()});
    }
}

void BufferCode::copyFactors() {
    const dxil::EntryPoint& entry = shader_.entry();
    for (const ValueId exit : returns()) {
        ir::Builder builder(module_, exit);
        for (uint32_t id = 0; id < entry.patchConstants().size(); ++id) {
            const dxil::SignatureElement& element = entry.patchConstants()[id];
            const auto kind = urb::factorKindOf(element);
            const urb::FactorRun run = kind ? factorRun(entry.tessellation.domain, *kind) : urb::FactorRun{};
            for (uint32_t row = 0; row < std::min(run.count, element.rows); ++row) {
                const ir::TypeId type = module_.types.floating(bitWidth(element.type) == 16 ? 16 : 32);
                const ValueId address = addConstant(builder, ownEntry(), run.dword(row) * kDwordBytes);
                callOp(builder, DxOp::StorePatchConstant, type,
                       {builder.u32(id), builder.u32(row), module_.constantU8(0), loadDword(builder, address, type)});
            }
        }
    }
}

ValueId BufferCode::buffer() {
    if (!buffer_)
        buffer_ = createHandle(shader_, prologue_, bindings_.buffer);
    return buffer_;
}

/// The entry that a VS or HS writes, and the one that a DS reads.
ValueId BufferCode::ownEntry() {
    if (ownEntry_)
        return ownEntry_;
    if (shader_.stage == Stage::Domain)
        ownEntry_ = callOp(
            prologue_, DxOp::LoadPatchConstant, i32_,
            {prologue_.u32(bindings_.handle(SignatureKind::PatchConstant)), prologue_.u32(0), module_.constantU8(0)});
    else
        ownEntry_ = shader_.stage == Stage::Vertex ? vertexEntry() : hullEntry();
    return ownEntry_;
}

ValueId BufferCode::vertexEntry() {
    ir::Builder& builder = prologue_;
    const DrawValues draw = loadDrawValues(shader_, builder, bindings_.constants, plan_);
    ValueId region = loadInput(builder, bindings_.instanceId, module_.undef(i32_));
    if (plan_.separatesViews) {
        const ValueId view = callOp(builder, DxOp::ViewID, i32_, {});
        region =
            builder.binary(Op::Add, region, builder.binary(Op::Mul, view, builder.extractValue(draw.row, kInstances)));
    }
    const ValueId first = builder.binary(Op::Add, builder.binary(Op::Mul, region, draw.regionBytes), draw.hullBytes);
    const ValueId vertexId = loadInput(builder, bindings_.vertexId, module_.undef(i32_));
    const ValueId vertex = builder.binary(Op::Sub, vertexId, builder.extractValue(draw.row, kFirstVertex));
    return addScaled(builder, first, vertex, plan_.vertexEntryBytes);
}

/// A hull shader is told neither its instance nor, always, its view; the region of its vertices stands for both.
ValueId BufferCode::hullEntry() {
    ir::Builder& builder = prologue_;
    const DrawValues draw = loadDrawValues(shader_, builder, bindings_.constants, plan_);
    const ValueId vertex = loadInput(builder, bindings_.handle(SignatureKind::Input), builder.u32(0));
    const ValueId region = builder.binary(Op::Sub, vertex, builder.binary(Op::URem, vertex, draw.regionBytes));
    return addScaled(builder, region, callOp(builder, DxOp::PrimitiveID, i32_, {}), plan_.hullEntryBytes);
}

ValueId BufferCode::entryOf(ir::Builder& builder, const urb::Message& message, ValueId call) {
    if (message.vertex)
        return loadInput(builder, bindings_.handle(SignatureKind::Input), valueOf(builder, *message.vertex));
    if (message.kind != urb::MessageKind::ReadBack || message.target != urb::Target::ControlPoint)
        return ownEntry();
    // Taking the address from the point's own output tells the driver that this read has to wait for that point.
    return callOp(builder, DxOp::LoadOutputControlPoint, i32_,
                  {builder.u32(bindings_.handle(SignatureKind::Output)), builder.u32(0), module_.constantU8(0),
                   dxil::signatureAccess(module_, call, shader_.stage)->vertex});
}

ValueId BufferCode::valueOf(ir::Builder& builder, const urb::Index& index) {
    if (index.isConstant())
        return builder.u32(static_cast<uint32_t>(index.constant));
    return addConstant(builder, index.value ? index.value : callOp(builder, DxOp::OutputControlPointID, i32_, {}),
                       index.constant);
}

ValueId BufferCode::loadInput(ir::Builder& builder, uint32_t element, ValueId vertex) {
    return callOp(builder, DxOp::LoadInput, i32_,
                  {builder.u32(element), builder.u32(0), module_.constantU8(0), vertex});
}

ValueId BufferCode::loadDword(ir::Builder& builder, ValueId address, ir::TypeId type) {
    llvm::SmallVector<ValueId, 5> arguments = {buffer(), address, module_.undef(i32_)};
    const bool hasRawOps = shader_.shaderModel >= kFirstModelWithRawOps;
    if (hasRawOps)
        arguments.append({module_.constantU8(1), builder.u32(kDwordBytes)});
    ValueId value =
        builder.extractValue(callOp(builder, hasRawOps ? DxOp::RawBufferLoad : DxOp::BufferLoad, i32_, arguments), 0);
    const bool isFloat = module_[type].isFloat();
    if (isFloat)
        value = builder.cast(Op::BitCast, value, module_.types.floating(32));
    return module_[type].bits == 32 ? value : builder.cast(isFloat ? Op::FPTrunc : Op::Trunc, value, type);
}

/// A 16-bit value is widened, not reinterpreted: with minimum precision its real width is up to the driver.
ValueId BufferCode::storeDword(ir::Builder& builder, ValueId address, ValueId value, bool isSigned) {
    const ir::Type& type = module_.typeOf(value);
    if (type.isFloat() && type.bits != 32)
        value = builder.cast(Op::FPExt, value, module_.types.floating(32));
    if (type.isFloat())
        value = builder.cast(Op::BitCast, value, i32_);
    else if (type.bits != 32)
        value = builder.cast(isSigned ? Op::SExt : Op::ZExt, value, i32_);

    const ValueId none = module_.undef(i32_);
    llvm::SmallVector<ValueId, 9> arguments = {buffer(), address, none, value, none, none, none, module_.constantU8(1)};
    const bool hasRawOps = shader_.shaderModel >= kFirstModelWithRawOps;
    if (hasRawOps)
        arguments.push_back(builder.u32(kDwordBytes));
    return callOp(builder, hasRawOps ? DxOp::RawBufferStore : DxOp::BufferStore, i32_, arguments);
}

std::vector<ValueId> BufferCode::returns() const {
    std::vector<ValueId> exits;
    for (const ir::BlockId block : module_[function_].blocks)
        if (module_[module_[block].last].is(Op::Ret))
            exits.push_back(module_[block].last);
    return exits;
}

}  // namespace dxlens::patch
