#pragma once

#include "core/dxil/opcodes.h"
#include "core/dxil/shader.h"
#include "core/ir/builder.h"

namespace dxlens::scenario {

/// One component of a signature.
struct Scalar {
    uint32_t element = 0;
    uint32_t row = 0;
    uint32_t col = 0;
};

/// Writes a shader with one entry point and no branches. Floats are computed in 32 bits, and converted as they are
/// loaded and stored.
class StandInWriter {
public:
    /// It takes its versions and data layout from `model`. A ray-tracing stage gets a library.
    StandInWriter(dxil::Stage stage, const dxil::Shader& model);
    StandInWriter(const StandInWriter&) = delete;
    StandInWriter& operator=(const StandInWriter&) = delete;
    ~StandInWriter() = default;

    dxil::Shader& shader() { return shader_; }
    dxil::EntryPoint& entry() { return shader_.entries.front(); }
    ir::Module& module() { return shader_.module; }
    ir::Builder& builder() { return builder_; }

    void declare(dxil::SignatureKind kind, dxil::Signature signature) {
        entry().signature(kind) = std::move(signature);
    }
    /// Ends the current function, if any.
    ir::FunctionId beginFunction(std::string_view name);
    dxil::Shader finish();

    ir::TypeId floatType() { return module().types.floating(32); }
    ir::TypeId wordType() { return module().types.integer(32); }
    ir::ValueId u32(uint32_t value) { return builder_.u32(value); }
    ir::ValueId real(double value) { return module().constantFloat(floatType(), value); }
    /// A float, or for an integer element its whole part.
    ir::ValueId constant(const dxil::SignatureElement& element, double value);

    ir::ValueId add(ir::ValueId left, ir::ValueId right) { return builder_.binary(ir::Op::FAdd, left, right); }
    ir::ValueId multiply(ir::ValueId left, ir::ValueId right) { return builder_.binary(ir::Op::FMul, left, right); }
    ir::ValueId scale(ir::ValueId value, double factor, double offset) {
        return add(multiply(value, real(factor)), real(offset));
    }
    ir::ValueId toReal(ir::ValueId value);
    ir::ValueId call(dxil::DxOp op, ir::TypeId overload, llvm::ArrayRef<ir::ValueId> arguments) {
        return dxil::callOp(builder_, op, overload, arguments);
    }
    /// A local variable of a struct that holds `count` scalars.
    ir::ValueId allocatePayload(std::string_view structName, ir::TypeId scalar, uint32_t count);
    ir::ValueId payloadWord(ir::ValueId payload, uint32_t word) {
        return builder_.elementPointer(payload, {u32(0), u32(0), u32(word)});
    }

    ir::ValueId load(Scalar scalar, ir::ValueId vertex = {});
    void store(Scalar scalar, ir::ValueId value, dxil::DxOp op = dxil::DxOp::StoreOutput, ir::ValueId vertex = {});

private:
    ir::TypeId typeOf(const dxil::SignatureElement& element);

    dxil::Shader shader_;
    ir::Builder builder_;
};

}  // namespace dxlens::scenario
