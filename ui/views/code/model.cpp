#include "ui/views/code/model.h"

#include "core/dxil/constant_buffers.h"
#include "core/dxil/debug_module.h"
#include "core/dxil/handles.h"
#include "core/dxil/signature_access.h"
#include "core/spirv/translate.h"
#include "core/support/files.h"

#include <llvm/ADT/StringExtras.h>
#include <spirv-tools/libspirv.h>

namespace dxlens::ui::code {
namespace {

using dxil::DxOp;

class LineWriter {
public:
    LineWriter(Model& model, bool isRaw)
        : model_(model), shader_(*model.shader), module_(shader_.module), printer_(model.printer), isRaw_(isRaw),
          buffers_(dxil::constantBuffers(shader_)) {
        for (const dxil::EntryPoint& entry : shader_.entries)
            for (const ir::FunctionId function : dxil::functionsOf(shader_, entry))
                entries_.try_emplace(function, &entry);
    }

    void addFunction(ir::FunctionId function) {
        model_.functions.push_back(function);
        model_.functionNames.emplace_back(dxil::unmangled(module_.nameOf(function)));
        const std::string header = isRaw_ ? printer_.functionHeader(function) : readableHeader(function);
        model_.lines.push_back({.text = header + " {", .function = function});
        for (const ir::BlockId block : module_[function].blocks) {
            model_.blockLines[block] = model_.lines.size();
            if (module_[function].blocks.size() > 1)
                model_.lines.push_back({.text = printer_.label(block) + ':', .block = block, .function = function});
            for (const ir::ValueId id : module_.instructions(block))
                addInstruction({.instruction = id, .block = block, .function = function});
        }
        model_.lines.push_back({.text = "}", .function = function});
        model_.lines.emplace_back();
    }

private:
    std::string readableHeader(ir::FunctionId function) const {
        std::vector<std::string> arguments;
        for (const ir::ValueId argument : module_[function].arguments)
            arguments.push_back(text("{} {}", printer_.type(module_[argument].type), printer_.operand(argument)));
        return text("define @{}({})", dxil::unmangled(module_.nameOf(function)), llvm::join(arguments, ", "));
    }

    void addInstruction(CodeLine line) {
        const ir::ValueId id = line.instruction;
        const DxOp op = dxil::opcodeOf(module_, id);
        std::string shown = op != DxOp::None               ? readableCall(line, op)
                            : module_[id].is(ir::Op::Load) ? readableLoad(line)
                                                           : readableExtract(line);
        if (isRaw_ && !shown.empty())
            shown = text("{}  ; {}", printer_.instruction(id),
                         shown.substr(shown.find(" = ") == std::string::npos ? 0 : shown.find(" = ") + 3));
        else if (shown.empty())
            shown = printer_.instruction(id);
        if (!isRaw_)
            shortenOperands(shown, module_[id]);
        model_.instructionLines[id] = model_.lines.size();
        for (const llvm::StringRef part : llvm::split(shown, '\n')) {  // a switch takes several
            line.text = "  " + part.str();
            model_.lines.push_back(line);
        }
    }

    /// "0.04" for "0x3FA47AE140000000", and names without their mangling.
    void shortenOperands(std::string& shown, const ir::Value& instruction) const {
        const auto shorten = [&](ir::ValueId value, const std::string& shorter) {
            const std::string spelling = printer_.operand(value);
            if (const size_t place = shown.find(spelling); place != std::string::npos)
                shown.replace(place, spelling.size(), shorter);
        };
        for (const ir::ValueId operand : instruction.operands)
            if (const std::optional<double> number = module_.floatOf(operand))
                shorten(operand, module_.typeOf(operand).bits == 64 ? text("{}", *number)
                                                                    : text("{}", static_cast<float>(*number)));
        if (instruction.callee)
            shorten(module_[instruction.callee].value,
                    text("@{}", dxil::unmangled(module_.nameOf(instruction.callee))));
    }

    /// A library loads a resource's global before it makes a handle; empty for other instructions.
    std::string readableLoad(CodeLine& line) {
        const ir::Value& load = module_[line.instruction];
        const auto resource = std::ranges::find(shader_.resources, load.operands[0], &dxil::Resource::global);
        return resource == shader_.resources.end()
                   ? ""
                   : text("{} = load {}", printer_.operand(line.instruction), nameResource(line, *resource));
    }

    std::string named(CodeLine& line, const std::string& name, const Subject& subject) {
        if (!line.subject)
            line.subject = subject;
        model_.names.try_emplace(name, subject);
        return name;
    }

    const dxil::Resource* resourceOf(ir::ValueId handle) const {
        if (module_.typeOf(handle).name != "dx.types.Handle")
            return nullptr;
        const dxil::HandleInfo info = dxil::resolveHandle(shader_, handle);
        const bool isKnown = info.sources.size() == 1 && info.sources[0].kind == dxil::HandleSource::Kind::Declared;
        return isKnown ? &shader_.resources[info.sources[0].resource] : nullptr;
    }

    std::string nameResource(CodeLine& line, const dxil::Resource& resource) {
        return named(line, resource.displayName(), Subject::resource(resource.displayName()));
    }

    /// "TEXCOORD1.y", in place of the element, row and column operands; empty for other calls.
    std::string nameElement(CodeLine& line) {
        const dxil::EntryPoint* entry = entries_.lookup(line.function);
        const auto access = entry ? dxil::signatureAccess(module_, line.instruction, entry->stage) : std::nullopt;
        if (!access || access->element >= entry->signature(access->signature).size())
            return {};
        const dxil::SignatureElement& element = entry->signature(access->signature)[access->element];
        const Subject subject = Subject::semantic(element);
        const std::string name = element.rows == 1 ? named(line, element.displayName(), subject)
                                                   : text("{}[{}]", named(line, element.semantic, subject),
                                                          printer_.operand(access->rowOperand));
        return element.cols == 1 ? name : text("{}.{}", name, "xyzw"[access->col % 4]);
    }

    std::string readableCall(CodeLine& line, DxOp op) {
        const ir::ValueId id = line.instruction;
        const dxil::OpInfo& info = dxil::infoOf(op);
        const bool isArithmetic = info.family == dxil::OpFamily::Arithmetic;
        std::vector<std::string> arguments;
        const std::string element = nameElement(line);
        const dxil::Resource* created = resourceOf(id);
        if (!element.empty() || created)
            arguments.push_back(created ? nameResource(line, *created) : element);
        const auto parameters = dxil::parametersOf(info);
        for (size_t index = element.empty() ? 0 : info.positionOf(dxil::OpRole::Column); index < parameters.size();
             ++index) {
            const auto& parameter = parameters[index];
            const ir::ValueId operand = module_[id].operands[index + 1];
            if (module_[operand].isUndef() || (created && module_[operand].isConstant() && parameter.name != "index"))
                continue;
            const dxil::Resource* resource = created ? nullptr : resourceOf(operand);
            if (resource && resource->count == 1)
                arguments.push_back(nameResource(line, *resource));
            else if (resource)
                arguments.push_back(text("{} {}", nameResource(line, *resource), printer_.operand(operand)));
            else
                arguments.push_back(isArithmetic ? printer_.operand(operand)
                                                 : text("{}: {}", parameter.name, printer_.operand(operand)));
        }
        const std::string call = text("{}({})", info.name, llvm::join(arguments, ", "));
        return module_.typeOf(id).isVoid() ? call : text("{} = {}", printer_.operand(id), call);
    }

    /// The variable that a component of a constant buffer's row belongs to; empty for other instructions.
    std::string readableExtract(CodeLine& line) {
        const std::optional<dxil::ConstantRead> read = dxil::constantRead(shader_, line.instruction);
        if (!read || !read->load.isRow || !read->offset)
            return {};
        const dxil::Resource* resource = resourceOf(read->load.handle);
        const auto buffer = std::ranges::find(
            buffers_, resource, [&](const dxil::ConstantBuffer& one) { return &shader_.resources[one.resource]; });
        if (buffer == buffers_.end())
            return {};
        const auto offset = static_cast<uint32_t>(*read->offset);
        const dxil::BufferField* field = buffer->fieldAt(offset);
        if (!field)
            return {};
        const uint32_t component = (offset - field->offset) * field->components / field->sizeBytes;
        return text("{} = {}.{}{} from {}", printer_.operand(line.instruction), nameResource(line, *resource),
                    field->name, field->components > 1 ? text(".{}", "xyzw"[component]) : "",
                    printer_.operand(read->load.call));
    }

    Model& model_;
    const dxil::Shader& shader_;
    const ir::Module& module_;
    const ir::Printer& printer_;
    bool isRaw_;
    std::vector<dxil::ConstantBuffer> buffers_;
    llvm::DenseMap<ir::FunctionId, const dxil::EntryPoint*> entries_;
};

size_t widestOf(const std::vector<std::string>& lines) {
    size_t widest = 0;
    for (const std::string& line : lines)
        widest = std::max(widest, line.size());
    return widest;
}

void addSources(Model& model, const dxil::Shader& original) {
    model.sources = dxil::findSources(original);
    for (const dxil::SourceFile& file : model.sources.files)
        model.widestSourceLines.push_back(widestOf(file.lines));
    for (const auto [number, line] : llvm::enumerate(model.lines))
        for (const dxil::SourceLocation& location : model.sources.locations.lookup(line.instruction))
            if (std::vector<size_t>& numbers = model.linesBySource[{location.file, location.line}];
                numbers.empty() || numbers.back() != number)
                numbers.push_back(number);
}

}  // namespace

Model buildModel(const dxil::Shader& shader, const dxil::Shader& original, bool isRaw) {
    Model model(shader);
    for (const ir::ValueId global : shader.module.globals())
        if (isRaw || std::ranges::find(shader.resources, global, &dxil::Resource::global) == shader.resources.end())
            model.lines.push_back({model.printer.global(global)});
    if (!model.lines.empty())
        model.lines.emplace_back();
    LineWriter writer(model, isRaw);
    for (const ir::FunctionId function : shader.module.functions())
        if (shader.module[function].isDefined())
            writer.addFunction(function);
    for (const CodeLine& line : model.lines)
        model.widestLine = std::max(model.widestLine, line.text.size());
    addSources(model, original);
    return model;
}

void addSpirv(Model& model, const dxil::EntryPoint* entry) {
    Expected<spirv::Translation> translation =
        entry ? spirv::translate(*model.shader, *entry) : spirv::translate(*model.shader);
    if (!translation) {
        model.spirvProblem = messageOf(translation.takeError());
        return;
    }
    // The C++ interface would link the validator too.
    spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_3);
    spv_text listing = nullptr;
    spvBinaryToText(context, translation->words.data(), translation->words.size(),
                    SPV_BINARY_TO_TEXT_OPTION_NO_HEADER | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES, &listing, nullptr);
    for (const llvm::StringRef line : llvm::split(listing ? llvm::StringRef(listing->str, listing->length) : "", '\n'))
        model.spirv.push_back(line.str());
    spvTextDestroy(listing);
    spvContextDestroy(context);
    model.widestSpirvLine = widestOf(model.spirv);
}

Explanation explainInstruction(const Model& model, ir::ValueId id) {
    const ir::Module& module = model.shader->module;
    const DxOp op = dxil::opcodeOf(module, id);
    const std::string name(op == DxOp::None ? nameOf(module[id].op) : dxil::infoOf(op).name);
    const bool hasResult = !module.typeOf(id).isVoid();
    Explanation explanation = {
        hasResult ? text("{} = {}", model.printer.operand(id), name) : name, {}, {model.printer.instruction(id)}};
    std::vector<Fact>& facts = explanation.facts;
    if (hasResult)
        facts.push_back({"Type", model.printer.type(module[id].type)});
    if (op != DxOp::None)
        facts.push_back({"Opcode", text("{}, since shader model 6.{}", static_cast<uint32_t>(op),
                                        dxil::infoOf(op).shaderModelMinor)});
    facts.push_back({"Function", std::string(dxil::unmangled(module.nameOf(module.functionOf(id))))});
    for (const auto [depth, location] : llvm::enumerate(model.sources.locations.lookup(id)))
        facts.push_back({depth == 0 ? "Source" : "Inlined at",
                         text("{}:{}", fileName(model.sources.files[location.file].name), location.line)});
    if (const auto location = model.sources.find(id); location && !model.sources.lineAt(*location).empty())
        explanation.reasons.push_back(
            text("It comes from: {}", llvm::StringRef(model.sources.lineAt(*location)).trim().str()));
    return explanation;
}

Explanation explainSourceLine(const Model& model, SourceKey place) {
    const auto found = model.linesBySource.find(place);
    const size_t count = found == model.linesBySource.end() ? 0 : found->second.size();
    return {text("{}:{}", fileName(model.sources.files[place.first].name), place.second),
            {{"Instructions", std::to_string(count)}},
            {count == 0 ? "No code comes from this line: it declares something, or the optimizer folded or removed it."
                        : "The marked instructions come from this line, or from the functions that it calls."}};
}

}  // namespace dxlens::ui::code
