#include "core/debug/trace.h"
#include "core/dxil/debug_module.h"
#include "core/dxil/load.h"

#include <cmath>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::debug {
namespace {

using dxil::Stage;

struct StageForm {
    Stage stage;
    size_t least;
    size_t most;
    std::string_view numbers;
};

constexpr StageForm kForms[] = {{Stage::Compute, 1, 3, "the thread's X,Y,Z"},
                                {Stage::Mesh, 1, 3, "the thread's X,Y,Z"},
                                {Stage::Amplification, 1, 3, "the thread's X,Y,Z"},
                                {Stage::Node, 1, 3, "the thread's X,Y,Z"},
                                {Stage::Vertex, 1, 2, "VERTEX or VERTEX,INSTANCE"},
                                {Stage::Geometry, 1, 1, "PRIMITIVE"},
                                {Stage::Hull, 1, 2, "PATCH,CONTROL POINT"},
                                {Stage::Domain, 3, 3, "PATCH,U,V"},
                                {Stage::Pixel, 2, 3, "X,Y or X,Y,LAYER, and #N for its Nth fragment"},
                                {Stage::RayGeneration, 1, 3, "the ray's X,Y,Z"}};

}  // namespace

std::string_view stageWordOf(Stage stage) {
    return dxil::isRayTracing(stage) ? "ray" : dxil::nameOf(stage);
}

std::string Target::label() const {
    return text("{} {}{}", stageWordOf(stage),
                llvm::join(llvm::map_range(at,
                                           [](double number) {
                                               return number == std::floor(number) ? text("{:.0f}", number)
                                                                                   : text("{:g}", number);
                                           }),
                           ","),
                fragment == 0 ? "" : text("#{}", fragment));
}

Expected<Target> parseTarget(std::string_view stage, std::string_view at) {
    // A fault's report names the shader that a ray was in.
    for (const Stage own :
         {Stage::RayGeneration, Stage::Intersection, Stage::AnyHit, Stage::ClosestHit, Stage::Miss, Stage::Callable})
        if (equalsIgnoringCase(dxil::nameOf(own), stage))
            stage = stageWordOf(own);
    const auto* form = llvm::find_if(
        kForms, [&](const StageForm& known) { return equalsIgnoringCase(stageWordOf(known.stage), stage); });
    if (form == std::end(kForms)) {
        std::vector<std::string> words;
        for (const StageForm& known : kForms)
            words.emplace_back(stageWordOf(known.stage));
        return failure("--stage takes {}, not '{}'", listed(words, "or"), stage);
    }
    Target target{form->stage};
    const auto [numbers, fragment] = llvm::StringRef(at).split('#');
    bool isWellFormed =
        numbers == llvm::StringRef(at) ||
        (form->stage == Stage::Pixel && llvm::to_integer(fragment.trim(), target.fragment, 10) && target.fragment > 0);
    for (const llvm::StringRef part : llvm::split(numbers, ',')) {
        const bool isFraction = form->stage == Stage::Domain && !target.at.empty();
        double& number = target.at.emplace_back();
        isWellFormed = isWellFormed && !part.trim().getAsDouble(number) && number >= 0 &&
                       (isFraction ? number <= 1 : number == std::floor(number) && number <= UINT32_MAX);
    }
    if (!isWellFormed || target.at.size() < form->least || target.at.size() > form->most)
        return failure("for the stage {}, --at takes {}, not '{}'", stageWordOf(form->stage), form->numbers, at);
    return target;
}

dxil::ShaderPtr withDebugInformation(const dxil::ShaderPtr& shader) {
    auto module = llvm::expectedToOptional(dxil::findDebugModule(*shader)).value_or(std::nullopt);
    auto debug =
        module ? llvm::expectedToOptional(dxil::shaderFromModule(shader->path, std::move(*module))) : std::nullopt;
    if (!debug)
        return shader;
    // Debug information that describes other code would show values that the shader never has.
    const auto isDescribed = [&](ir::FunctionId function) {
        return !shader->module[function].isDefined() || dxil::hasSameCode(shader->module, function, debug->module);
    };
    if (!llvm::all_of(shader->module.functions(), isDescribed))
        return shader;
    debug->container = shader->container;
    return std::make_shared<const dxil::Shader>(std::move(*debug));
}

}  // namespace dxlens::debug
