#include "core/scenario/stand_ins/writer.h"

#include "core/dxil/stages.h"
#include "core/support/text.h"

#include <algorithm>

namespace dxlens::scenario {

using dxil::DxOp;
using dxil::Stage;
using ir::ValueId;

StandInWriter::StandInWriter(Stage stage, const dxil::Shader& model) : builder_(shader_.module, ir::BlockId()) {
    shader_.path = text("stand-in {} shader", dxil::nameOf(stage));
    shader_.stage = dxil::isRayTracing(stage) ? Stage::Library : stage;
    shader_.shaderModel = std::max(model.shaderModel, dxil::Version{6, isMeshPath(stage) ? 5U : 0U});
    shader_.dxilVersion = model.dxilVersion;
    shader_.validatorVersion = model.validatorVersion;
    shader_.flags = model.flags & dxil::maskOf(dxil::ShaderFlag::NativeLowPrecision);
    shader_.module.triple = model.module.triple;
    shader_.module.dataLayout = model.module.dataLayout;
    const std::string name = "StandIn";
    shader_.entries = {{.name = name, .symbolName = name, .stage = stage, .function = beginFunction(name)}};
    if (isMeshPath(stage))
        entry().threads = {1, 1, 1};
}

ir::FunctionId StandInWriter::beginFunction(std::string_view name) {
    if (builder_.block())
        builder_.ret();
    const ir::FunctionId function = module().addFunction(name, module().types.function(module().types.voidType(), {}));
    builder_.moveToEnd(module().addBlock(function));
    return function;
}

dxil::Shader StandInWriter::finish() {
    builder_.ret();
    return std::move(shader_);
}

ValueId StandInWriter::constant(const dxil::SignatureElement& element, double value) {
    return dxil::isFloat(element.type) ? real(value)
                                       : module().constantInteger(typeOf(element), static_cast<uint64_t>(value));
}

ValueId StandInWriter::toReal(ValueId value) {
    return module().typeOf(value).isFloat() ? value : builder_.cast(ir::Op::UIToFP, value, floatType());
}

ValueId StandInWriter::allocatePayload(std::string_view structName, ir::TypeId scalar, uint32_t count) {
    return builder_.allocate(module().types.structure(structName, {module().types.array(scalar, count)}), 4);
}

ValueId StandInWriter::load(Scalar scalar, ValueId vertex) {
    const ir::TypeId type = typeOf(entry().inputs()[scalar.element]);
    const ValueId value = call(DxOp::LoadInput, type,
                               {u32(scalar.element), u32(scalar.row), module().constantU8(scalar.col),
                                vertex ? vertex : module().undef(wordType())});
    return module()[type].isFloat() && type != floatType() ? builder_.cast(ir::Op::FPExt, value, floatType()) : value;
}

void StandInWriter::store(Scalar scalar, ValueId value, DxOp op, ValueId vertex) {
    const dxil::Signature& signature =
        dxil::infoOf(op).has(dxil::kUsesThirdSignature) ? entry().patchConstants() : entry().outputs();
    const ir::TypeId type = typeOf(signature[scalar.element]);
    if (module()[value].type != type)
        value = builder_.cast(ir::Op::FPTrunc, value, type);
    llvm::SmallVector<ValueId> arguments = {u32(scalar.element), u32(scalar.row), module().constantU8(scalar.col),
                                            value};
    if (vertex)
        arguments.push_back(vertex);
    call(op, type, arguments);
}

ir::TypeId StandInWriter::typeOf(const dxil::SignatureElement& element) {
    const uint32_t bits = dxil::bitWidth(element.type) == 16 ? 16 : 32;
    return dxil::isFloat(element.type) ? module().types.floating(bits) : module().types.integer(bits);
}

}  // namespace dxlens::scenario
