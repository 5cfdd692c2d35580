#include "ui/views/code/focus.h"

namespace dxlens::ui::code {
namespace {

void focusOnInstruction(const Model& model, ir::ValueId id, Focus& focus) {
    const auto mark = [&](ir::ValueId value, Color color) {
        if (const auto line = model.instructionLines.find(value); line != model.instructionLines.end())
            focus.irMarks[line->second] = color;
    };
    const ir::Module& module = model.shader->module;
    for (const ir::ValueId operand : module[id].operands)
        mark(operand, kDefinitionMark);
    for (const ir::ValueId user : module.users(id))
        mark(user, kUseMark);
    mark(id, kSelectedMark);
    focus.irLine = model.instructionLines.at(id);
}

bool isPartOf(const Model& model, const CodeLine& line, const Subject& subject) {
    if (subject.isOther("block"))
        return line.block.index == subject.index;
    if (subject.kind == Subject::Kind::Export)
        return line.function && !line.block &&
               dxil::unmangled(model.shader->module.nameOf(line.function)) == subject.name;
    return line.subject == subject;
}

}  // namespace

Subject subjectOf(SourceKey place) {
    return Subject::other("source", uint64_t{place.first} << 32 | place.second);
}

Focus focusOn(const Model& model, const Subject& subject) {
    Focus focus;
    if (subject.asInstruction() && model.instructionLines.contains(subject.asInstruction())) {
        focusOnInstruction(model, subject.asInstruction(), focus);
    } else if (subject.isOther("source") && subject.index >> 32 < model.sources.files.size()) {
        focus.source = SourceKey(subject.index >> 32, static_cast<uint32_t>(subject.index));
        if (const auto found = model.linesBySource.find(*focus.source); found != model.linesBySource.end())
            for (const size_t line : found->second)
                focus.irMarks[line] = kRelatedMark;
    } else if (subject) {
        for (const auto [number, line] : llvm::enumerate(model.lines))
            if (isPartOf(model, line, subject))
                focus.irMarks[number] = kRelatedMark;
    }
    if (!focus.irLine && !focus.irMarks.empty())
        focus.irLine = focus.irMarks.begin()->first;
    const auto locate = [&](size_t line) {
        if (const auto location = model.sources.find(model.lines[line].instruction); location && !focus.source)
            focus.source = SourceKey(location->file, location->line);
    };
    if (focus.irLine)
        locate(*focus.irLine);
    if (!subject.asInstruction())
        for (const auto& [line, color] : focus.irMarks)
            locate(line);
    return focus;
}

Subject referentOf(const Model& model, const CodeLine& line, std::string_view word) {
    if (!line.instruction)
        return {};
    const ir::Module& module = model.shader->module;
    const ir::Value& instruction = module[line.instruction];
    if (word.starts_with('%')) {
        for (const ir::ValueId operand : instruction.operands)
            if (module[operand].isInstruction() && model.printer.operand(operand) == word)
                return Subject::instruction(operand);
        for (const ir::BlockId target : instruction.targets)
            if (model.printer.label(target) == word)
                return Subject::instruction(module[target].first);
    } else if (word.starts_with('@') && instruction.callee && module[instruction.callee].isDefined()) {
        return Subject::instruction(module[module[instruction.callee].blocks.front()].first);
    }
    return line.subject ? model.names.lookup(word.substr(0, word.find('.'))) : Subject{};
}

}  // namespace dxlens::ui::code
