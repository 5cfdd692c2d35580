#include "app/cli/commands.h"
#include "core/project/store.h"
#include "core/spirv/translate.h"
#include "core/support/files.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::cli {
namespace {

using BindingType = spirv::BindingRequest::Type;

std::string describeBinding(size_t binding, const spirv::BindingRequest& request) {
    constexpr std::string_view kTypes[] = {
        "sampled image", "storage image",  "sampler",       "storage image for atomics",
        "depth image",   "uniform buffer", "storage buffer"};
    return text("set {}, binding {}: descriptor {} as a {}\n", spirv::kOwnBindingSet, binding, request.descriptor,
                kTypes[static_cast<size_t>(request.type)]);
}

std::string describe(const spirv::Translation& translation) {
    std::vector<std::string> features;
    for (const spirv::Feature feature : translation.features)
        features.emplace_back(nameOf(feature));
    std::string report = text("needs Vulkan 1.3{}{}\n", features.empty() ? "" : " with ", listed(features));
    for (const auto& [resource, source] : translation.resources)
        report += text("descriptor {}: {} {} ({})\n", source.range.first, resource->shape.hlslName(), resource->name,
                       resource->binding());
    return report;
}

class SpirvCommand final : public Command {
public:
    void declare(Options& options) override {
        options.add("FILE", path_, "A compiled shader or library", Options::kRequired);
        options.add("-o,--output", outputPath_, "The SPIR-V file to write", Options::kRequired);
        options.add("--entry", entryName_, "Translate only this entry point of a library");
        options.add("--library", libraryPaths_, "A library that defines functions which FILE calls; may be repeated");
        options.flag("--multiview", usesMultiview_, "Take SV_ViewID from Vulkan's multiview, not from a push constant");
        options.flag("--bindings", usesBindings_,
                     "Give ordinary Vulkan bindings to the resources that need no index; the code is much faster");
        options.footer("Prints the device features that the module needs, and the descriptor of each resource.");
    }

    Expected<ExitStatus> run() override {
        std::vector<std::string> inputs = libraryPaths_;
        inputs.push_back(path_);
        DXLENS_TRY(refuseInputAsOutput(outputPath_, inputs));
        project::Store store;
        DXLENS_ASSIGN(const dxil::ShaderPtr shader, store.file(path_)->onlyShader());
        if (!libraryPaths_.empty() && !shader->isLibrary())
            return failure("--library has no effect, because {} is no library; leave it out", path_);
        if (usesMultiview_ && !shader->has(dxil::ShaderFlag::ViewId))
            return failure("--multiview has no effect, because {} does not read SV_ViewID; leave it out", path_);
        spirv::Options options = {.usesMultiview = usesMultiview_};
        if (usesBindings_)
            options.bind = [&](const spirv::BindingRequest& request) { return bind(request); };
        for (const std::string& path : libraryPaths_) {
            DXLENS_ASSIGN(options.libraries.emplace_back(), store.file(path)->onlyShader());
        }
        DXLENS_ASSIGN(const spirv::Translation translation, translate(*shader, options));
        const auto* bytes = reinterpret_cast<const uint8_t*>(translation.words.data());
        DXLENS_TRY(writeFile(outputPath_, Bytes(bytes, translation.words.size() * sizeof(uint32_t))));
        print(text("{}: {}, {}", outputPath_, counted(translation.words.size(), "word"), describe(translation)));
        for (const auto [binding, request] : llvm::enumerate(bindings_))
            print(describeBinding(binding, request));
        return ExitStatus::Fine;
    }

private:
    std::optional<uint32_t> bind(const spirv::BindingRequest& request) {
        if (request.type == BindingType::TypedBuffer)  // only its descriptor will tell its format
            return std::nullopt;
        if (!llvm::is_contained(bindings_, request))
            bindings_.push_back(request);
        return llvm::find(bindings_, request) - bindings_.begin();
    }

    Expected<spirv::Translation> translate(const dxil::Shader& shader, const spirv::Options& options) const {
        if (entryName_.empty())
            return spirv::translate(shader, options);
        if (const dxil::EntryPoint* entry = shader.findEntry(entryName_))
            return spirv::translate(shader, *entry, options);
        return failure("{}: there is no entry point {}; `dxlens inspect` lists them", path_, entryName_);
    }

    std::string path_;
    std::string outputPath_;
    std::string entryName_;
    std::vector<std::string> libraryPaths_;
    bool usesMultiview_ = false;
    bool usesBindings_ = false;
    std::vector<spirv::BindingRequest> bindings_;
};

}  // namespace

std::unique_ptr<Command> makeSpirvCommand() {
    return std::make_unique<SpirvCommand>();
}

}  // namespace dxlens::cli
