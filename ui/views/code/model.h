#pragma once

#include "core/dxil/source_map.h"
#include "core/ir/printer.h"
#include "ui/picture/picture.h"

#include <llvm/ADT/StringMap.h>
#include <map>

namespace dxlens::ui::code {

struct CodeLine {
    std::string text;
    ir::ValueId instruction;
    ir::BlockId block;        ///< also of a label
    ir::FunctionId function;  ///< also of its header
    Subject subject;          ///< the semantic or resource that the instruction touches
};

using SourceKey = std::pair<uint32_t, uint32_t>;  ///< a file and a line

struct Model {
    explicit Model(const dxil::Shader& shown) : shader(&shown), printer(shown.module) {}

    const dxil::Shader* shader;
    ir::Printer printer;
    std::vector<CodeLine> lines;
    size_t widestLine = 0;  ///< in characters, like the other widths
    llvm::DenseMap<ir::ValueId, size_t> instructionLines;
    llvm::DenseMap<ir::BlockId, size_t> blockLines;
    std::vector<ir::FunctionId> functions;   ///< those that are defined
    std::vector<std::string> functionNames;  ///< theirs, unmangled
    llvm::StringMap<Subject> names;          ///< the semantics and resources as the lines spell them

    dxil::SourceMap sources;
    std::vector<size_t> widestSourceLines;  ///< by file
    /// The lines of `lines` that each HLSL line became, with those inlined from the functions that it calls.
    std::map<SourceKey, std::vector<size_t>> linesBySource;

    std::vector<std::string> spirv;
    size_t widestSpirvLine = 0;
    std::string spirvProblem;

    /// The line that starts the definition of one of `functions`.
    size_t headerLineOf(ir::FunctionId function) const {
        return blockLines.at(shader->module[function].blocks.front()) - 1;
    }
};

/// `original` is the shader before any patch, which still has its debug information. With `isRaw` the lines are DXC's;
/// otherwise a `dx.op` call reads `%5 = Sample(albedo, bilinear, coord0: %3, ...)`.
Model buildModel(const dxil::Shader& shader, const dxil::Shader& original, bool isRaw);
void addSpirv(Model& model, const dxil::EntryPoint* entry);

Explanation explainInstruction(const Model& model, ir::ValueId instruction);
Explanation explainSourceLine(const Model& model, SourceKey place);

/// The control-flow graph, from the top down. Each block is a region "block/%12" with Subject::other("block", its ID).
Picture layOutGraph(const Model& model, ir::FunctionId function, ir::BlockId current, Size room);

}  // namespace dxlens::ui::code
