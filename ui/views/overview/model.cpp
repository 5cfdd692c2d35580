#include "ui/views/overview/model.h"

#include "core/container/small_parts.h"
#include "core/dxil/buffer_packing.h"
#include "core/dxil/handles.h"
#include "core/dxil/opcodes.h"

#include <map>

namespace dxlens::ui::overview {
namespace {

using container::HashStatus;

constexpr size_t kMostNamedUsers = 8;

std::string versionText(dxil::Version version) {
    return text("{}.{}", version.major, version.minor);
}

Card stageCard(const dxil::Shader& shader, const dxil::EntryPoint* entry) {
    Explanation explanation = {"Stage", {{"Profile", shader.profile()}}};
    std::vector<Fact>& facts = explanation.facts;
    if (entry) {
        facts.push_back({"Entry point", text("{} ({})", entry->name, nameOf(entry->stage))});
        const auto addUnlessZero = [&](const char* label, uint32_t number) {
            if (number > 0)
                facts.push_back({label, std::to_string(number)});
        };
        const dxil::TessellationState& tessellation = entry->tessellation;
        if (tessellation.domain != dxil::TessDomain::Undefined)
            facts.push_back({"Domain", std::string(nameOf(tessellation.domain))});
        if (entry->stage == dxil::Stage::Hull)
            facts.push_back(
                {"Tessellation", text("{}, {}", nameOf(tessellation.partitioning), nameOf(tessellation.output))});
        addUnlessZero("Input points", tessellation.inputControlPoints);
        addUnlessZero("Output points", tessellation.outputControlPoints);
        addUnlessZero("Most vertices", entry->geometry.maxVertices + entry->mesh.maxVertices);
        addUnlessZero("Most primitives", entry->mesh.maxPrimitives);
        addUnlessZero("Payload bytes", entry->payloadBytes);
        addUnlessZero("Attribute bytes", entry->attributeBytes);
        addUnlessZero("Wave size", entry->waveSize.min);
    }
    explanation.reasons = {
        "The profile that the shader was compiled for names its stage, and its attributes give the rest."};
    return {"Stage", std::string(nameOf(shader.stage)), explanation};
}

Card modelCard(const dxil::Shader& shader) {
    if (!shader.hasShaderModel())
        return {"Shader model", "none", {"Shader model", {}, {"This listing states no shader model."}}};
    const bool isValidated = shader.validatorVersion != dxil::Version{};
    return {"Shader model",
            versionText(shader.shaderModel),
            {text("Shader model {}", versionText(shader.shaderModel)),
             {{"DXIL", versionText(shader.dxilVersion)},
              {"Validator", isValidated ? versionText(shader.validatorVersion) : "none"}},
             {"A device must report at least this shader model. The validator's version decides the formats of the "
              "container's parts."}}};
}

Card hashCard(const container::Container& container) {
    constexpr std::array kReasons = {
        "The code came without a container, so there is nothing to sign.",
        "Bytes 4 to 19 hold the right hash of the rest of the container, so D3D12 will accept it.",
        "The hash is all zeros, as the container never passed the validator. D3D12 refuses it outside developer mode; "
        "`dxlens patch none` writes a real hash if dxv accepts the code, and else the bypass hash.",
        "The hash does not fit the contents, so the container was changed or damaged after signing, and D3D12 will "
        "refuse it.",
        "Sixteen bytes of 01 say that no validator vouches for the code. D3D12 loads it from Agility SDK 1.615 on, and "
        "its debug layer then validates it. Older runtimes refuse it.",
        "Sixteen bytes of 02 mark a preview shader model. D3D12 loads it only in developer mode, with experimental "
        "shader models enabled.",
    };
    constexpr std::array kColors = {Role::DimText, Role::Success, Role::Warning,
                                    Role::Error,   Role::Warning, Role::Warning};
    const auto status = static_cast<size_t>(container.hash);
    Explanation explanation = {"Container hash", {{"Status", std::string(nameOf(container.hash))}}, {kReasons[status]}};
    if (container.hash != HashStatus::None)
        explanation.facts.push_back({"Computed", container::toHex(container::containerHash(container.bytes))});
    return {"Hash", std::string(nameOf(container.hash)), explanation, kColors[status]};
}

Card codeCard(const ir::Module& module) {
    constexpr size_t kMostKinds = 10;
    std::map<std::string_view, size_t> counts;
    size_t total = 0;
    for (const ir::FunctionId function : module.functions())
        for (const ir::ValueId id : module.instructions(function)) {
            const dxil::DxOp op = dxil::opcodeOf(module, id);
            ++counts[op == dxil::DxOp::None ? nameOf(module[id].op) : dxil::infoOf(op).name];
            ++total;
        }
    std::vector<std::pair<std::string_view, size_t>> kinds(counts.begin(), counts.end());
    std::ranges::stable_sort(kinds, std::greater(), &std::pair<std::string_view, size_t>::second);
    kinds.resize(std::min(kinds.size(), kMostKinds));
    Explanation explanation = {
        counted(total, "instruction"),
        {},
        {"These are the commonest DXIL instructions in the code. The driver compiles them further."}};
    for (const auto& [name, count] : kinds)
        explanation.facts.push_back({std::string(name), std::to_string(count)});
    return {"Instructions", std::to_string(total), explanation};
}

Card badInstructionsCard(const dxil::Shader& shader) {
    constexpr size_t kMostListed = 5;
    Explanation explanation = {counted(shader.badInstructions.size(), "bad instruction")};
    for (const dxil::BadInstruction& bad : llvm::ArrayRef(shader.badInstructions).take_front(kMostListed))
        explanation.reasons.push_back(text("The code has a bad call: {}.", bad.reason));
    explanation.reasons.emplace_back("The views leave such calls out.");
    return {"Bad calls", std::to_string(shader.badInstructions.size()), explanation,
            shader.obscuringInstruction() ? Role::Error : Role::Warning};
}

}  // namespace

Model buildModel(const dxil::Shader& shader, const dxil::EntryPoint* entry) {
    Model model = {.shader = &shader,
                   .cards = {stageCard(shader, entry), modelCard(shader), hashCard(shader.container)},
                   .features = container::featureNames(container::readFeatures(shader.container).value_or(0)),
                   .buffers = dxil::constantBuffers(shader),
                   .layouts = inspect::memoryLayouts(shader)};
    for (const auto [position, layout] : llvm::enumerate(model.layouts))
        if (layout.kind != inspect::MemoryLayout::Kind::Structured)
            layout.resource = shader.resources.size() + position;
    if (shader.form != dxil::Form::Legacy)
        model.cards.push_back(codeCard(shader.module));
    if (!shader.badInstructions.empty())
        model.cards.push_back(badInstructionsCard(shader));
    if (entry && entry->threads[0] > 0) {
        const auto [x, y, z] = entry->threads;
        model.cards.push_back({"Threads",
                               text("{}×{}×{}", x, y, z),
                               {"Thread group",
                                {{"Threads", std::to_string(uint64_t{x} * y * z)}},
                                {"From the [numthreads] attribute."}}});
    }

    uint64_t padding = 0;
    for (const dxil::ConstantBuffer& buffer : model.buffers)
        padding += dxil::paddingBytes(buffer);
    const std::string_view stage = nameOf(shader.stage);
    model.sentence = shader.isLibrary() ? text("A library of {}", counted(shader.entries.size(), "shader"))
                                        : text("{} {} shader", stage.starts_with('a') ? "An" : "A", stage);
    model.sentence += text(" with {}", counted(shader.resources.size(), "resource"));
    if (padding > 0)
        model.sentence += text("; its constant buffers hold {} of padding", counted(padding, "byte"));
    model.sentence += '.';
    return model;
}

Explanation explainResource(const dxil::Shader& shader, size_t position) {
    const dxil::Resource& resource = shader.resources[position];
    const dxil::ResourceShape& shape = resource.shape;
    Explanation explanation = {resource.displayName(), {{"Type", shape.hlslName()}, {"Binding", resource.binding()}}};
    if (resource.count != 1)
        explanation.facts.push_back(
            {"Count", resource.count == dxil::Resource::kUnbounded ? "unbounded" : std::to_string(resource.count)});
    if (shape.sizeBytes > 0)
        explanation.facts.push_back({"Size", counted(shape.sizeBytes, "byte")});
    if (shape.strideBytes > 0)
        explanation.facts.push_back({"Stride", counted(shape.strideBytes, "byte")});
    if (shape.hasCounter)
        explanation.facts.push_back({"Counter", "yes"});
    std::vector<std::string> users;
    for (const dxil::EntryPoint& entry : shader.entries)
        if (llvm::is_contained(dxil::resourcesUsedBy(shader, dxil::functionsOf(shader, entry)), position))
            users.push_back(entry.name);
    if (const size_t count = users.size(); count > kMostNamedUsers) {
        users.resize(kMostNamedUsers);
        users.back() = text("{} more", count - kMostNamedUsers + 1);
    }
    if (shader.form != dxil::Form::Legacy)
        explanation.facts.push_back({"Used by", users.empty() ? "no entry point" : listed(users)});
    explanation.reasons.push_back(
        resource.lowerBound == dxil::Resource::kUnassigned
            ? "It has no register yet: a library may leave that to the linker."
            : text("A root signature must bind {}, in a parameter that this stage can see.", resource.binding()));
    if (resource.name.empty())
        explanation.reasons.emplace_back("Its name was stripped with the reflection data (-Qstrip_reflect).");
    return explanation;
}

}  // namespace dxlens::ui::overview
