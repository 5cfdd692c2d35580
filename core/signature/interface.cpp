#include "core/signature/interface.h"

#include "core/dxil/stages.h"
#include "core/signature/linkage.h"
#include "core/signature/point.h"
#include "core/support/text.h"

#include <algorithm>
#include <llvm/ADT/StringRef.h>

namespace dxlens::signature {
namespace {

bool isOldBytecode(const dxil::Shader& shader) {
    return shader.hasShaderModel() && shader.shaderModel.major < 6;
}

std::string keyOfSide(const dxil::Shader& shader, bool takesInputs) {
    const dxil::EntryPoint& entry = shader.entry();
    std::string key = text(
        "{} {} {} {} {} {}", dxil::nameOf(shader.stage), isOldBytecode(shader),
        shader.has(dxil::ShaderFlag::NativeLowPrecision), entry.payloadBytes, dxil::nameOf(entry.tessellation.domain),
        takesInputs ? entry.tessellation.inputControlPoints : entry.tessellation.outputControlPoints);
    for (const dxil::SignatureKind kind : dxil::kSignatureKinds) {
        if (dxil::isInputOf(shader.stage, kind) != takesInputs)
            continue;
        for (const dxil::SignatureElement& element : entry.signature(kind)) {
            key += text("\n{} {} {} {} {} {} {} {} {}", static_cast<int>(kind), element.semantic,
                        static_cast<int>(element.kind), static_cast<int>(element.type), element.startRow,
                        element.startCol, element.cols, element.stream, element.usageMask);
            for (const uint32_t index : element.indices)
                key += ' ' + std::to_string(index);
        }
    }
    return key;
}

std::vector<std::string> rowWords(const dxil::Shader& shader, bool takesInputs, bool byName) {
    std::vector<std::string> words;
    for (const dxil::SignatureKind kind : dxil::kSignatureKinds)
        for (const dxil::SignatureElement& element : shader.entry().signature(kind))
            if (dxil::isInputOf(shader.stage, kind) == takesInputs && element.kind == dxil::SemanticKind::Arbitrary)
                for (uint32_t row = 0; row < element.rows; ++row)
                    words.push_back(text("{} {}{}", llvm::StringRef(element.semantic).upper(), element.indices[row],
                                         byName ? "" : text(" {} {}", element.startRow + row, element.startCol)));
    return words;
}

}  // namespace

dxil::ShaderPtr interfaceOf(const dxil::Shader& shader) {
    if (!dxil::isGraphics(shader.stage) || shader.entries.empty())
        return nullptr;
    dxil::EntryPoint entry = shader.entry();
    const EntryUse uses = analyzeUse(shader, entry);
    for (const dxil::SignatureKind kind : dxil::kSignatureKinds)
        for (size_t id = 0; id < uses[kind].size(); ++id)
            entry.signature(kind)[id].usageMask =
                dxil::isInputOf(shader.stage, kind) ? uses[kind][id].read : uses[kind][id].written;
    entry.function = entry.tessellation.patchConstantFunction = {};
    entry.record = {};
    // In this form the masks stand for the code.
    return std::make_shared<const dxil::Shader>(dxil::Shader{.path = shader.path,
                                                             .form = dxil::Form::Legacy,
                                                             .stage = shader.stage,
                                                             .shaderModel = shader.shaderModel,
                                                             .flags = shader.flags,
                                                             .entries = {std::move(entry)}});
}

std::string outputsKey(const dxil::Shader& shader) {
    return keyOfSide(shader, /*takesInputs=*/false);
}

std::string inputsKey(const dxil::Shader& shader) {
    return keyOfSide(shader, /*takesInputs=*/true);
}

bool linksCleanly(const dxil::Shader& producer, const dxil::Shader& consumer) {
    if (!dxil::canFeed(producer.stage, consumer.stage) || isOldBytecode(producer) != isOldBytecode(consumer) ||
        (consumer.stage == dxil::Stage::Pixel && !dxil::writesPosition(producer.entry())))
        return false;
    const Link link = linkStages(producer, consumer);
    return std::ranges::none_of(link.wires, isBroken, &Wire::state) &&
           checkStageStates(producer, consumer, link).empty();
}

std::vector<std::string> offeredRows(const dxil::Shader& producer) {
    return rowWords(producer, /*takesInputs=*/false, producer.stage == dxil::Stage::Mesh);
}

std::vector<std::string> wantedRows(const dxil::Shader& consumer, bool byName) {
    return rowWords(consumer, /*takesInputs=*/true, byName);
}

}  // namespace dxlens::signature
