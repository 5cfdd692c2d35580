#include "core/dxil/listing.h"

#include "core/dxil/opcodes.h"
#include "core/ir/debug_info.h"
#include "core/ir/printer.h"

namespace dxlens::dxil {
namespace {

std::string commentFor(DxOp op) {
    std::string comment = text("{}(", infoOf(op).name);
    for (const OpParameter& parameter : parametersOf(infoOf(op))) {
        if (!comment.ends_with('('))
            comment += ',';
        comment += parameter.name;
    }
    return comment + ')';
}

}  // namespace

std::string disassemble(const ir::Module& module) {
    std::unordered_map<DxOp, std::string> comments;
    return ir::Printer(module).module([&](ir::ValueId instruction) {
        std::string comment;
        if (const ir::MetadataId location = module[instruction].location)
            comment = text("line:{} col:{}", ir::debugNumber(module[location], "line"),
                           ir::debugNumber(module[location], "column"));
        if (const DxOp op = opcodeOf(module, instruction); op != DxOp::None) {
            const auto [known, isNew] = comments.try_emplace(op);
            if (isNew)
                known->second = commentFor(op);
            comment += comment.empty() ? known->second : "  ; " + known->second;
        }
        if (module[instruction].has(ir::kUnrecognized))
            comment += comment.empty() ? "BAD INSTRUCTION" : "  ; BAD INSTRUCTION";
        return comment;
    });
}

}  // namespace dxlens::dxil
