#include "core/scenario/generate/contents.h"

#include "core/ir/data_layout.h"
#include "core/scenario/builtin/space.h"
#include "core/scenario/mentions.h"

#include <algorithm>
#include <bit>
#include <random>

namespace dxlens::scenario {
namespace {

using dxil::BufferMember;
using dxil::ResourceKind;

constexpr uint32_t kMaxBufferBytes = 1 << 18;
constexpr uint32_t kMaxConstantBytes = 1 << 16;
constexpr float kSide = kGeneratedSide;

ScalarType scalarOf(bool isReal, uint32_t bytes) {
    using enum ScalarType;
    return bytes == 2 ? (isReal ? F16 : U16) : bytes == 8 ? (isReal ? F64 : U64) : isReal ? F32 : U32;
}

/// The bytes of a buffer whose scalars may be of several types.
class Filler {
public:
    Filler(uint64_t bytes, uint32_t seed) : bytes_((bytes + 3) / 4 * 4), random_(seed) {}

    /// In sixty-fourths, which read well in a file. The standard's distributions differ between libraries.
    float fraction() { return static_cast<float>(16 + random_() % 48) / 64; }
    float index() { return static_cast<float>(random_() % kGeneratedIndices); }

    void put(uint64_t offset, ScalarType type, double value) {
        Values scalar = Values::zeros(type, 1);
        scalar.set(0, isFloat(type) ? value : std::round(std::abs(value)));
        if (offset + scalar.bytes.size() <= bytes_.size())
            std::ranges::copy(scalar.bytes, bytes_.data() + offset);
        (type == ScalarType::F32 ? hasFloats_ : hasOthers_) = true;
    }
    void putAny(uint64_t offset, ScalarType type) { put(offset, type, isFloat(type) ? fraction() : index()); }

    uint64_t size() const { return bytes_.size(); }
    Values take() {
        return {!hasOthers_ ? ScalarType::F32 : hasFloats_ ? ScalarType::Mixed : ScalarType::U32, std::move(bytes_)};
    }

private:
    ByteBuffer bytes_;
    std::mt19937 random_;
    bool hasFloats_ = false;
    bool hasOthers_ = false;
};

Matrix matrixFor(std::string_view name, const Camera& camera) {
    const bool projects = mentions(name, "proj clip mvp wvp");
    const bool views = mentions(name, "view camera world mvp wvp");
    if (mentions(name, "inv cliptoworld cliptoview projtoworld projectiontoworld viewtoworld cameratoworld")) {
        if (!projects)
            return mentions(name, "view camera") ? camera.inverseView() : kIdentity;
        return views ? multiply(camera.inverseView(), Camera::inverseProjection()) : Camera::inverseProjection();
    }
    if (projects)
        return views ? camera.viewProjection() : Camera::projection();
    return mentions(name, "view") ? camera.view() : kIdentity;
}

Float4 repeated(float value) {
    return {value, value, value, value};
}

Float4 floatsFor(const BufferMember& member, const Camera& camera, Filler& filler) {
    struct Guess {
        std::string_view words;
        uint32_t leastColumns;
        Float4 value;
    };
    const Guess guesses[] = {
        {"plane frustum", 4, {0, 0, 0, 1}},
        {"eye campos camerapos viewpos origin", 3, extended(camera.eye, 1)},
        {"forward", 3, extended(camera.forward(), 0)},
        {"right", 3, extended(camera.right() * 0.5F, 0)},
        {"up", 3, extended(camera.up() * 0.5F, 0)},
        {"tosun tolight", 3, extended(kTowardsSun, 0)},
        {"dir", 3, extended(kTowardsSun * -1, 0)},
        {"lightpos sunpos", 3, extended(kTowardsSun * 4, 1)},
        {"pos center centre", 3, {0, 0, 0, 1}},
        {"wind bias offset jitter density time cutoff", 1, repeated(0.01F)},
        {"inv rcp texel", 2, repeated(1 / kSide)},
        {"size resolution dimension viewport", 2, {kSide, kSide, 1 / kSide, 1 / kSide}},
        {"gloss shin", 1, repeated(32)},
        {"tess detail segment factor strands", 1, repeated(12)},
        {"distance far range power", 1, repeated(10)},
        {"intensity", 1, repeated(3)},
        {"scale exposure strength size sample", 1, repeated(1)},
    };
    for (const Guess& guess : guesses) {
        if (member.columns >= guess.leastColumns && mentions(member.name, guess.words))
            return guess.value;
    }
    return {filler.fraction(), filler.fraction(), filler.fraction(), 1};
}

float integerFor(const BufferMember& member, uint32_t elements, Filler& filler) {
    if (mentions(member.name, "width height") || (member.columns > 1 && mentions(member.name, "size resolution dim")))
        return kSide;
    if (mentions(member.name, "first base offset start frame eye"))
        return 0;
    if (mentions(member.name, "side"))
        return kGeneratedIndices;
    if (equalsIgnoringCase(member.name, "count") || mentions(member.name, "element item thread particle"))
        return static_cast<float>(elements);
    return 1 + std::floor(filler.index() / 2);
}

class ConstantWriter {
public:
    ConstantWriter(Filler& filler, const ResourceNeed& need, uint32_t elements)
        : filler_(filler), usage_(need.usage), camera_(need.camera), elements_(elements) {}

    void write(const BufferMember& member, uint64_t base) {
        const uint64_t start = base + member.offset;
        for (uint32_t unit = 0; unit < member.unitCount; ++unit) {
            const uint64_t offset = start + uint64_t{unit} * member.unitStride();
            if (offset >= filler_.size())
                return;
            for (const BufferMember& inner : member.members)
                write(inner, offset);
            if (member.isStruct())
                continue;
            const ScalarType type = scalarOf(dxil::isFloat(member.type), member.scalarBytes);
            const Float4 values = !isFloat(type)    ? repeated(integerFor(member, elements_, filler_))
                                  : member.rows > 1 ? matrixRegister(member, unit, start)
                                                    : floatsFor(member, camera_.ofView(unit), filler_);
            for (uint32_t component = 0; component < std::min(member.unitBytes / bytesOf(type), 4U); ++component)
                filler_.put(offset + component * bytesOf(type), type, values[component]);
        }
    }

private:
    /// The code, not the declaration, says whether registers hold rows: `mul` takes the matrix on either side.
    Float4 matrixRegister(const BufferMember& member, uint32_t unit, uint64_t start) const {
        const uint32_t registers = member.isRowMajor ? member.rows : member.columns;
        const Matrix matrix = matrixFor(member.name, camera_.ofView(unit / registers));
        const uint32_t line = unit % registers;
        const bool holdsRows = usage_.matrixRows.contains(start / dxil::kBufferRowBytes) ||
                               (!member.dimensions.empty() && usage_.matrixRows.contains(Usage::kAnyRegister));
        Float4 values{};
        // Three decimals are enough for a camera, and easier to edit. Adding 0 turns -0 into 0.
        for (size_t place = 0; place < values.size(); ++place)
            values[place] = std::round(1000 * (holdsRows ? matrix[line][place] : matrix[place][line])) / 1000 + 0.0F;
        return values;
    }

    Filler& filler_;
    const Usage& usage_;
    Camera camera_;
    uint32_t elements_;
};

Values constantsFor(const ResourceNeed& need, uint32_t seed, uint32_t elements) {
    Filler filler(std::min(need.resource.shape.sizeBytes, kMaxConstantBytes), seed);
    for (const BufferMember& variable : need.variables)
        ConstantWriter(filler, need, elements).write(variable, 0);
    // Without names, rows that are near those of an identity matrix serve most purposes.
    for (uint32_t word = 0; need.variables.empty() && word < filler.size() / 4; ++word) {
        if (need.usage.integerWords.contains(word))
            filler.put(4 * word, ScalarType::U32, 2);
        else
            filler.put(4 * word, ScalarType::F32, word % 4 == word / 4 % 4 ? 1 : filler.fraction() / 8);
    }
    return filler.take();
}

/// Fills one element of a structured buffer by its type in the IR, where a matrix is an array of float vectors.
void fillElement(const ir::Module& module, const ir::DataLayout& layout, ir::TypeId id, uint64_t offset,
                 Filler& filler) {
    const ir::Type& type = module[id];
    if (type.isScalar())
        filler.putAny(offset, scalarOf(type.isFloat(), type.bits / 8));
    const bool isMatrix = type.isArray() && (type.count == 3 || type.count == 4) && module[type.element].isVector() &&
                          module[type.element].count >= 3 && module.types.scalarOf(type.element).isFloat();
    for (uint64_t part = 0; part < std::min(type.partCount(), filler.size()); ++part) {
        const uint64_t start = offset + layout.offsetOf(id, part);
        if (start >= filler.size())
            return;
        const uint32_t bytes = isMatrix ? module.types.scalarOf(type.element).bits / 8 : 0;
        if (!isMatrix && layout.sizeOf(type.part(part)) > 0)
            fillElement(module, layout, type.part(part), start, filler);
        else if (isMatrix && part < module[type.element].count)
            filler.put(start + part * bytes, scalarOf(true, bytes), 1);
    }
}

/// None if the declaration does not have it.
ir::TypeId elementTypeOf(const ResourceNeed& need, const ir::DataLayout& layout) {
    const ir::Module& module = need.shader->module;
    if (!need.resource.symbol || need.resource.shape.kind != ResourceKind::StructuredBuffer)
        return {};
    ir::TypeId type = module.typeOf(need.resource.symbol).element;
    while (type && module[type].isArray())
        type = module[type].element;
    return type && layout.sizeOf(type) == need.resource.shape.strideBytes ? type : ir::TypeId();
}

Buffer bufferFor(const ResourceNeed& need, uint32_t seed, uint32_t elements) {
    const dxil::ResourceShape& shape = need.resource.shape;
    const bool isTyped = shape.kind == ResourceKind::TypedBuffer;
    const uint32_t scalarBytes = isTyped && (need.usage.isWide || dxil::bitWidth(shape.elementType) == 64) ? 8 : 4;
    const uint32_t stride = isTyped                                        ? scalarBytes * shape.componentCount
                            : shape.kind == ResourceKind::StructuredBuffer ? shape.strideBytes
                                                                           : 16;
    Filler filler(std::min<uint64_t>(uint64_t{stride} * elements, kMaxBufferBytes), seed);
    const ir::DataLayout layout(need.shader->module);
    const ir::TypeId element = elementTypeOf(need, layout);
    const bool isReal = isTyped                                        ? dxil::isFloat(shape.elementType)
                        : shape.kind == ResourceKind::StructuredBuffer ? !need.usage.readsIntegers
                                                                       : need.usage.isRead && !need.usage.readsIntegers;
    for (uint64_t offset = 0; offset < filler.size(); offset += element ? stride : scalarBytes) {
        if (element)
            fillElement(need.shader->module, layout, element, offset, filler);
        else
            filler.putAny(offset, scalarOf(isReal, scalarBytes));
    }
    Buffer buffer{filler.take()};
    if (shape.resourceClass == dxil::ResourceClass::Uav && !need.usage.isRead)
        std::ranges::fill(buffer.data.bytes, 0);
    if (shape.hasCounter)
        buffer.counter = need.usage.isRead ? elements : 0;
    return buffer;
}

Format formatFor(const ResourceNeed& need) {
    using enum dxil::ComponentType;
    const dxil::ResourceShape& shape = need.resource.shape;
    const bool isScalar = shape.componentCount == 1;
    if (need.usage.isWide)
        return isScalar ? Format::R64U : Format::Rgba32U;
    if (need.resource.usesAtomic64 || shape.elementType == U64 || shape.elementType == I64)
        return Format::R64U;
    if (wordTypeOf(shape.elementType) == ScalarType::I32)
        return isScalar ? Format::R32I : Format::Rgba32I;
    if (wordTypeOf(shape.elementType) == ScalarType::U32)
        return isScalar ? Format::R32U : Format::Rgba32U;
    if (isScalar || need.usage.isCompared)
        return Format::R32F;
    return shape.resourceClass == dxil::ResourceClass::Uav ? Format::Rgba32F : Format::Rgba8Unorm;
}

Pattern patternFor(const ResourceNeed& need, Dimension dimension) {
    const std::string& name = need.resource.name;
    if (need.resource.resourceClass() == dxil::ResourceClass::Uav)
        return Pattern::None;
    if (need.usage.isCompared || mentions(name, "shadow occlusion ao"))
        return Pattern::White;
    if (mentions(name, "normal bump"))
        return Pattern::Bumps;
    if (dimension >= Dimension::Cube || mentions(name, "sky env"))
        return Pattern::Sky;
    if (need.resource.shape.componentCount == 1)
        return Pattern::Hills;
    return mentions(name, "light noise rough surface") ? Pattern::Clouds : Pattern::Checker;
}

Texture textureFor(const ResourceNeed& need) {
    constexpr uint32_t kSmall = 64;
    // In the order of Dimension.
    constexpr Extent kSizes[] = {{kGeneratedSide, 1, 1},
                                 {kGeneratedSide, 1, 4},
                                 {kGeneratedSide, kGeneratedSide, 1},
                                 {kSmall, kSmall, kGeneratedIndices},
                                 {kSmall, kSmall, 1},
                                 {kSmall, kSmall, 4},
                                 {16, 16, 16},
                                 {kSmall, kSmall, 6},
                                 {kSmall, kSmall, 12}};
    Texture texture{.format = formatFor(need)};
    for (size_t dimension = 0; dimension < std::size(kSizes); ++dimension) {
        if (kindOf(static_cast<Dimension>(dimension)) == need.resource.shape.kind)
            texture.dimension = static_cast<Dimension>(dimension);
    }
    texture.size = kSizes[static_cast<size_t>(texture.dimension)];
    if (!texture.isMultisampled())
        texture.pattern = patternFor(need, texture.dimension);
    if (texture.pattern != Pattern::None)
        texture.mips = std::bit_width(texture.size[0]);
    return texture;
}

}  // namespace

Resource contentsFor(const ResourceNeed& need, uint32_t seed, uint32_t elements) {
    const dxil::ResourceShape& shape = need.resource.shape;
    if (shape.resourceClass == dxil::ResourceClass::Sampler) {
        return Sampler{.isLinear = !mentions(need.resource.name, "point nearest"),
                       .wraps = !mentions(need.resource.name, "clamp"),
                       .compare = shape.samplerKind == dxil::SamplerKind::Comparison ? std::optional(Compare::LessEqual)
                                                                                     : std::nullopt};
    }
    if (shape.resourceClass == dxil::ResourceClass::Cbv)
        return Buffer{constantsFor(need, seed, elements)};
    if (dxil::isTexture(shape.kind))
        return textureFor(need);
    return bufferFor(need, seed, elements);
}

}  // namespace dxlens::scenario
