#include "core/viewid/trace.h"

#include "core/dxil/signature_access.h"
#include "core/viewid/names.h"

#include <llvm/ADT/StringExtras.h>

namespace dxlens::viewid {
namespace {

std::string briefText(const dxil::Shader& shader, const ir::Printer& printer, ir::ValueId instruction) {
    const dxil::EntryPoint& entry = shader.entry();
    const ir::Module& module = shader.module;
    const ir::Value& value = module[instruction];
    const dxil::DxOp op = dxil::opcodeOf(module, instruction);

    std::vector<std::string> parts;
    if (const auto access = dxil::signatureAccess(module, instruction, entry.stage))
        parts.push_back(componentName(entry.signature(access->signature)[access->element], access->row, access->col));
    else if (op == dxil::DxOp::None && value.op == ir::Op::Call)
        parts.emplace_back(dxil::unmangled(module.nameOf(value.callee)));
    // The constants of a call or a switch are opcodes, IDs and cases, which only add noise.
    const bool showsConstants = value.op != ir::Op::Call && value.op != ir::Op::Switch;
    for (const ir::ValueId operand : value.operands)
        if (showsConstants || !module[operand].isConstant())
            parts.push_back(printer.operand(operand));

    std::string line = module.typeOf(instruction).isVoid() ? "" : printer.operand(instruction) + " = ";
    line += op == dxil::DxOp::None ? ir::nameOf(value.op) : dxil::infoOf(op).name;
    if (value.op == ir::Op::ICmp || value.op == ir::Op::FCmp)
        line += text(" {}", ir::nameOf(value.predicate));
    for (const uint32_t index : value.indices)
        parts.push_back(std::to_string(index));
    return parts.empty() ? line : line + ' ' + llvm::join(parts, ", ");
}

}  // namespace

std::vector<TraceStep> traceOf(const dxil::Shader& shader, const ir::Printer& printer, const dxil::SourceMap& sources,
                               const Chain& chain) {
    std::vector<TraceStep> trace;
    for (const Step& step : chain)
        trace.push_back({step, briefText(shader, printer, step.instruction), sourceLineOf(sources, step.instruction)});
    return trace;
}

}  // namespace dxlens::viewid
