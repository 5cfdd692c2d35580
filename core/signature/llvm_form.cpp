#include "core/signature/llvm_form.h"

#include "core/dxil/metadata_view.h"
#include "core/signature/llvm_rules.h"
#include "core/signature/masks.h"
#include "core/signature/packer.h"
#include "core/support/text.h"

#include <algorithm>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::signature {
namespace {

using dxil::EntryPoint;
using dxil::MetadataView;
using dxil::SignatureElement;
using dxil::SignatureKind;

constexpr std::string_view kRecords = "dx.semantic.signatures";
constexpr std::string_view kStageAttribute = "hlsl.shader";

std::optional<SignatureKind> accessedSignature(const ir::Module& module, ir::FunctionId callee) {
    const auto isOverloadOf = [name = llvm::StringRef(module.nameOf(callee))](llvm::StringRef intrinsic) {
        return name.starts_with(intrinsic) && (name.size() == intrinsic.size() || name[intrinsic.size()] == '.');
    };
    if (isOverloadOf("llvm.dx.load.input"))
        return SignatureKind::Input;
    return isOverloadOf("llvm.dx.store.output") ? std::optional(SignatureKind::Output) : std::nullopt;
}

struct Access {
    ir::ValueId call;
    SignatureKind kind;
};

std::vector<Access> accessesIn(const ir::Module& module, ir::FunctionId function) {
    std::vector<Access> accesses;
    for (const ir::ValueId instruction : module.instructions(function))
        if (module[instruction].is(ir::Op::Call))
            if (const std::optional<SignatureKind> kind = accessedSignature(module, module[instruction].callee))
                accesses.push_back({instruction, *kind});
    return accesses;
}

std::optional<dxil::Stage> declaredStage(const ir::Module& module, ir::FunctionId function) {
    const ir::Attribute* attribute = module[module[function].attributes].find(kStageAttribute);
    for (uint8_t stage = 0; attribute && stage <= static_cast<uint8_t>(dxil::Stage::Node); ++stage)
        if (dxil::nameOf(dxil::Stage{stage}) == attribute->value && dxil::Stage{stage} != dxil::Stage::Library)
            return dxil::Stage{stage};
    return std::nullopt;
}

std::vector<EntryPoint> entryPointsOf(const ir::Module& module) {
    std::vector<EntryPoint> entries;
    for (const ir::FunctionId function : module.functions()) {
        const std::optional<dxil::Stage> stage = declaredStage(module, function);
        if (stage && module[function].isDefined()) {
            const std::string name(module.nameOf(function));
            entries.push_back({.name = name, .symbolName = name, .stage = *stage, .function = function});
        }
    }
    return entries;
}

/// From a triple such as "dxil-pc-shadermodel6.6-vertex".
dxil::Version shaderModelOf(llvm::StringRef triple) {
    llvm::StringRef digits = triple.split("shadermodel").second;
    dxil::Version version = {6, 0};
    if (!digits.consumeInteger(10, version.major) && digits.consume_front("."))
        digits.consumeInteger(10, version.minor);
    return version;
}

bool hasNative16BitFlag(const ir::Module& module) {
    return std::ranges::any_of(module.metadata.find("llvm.module.flags"), [&](ir::MetadataId id) {
        const MetadataView flag(module, id);
        return flag[1].string() == "dx.nativelowprec" && flag[2].integer().value_or(0) != 0;
    });
}

bool hasScalarTypeOf(const ir::Type& scalar, const SignatureElement& element) {
    const uint32_t bits = element.type == dxil::ComponentType::I1 ? 32 : dxil::bitWidth(element.type);
    return scalar.bits == bits && (dxil::isFloat(element.type) ? scalar.isFloat() : scalar.isInteger());
}

/// Rules 39 to 42; a sound access is added to the element's masks.
Verdict applyAccess(const ir::Module& module, const Access& access, SignatureElement& element) {
    const ir::Value& call = module[access.call];
    const ir::TypeId type = access.kind == SignatureKind::Input ? call.type : module[call.operands[3]].type;
    const uint64_t width = module[type].isVector() ? module[type].count : 1;
    const std::optional<uint64_t> row = module.integerOf(call.operands[1]);
    const std::optional<uint64_t> col = module.integerOf(call.operands[2]);
    if (!col || *col >= element.cols || width > element.cols - *col)
        return BrokenRule{
            39, "an invalid component index",
            text("Use a constant column that keeps the access within {}.", counted(element.cols, "column"))};
    if (row && *row >= element.rows)
        return BrokenRule{40, text("an invalid row index, {}", *row), text("Use a row below {}.", element.rows)};
    if (!row && element.rows == 1)
        return BrokenRule{41, "a dynamic row index, which needs a multi-row element", "Use row 0."};
    if (!hasScalarTypeOf(module.types.scalarOf(type), element))
        return BrokenRule{42, text("a type that disagrees with its element's, {}", dxil::nameOf(element.type)),
                          "Use the overload of the element's type; a boolean uses i32."};
    const uint8_t columns = fullMask(width) << *col;
    element.usageMask |= columns;
    element.dynamicMask |= row ? 0 : columns;
    return {};
}

Verdict checkAccess(const ir::Module& module, const Access& access, EntryPoint& entry) {
    const ir::Value& call = module[access.call];
    const std::string_view list = dxil::nameOf(access.kind);
    dxil::Signature& elements = entry.signature(access.kind);
    if (call.operands.size() != 4)
        return BrokenRule{37, text("an {} access has {}", list, counted(call.operands.size(), "operand")),
                          "Give it four: ID, row, column, and the vertex or the value."};
    const std::optional<uint64_t> id = module.integerOf(call.operands[0]);
    if (!id)
        return BrokenRule{37, text("an {} access has no constant element ID", list),
                          "Make its first operand a constant."};
    if (*id >= elements.size())
        return BrokenRule{38, text("an {} access has an invalid element ID, {}", list, *id),
                          text("The list has {}.", counted(elements.size(), "element"))};
    Verdict verdict = applyAccess(module, access, elements[*id]);
    if (verdict) {
        verdict->subject = elements[*id].displayName();
        verdict->fault = text("an access to {} element {} ({}) has {}", list, *id, verdict->subject, verdict->fault);
    }
    return verdict;
}

/// Fills the signatures of the entry points, up to the first broken rule.
class Analysis {
public:
    explicit Analysis(const dxil::Shader& shader)
        : shader_(shader), module_(shader.module), entries_(entryPointsOf(module_)) {
        for (EntryPoint& entry : entries_)
            entryOf_[entry.function] = &entry;
    }

    Verdict run() {
        for (const ir::MetadataId record : module_.metadata.find(kRecords))
            if (Verdict verdict = readRecord(MetadataView(module_, record)))
                return verdict;
        return checkOtherFunctions();
    }

    std::vector<EntryPoint> takeEntries() { return std::move(entries_); }

private:
    Verdict readRecord(MetadataView record) {
        if (record.size() != 3)
            return BrokenRule{1, text("A record of {} has {}", kRecords, counted(record.size(), "operand")),
                              "Write each record as a triple: entry function, inputs, outputs."};
        const ir::FunctionId function = record[0].value() ? module_.asFunction(record[0].value()) : ir::FunctionId{};
        if (!function || !module_[function].isDefined())
            return BrokenRule{2, text("A record of {} does not start with a defined function", kRecords),
                              "Name a function that has a body in this module."};
        const std::string_view name = module_.nameOf(function);
        EntryPoint* entry = entryOf_.lookup(function);
        if (!entry)
            return BrokenRule{3, text("'{}' has a signature record, but is not a shader entry", name),
                              text("Give it the attribute \"{}\" with its stage.", kStageAttribute)};
        if (entry->record)
            return BrokenRule{4, text("'{}' has a duplicate signature record", name), "Remove one of them."};
        if (shader_.has(dxil::ShaderFlag::NativeLowPrecision) && shader_.shaderModel < dxil::Version{6, 2})
            return BrokenRule{5, "Native 16-bit signatures need shader model 6.2",
                              "Raise the model in the target triple, or remove the flag dx.nativelowprec."};
        entry->record = record.id();
        Verdict verdict = readEntry(record, *entry);
        if (verdict)
            verdict->fault = text("In '{}', {}", name, verdict->fault);
        return verdict;
    }

    Verdict readEntry(MetadataView record, EntryPoint& entry) const {
        const bool isSupported = entry.stage == dxil::Stage::Vertex || entry.stage == dxil::Stage::Pixel;
        for (const SignatureKind kind : {SignatureKind::Input, SignatureKind::Output}) {
            const Site site = isSupported ? siteOf(shader_, entry, kind) : Site{};
            const ir::MetadataId list = record[kind == SignatureKind::Input ? 1 : 2].id();
            if (Verdict verdict = readElementList(module_, list, site, entry.signature(kind))) {
                verdict->fault = text("{} {}", dxil::nameOf(kind), verdict->fault);
                return verdict;
            }
        }
        for (const Access& access : accessesIn(module_, entry.function)) {
            if (Verdict verdict = checkAccess(module_, access, entry)) {
                verdict->instruction = access.call;
                return verdict;
            }
        }
        return {};
    }

    /// Element IDs belong to one entry point, so a helper has none to use, even if it has only one caller.
    Verdict checkOtherFunctions() const {
        for (const ir::FunctionId function : module_.functions()) {
            const EntryPoint* entry = entryOf_.lookup(function);
            if (entry && entry->record)
                continue;
            if (const std::vector<Access> accesses = accessesIn(module_, function); !accesses.empty())
                return BrokenRule{.number = 43,
                                  .fault = text("The function '{}' accesses a signature, but has no entry signature "
                                                "metadata",
                                                module_.nameOf(function)),
                                  .fix = text("Inline it into its entry point, or give it a record in {}.", kRecords),
                                  .instruction = accesses.front().call};
        }
        return {};
    }

    const dxil::Shader& shader_;
    const ir::Module& module_;
    std::vector<EntryPoint> entries_;
    llvm::DenseMap<ir::FunctionId, EntryPoint*> entryOf_;
};

/// The finding that stands for a numbered rule, as the table in docs/signatures.md has it.
std::string_view ruleNameOf(int number) {
    if (number <= 7)
        return "llvm-record";
    if (number <= 18)
        return "llvm-element";
    if (number >= 37)
        return "llvm-access";
    return number <= 21 || (number >= 24 && number <= 30) || number == 33 ? "llvm-semantic" : "llvm-location";
}

std::string listText(std::string_view title, const dxil::Signature& elements) {
    std::string lines = text("  {}: {} elements, {} vectors\n", title, elements.size(), usedRows(elements));
    for (size_t id = 0; const SignatureElement& element : elements)
        lines += text("    {}: {} rows={} cols={} at {}:{} usage={} dynamic={}\n", id++, element.semantic, element.rows,
                      element.cols, element.startRow, element.startCol, element.usageMask << element.startCol,
                      int{element.dynamicMask});
    return lines;
}

}  // namespace

bool isLlvmForm(const ir::Module& module) {
    return !module.metadata.find(kRecords).empty() ||
           std::ranges::any_of(module.functions(), [&](ir::FunctionId function) {
               return accessedSignature(module, function) || declaredStage(module, function);
           });
}

dxil::Shader shaderFromLlvmForm(std::string path, ir::Module module) {
    dxil::Shader shader = {.path = std::move(path), .form = dxil::Form::LlvmSignatures, .module = std::move(module)};
    shader.shaderModel = shaderModelOf(shader.module.triple);
    shader.dxilVersion = {1, shader.shaderModel.minor};
    const MetadataView validator = MetadataView::named(shader.module, "dx.valver");
    shader.validatorVersion = {validator[0].u32(), validator[1].u32()};
    if (hasNative16BitFlag(shader.module))
        shader.flags = maskOf(dxil::ShaderFlag::NativeLowPrecision);
    Analysis analysis(shader);
    shader.entries = analysis.run() ? entryPointsOf(shader.module) : analysis.takeEntries();
    shader.stage = shader.entries.size() == 1 ? shader.entry().stage : dxil::Stage::Library;
    return shader;
}

std::optional<Finding> checkLlvmForm(const dxil::Shader& shader) {
    const Verdict verdict = Analysis(shader).run();
    if (!verdict)
        return std::nullopt;
    return Finding{.rule = std::string(ruleNameOf(verdict->number)),
                   .file = shader.path,
                   .message = text("{} (rule {}).", verdict->fault, verdict->number),
                   .fix = verdict->fix,
                   .subject = verdict->subject,
                   .instruction = verdict->instruction};
}

std::string llvmFormText(const EntryPoint& entry) {
    if (!entry.record)
        return {};
    return text("Semantic signatures for '{}':\n", entry.name) + listText("Inputs", entry.inputs()) +
           listText("Outputs", entry.outputs());
}

}  // namespace dxlens::signature
