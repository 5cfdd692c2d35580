#include "core/gpu/launch.h"

#include "core/run/messages.h"
#include "core/run/unexamined.h"
#include <algorithm>
#include <llvm/ADT/STLExtras.h>

// Each view is a pass of its own, as on D3D12's first tier of view instancing. Unlike Vulkan's multiview, that works
// with every stage on every device.
namespace dxlens::gpu {
namespace {

using scenario::Draw;
using scenario::ScalarType;
using scenario::StageCode;

constexpr uint32_t kMaxTargets = 8;
constexpr uint32_t kMaxViewports = 16;
constexpr uint32_t kVectorBytes = 16;
constexpr float kFarthest = 1;
constexpr VkFormat kDepthFormat = VK_FORMAT_D32_SFLOAT;

VkFormat vectorFormatOf(ScalarType type) {
    return type == ScalarType::F32   ? VK_FORMAT_R32G32B32A32_SFLOAT
           : type == ScalarType::I32 ? VK_FORMAT_R32G32B32A32_SINT
                                     : VK_FORMAT_R32G32B32A32_UINT;
}

VkPrimitiveTopology topologyOf(scenario::Topology topology) {
    constexpr VkPrimitiveTopology kTopologies[] = {VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
                                                   VK_PRIMITIVE_TOPOLOGY_LINE_LIST,
                                                   VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
                                                   VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY,
                                                   VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY,
                                                   VK_PRIMITIVE_TOPOLOGY_PATCH_LIST};
    return kTopologies[static_cast<size_t>(topology)];
}

VkPipelineColorBlendAttachmentState blendingOf(scenario::Blend blend, VkColorComponentFlags channels) {
    using enum scenario::Blend;
    const VkBlendOp operation = blend == Max ? VK_BLEND_OP_MAX : VK_BLEND_OP_ADD;
    const VkBlendFactor kept =
        blend == Alpha || blend == Premultiplied ? VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA : VK_BLEND_FACTOR_ONE;
    return {.blendEnable = blend != None,
            .srcColorBlendFactor = blend == Alpha ? VK_BLEND_FACTOR_SRC_ALPHA : VK_BLEND_FACTOR_ONE,
            .dstColorBlendFactor = kept,
            .colorBlendOp = operation,
            .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
            .dstAlphaBlendFactor = kept,
            .alphaBlendOp = operation,
            .colorWriteMask = channels};
}

bool drawsLines(const Draw& work, std::span<const StageCode> stages) {
    bool isLine = work.topology == scenario::Topology::Lines || work.topology == scenario::Topology::LinesAdjacent;
    for (const StageCode& stage : stages) {
        const dxil::EntryPoint& entry = *stage.entry;
        if (entry.stage == dxil::Stage::Hull)
            isLine = entry.tessellation.output == dxil::TessOutput::Line;
        else if (entry.stage == dxil::Stage::Geometry)
            isLine = entry.geometry.topology == dxil::OutputTopology::LineStrip;
        else if (entry.stage == dxil::Stage::Mesh)
            isLine = entry.mesh.topology == dxil::MeshTopology::Line;
    }
    return isLine;
}

/// An attachment with the layers of all views.
struct Target {
    ScalarType type = ScalarType::F32;
    /// Those that the pixel shader has. Vulkan would leave the others undefined, and they stay zero.
    VkColorComponentFlags channels = 0;
    Image image;
    std::vector<Owned<VkImageView>> views;  ///< one for each view; empty if the target is not used

    bool isUsed() const { return !views.empty(); }
    VkFormat format() const { return isUsed() ? image.shape.format : VK_FORMAT_UNDEFINED; }

    VkRenderingAttachmentInfo attachment(uint32_t view, VkClearValue clear) const {
        return {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                .imageView = isUsed() ? views[view].get() : VK_NULL_HANDLE,
                .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                .clearValue = clear};
    }
};

class Drawing {
public:
    Drawing(Launch& launch, const Draw& work) : launch_(launch), device_(launch.device()), work_(work) {}

    Expected<run::RunResult> run() {
        DXLENS_ASSIGN(const std::vector<StageCode> stages, scenario::graphicsStages(launch_.program().shaders));
        device_.enter(run::Phase::Translating);
        for (size_t index = 0; index < stages.size(); ++index) {
            DXLENS_TRY(
                launch_.addStage(stages[index], {.previous = index > 0 ? stages[index - 1].entry : nullptr,
                                                 .next = index + 1 < stages.size() ? stages[index + 1].entry : nullptr,
                                                 .mayDrawPoints = work_.topology == scenario::Topology::Points,
                                                 .targetLayers = work_.layers,
                                                 .viewports = viewportCount()}));
        }
        const Features& features = device_.features();
        DXLENS_TRY(requireLimits(features, demandsOf(features, work_)));
        if (work_.groups)
            DXLENS_TRY(requireLimits(features, demandsOfGroups(features, stages.front().entry->stage, *work_.groups)));
        addCaveats(stages);
        device_.enter(run::Phase::Uploading);
        DXLENS_TRY(launch_.seal());
        DXLENS_TRY(createTargets(stages.back().entry->outputs()));
        DXLENS_TRY(uploadVertices());
        device_.enter(run::Phase::Compiling);
        DXLENS_ASSIGN(const Owned<VkPipeline> pipeline, createPipeline());
        if (device_.compilesOnly()) {
            DXLENS_TRY(device_.handOver(pipeline.get(), launch_.stages()));
            return run::RunResult();
        }
        device_.enter(run::Phase::Running);
        DXLENS_TRY(launch_.execute(
            VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline.get(), [&](VkCommandBuffer commands, Launch::Take take) {
                for (uint32_t view = 0; view < (take == Launch::Take::Timed ? work_.views : 1); ++view)
                    drawView(commands, view, take);
            }));
        DXLENS_ASSIGN(run::RunResult result, readTargets());
        return launch_.finish(std::move(result));
    }

private:
    uint32_t viewportCount() const { return std::min(device_.limits().maxViewports, kMaxViewports); }

    void addCaveats(std::span<const StageCode> stages) {
        if (drawsLines(work_, stages) && !device_.features().lines.bresenhamLines)
            launch_.addCaveat("The device lacks bresenhamLines, so lines may cover other pixels than in D3D12.");
        for (std::string& caveat : run::unexaminedOutputs(work_, *stages.back().entry))
            launch_.addCaveat(std::move(caveat));
    }

    Expected<Target> createTarget(ScalarType type, bool isDepth) const {
        Target target{.type = type};
        const ImageShape shape{.format = isDepth ? kDepthFormat : vectorFormatOf(type),
                               .texelBytes = isDepth ? bytesOf(type) : kVectorBytes,
                               .extent = {work_.target[0], work_.target[1], 1},
                               .usage = isDepth ? VkImageUsageFlags{VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT}
                                                : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                               .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                               .layers = work_.views * work_.layers};
        DXLENS_ASSIGN(target.image, createImage(device_, shape));
        for (uint32_t view = 0; view < work_.views; ++view) {
            DXLENS_ASSIGN(target.views.emplace_back(),
                          createLayerView(device_, target.image, view * work_.layers, work_.layers));
        }
        return target;
    }

    Error createTargets(const dxil::Signature& outputs) {
        if (work_.blend != scenario::Blend::None && (featuresOf(device_, vectorFormatOf(ScalarType::F32)) &
                                                     VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BLEND_BIT) == 0)
            return run::shortfallFailure(text("{} cannot blend targets of 32-bit floats", device_.name()));
        for (const dxil::SignatureElement& element : outputs) {
            for (const uint32_t index : element.indices) {
                if (element.kind != dxil::SemanticKind::Target || index >= kMaxTargets)
                    continue;
                colours_.resize(std::max<size_t>(colours_.size(), index + 1));
                DXLENS_ASSIGN(colours_[index], createTarget(scenario::wordTypeOf(element.type), false));
                colours_[index].channels = (1U << element.cols) - 1;
            }
        }
        if (work_.testsDepth) {
            DXLENS_ASSIGN(depth_, createTarget(ScalarType::F32, true));
        }
        return Error::success();
    }

    Error uploadVertices() {
        for (const scenario::VertexData::Stream& stream : launch_.program().vertices.streams) {
            if (stream.location >= device_.limits().maxVertexInputAttributes)
                return run::shortfallFailure(text("the vertex shader reads row {}, and {} has {} vertex attributes",
                                                  stream.location, device_.name(),
                                                  device_.limits().maxVertexInputAttributes));
            const uint32_t binding = countOf(vertexBuffers_);
            bindings_.push_back({binding, kVectorBytes,
                                 stream.isPerInstance ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX});
            attributes_.push_back({stream.location, binding, vectorFormatOf(stream.values.type), 0});
            const Bytes bytes = stream.values.bytes;
            DXLENS_ASSIGN(vertexBuffers_.emplace_back(),
                          createBuffer(device_, bytes.size(), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, bytes));
        }
        if (const std::vector<uint32_t>& indices = launch_.program().vertices.indices; !indices.empty()) {
            const Bytes bytes = bytesOfItems(indices);
            DXLENS_ASSIGN(indexBuffer_, createBuffer(device_, bytes.size(), VK_BUFFER_USAGE_INDEX_BUFFER_BIT, bytes));
        }
        return Error::success();
    }

    VkRect2D area() const { return {{0, 0}, {work_.target[0], work_.target[1]}}; }

    Expected<Owned<VkPipeline>> createPipeline() const {
        const VkPipelineVertexInputStateCreateInfo input{.sType =
                                                             VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                         .vertexBindingDescriptionCount = countOf(bindings_),
                                                         .pVertexBindingDescriptions = bindings_.data(),
                                                         .vertexAttributeDescriptionCount = countOf(attributes_),
                                                         .pVertexAttributeDescriptions = attributes_.data()};
        const VkPipelineInputAssemblyStateCreateInfo assembly{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
            .topology = topologyOf(work_.topology)};
        const VkPipelineTessellationStateCreateInfo tessellation{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
            .patchControlPoints = work_.controlPoints};
        // A negative height gives D3D's upward y. Every viewport that a shader can choose is the same.
        const auto width = static_cast<float>(work_.target[0]);
        const auto height = static_cast<float>(work_.target[1]);
        const std::vector<VkViewport> viewports(
            viewportCount(), {.y = height, .width = width, .height = -height, .maxDepth = kFarthest});
        const std::vector<VkRect2D> scissors(viewports.size(), area());
        const VkPipelineViewportStateCreateInfo viewport{.sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                         .viewportCount = countOf(viewports),
                                                         .pViewports = viewports.data(),
                                                         .scissorCount = countOf(scissors),
                                                         .pScissors = scissors.data()};
        // D3D's lines follow the diamond-exit rule, and Vulkan's are rectangles unless asked.
        const VkPipelineRasterizationLineStateCreateInfoEXT lines{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT,
            .lineRasterizationMode = VK_LINE_RASTERIZATION_MODE_BRESENHAM_EXT};
        const VkPipelineRasterizationStateCreateInfo rasterization{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
            .pNext = device_.features().lines.bresenhamLines ? &lines : nullptr,
            .cullMode = work_.cull == scenario::Cull::None   ? VK_CULL_MODE_NONE
                        : work_.cull == scenario::Cull::Back ? VK_CULL_MODE_BACK_BIT
                                                             : VK_CULL_MODE_FRONT_BIT,
            .frontFace = VK_FRONT_FACE_CLOCKWISE,
            .lineWidth = 1};
        const VkPipelineMultisampleStateCreateInfo multisample{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
            .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
        const VkPipelineDepthStencilStateCreateInfo depth{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
            .depthTestEnable = work_.testsDepth,
            .depthWriteEnable = work_.testsDepth,
            .depthCompareOp = VK_COMPARE_OP_LESS_OR_EQUAL};
        std::vector<VkPipelineColorBlendAttachmentState> writes;
        for (const Target& target : colours_)
            writes.push_back(
                blendingOf(target.isUsed() && target.type == ScalarType::F32 ? work_.blend : scenario::Blend::None,
                           target.channels));
        const VkPipelineColorBlendStateCreateInfo blend{.sType =
                                                            VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                        .attachmentCount = countOf(writes),
                                                        .pAttachments = writes.data()};
        const auto formats =
            llvm::to_vector(llvm::map_range(colours_, [](const Target& target) { return target.format(); }));
        const VkPipelineRenderingCreateInfo rendering{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                      .colorAttachmentCount = countOf(formats),
                                                      .pColorAttachmentFormats = formats.data(),
                                                      .depthAttachmentFormat = depth_.format()};
        const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                                .pNext = &rendering,
                                                .flags = device_.pipelineFlags(),
                                                .stageCount = countOf(launch_.stages()),
                                                .pStages = launch_.stages().data(),
                                                .pVertexInputState = work_.groups ? nullptr : &input,
                                                .pInputAssemblyState = work_.groups ? nullptr : &assembly,
                                                .pTessellationState =
                                                    work_.controlPoints != 0 ? &tessellation : nullptr,
                                                .pViewportState = &viewport,
                                                .pRasterizationState = &rasterization,
                                                .pMultisampleState = &multisample,
                                                .pDepthStencilState = &depth,
                                                .pColorBlendState = &blend,
                                                .layout = launch_.layout()};
        VkPipeline handle = VK_NULL_HANDLE;
        DXLENS_TRY(check(vkCreateGraphicsPipelines(device_.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &handle),
                         "compile the pipeline"));
        return Owned<VkPipeline>(device_.handle(), handle, vkDestroyPipeline);
    }

    void drawPrimitives(VkCommandBuffer commands, Launch::Take take) const {
        const auto amount = [&](uint32_t all, uint32_t least = 1) {
            return take == Launch::Take::Timed ? all : std::min(all, least);
        };
        if (const std::optional<scenario::Extent>& groups = work_.groups)
            DXLENS_VK(device_, vkCmdDrawMeshTasksEXT)(commands, amount((*groups)[0]), amount((*groups)[1]),
                                                      amount((*groups)[2]));
        else if (indexBuffer_)
            vkCmdDrawIndexed(commands, amount(launch_.program().vertices.count, work_.verticesPerPrimitive()),
                             amount(work_.instances), 0, 0, 0);
        else
            vkCmdDraw(commands, amount(launch_.program().vertices.count, work_.verticesPerPrimitive()),
                      amount(work_.instances), 0, 0);
    }

    void drawView(VkCommandBuffer commands, uint32_t view, Launch::Take take) const {
        if (view > 0)
            fullBarrier(commands);
        launch_.constants().view = view;
        launch_.pushConstants(commands);
        std::vector<VkRenderingAttachmentInfo> colours;
        for (const Target& target : colours_)
            colours.push_back(target.attachment(view, {}));
        const VkRenderingAttachmentInfo depth = depth_.attachment(view, {.depthStencil = {kFarthest, 0}});
        const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                   .renderArea = area(),
                                   .layerCount = work_.layers,
                                   .colorAttachmentCount = countOf(colours),
                                   .pColorAttachments = colours.data(),
                                   .pDepthAttachment = &depth};
        vkCmdBeginRendering(commands, &info);
        for (uint32_t binding = 0; binding < vertexBuffers_.size(); ++binding) {
            VkBuffer buffer = vertexBuffers_[binding].handle.get();
            const VkDeviceSize start = 0;
            vkCmdBindVertexBuffers(commands, binding, 1, &buffer, &start);
        }
        if (indexBuffer_)
            vkCmdBindIndexBuffer(commands, indexBuffer_->handle.get(), 0, VK_INDEX_TYPE_UINT32);
        drawPrimitives(commands, take);
        vkCmdEndRendering(commands);
    }

    Error read(const Target& target, std::string name, uint32_t channels, run::RunResult& result) const {
        if (!target.isUsed())
            return Error::success();
        DXLENS_ASSIGN(ByteBuffer texels, readImage(device_, target.image));
        result.outputs.push_back(
            {.name = std::move(name),
             .values = {target.type, std::move(texels)},
             .image = run::ImageSize{work_.target[0], work_.target[1], target.image.shape.layers, channels},
             .isWritten = true});
        run::Output& output = result.outputs.back();
        for (size_t index = 0; index < output.values.size() && !output.hasChanged; ++index)
            output.hasChanged = scenario::toDouble(output.values.at(index)) != (&target == &depth_ ? kFarthest : 0);
        return Error::success();
    }

    Expected<run::RunResult> readTargets() const {
        run::RunResult result;
        for (size_t index = 0; index < colours_.size(); ++index)
            DXLENS_TRY(read(colours_[index], text("{}{}", scenario::kTargetPrefix, index), 4, result));
        DXLENS_TRY(read(depth_, std::string(scenario::kDepthTarget), 1, result));
        return result;
    }

    Launch& launch_;
    const Device& device_;
    const Draw& work_;
    std::vector<Target> colours_;
    Target depth_;
    std::vector<Buffer> vertexBuffers_;
    std::optional<Buffer> indexBuffer_;
    std::vector<VkVertexInputBindingDescription> bindings_;
    std::vector<VkVertexInputAttributeDescription> attributes_;
};

}  // namespace

Expected<run::RunResult> draw(Launch& launch, const Draw& work) {
    return Drawing(launch, work).run();
}

}  // namespace dxlens::gpu
