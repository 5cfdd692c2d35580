#include "core/pipeline/shader_facts.h"

#include "core/dxil/debug_module.h"
#include "core/dxil/handles.h"
#include "core/dxil/signature_access.h"
#include "core/dxil/source_map.h"
#include "core/pipeline/checks.h"
#include "core/signature/validity.h"
#include "core/signature/wording.h"
#include "core/viewid/analysis.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>
#include <mutex>

namespace dxlens::pipeline {
namespace {

template <class T>
class Lazy {
public:
    const T& get(llvm::function_ref<T()> compute) {
        std::call_once(computed_, [&] { value_ = compute(); });
        return value_;
    }

private:
    std::once_flag computed_;
    T value_;
};

/// By name in upper case, since semantics ignore theirs.
using InstructionsByName = llvm::StringMap<ir::ValueId>;

void nameInstruction(InstructionsByName& names, llvm::StringRef name, ir::ValueId instruction) {
    names.try_emplace(name.upper(), instruction);
}

void nameSubjectsOf(const dxil::Shader& shader, ir::ValueId instruction, InstructionsByName& names) {
    const ir::Module& module = shader.module;
    const dxil::DxOp op = dxil::opcodeOf(module, instruction);
    if (op == dxil::DxOp::None || dxil::infoOf(op).family == dxil::OpFamily::Handle)
        return;
    if (const auto access = shader.isLibrary() ? std::nullopt : signatureAccess(module, instruction, shader.stage)) {
        const dxil::SignatureElement& element = shader.entry().signature(access->signature)[access->element];
        nameInstruction(names, element.displayName(), instruction);
        for (uint32_t row = 0; row < element.rows; ++row)
            nameInstruction(names, signature::rowName(element, row), instruction);
    }
    for (const ir::ValueId operand : module[instruction].operands)
        if (module.typeOf(operand).name == "dx.types.Handle")
            for (const dxil::HandleSource& source : dxil::resolveHandle(shader, operand).sources)
                if (source.kind == dxil::HandleSource::Kind::Declared)
                    nameInstruction(names, shader.resources[source.resource].displayName(), instruction);
}

InstructionsByName nameInstructions(const ShaderFacts& facts) {
    const dxil::Shader& shader = facts.shader();
    InstructionsByName names;
    for (const dxil::EntryPoint& entry : shader.entries) {
        if (!entry.function || !shader.isLibrary())
            continue;
        const std::vector<ir::ValueId> body = shader.module.instructions(entry.function);
        const auto placed = llvm::find_if(body, [&](ir::ValueId id) { return facts.sources().find(id).has_value(); });
        nameInstruction(names, entry.name, placed == body.end() ? body.front() : *placed);
    }
    for (const ir::FunctionId function : shader.module.functions())
        for (const ir::ValueId instruction : shader.module.instructions(function))
            nameSubjectsOf(shader, instruction, names);
    return names;
}

}  // namespace

struct ShaderFacts::Cache {
    Lazy<Findings> ownFindings;
    Lazy<viewid::State> viewIdState;
    Lazy<std::vector<Diagnostic>> missedDependencies;
    Lazy<ConstantReads> constantReads;
    Lazy<std::vector<dxil::ConstantBuffer>> constantBuffers;
    Lazy<dxil::SourceMap> sources;
    Lazy<InstructionsByName> instructions;
};

ShaderFacts::ShaderFacts(dxil::ShaderPtr shader) : shader_(std::move(shader)), cache_(std::make_unique<Cache>()) {}

ShaderFacts::~ShaderFacts() = default;

const Findings& ShaderFacts::ownFindings() const {
    return cache_->ownFindings.get([&] {
        Findings findings = signature::checkSignatures(shader());
        llvm::append_range(findings, checkInstructions(shader()));
        llvm::append_range(findings, checkViewIdSlot(shader()));
        llvm::append_range(findings, checkContainer(*this));
        llvm::append_range(findings, checkIndexUniformity(shader()));
        llvm::append_range(findings, checkEffects(shader()));
        return findings;
    });
}

const viewid::State& ShaderFacts::viewIdState() const {
    return cache_->viewIdState.get([&] {
        return viewid::canAnalyze(shader()) ? viewid::computeState(shader(), shader().entry())
                                            : viewid::emptyState(shader(), shader().entry());
    });
}

const std::vector<Diagnostic>& ShaderFacts::missedDependencies() const {
    return cache_->missedDependencies.get([&] { return findMissedDependencies(*this); });
}

const ConstantReads& ShaderFacts::constantReads() const {
    return cache_->constantReads.get([&] { return findConstantReads(shader()); });
}

const dxil::ConstantBuffer* ShaderFacts::bufferOf(size_t resource) const {
    for (const dxil::ConstantBuffer& buffer :
         cache_->constantBuffers.get([&] { return dxil::constantBuffers(shader()); }))
        if (buffer.resource == resource)
            return &buffer;
    return nullptr;
}

std::vector<std::string> ShaderFacts::variablesOf(size_t resource) const {
    std::vector<std::string> names;
    if (const dxil::ConstantBuffer* buffer = bufferOf(resource))
        for (const dxil::BufferMember& variable : buffer->variables)
            names.push_back(variable.name);
    return names;
}

std::string ShaderFacts::memberAt(size_t resource, uint64_t offset) const {
    const dxil::ConstantBuffer* buffer = bufferOf(resource);
    const dxil::BufferField* field =
        buffer && offset < buffer->sizeBytes ? buffer->fieldAt(static_cast<uint32_t>(offset)) : nullptr;
    return field ? field->name : std::string();
}

const dxil::SourceMap& ShaderFacts::sources() const {
    return cache_->sources.get([&] { return dxil::findSources(shader()); });
}

ir::ValueId ShaderFacts::instructionFor(std::string_view subject) const {
    if (subject.empty())
        return {};
    return cache_->instructions.get([&] { return nameInstructions(*this); }).lookup(llvm::StringRef(subject).upper());
}

}  // namespace dxlens::pipeline
