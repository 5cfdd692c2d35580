#include "core/ir/printer.h"

#include "core/ir/assembly/writer.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>

namespace dxlens::ir {

using assembly::Writer;

struct Printer::State {
    const Module& module;
    assembly::Numbering numbering;

    /// Gives what `write` puts into a stream.
    template <class Write>
    std::string capture(const Write& write, size_t expectedSize = 0) const {
        std::string characters;
        characters.reserve(expectedSize);
        llvm::raw_string_ostream out(characters);
        out.SetBufferSize(4096);
        Writer writer(module, numbering, out);
        write(writer, out);
        out.flush();
        return characters;
    }

    void writeBlockHeader(Writer& writer, llvm::raw_ostream& out, BlockId block,
                          llvm::ArrayRef<BlockId> predecessors) const {
        constexpr uint64_t kCommentColumn = 50;
        const bool isEntry = block == module[module[block].function].blocks.front();
        if (!module[block].name.empty() || !predecessors.empty())
            out << '\n';
        const uint64_t lineStart = out.tell();
        if (!module[block].name.empty()) {
            assembly::writeName(out, module[block].name);
            out << ':';
        } else if (!predecessors.empty()) {
            out << "; <label>:" << numbering.blocks[block.index];
        }
        if (!isEntry) {
            out.indent(kCommentColumn - std::min(out.tell() - lineStart, kCommentColumn - 1));
            out << (predecessors.empty() ? "; No predecessors!" : "; preds = ");
            llvm::interleaveComma(llvm::reverse(predecessors), out, [&](BlockId from) { writer.label(from); });
        }
        out << '\n';
    }

    void writeFunction(Writer& writer, llvm::raw_ostream& out, FunctionId id, const Annotator& annotate) const {
        const Function& function = module[id];
        const AttributeGroup* group = module[function.attributes].group(AttributeGroup::kFunctionSlot);
        if (group && !group->attributes.empty() && group->attributes.front().kind != AttributeKind::Text) {
            out << "; Function Attrs: ";
            writer.attributes(*group, /*withText=*/false);
            out << '\n';
        }
        writer.functionHeader(id);
        out << (function.isDefined() ? " {" : "\n");
        llvm::DenseMap<BlockId, llvm::SmallVector<BlockId, 2>> predecessors;
        for (const BlockId block : function.blocks)
            for (const BlockId successor : module.successors(block))
                predecessors[successor].push_back(block);
        for (const BlockId block : function.blocks) {
            writeBlockHeader(writer, out, block, predecessors[block]);
            for (const ValueId instruction : module.instructions(block)) {
                out << "  ";
                writer.instruction(instruction);
                if (const std::string comment = annotate ? annotate(instruction) : ""; !comment.empty())
                    out << "  ; " << comment;
                out << '\n';
            }
        }
        out << (function.isDefined() ? "}\n" : "");
    }

    void writeDeclarations(Writer& writer, llvm::raw_ostream& out) const {
        for (const auto& [key, value] : {std::pair("datalayout", &module.dataLayout), {"triple", &module.triple}}) {
            if (!value->empty()) {
                assembly::writeEscaped(out << "target " << key << " = \"", *value);
                out << "\"\n";
            }
        }
        const std::vector<TypeId> structs = assembly::usedStructs(module);
        out << (structs.empty() ? "" : "\n");
        for (const TypeId type : structs) {
            assembly::writeType(out, module, type);
            assembly::writeStructBody(out << " = type ", module, module[type]);
            out << '\n';
        }
        out << (module.globals().empty() ? "" : "\n");
        for (const ValueId global : module.globals()) {
            writer.global(global);
            out << '\n';
        }
    }

    void writeAttributesAndMetadata(Writer& writer, llvm::raw_ostream& out) const {
        out << (numbering.attributeGroups.empty() ? "" : "\n");
        for (const auto& [number, group] : llvm::enumerate(numbering.attributeGroups)) {
            out << "attributes #" << number << " = { ";
            writer.attributes(*group);
            out << " }\n";
        }
        out << (module.metadata.named.empty() ? "" : "\n");
        for (const NamedMetadata& list : module.metadata.named) {
            assembly::writeEscaped(out << '!', list.name);
            out << " = !{";
            llvm::interleaveComma(list.operands, out, [&](MetadataId node) { writer.metadataOperand(node); });
            out << "}\n";
        }
        out << (numbering.metadataOrder.empty() ? "" : "\n");
        for (const auto& [number, node] : llvm::enumerate(numbering.metadataOrder)) {
            out << '!' << number << " = ";
            writer.metadataNode(node);
            out << '\n';
        }
    }
};

Printer::Printer(const Module& module) : state_(std::make_unique<State>(State{module, assembly::Numbering(module)})) {}
Printer::Printer(Printer&&) noexcept = default;
Printer& Printer::operator=(Printer&&) noexcept = default;
Printer::~Printer() = default;

std::string Printer::type(TypeId id) const {
    return typeName(state_->module, id);
}

std::string Printer::operand(ValueId id) const {
    return state_->capture([&](Writer& writer, llvm::raw_ostream&) { writer.operand(id); });
}

std::string Printer::label(BlockId id) const {
    return state_->capture([&](Writer& writer, llvm::raw_ostream&) { writer.label(id); });
}

std::string Printer::instruction(ValueId id) const {
    return state_->capture([&](Writer& writer, llvm::raw_ostream&) { writer.instruction(id); });
}

std::string Printer::global(ValueId id) const {
    return state_->capture([&](Writer& writer, llvm::raw_ostream&) { writer.global(id); });
}

std::string Printer::functionHeader(FunctionId id) const {
    return state_->capture([&](Writer& writer, llvm::raw_ostream&) { writer.functionHeader(id); });
}

std::string Printer::function(FunctionId id, const Annotator& annotate) const {
    return state_->capture(
        [&](Writer& writer, llvm::raw_ostream& out) { state_->writeFunction(writer, out, id, annotate); });
}

std::string Printer::module(const Annotator& annotate) const {
    constexpr size_t kTypicalLineBytes = 96;
    const auto write = [&](Writer& writer, llvm::raw_ostream& out) {
        state_->writeDeclarations(writer, out);
        for (const FunctionId function : state_->module.functions())
            state_->writeFunction(writer, out << '\n', function, annotate);
        state_->writeAttributesAndMetadata(writer, out);
    };
    return state_->capture(write, kTypicalLineBytes * state_->module.valueCount());
}

std::string typeName(const Module& module, TypeId id) {
    std::string name;
    llvm::raw_string_ostream out(name);
    assembly::writeType(out, module, id);
    return name;
}

}  // namespace dxlens::ir
