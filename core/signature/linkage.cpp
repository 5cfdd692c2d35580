#include "core/signature/linkage.h"

#include "core/signature/input_alignment.h"
#include "core/signature/shift_cause.h"
#include "core/signature/wording.h"
#include "core/support/text.h"

#include <algorithm>
#include <set>

namespace dxlens::signature {
namespace {

using dxil::Shader;
using dxil::SignatureElement;
using dxil::SignatureKind;
using dxil::Stage;

Finding linkError(const Shader& producer, const Shader& consumer, std::string rule, std::string message,
                  std::string fix) {
    return {.rule = std::move(rule),
            .file = consumer.path,
            .message = std::move(message),
            .fix = std::move(fix),
            .otherFile = producer.path};
}

std::string registersOf(const WireEnd& end, const Wire& wire, const Shader& shader) {
    const SignatureElement& element = end.in(shader.entry());
    const Location start = {element.startRow + static_cast<int32_t>(end.row), element.startCol};
    return registerName(element.isAllocated() ? start : Location{}, wire.rows, element.cols);
}

std::string rowTypeOf(const WireEnd& end, const Shader& shader) {
    return rowTypeName(end.in(shader.entry()), shader.has(dxil::ShaderFlag::NativeLowPrecision));
}

Finding missingOutput(const Shader& producer, const Shader& consumer, const Link& link, const Wire& wire) {
    const std::string name = nameOf(wire, consumer.entry());
    const std::string writer = theShader(producer.stage);
    const bool isPrimitiveId = wire.to.in(consumer.entry()).kind == dxil::SemanticKind::PrimitiveID;
    const std::string stream = producer.stage == Stage::Geometry ? text(" in stream {}", link.stream) : "";
    Finding finding = linkError(
        producer, consumer, "link-missing",
        text("{} is an input of {}, but {} has no such output{}.", name, theShader(consumer.stage), writer, stream),
        text("Add {} to the {}outputs of {}, or remove the input.", name,
             isPrimitiveId && producer.stage == Stage::Mesh ? "primitive " : "", writer));
    if (isPrimitiveId)
        finding.message += text(" After a {} shader, the hardware does not generate it.", dxil::nameOf(producer.stage));
    return finding;
}

Finding misplacedInput(const Shader& producer, const Shader& consumer, const Link& link, const Wire& wire) {
    const ShiftCause cause = findShiftCause(producer, consumer, link, wire);
    const bool canRelink =
        consumer.form == dxil::Form::Bitcode && !llvm::errorToBool(alignInputs(producer, consumer, link).takeError());
    Finding finding =
        linkError(producer, consumer, wire.state == WireState::OtherRegister ? "link-register" : "link-mask",
                  text("{} is written to {} but read from {}{}{}.", nameOf(wire, consumer.entry()),
                       registersOf(*wire.from, wire, producer), registersOf(wire.to, wire, consumer),
                       cause.reason.empty() ? "" : ", because ", cause.reason),
                  cause.fix + (canRelink ? ", or run `dxlens patch relink` on the pipeline." : "."));
    finding.patch = canRelink ? "relink" : "";
    return finding;
}

Finding unwrittenOutput(const Shader& producer, const Shader& consumer, const Wire& wire) {
    const std::string columns = text("{}.{}", nameOf(wire, consumer.entry()), columnLetters(wire.unwrittenColumns));
    const std::string writer = theShader(producer.stage);
    Finding finding =
        linkError(producer, consumer, "link-unwritten",
                  text("{} is read by {}, but {} never writes it.", columns, theShader(consumer.stage), writer),
                  text("Write {} in {}, or stop reading it.", columns, writer));
    finding.severity = isBroken(wire.state) ? Severity::Error : Severity::Warning;
    return finding;
}

Finding differentDeclarations(const Shader& producer, const Shader& consumer, const Wire& wire) {
    const std::string name = nameOf(wire, consumer.entry());
    const auto differs = [&](std::string rule, std::string_view asOutput, std::string_view asInput, std::string fix) {
        return linkError(producer, consumer, std::move(rule),
                         text("{} is {} in {} but {} in {}.", name, asOutput, theShader(producer.stage), asInput,
                              theShader(consumer.stage)),
                         std::move(fix));
    };
    const auto meaningOf = [](const SignatureElement& element) {
        return element.kind == dxil::SemanticKind::Arbitrary ? "user data" : "a system value";
    };
    const std::string asOutput = rowTypeOf(*wire.from, producer);
    const std::string asInput = rowTypeOf(wire.to, consumer);
    const std::string sameType = text("Declare {} as {} in both stages.", name, asOutput);
    switch (wire.state) {
    case WireState::OtherSystemValue:
        return differs("link-system-value", meaningOf(wire.from->in(producer.entry())),
                       meaningOf(wire.to.in(consumer.entry())), "Pass the value under a name without SV_.");
    case WireState::OtherPrecision:
        return differs("link-precision", asOutput, asInput,
                       "Compile both stages with -enable-16bit-types, or both without it.");
    case WireState::TooWide: return differs("link-mask", asOutput, asInput, sameType);
    case WireState::TooNarrow:
        return differs("link-mask", asOutput, asInput,
                       sameType + " After a mesh shader, an input may not be narrower.");
    default: return differs("link-type", asOutput, asInput, sameType);
    }
}

/// A domain shader must declare all that the hull shader outputs, and in full.
void checkWholeSignature(const Shader& hull, const Shader& domain, const Link& link, SignatureKind kind,
                         std::vector<Finding>& findings) {
    std::set<std::pair<uint32_t, uint32_t>> declaredRows;
    for (const Wire& wire : link.wires)
        if (wire.from && wire.from->kind == kind && wire.to.in(domain.entry()).cols >= wire.from->in(hull.entry()).cols)
            for (uint32_t row = 0; row < wire.rows; ++row)
                declaredRows.emplace(wire.from->element, wire.from->row + row);
    const dxil::Signature& outputs = hull.entry().signature(kind);
    for (uint32_t id = 0; id < outputs.size(); ++id) {
        if (std::distance(declaredRows.lower_bound({id, 0}), declaredRows.lower_bound({id + 1, 0})) == outputs[id].rows)
            continue;
        const std::string_view what = kind == SignatureKind::Output ? "control-point" : "patch-constant";
        findings.push_back(linkError(
            hull, domain, "tess-signature",
            text("The domain shader does not declare {} as the hull shader's {} signature has it, as {}.",
                 exactName(outputs[id], outputs), what,
                 typeName(outputs[id], hull.has(dxil::ShaderFlag::NativeLowPrecision))),
            text("Give both stages the same {} struct, even if the domain shader does not read all of it.", what)));
        findings.back().subject = rowName(outputs[id], 0);
    }
}

void checkPatches(const Shader& hull, const Shader& domain, const Link& link, std::vector<Finding>& findings) {
    const dxil::TessellationState& made = hull.entry().tessellation;
    const dxil::TessellationState& taken = domain.entry().tessellation;
    const bool isKnown = made.domain != dxil::TessDomain::Undefined && taken.domain != dxil::TessDomain::Undefined;
    if (isKnown && made.domain != taken.domain)
        findings.push_back(linkError(hull, domain, "tess-domain",
                                     text("The hull shader's domain is {} but the domain shader's is {}.",
                                          dxil::nameOf(made.domain), dxil::nameOf(taken.domain)),
                                     text("Give both stages [domain(\"{}\")].", dxil::nameOf(made.domain))));
    if (isKnown && made.outputControlPoints != taken.inputControlPoints)
        findings.push_back(linkError(hull, domain, "tess-control-points",
                                     text("The hull shader outputs {} but the domain shader takes {}.",
                                          counted(made.outputControlPoints, "control point"), taken.inputControlPoints),
                                     text("Give the domain shader an OutputPatch of {}.", made.outputControlPoints)));
    checkWholeSignature(hull, domain, link, SignatureKind::Output, findings);
    checkWholeSignature(hull, domain, link, SignatureKind::PatchConstant, findings);
}

std::optional<Finding> checkTessellatedPrimitive(const Shader& hull, const Shader& geometry) {
    using dxil::InputPrimitive;
    const dxil::TessOutput output = hull.entry().tessellation.output;
    const InputPrimitive taken = geometry.entry().geometry.input;
    const auto [made, word] = output == dxil::TessOutput::Point  ? std::pair(InputPrimitive::Point, "point")
                              : output == dxil::TessOutput::Line ? std::pair(InputPrimitive::Line, "line")
                                                                 : std::pair(InputPrimitive::Triangle, "triangle");
    if (output == dxil::TessOutput::Undefined || taken == InputPrimitive::Undefined || taken == made)
        return std::nullopt;
    return linkError(hull, geometry, "link-primitive",
                     text("The tessellator makes {}s, but the geometry shader takes another primitive, of {}.", word,
                          counted(dxil::vertexCount(taken), "vertex", "vertices")),
                     text("Declare the geometry shader's input as `{}`, or change [outputtopology].", word));
}

Finding missingTessellationStage(const Shader& present) {
    const std::string_view absent = present.stage == Stage::Hull ? "domain" : "hull";
    return {.rule = "tess-stage-missing",
            .file = present.path,
            .message = text("The pipeline has a {} shader but no {} shader.", dxil::nameOf(present.stage), absent),
            .fix = text("Add the {} shader, or leave out tessellation.", absent)};
}

void checkTessellationStages(std::span<const dxil::ShaderPtr> shaders, std::vector<Finding>& findings) {
    const auto find = [&](Stage stage) {
        const auto found = std::ranges::find(shaders, stage, &Shader::stage);
        return found == shaders.end() ? nullptr : found->get();
    };
    const Shader* hull = find(Stage::Hull);
    const Shader* domain = find(Stage::Domain);
    // Without both ends, the files may be only a part of a pipeline.
    if (!hull != !domain && find(Stage::Vertex) && find(Stage::Pixel))
        findings.push_back(missingTessellationStage(hull ? *hull : *domain));
    if (const Shader* geometry = find(Stage::Geometry); hull && geometry)
        if (std::optional<Finding> finding = checkTessellatedPrimitive(*hull, *geometry))
            findings.push_back(std::move(*finding));
}

}  // namespace

std::optional<Finding> checkWire(const Shader& producer, const Shader& consumer, const Link& link, const Wire& wire) {
    if (wire.state == WireState::Linked || wire.state == WireState::Supplied)
        return std::nullopt;
    Finding finding;
    if (wire.state == WireState::Missing)
        finding = missingOutput(producer, consumer, link, wire);
    else if (isMisplaced(wire.state))
        finding = misplacedInput(producer, consumer, link, wire);
    else if (wire.state == WireState::Unwritten || wire.state == WireState::PartlyWritten)
        finding = unwrittenOutput(producer, consumer, wire);
    else
        finding = differentDeclarations(producer, consumer, wire);
    finding.subject = rowName(wire.to.in(consumer.entry()), wire.to.row);
    finding.instruction = wire.firstRead;
    return finding;
}

std::vector<Finding> checkStageStates(const Shader& producer, const Shader& consumer, const Link& link) {
    std::vector<Finding> findings;
    if (consumer.stage == Stage::Domain)
        checkPatches(producer, consumer, link, findings);
    const uint32_t sent = producer.entry().payloadBytes;
    const uint32_t taken = consumer.entry().payloadBytes;
    if (consumer.stage == Stage::Mesh && taken != 0 && taken != sent)
        findings.push_back(linkError(
            producer, consumer, "link-payload",
            text("The amplification shader sends a payload of {} bytes, but the mesh shader takes {}.", sent, taken),
            "Use one payload struct in both stages."));
    return findings;
}

std::vector<Finding> checkLinkage(std::span<const dxil::ShaderPtr> shaders, std::optional<uint32_t> rasterizedStream) {
    std::vector<Finding> findings;
    checkTessellationStages(shaders, findings);
    for (const StagePair pair : stagePairs(shaders)) {
        const Shader& producer = *shaders[pair.producer];
        const Shader& consumer = *shaders[pair.consumer];
        const Link link = linkStages(producer, consumer, rasterizedStream);
        std::ranges::move(checkStageStates(producer, consumer, link), std::back_inserter(findings));
        for (const Wire& wire : link.wires)
            if (std::optional<Finding> finding = checkWire(producer, consumer, link, wire))
                findings.push_back(std::move(*finding));
    }
    return findings;
}

}  // namespace dxlens::signature
