#include "core/signature/input_layout.h"

#include "core/signature/wording.h"
#include "core/support/text.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>
#include <map>

namespace dxlens::signature {
namespace {

constexpr size_t kMaxInputElements = 32;
constexpr uint32_t kSlotCount = 32;
constexpr uint64_t kMaxVertexBytes = 2048;

/// What the input assembler turns a format into.
enum class Delivered : uint8_t { Float, Signed, Unsigned };

struct VertexFormat {
    uint32_t bytes = 0;
    Delivered type = Delivered::Float;
};

struct Channels {
    std::string_view name;
    uint32_t bytes;
    std::string_view suffixes;
};

constexpr std::string_view kWideSuffixes = "FLOAT UINT SINT";
constexpr std::string_view kHalfSuffixes = "FLOAT UINT SINT UNORM SNORM";
constexpr std::string_view kByteSuffixes = "UINT SINT UNORM SNORM";

constexpr Channels kChannels[] = {
    {"R32G32B32A32", 16, kWideSuffixes},
    {"R32G32B32", 12, kWideSuffixes},
    {"R32G32", 8, kWideSuffixes},
    {"R32", 4, kWideSuffixes},
    {"R16G16B16A16", 8, kHalfSuffixes},
    {"R16G16", 4, kHalfSuffixes},
    {"R16", 2, kHalfSuffixes},
    {"R8G8B8A8", 4, kByteSuffixes},
    {"R8G8", 2, kByteSuffixes},
    {"R8", 1, kByteSuffixes},
    {"R10G10B10A2", 4, "UNORM UINT"},
    {"R11G11B10", 4, "FLOAT"},
    {"B8G8R8A8", 4, "UNORM"},
    {"B8G8R8X8", 4, "UNORM"},
    {"B5G6R5", 2, "UNORM"},
    {"B5G5R5A1", 2, "UNORM"},
    {"B4G4R4A4", 2, "UNORM"},
};

std::optional<VertexFormat> findVertexFormat(llvm::StringRef name) {
    name.consume_front_insensitive("DXGI_FORMAT_");
    const std::string upper = name.upper();
    const auto [channels, suffix] = llvm::StringRef(upper).split('_');
    const Delivered type = suffix == "UINT"   ? Delivered::Unsigned
                           : suffix == "SINT" ? Delivered::Signed
                                              : Delivered::Float;
    for (const Channels& known : kChannels)
        if (llvm::StringRef(known.name) == channels && llvm::is_contained(llvm::split(known.suffixes, ' '), suffix))
            return VertexFormat{known.bytes, type};
    return std::nullopt;
}

Delivered expectedBy(dxil::ComponentType type) {
    if (dxil::isFloat(type))
        return Delivered::Float;
    return type == dxil::ComponentType::I32 || type == dxil::ComponentType::I16 ? Delivered::Signed
                                                                                : Delivered::Unsigned;
}

class LayoutChecker {
public:
    explicit LayoutChecker(const dxil::Shader& shader) : shader_(shader) {}

    std::vector<Finding> check(std::span<const InputElement> layout) {
        if (layout.size() > kMaxInputElements)
            report("input-count", {}, text("The input layout has {} elements.", layout.size()),
                   text("Keep it within {}.", kMaxInputElements));
        for (const InputElement& element : layout) {
            const std::string name = text("{}{}", element.semantic, element.index);
            checkSemantic(element, name);
            checkSlot(element, name);
            checkBytes(element, name);
        }
        for (const dxil::SignatureElement& input : shader_.entry().inputs())
            for (uint32_t row = 0; row < input.rows && input.kind == dxil::SemanticKind::Arbitrary; ++row)
                checkInput(input, row);
        return std::move(findings_);
    }

private:
    struct Slot {
        const InputElement* first = nullptr;
        uint64_t end = 0;
    };

    Finding& report(std::string rule, const std::string& subject, std::string message, std::string fix) {
        return findings_.emplace_back(Finding{.rule = std::move(rule),
                                              .file = shader_.path,
                                              .message = std::move(message),
                                              .fix = std::move(fix),
                                              .subject = subject});
    }

    void checkSemantic(const InputElement& element, const std::string& name) {
        if (!element.semantic.empty() && llvm::isDigit(element.semantic.back()))
            report("input-semantic-digit", element.semantic,
                   text("The input layout's semantic name {} ends in a digit.", element.semantic),
                   "Put the number into the element's index.");
        if (!elements_.try_emplace({llvm::StringRef(element.semantic).upper(), element.index}, &element).second)
            report("input-duplicate", name, text("The input layout has {} twice.", name),
                   "Remove one, or give it another index.");
    }

    void checkSlot(const InputElement& element, const std::string& name) {
        if (element.slot >= kSlotCount)
            report("input-slot", name, text("{} comes from input slot {}.", name, element.slot),
                   text("Use a slot from 0 to {}.", kSlotCount - 1));
        if (!element.isPerInstance && element.stepRate != 0)
            report("input-step-rate", name,
                   text("{} is per vertex, but has a step rate of {}.", name, element.stepRate),
                   "Set the step rate to 0, or make the element per instance.");
        const InputElement*& first = slots_[element.slot].first;
        if (!first)
            first = &element;
        if (first->isPerInstance != element.isPerInstance ||
            (element.isPerInstance && first->stepRate != element.stepRate))
            report("input-slot-class", name,
                   text("{} and {}{} share slot {}, but do not advance at the same rate.", name, first->semantic,
                        first->index, element.slot),
                   "Give each rate a slot of its own.");
    }

    void checkBytes(const InputElement& element, const std::string& name) {
        const std::optional<VertexFormat> format = findVertexFormat(element.format);
        if (!format) {
            report("input-format", name,
                   text("{} has the format '{}', which is no vertex format.", name, element.format),
                   "Use a typed DXGI format such as R32G32B32_FLOAT or R8G8B8A8_UNORM.");
            return;
        }
        const uint32_t alignment = std::min(format->bytes, 4U);
        uint64_t& end = slots_[element.slot].end;
        const uint64_t offset = element.offset ? *element.offset : llvm::alignTo(end, alignment);
        end = offset + format->bytes;
        if (offset % alignment != 0 || end > kMaxVertexBytes)
            report("input-alignment", name, text("{} lies at byte {} of its vertex.", name, offset),
                   text("Use a multiple of {}, and keep the vertex within {} bytes.", alignment, kMaxVertexBytes));
    }

    void checkInput(const dxil::SignatureElement& input, uint32_t row) {
        const std::string name = rowName(input, row);
        const std::string type = rowTypeName(input, shader_.has(dxil::ShaderFlag::NativeLowPrecision));
        const auto found = elements_.find({llvm::StringRef(input.semantic).upper(), input.indices[row]});
        if (found == elements_.end()) {
            report("input-missing", name, text("The vertex shader takes {}, which the input layout lacks.", name),
                   text("Add an element for this {}, or remove the input: even an unread one needs it.", type));
            return;
        }
        const std::optional<VertexFormat> format = findVertexFormat(found->second->format);
        if (format && format->type != expectedBy(input.type))
            report("input-type", name,
                   text("{} is {} in the input layout but {} in the vertex shader, which gets the bits unconverted.",
                        name, found->second->format, type),
                   "Use a FLOAT, UNORM or SNORM format for a float, SINT for an int and UINT for a uint.")
                .severity = Severity::Warning;
    }

    const dxil::Shader& shader_;
    std::vector<Finding> findings_;
    std::map<std::pair<std::string, uint32_t>, const InputElement*> elements_;
    std::map<uint32_t, Slot> slots_;
};

}  // namespace

std::vector<Finding> checkInputLayout(const dxil::Shader& vertexShader, std::span<const InputElement> layout) {
    return LayoutChecker(vertexShader).check(layout);
}

}  // namespace dxlens::signature
