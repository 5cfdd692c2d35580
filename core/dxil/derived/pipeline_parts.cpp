#include "core/container/pipeline_state.h"
#include "core/dxil/derived/part_builders.h"
#include "core/dxil/derived/register_types.h"
#include "core/dxil/stages.h"

#include <algorithm>

// The signature parts and PSV0 of a shader that is no library.
namespace dxlens::dxil {
namespace {

using container::BindingType;
using container::PipelineState;

container::RegisterType storedType(const Shader& shader, ComponentType type) {
    const bool isUnnamedBool = type == ComponentType::I1 && !shader.validatorAtLeast({1, 5});
    return isUnnamedBool ? container::RegisterType::Unknown : registerTypeOf(type);
}

std::vector<container::SignatureRow> rowsOf(const Shader& shader, const SignatureElement& element, bool isInput) {
    const uint32_t firstCol = element.isAllocated() ? element.startCol : 0;
    const auto mask = static_cast<uint8_t>(((1U << element.cols) - 1) << firstCol);
    const auto used = static_cast<uint8_t>(element.usageMask << firstCol);
    // Before validator 1.5 nothing was known to be read, and everything declared counted as written.
    const uint8_t read = shader.validatorAtLeast({1, 5}) ? used : 0;
    const uint8_t unwritten = shader.validatorAtLeast({1, 5}) ? ~used & 0xF : ~mask;

    std::vector<container::SignatureRow> rows;
    const std::vector<uint32_t> indices = element.storedIndices();
    // DXC divides the rows among the indices, so with a surplus all of them share the first.
    const uint32_t step = element.surplusIndices.empty() ? 1 : 0;
    for (uint32_t row = 0; row < indices.size(); ++row)
        rows.push_back(
            {.semantic = element.semantic,
             .semanticIndex = indices[row],
             .stream = element.stream,
             .systemValue = systemValueOf(element.kind, shader.entry().tessellation.domain, row),
             .type = storedType(shader, element.type),
             .row = element.isAllocated() ? element.startRow + row * step : container::SignatureRow::kNoRegister,
             .mask = mask,
             .accessMask = isInput ? read : unwritten,
             .minPrecision = shader.has(ShaderFlag::NativeLowPrecision) ? container::MinPrecision::Default
                                                                        : minPrecisionOf(element.type)});
    return rows;
}

uint32_t pipelineStateVersion(const Shader& shader) {
    constexpr Version kIntroducedBy[] = {{1, 1}, {1, 6}, {1, 8}, {1, 10}};
    return std::ranges::count_if(kIntroducedBy, [&](Version version) { return shader.validatorAtLeast(version); });
}

uint32_t groupSharedBytes(const ir::Module& module) {
    uint32_t total = 0;
    for (const GroupSharedVariable& variable : groupSharedVariables(module))
        total += variable.bytes;
    return total;
}

std::array<uint32_t, 4> stageWordsOf(const Shader& shader) {
    const EntryPoint& entry = shader.entry();
    const TessellationState& tessellation = entry.tessellation;
    const uint32_t position = writesPosition(entry) ? 1 : 0;
    switch (entry.stage) {
    case Stage::Vertex: return {position};
    case Stage::Hull:
        return {tessellation.inputControlPoints, tessellation.outputControlPoints,
                static_cast<uint32_t>(tessellation.domain), static_cast<uint32_t>(tessellation.output)};
    case Stage::Domain: return {tessellation.inputControlPoints, position, static_cast<uint32_t>(tessellation.domain)};
    case Stage::Geometry:
        return {static_cast<uint32_t>(entry.geometry.input), static_cast<uint32_t>(entry.geometry.topology),
                std::max(entry.geometry.activeStreams, 1U), position};
    case Stage::Pixel: return {(writesDepth(entry) ? 1U : 0U) | (runsPerSample(entry) ? 1U << 8 : 0U)};
    case Stage::Mesh:
        return {groupSharedBytes(shader.module), 0, entry.payloadBytes,
                entry.mesh.maxVertices | entry.mesh.maxPrimitives << 16};
    case Stage::Amplification: return {entry.payloadBytes};
    default: return {};
    }
}

BindingType bindingTypeOf(const ResourceShape& shape) {
    const bool isUav = shape.resourceClass == ResourceClass::Uav;
    switch (shape.kind) {
    case ResourceKind::Sampler: return BindingType::Sampler;
    case ResourceKind::CBuffer: return BindingType::Cbv;
    case ResourceKind::StructuredBuffer:
        if (!isUav)
            return BindingType::SrvStructured;
        return shape.hasCounter ? BindingType::UavStructuredWithCounter : BindingType::UavStructured;
    case ResourceKind::RawBuffer:
    case ResourceKind::AccelerationStructure: return isUav ? BindingType::UavRaw : BindingType::SrvRaw;
    default: return isUav ? BindingType::UavTyped : BindingType::SrvTyped;
    }
}

container::PipelineElement pipelineElementOf(const Shader& shader, const SignatureElement& element) {
    return {.semantic = element.kind == SemanticKind::Arbitrary ? element.semantic : "",
            .indices = element.indices,
            .isAllocated = element.isAllocated(),
            .startRow = static_cast<uint8_t>(element.isAllocated() ? element.startRow : 0),
            .startCol = static_cast<uint8_t>(element.isAllocated() ? element.startCol : 0),
            .cols = static_cast<uint8_t>(element.cols),
            .kind = static_cast<uint8_t>(element.kind),
            .type = static_cast<uint8_t>(storedType(shader, element.type)),
            .interpolation = static_cast<uint8_t>(element.interpolation),
            .dynamicMask = static_cast<uint8_t>(element.dynamicMask & 0xF),
            .stream = static_cast<uint8_t>(element.stream)};
}

void addSignatures(const Shader& shader, PipelineState& state) {
    const EntryPoint& entry = shader.entry();
    for (size_t kind = 0; kind < entry.signatures.size(); ++kind)
        for (const SignatureElement& element : entry.signatures[kind])
            state.signatures[kind].push_back(pipelineElementOf(shader, element));
    state.inputRows = usedRows(entry.inputs(), 0);
    state.patchConstantRows = usedRows(entry.patchConstants(), 0);
    for (uint32_t stream = 0; stream < kMaxStreams; ++stream)
        state.outputRows[stream] = usedRows(entry.outputs(), stream);
}

/// Cuts `dx.viewIdState` into its masks and tables. One that is too short gives zeros.
container::PipelineDependencies splitViewIdState(const Shader& shader, llvm::ArrayRef<uint32_t> words) {
    const auto takeCount = [&] { return words.empty() ? 0 : words.consume_front(); };
    const auto takeMasks = [&](uint64_t count, uint32_t outputScalars) {
        const llvm::ArrayRef<uint32_t> masks = words.take_front(count * llvm::divideCeil(outputScalars, 32));
        words = words.drop_front(masks.size());
        return masks.vec();
    };
    const uint32_t viewIdMasks = shader.has(ShaderFlag::ViewId) ? 1 : 0;
    const uint32_t inputs = takeCount();
    uint32_t outputs = 0;
    container::PipelineDependencies dependencies;
    for (uint32_t stream = 0; stream < streamCount(shader.stage); ++stream) {
        outputs = takeCount();
        dependencies.viewIdToOutputs[stream] = takeMasks(viewIdMasks, outputs);
        dependencies.inputsToOutputs[stream] = takeMasks(inputs, outputs);
    }
    const uint32_t patchConstants = takeCount();
    if (shader.stage == Stage::Domain) {
        dependencies.patchConstantsToOutputs = takeMasks(patchConstants, outputs);
    } else {
        dependencies.viewIdToPatchConstants = takeMasks(viewIdMasks, patchConstants);
        dependencies.inputsToPatchConstants = takeMasks(inputs, patchConstants);
    }
    return dependencies;
}

}  // namespace

ByteBuffer buildSignaturePart(const Shader& shader, SignatureKind kind) {
    const bool isInput = isInputOf(shader.stage, kind);
    std::vector<std::vector<container::SignatureRow>> elements;
    for (const SignatureElement& element : shader.entry().signature(kind))
        elements.push_back(rowsOf(shader, element, isInput));
    return container::writeSignaturePart(elements, shader.validatorAtLeast({1, 7}));
}

ByteBuffer buildPipelineState(const Shader& shader) {
    const EntryPoint& entry = shader.entry();
    PipelineState state{.version = pipelineStateVersion(shader),
                        .stageWords = stageWordsOf(shader),
                        .stage = static_cast<uint8_t>(entry.stage),
                        .usesViewId = shader.has(ShaderFlag::ViewId),
                        .maxVertices = static_cast<uint16_t>(entry.geometry.maxVertices),
                        .meshTopology = static_cast<uint8_t>(entry.mesh.topology),
                        .threads = entry.threads,
                        .entryName = entry.symbolName,
                        .groupSharedBytes = groupSharedBytes(shader.module)};
    if (entry.waveSize.min != 0) {
        state.minWaveLanes = entry.waveSize.min;
        state.maxWaveLanes = std::max(entry.waveSize.min, entry.waveSize.max);
    }
    for (const Resource* resource : resourcesInPartOrder(shader))
        state.bindings.push_back({bindingTypeOf(resource->shape), resource->space, resource->lowerBound,
                                  upperBoundOf(*resource), static_cast<uint32_t>(resource->shape.kind),
                                  resource->usesAtomic64});
    addSignatures(shader, state);
    if (shader.storedViewIdState)
        state.dependencies = splitViewIdState(shader, *shader.storedViewIdState);
    return container::writePipelineState(std::move(state));
}

}  // namespace dxlens::dxil
