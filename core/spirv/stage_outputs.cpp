#include "core/spirv/stage_outputs.h"

#include "core/spirv/ops/ops.h"
#include "core/spirv/varyings.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::spirv {
namespace {

using dxil::SemanticKind;
using dxil::SignatureKind;
using dxil::Stage;

/// How many of each output there are; 0 if it is no array.
uint32_t extentOf(const dxil::EntryPoint& entry, SignatureKind kind) {
    const bool isPerVertex = kind == SignatureKind::Output;
    if (entry.stage == Stage::Mesh)
        return std::max(isPerVertex ? entry.mesh.maxVertices : entry.mesh.maxPrimitives, 1U);
    return entry.stage == Stage::Hull && isPerVertex ? std::max(entry.tessellation.outputControlPoints, 1U) : 0;
}

constexpr Id kHeldW = 0;

/// Any thread of a mesh shader may write any part of a vertex, and none may read it back. So the outputs that are
/// scaled by w, and w itself, wait in group-shared memory. `output` is the variable, or kHeldW.
Id heldOutput(Context& context, Id output, Id vertex) {
    const Id array = context.variable(VariableKind::HeldOutput, output, [&] {
        const Id type =
            context.code.arrayType(context.code.floatType(), extentOf(context.entry, SignatureKind::Output));
        context.groupSharedBytes += uint64_t{4} * extentOf(context.entry, SignatureKind::Output);
        return context.addVariable(spv::StorageClassWorkgroup, type, "Held");
    });
    return context.code.element(array, {vertex});
}

/// One scalar of one vertex, control point or primitive.
class Output {
public:
    Output(Context& context, SignatureScalar scalar, Id index)
        : context_(context), code_(context.code), scalar_(scalar), element_(scalar.in(context.entry)),
          extent_(extentOf(context.entry, scalar.kind)), index_(index) {}

    /// None if it is not linked.
    Id variable() {
        const std::optional<Link> link = linkOfOutput(context_.entry, context_.options, scalar_);
        return link ? varying(context_, spv::StorageClassOutput, scalar_, *link, extent_) : 0;
    }

    Id select(Id variable) { return extent_ ? code_.element(variable, {index_}) : variable; }

    void write(Id word) {
        if (const Id linked = variable())
            store(isHeld(linked) ? heldOutput(context_, linked, index_) : select(linked), word);
        if (context_.isStage(Stage::Pixel))
            writePixelValue(word);
        else if (context_.isStage(Stage::Hull) && scalar_.kind == SignatureKind::PatchConstant)
            writeFactor(word);
        else if (isRasterized(context_.entry, context_.options) && element_.stream == 0)
            writeRasterValue(word);
    }

    /// All of a mesh shader's position at once.
    void writePosition(Words words) {
        const Id type = code_.vectorType(code_.floatType(), 4);
        store(builtIn(spv::BuiltInPosition, type), code_.vector(words));
        holdW(words.back());
    }

private:
    void holdW(Id word) {
        if (!context_.outputsScaledByW.empty())
            store(heldOutput(context_, kHeldW, index_), word);
    }

    bool isHeld(Id linked) const {
        return context_.isStage(Stage::Mesh) && llvm::is_contained(context_.outputsScaledByW, linked);
    }

    /// D3D takes the first layer or viewport for one that does not exist, and Vulkan leaves that undefined.
    Id indexOrFirst(Id index, uint32_t count) {
        const Id exists = code_.isBelow(index, code_.u32(count));
        return code_.select(exists, index, code_.u32(0));
    }

    /// D3D clamps to the viewport's range, and Vulkan leaves any other depth undefined.
    Id clampedDepth(Id word) {
        return code_.glsl(GLSLstd450NClamp, {code_.bitcast(word, code_.floatType()), code_.f32(0), code_.f32(1)});
    }

    void store(Id pointer, Id word) { code_.store(pointer, code_.bitcast(word, code_.partOf(code_.typeOf(pointer)))); }

    Id builtIn(spv::BuiltIn which, Id type) {
        llvm::SmallVector<spv::Decoration, 1> decorations;
        if (scalar_.kind == SignatureKind::PatchConstant)
            decorations.push_back(context_.isStage(Stage::Hull) ? spv::DecorationPatch
                                                                : spv::DecorationPerPrimitiveEXT);
        return select(context_.builtIn(which, spv::StorageClassOutput, extent_ ? code_.arrayType(type, extent_) : type,
                                       decorations));
    }

    void storeInArray(spv::BuiltIn which, Id type, uint32_t count, uint32_t position, Id word) {
        store(code_.element(builtIn(which, code_.arrayType(type, count)), {code_.u32(position % count)}), word);
    }

    void writePixelValue(Id word) {
        switch (element_.kind) {
        case SemanticKind::DepthLessEqual:
        case SemanticKind::DepthGreaterEqual:
            context_.addMode(element_.kind == SemanticKind::DepthLessEqual ? spv::ExecutionModeDepthLess
                                                                           : spv::ExecutionModeDepthGreater);
            [[fallthrough]];
        case SemanticKind::Depth:
            context_.addMode(spv::ExecutionModeDepthReplacing);
            word = clampedDepth(word);
            store(builtIn(spv::BuiltInFragDepth, code_.floatType()), word);
            break;
        case SemanticKind::Coverage: storeInArray(spv::BuiltInSampleMask, code_.uintType(), 1, 0, word); break;
        case SemanticKind::StencilRef:
            context_.addMode(spv::ExecutionModeStencilRefReplacingEXT);
            storeInteger(spv::BuiltInFragStencilRefEXT, spv::CapabilityStencilExportEXT, word);
            break;
        default: break;
        }
    }

    /// The domain shader reads the linked copy, which is not clamped. A NaN must stay one, for it culls the patch.
    void writeFactor(Id word) {
        const bool isOuter = element_.kind == SemanticKind::TessFactor;
        if (!isOuter && element_.kind != SemanticKind::InsideTessFactor)
            return;
        const Id factor = code_.bitcast(word, code_.floatType());
        const Id limit = code_.f32(context_.entry.tessellation.maxFactor);
        const Id clamped = code_.select(code_.test(spv::OpFOrdGreaterThan, {factor, limit}), limit, factor);
        storeInArray(isOuter ? spv::BuiltInTessLevelOuter : spv::BuiltInTessLevelInner, code_.floatType(),
                     isOuter ? 4 : 2, element_.indices[scalar_.row], clamped);
    }

    void writeRasterValue(Id word) {
        const bool isMesh = context_.isStage(Stage::Mesh);
        const bool isGeometry = context_.isStage(Stage::Geometry);
        switch (element_.kind) {
        case SemanticKind::Position: {
            const Id position = builtIn(spv::BuiltInPosition, code_.vectorType(code_.floatType(), 4));
            store(code_.element(position, {code_.u32(scalar_.col)}), word);
            if (isMesh && scalar_.col == 3)
                holdW(word);
            break;
        }
        case SemanticKind::ClipDistance:
            writeDistance(spv::BuiltInClipDistance, spv::CapabilityClipDistance, word);
            break;
        case SemanticKind::CullDistance:
            writeDistance(spv::BuiltInCullDistance, spv::CapabilityCullDistance, word);
            break;
        case SemanticKind::RenderTargetArrayIndex:
            storeInteger(spv::BuiltInLayer, isMesh || isGeometry ? spv::CapabilityShader : spv::CapabilityShaderLayer,
                         indexOrFirst(word, context_.options.targetLayers));
            break;
        case SemanticKind::ViewportArrayIndex:
            storeInteger(spv::BuiltInViewportIndex,
                         isMesh || isGeometry ? spv::CapabilityMultiViewport : spv::CapabilityShaderViewportIndex,
                         indexOrFirst(word, context_.options.viewports));
            break;
        case SemanticKind::PrimitiveID:
            if (isMesh || isGeometry)
                storeInteger(spv::BuiltInPrimitiveId, spv::CapabilityShader, word);
            break;
        case SemanticKind::ShadingRate:
            storeInteger(spv::BuiltInPrimitiveShadingRateKHR, spv::CapabilityFragmentShadingRateKHR, word);
            break;
        case SemanticKind::CullPrimitive: {
            const Id isCulled = builtIn(spv::BuiltInCullPrimitiveEXT, code_.boolType());
            if (!context_.options.isForLavapipe) {
                code_.store(isCulled, code_.isNonZero(word));
                break;
            }
            // Lavapipe mishandles a computed bool here.
            code_.branch(
                code_.isNonZero(word), [&] { code_.store(isCulled, code_.boolean(true)); },
                [&] { code_.store(isCulled, code_.boolean(false)); });
            break;
        }
        default: break;
        }
    }

    void storeInteger(spv::BuiltIn which, spv::Capability capability, Id word) {
        code_.require(capability);
        store(builtIn(which, code_.uintType()), word);
    }

    /// All the elements of one kind make one array.
    void writeDistance(spv::BuiltIn which, spv::Capability capability, Id word) {
        uint32_t count = 0;
        uint32_t position = 0;
        for (const auto [id, other] : llvm::enumerate(context_.entry.signature(scalar_.kind))) {
            if (id == scalar_.element)
                position = count + scalar_.row * other.cols + scalar_.col;
            if (other.kind == element_.kind && other.stream == 0)
                count += other.rows * other.cols;
        }
        code_.require(capability);
        storeInArray(which, code_.floatType(), count, position, word);
    }

    Context& context_;
    Emitter& code_;
    SignatureScalar scalar_;
    const dxil::SignatureElement& element_;
    uint32_t extent_;
    Id index_;
};

Id boundedIndex(Context& context, SignatureScalar scalar, Id index) {
    const uint32_t extent = extentOf(context.entry, scalar.kind);
    return extent ? context.code.atMost(index, extent - 1) : 0;
}

bool mayDrawPoints(const Context& context) {
    if (context.isStage(Stage::Geometry))
        return context.entry.geometry.topology == dxil::OutputTopology::PointList;
    if (context.isStage(Stage::Domain))
        return context.options.previous && context.options.previous->tessellation.output == dxil::TessOutput::Point;
    return context.isStage(Stage::Vertex) && context.options.mayDrawPoints;
}

}  // namespace

void declareOutputs(Context& context) {
    const auto declare = [&](SignatureKind kind) {
        // Linking a scalar goes over its signature.
        for (const SignatureScalar scalar : scalarsOf(context.entry, kind))
            if (context.spend(context.entry.signature(kind).size()))
                Output(context, scalar, 0).variable();
    };
    declare(SignatureKind::Output);
    if (context.isStage(Stage::Hull) || context.isStage(Stage::Mesh))
        declare(SignatureKind::PatchConstant);
}

void writeOutput(Context& context, SignatureScalar scalar, Id index, Id word) {
    // Vulkan wants to see a control point's own ID as the index.
    Output(context, scalar, context.isStage(Stage::Hull) ? index : boundedIndex(context, scalar, index)).write(word);
}

void holdMeshPosition(Context& context, SignatureScalar scalar, Id vertex, Id word) {
    std::optional<Context::HeldPosition>& held = context.heldPosition;
    if (held && (held->vertex != vertex || held->element != scalar.element))
        storeHeldPosition(context);
    if (!held)
        held = Context::HeldPosition{.element = scalar.element, .vertex = vertex};
    held->words[scalar.col % 4] = word;
}

void storeHeldPosition(Context& context) {
    if (!context.heldPosition)
        return;
    const Context::HeldPosition held = *context.heldPosition;
    context.heldPosition.reset();
    SignatureScalar scalar = {.kind = SignatureKind::Output, .element = held.element};
    if (!llvm::is_contained(held.words, 0U)) {
        Output(context, scalar, boundedIndex(context, scalar, held.vertex)).writePosition(held.words);
        return;
    }
    for (; scalar.col < held.words.size(); ++scalar.col)
        if (const Id word = held.words[scalar.col])
            writeOutput(context, scalar, held.vertex, word);
}

Id readOutput(Context& context, SignatureScalar scalar, Id index) {
    Output output(context, scalar, boundedIndex(context, scalar, index));
    const Id variable = output.variable();
    return variable ? context.code.load(output.select(variable)) : context.code.u32(0);
}

void finishVertex(Context& context) {
    Emitter& code = context.code;
    if (!isRasterized(context.entry, context.options))
        return;
    if (mayDrawPoints(context)) {
        if (!context.isStage(Stage::Vertex))
            context.state.features.insert(Feature::ShaderTessellationAndGeometryPointSize);
        code.store(context.builtIn(spv::BuiltInPointSize, spv::StorageClassOutput, code.floatType()), code.f32(1));
    }
    if (context.outputsScaledByW.empty())
        return;
    const Id position =
        context.builtIn(spv::BuiltInPosition, spv::StorageClassOutput, code.vectorType(code.floatType(), 4));
    const Id w = code.extract(code.load(position), 3);
    for (const Id output : context.outputsScaledByW)
        code.store(output, code.apply(spv::OpFMul, {code.load(output), w}));
}

Id meshVertexCount(Context& context) {
    return context.privateWord(VariableKind::MeshVertexCount, "VertexCount");
}

void finishMeshVertices(Context& context) {
    if (context.outputsScaledByW.empty())
        return;
    Emitter& code = context.code;
    waitForGroup(context);
    const uint32_t extent = extentOf(context.entry, SignatureKind::Output);
    const auto [x, y, z] = context.entry.threads;
    const uint32_t threads = std::max(x * y * z, 1U);
    const Id count = code.atMost(code.load(meshVertexCount(context)), extent);
    const Id thread = context.loadBuiltIn(spv::BuiltInLocalInvocationIndex, code.uintType());
    code.forEachIndex(llvm::divideCeil(extent, threads), [&](Id round) {
        const Id vertex = code.add(thread, code.times(round, threads));
        code.branch(code.isBelow(vertex, count), [&] {
            const Id w = code.load(heldOutput(context, kHeldW, vertex));
            for (const Id output : context.outputsScaledByW) {
                const Id scaled = code.apply(spv::OpFMul, {code.load(heldOutput(context, output, vertex)), w});
                code.store(code.element(output, {vertex}), scaled);
            }
        });
    });
}

}  // namespace dxlens::spirv
