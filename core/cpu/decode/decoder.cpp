#include "core/cpu/decode/decoder.h"

#include "core/cpu/decode/frame.h"
#include "core/cpu/observer.h"
#include "core/scenario/checks.h"

namespace dxlens::cpu::decode {
namespace {

constexpr uint32_t kMaxRowsOfCode = 1 << 19;
constexpr size_t kMaxSteps = 1 << 21;
constexpr uint32_t kMaxThreads = 1024;

Expected<uint32_t> lanesFor(const dxil::WaveSize& wanted, uint32_t chosen) {
    const uint32_t most = std::max(wanted.min, wanted.max);
    if (wanted.min == 0)
        return chosen != 0 ? chosen : kDefaultLanes;
    const uint32_t lanes =
        chosen != 0 ? chosen : std::clamp(wanted.preferred != 0 ? wanted.preferred : kDefaultLanes, wanted.min, most);
    if (lanes < std::max(wanted.min, kMinLanes) || lanes > std::min(most, kMaxLanes) || !std::has_single_bit(lanes))
        return failure("it asks for waves of {}{}, and cannot have {} lanes; leave out --wave", wanted.min,
                       most > wanted.min ? text(" to {}", most) : "", lanes);
    return lanes;
}

}  // namespace

Unit::Unit(Launch& launch, Code& code, const CompileOptions& options)
    : launch(launch), code(code), options(options),
      watchesInstructions(launch.options().observer &&
                          launch.options().observer->watchesInstructions(code.stage.entry->stage)),
      writer(code, !watchesInstructions && !launch.options().sanitizes), signatures(options.signatures) {}

bool Unit::hasFailed() {
    if (code.rowCount > kMaxRowsOfCode || code.steps.size() > kMaxSteps)
        refuse("with its calls inlined it has more than {} values, which is too many to run", kMaxRowsOfCode);
    return !refusal.empty();
}

Operand Unit::addVariable(Variable variable, llvm::ArrayRef<uint8_t> initial) {
    const auto padded = static_cast<uint32_t>(llvm::alignTo(variable.bytes, 8));
    if (variable.bytes > Types::kMaxBytes ||
        std::max<size_t>(code.laneImage.size(), code.sharedBytes) + padded > Types::kMaxBytes) {
        refuse("its variables have more than {} bytes, which is too many for a shader", Types::kMaxBytes);
    } else if (variable.kind == Variable::Kind::Shared) {
        variable.offset = std::exchange(code.sharedBytes, code.sharedBytes + padded);
    } else if (variable.kind == Variable::Kind::Constant) {
        variable.initial = initial;
        variable.initial.resize(variable.bytes);
    } else {
        variable.offset = static_cast<uint32_t>(code.laneImage.size());
        llvm::append_range(code.laneImage, initial);
        code.laneImage.resize(variable.offset + padded);
        const bool isUndefined = initial.empty() && variable.kind != Variable::Kind::Parameter;
        code.laneMarks.resize(code.laneImage.size() / kBytesOfMark, isUndefined ? kNeverWritten : 0);
    }
    const uint32_t bytes = code.variables.emplace_back(std::move(variable)).bytes;
    return writer.constant({.rows = 2, .pointeeBytes = bytes}, {static_cast<uint32_t>(code.variables.size()), 0});
}

Expected<Code> decode(Launch& launch, scenario::StageCode stage, const CompileOptions& options) {
    const dxil::Shader& shader = *stage.shader;
    const ir::Module& module = shader.module;
    const ir::FunctionId function = options.function ? options.function : stage.entry->function;
    if (!function)
        return failure("it has no DXIL code to run");
    DXLENS_TRY(dxil::requireKnownCode(shader, "run"));
    if (const auto [x, y, z] = stage.entry->threads; std::max({x, y, z}) > kMaxThreads || x * y * z > kMaxThreads)
        return failure("a group has {} × {} × {} threads, and D3D12 allows {}", x, y, z, kMaxThreads);

    Code code{.stage = stage, .isPatchPhase = static_cast<bool>(options.function), .shapes = {{.name = "A handle"}}};
    DXLENS_ASSIGN(code.lanes, lanesFor(stage.entry->waveSize, launch.options().waveSize));
    const ir::AttributeList& attributes = module[module[function].attributes];
    code.hasMinimumPrecision = !shader.has(dxil::ShaderFlag::NativeLowPrecision);
    code.usesQuads = code.waveOpsIncludeHelpers = attributes.find("waveops-include-helper-lanes") != nullptr;

    Unit unit(launch, code, options);
    code.announcesInstructions = unit.watchesInstructions;
    DXLENS_ASSIGN(const rootsig::RootSignature signature, scenario::embeddedRootSignature(shader));
    unit.signatures.push_back(&signature);
    const ir::Attribute* denormals = attributes.find("fp32-denorm-mode");
    unit.writer.flushesDenormals = denormals && denormals->value == "ftz";

    llvm::SmallVector<Operand> arguments;
    for (const ir::ValueId argument : module[function].arguments) {
        if (!module.typeOf(argument).isPointer())
            return failure("the parameters of {} are not those of a {} shader", stage.entry->name,
                           nameOf(stage.entry->stage));
        arguments.push_back(unit.addVariable({.kind = Variable::Kind::Parameter,
                                              .name = arguments.empty() ? "the payload" : "the attributes",
                                              .declaration = {&shader, argument},
                                              .bytes = unit.typesOf(shader)[module[argument].type].pointeeBytes},
                                             {}));
        code.parameters.push_back(static_cast<uint32_t>(code.variables.size()));
    }
    Frame(unit, shader, function).decode(arguments, true);
    if (unit.hasFailed())
        return failure("{}", unit.refusal);
    // Only a derivative in a branch looks at a lane that is not active.
    if (!code.usesQuads || code.blocks.size() == 1)
        code.masked.clear();
    return code;
}

}  // namespace dxlens::cpu::decode
