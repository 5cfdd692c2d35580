#include "core/scenario/formats.h"

#include "core/scenario/checks.h"
#include "core/scenario/spelling.h"

#include <llvm/ADT/StringExtras.h>

namespace dxlens::scenario {
namespace {

using dxil::ComponentType;

bool hasWideElements(const dxil::ResourceShape& shape, const Usage& usage) {
    return usage.isWide || usage.hasWideAtomics || dxil::bitWidth(shape.elementType) == 64;
}

/// The types that a typed buffer may have. Those of 32 bits can stand for each other's bits.
std::vector<ScalarType> fittingTypes(const dxil::ResourceShape& shape, const Usage& usage) {
    using enum ScalarType;
    const ComponentType type = shape.elementType;
    if (hasWideElements(shape, usage))
        return {F64, I64, U64, F32, I32, U32, Mixed};
    if (usage.hasAtomics)
        return {I32, U32, F32, Mixed};
    if (type == ComponentType::UNormF16 || type == ComponentType::UNormF32)
        return {U8, U16, F16, F32, Mixed};
    if (type == ComponentType::SNormF16 || type == ComponentType::SNormF32)
        return {I16, F16, F32, Mixed};
    std::vector<ScalarType> types = {F32, I32, U32, Mixed};
    if (dxil::isFloat(type))
        types.push_back(F16);
    // An integer that is stored would be clamped to a range of the other sign.
    const bool takesAnySign = dxil::isFloat(type) || shape.resourceClass != dxil::ResourceClass::Uav;
    if (takesAnySign || wordTypeOf(type) == I32)
        types.push_back(I16);
    if (takesAnySign || wordTypeOf(type) == U32)
        types.insert(types.end(), {U16, U8});
    const bool hasPairsOfWords = !dxil::isFloat(type) && dxil::bitWidth(type) == 32 && shape.componentCount % 2 == 0;
    if (usage.mayBeWide || hasPairsOfWords)
        types.insert(types.end(), {F64, I64, U64});
    return types;
}

std::string_view spellingOf(ScalarType type) {
    return spelling::kTypes[static_cast<size_t>(type)];
}

class CaveatWriter {
public:
    explicit CaveatWriter(const Scenario& scenario) : scenario_(scenario) {}

    /// Without an index, the shader may take any entry of the heap.
    void examine(const dxil::ResourceShape& shape, const Usage& usage, std::optional<uint32_t> index) {
        std::set<std::string> names;
        for (const auto [position, view] : llvm::enumerate(scenario_.heap))
            if (!index || *index == position)
                names.insert(view.resource);
        std::vector<std::string> misfits;
        std::vector<std::string> widened;
        for (const std::string& name : names) {
            const auto* texture = scenario_.find<Texture>(name);
            if (texture && kindOf(texture->dimension) == shape.kind &&
                llvm::errorToBool(checkFormat(name, *texture, shape, usage)))
                misfits.push_back(name);
            const auto* buffer = scenario_.find<Buffer>(name);
            if (!buffer || shape.kind != dxil::ResourceKind::TypedBuffer)
                continue;
            if (llvm::errorToBool(checkFormat(name, *buffer, shape, usage)))
                misfits.push_back(name);
            else if (usage.mayBeWide && bytesOf(buffer->data.type) == 8)
                widened.push_back(name);
        }
        if (!misfits.empty())
            caveats_.insert(
                text("{} does not fit the format of {}, and whether the shader takes it from there was not checked.",
                     shape.hlslName(), someOf(misfits)));
        if (!widened.empty())
            caveats_.insert(text("DXIL does not tell whether {} from the heap has 64-bit components; it was taken to, "
                                 "because of the type of {}.",
                                 shape.hlslName(), someOf(widened)));
    }

    std::vector<std::string> take() const { return {caveats_.begin(), caveats_.end()}; }

private:
    static std::string someOf(std::vector<std::string> names) {
        constexpr size_t kMostNames = 4;
        if (const size_t count = names.size(); count > kMostNames) {
            names.resize(kMostNames - 1);
            names.push_back(text("{} others", count - names.size()));
        }
        return listed(names);
    }

    const Scenario& scenario_;
    std::set<std::string> caveats_;
};

}  // namespace

Error checkFormat(const std::string& name, const Texture& texture, const dxil::ResourceShape& shape,
                  const Usage& usage) {
    const bool isR64 = texture.format == Format::R64U;
    if (usage.hasWideAtomics && !isR64)
        return failure("it has 64-bit atomics; give '{}' the format r64u", name);
    const bool holdsFloats = isFloat(scalarOf(texture.format)) || texture.format == Format::Rgba8Unorm;
    if (holdsFloats != dxil::isFloat(shape.elementType))
        return failure("'{}' holds {}; change its format", name, holdsFloats ? "floats" : "integers");
    const uint32_t texelBytes = channelsOf(texture.format) * bytesOf(scalarOf(texture.format));
    if (usage.isWide && !holdsFloats && texelBytes < 8 * std::min(shape.componentCount, 2U))
        return failure("it has 64-bit components; give '{}' the format {}", name,
                       shape.componentCount == 1 ? "r64u" : "rgba32u");
    if (hasWideElements(shape, usage))
        return Error::success();
    if (usage.hasAtomics && (channelsOf(texture.format) != 1 || isR64))
        return failure("it has 32-bit atomics; give '{}' a format of one 32-bit channel", name);
    if (isR64 && shape.componentCount == 1 && !usage.mayBeWide)
        return failure("it has one component of 32 bits, and '{}' has 64; change its format", name);
    return Error::success();
}

Error checkFormat(const std::string& name, const Buffer& buffer, const dxil::ResourceShape& shape, const Usage& usage) {
    const std::vector<ScalarType> types = fittingTypes(shape, usage);
    if (llvm::is_contained(types, buffer.data.type))
        return Error::success();
    std::vector<std::string_view> choices;
    for (const ScalarType type : types)
        choices.push_back(spellingOf(type));
    return failure("D3D12 has no format {} on {}; give '{}' one of the types {}",
                   hasWideElements(shape, usage) ? "for 64-bit components"
                   : usage.hasAtomics            ? "for atomics"
                                                 : "for that",
                   spellingOf(buffer.data.type), name, llvm::join(choices, ", "));
}

uint32_t typedElementBytes(const Buffer& buffer, const dxil::ResourceShape& shape, const Usage& usage) {
    const uint32_t stored = bytesOf(buffer.data.type);
    return shape.componentCount * (hasWideElements(shape, usage) ? 8 : usage.mayBeWide ? stored : std::min(stored, 4U));
}

std::vector<std::string> formatCaveats(const Scenario& scenario, const dxil::Shader& shader) {
    if (scenario.heap.empty())
        return {};
    const ShaderUsage usage = usageOf(shader);
    CaveatWriter writer(scenario);
    for (const auto& [use, known] : usage.heap)
        writer.examine(use.shape, known, use.index);
    // An array of a library that nothing binds comes from a record's descriptor table.
    for (const auto [resource, known] : llvm::zip(shader.resources, usage.resources))
        if (shader.isLibrary() && resource.count != 1 && bindingsOf(scenario, resource).empty())
            writer.examine(resource.shape, known, std::nullopt);
    return writer.take();
}

}  // namespace dxlens::scenario
