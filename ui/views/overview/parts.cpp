#include "core/container/pipeline_state.h"
#include "core/container/runtime_data.h"
#include "core/container/signature_part.h"
#include "core/container/small_parts.h"
#include "core/rootsig/text.h"
#include "core/signature/masks.h"
#include "ui/views/overview/model.h"

#include <llvm/ADT/StringExtras.h>

namespace dxlens::ui::overview {
namespace {

using namespace container;
using Facts = std::vector<Fact>;

constexpr size_t kMostFields = 64;

Expected<Facts> signatureFields(std::string_view name, Bytes bytes) {
    DXLENS_ASSIGN(const std::vector<SignatureRow> rows, readSignaturePart(name, bytes));
    Facts facts = {{"Rows", std::to_string(rows.size())}};
    for (const SignatureRow& row : rows)
        facts.push_back({text("{}{}", row.semantic, row.semanticIndex),
                         row.row == SignatureRow::kNoRegister
                             ? "no register"
                             : text("register {}.{}", row.row, signature::columnLetters(row.mask))});
    return facts;
}

Expected<Facts> pipelineStateFields(Bytes bytes) {
    DXLENS_ASSIGN(const PipelineState state, readPipelineState(bytes));
    Facts facts = {{"Version", std::to_string(state.version)},
                   {"Bindings", std::to_string(state.bindings.size())},
                   {"Uses ViewID", state.usesViewId ? "yes" : "no"},
                   {"Input rows", std::to_string(state.inputRows)},
                   {"Output rows", text("{}, {}, {}, {} by stream", state.outputRows[0], state.outputRows[1],
                                        state.outputRows[2], state.outputRows[3])},
                   {"Patch rows", std::to_string(state.patchConstantRows)}};
    if (!state.entryName.empty())
        facts.push_back({"Entry point", state.entryName});
    if (state.minWaveLanes > 0)
        facts.push_back({"Wave lanes", text("{} to {}", state.minWaveLanes, state.maxWaveLanes)});
    return facts;
}

Expected<Facts> runtimeDataFields(Bytes bytes) {
    DXLENS_ASSIGN(const RuntimeData data, readRuntimeData(bytes));
    Facts facts = {{"Resources", std::to_string(data.resources.size())}};
    for (const RuntimeFunction& function : data.functions)
        facts.push_back({"Function", function.name});
    for (const Subobject& subobject : data.subobjects)
        facts.push_back({"Subobject", subobject.name});
    return facts;
}

Expected<Facts> rootSignatureFields(Bytes bytes) {
    DXLENS_ASSIGN(const rootsig::RootSignature signature, rootsig::readRootSignature(bytes));
    Facts facts;
    for (const auto [index, parameter] : llvm::enumerate(signature.parameters))
        facts.push_back({text("Parameter {}", index), toHlsl(parameter)});
    for (const rootsig::StaticSampler& sampler : signature.staticSamplers)
        facts.push_back({"Sampler", toHlsl(sampler)});
    return facts;
}

Expected<Facts> programFields(Bytes bytes) {
    DXLENS_ASSIGN(const Program program, readProgram(bytes));
    return Facts{{"Shader model", text("{}.{}", program.version >> 4 & 0xF, program.version & 0xF)},
                 {"DXIL", text("{}.{}", program.dxilVersion >> 8, program.dxilVersion & 0xFF)},
                 {"Bitcode", counted(program.bitcode.size(), "byte")}};
}

Expected<Facts> fieldsOf(const Container& container, const Part& part) {
    constexpr size_t kShownBytes = 16;
    const std::string& name = part.name;
    const Bytes bytes = container.data(part);
    if (isSignaturePart(name))
        return signatureFields(name, bytes);
    if (name == "PSV0")
        return pipelineStateFields(bytes);
    if (name == "RDAT")
        return runtimeDataFields(bytes);
    if (name == "RTS0")
        return rootSignatureFields(bytes);
    if (isProgram(bytes))
        return programFields(bytes);
    if (const std::optional<uint64_t> features = readFeatures(container); features && name == "SFI0")
        return Facts{{"Flags", text("{:#x}", *features)},
                     {"Features", *features == 0 ? "none" : listed(featureNames(*features))}};
    if (const std::optional<ShaderHash> hash = readShaderHash(container); hash && name == "HASH")
        return Facts{{"MD5", toHex(hash->digest)},
                     {"Covers", hash->includesSource ? "the code with its source" : "the code"}};
    if (const std::optional<std::string> debugName = readDebugName(container); debugName && name == "ILDN")
        return Facts{{"PDB", *debugName}};
    if (const std::optional<CompilerVersion> version = readCompilerVersion(container); version && name == "VERS")
        return Facts{{"Compiler", text("{}.{} {}", version->major, version->minor, version->description)},
                     {"Commit", version->commit}};
    return Facts{{"First bytes", llvm::toHex(asText(bytes.first(std::min(bytes.size(), kShownBytes))), true)}};
}

}  // namespace

Explanation explainPart(const Container& container, const Part& part) {
    Explanation explanation = {
        text("Part {}", part.name),
        {{"Size", text("{} ({:.1f}%)", counted(part.size, "byte"), 100.0 * part.size / container.bytes.size())},
         {"Offset", text("{0} ({0:#x})", part.offset)}}};
    const std::string_view purpose = describePart(part.name);
    explanation.reasons.push_back(purpose.empty() ? "This is no part that DXC writes."
                                                  : text("{}: {}.", part.name, purpose));
    Expected<Facts> fields = fieldsOf(container, part);
    if (!fields) {
        explanation.reasons.push_back(text("It cannot be decoded: {}", messageOf(fields.takeError())));
        return explanation;
    }
    if (fields->size() > kMostFields)
        explanation.reasons.push_back(text("{} more fields are left out.", fields->size() - kMostFields));
    fields->resize(std::min(fields->size(), kMostFields));
    llvm::append_range(explanation.facts, *fields);
    return explanation;
}

}  // namespace dxlens::ui::overview
