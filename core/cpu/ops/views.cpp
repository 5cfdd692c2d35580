#include "core/cpu/ops/views.h"

#include "core/cpu/numbers.h"
#include "core/support/half.h"

#include "core/cpu/observer.h"
#include <cmath>
#include <cstring>

namespace dxlens::cpu {
namespace {

using dxil::OpRole;
using dxil::ResourceKind;
using scenario::ScalarType;

/// A view of an array, a cube or a single texture can be made of any of them.
uint32_t familyOf(ResourceKind kind) {
    switch (kind) {
    case ResourceKind::Texture1D:
    case ResourceKind::Texture1DArray: return 1;
    case ResourceKind::Texture3D: return 3;
    case ResourceKind::Texture2DMS:
    case ResourceKind::Texture2DMSArray: return 4;
    default: return 2;
    }
}

bool fits(const Descriptor& descriptor, const dxil::ResourceShape& shape) {
    if (shape.resourceClass == dxil::ResourceClass::Sampler)
        return descriptor.sampler != nullptr;
    if (shape.kind == ResourceKind::AccelerationStructure)
        return descriptor.scene != nullptr;
    if (!descriptor.storage)
        return false;
    const scenario::Texture* texture = descriptor.storage->texture;
    if (!texture || !dxil::isTexture(shape.kind))
        return !texture && !dxil::isTexture(shape.kind);
    const bool isCube = shape.kind == ResourceKind::TextureCube || shape.kind == ResourceKind::TextureCubeArray;
    return familyOf(kindOf(texture->dimension)) == familyOf(shape.kind) && (!isCube || texture->size[2] >= 6);
}

std::string misfitOf(const Descriptor& descriptor, const HandleShape& handle) {
    if (descriptor.isNull())
        return text(
            "{} has no descriptor at this index, which can hang a GPU; check the index, and what the heap or the "
            "table holds there.",
            handle.name);
    const std::string found = descriptor.storage   ? descriptor.storage->name
                              : descriptor.sampler ? "a sampler"
                                                   : "a scene";
    return text("{} is read as a {}, and the descriptor at this index is that of {}; check the index.", handle.name,
                handle.shape.hlslName(), found);
}

std::optional<Word> wordOf(const View& view) {
    if (view.shape().isRasterizerOrdered)
        return std::nullopt;
    return Word{view.storage().name, false, view.shape().isGloballyCoherent};
}

/// Only a UAV keeps the ledger, so two workers could meet unseen in what is also read through another view.
bool mayUse(Wave& wave, const View& view) {
    if (!view.descriptor.storage)
        return true;
    constexpr uint32_t kBoth = 3;
    const uint32_t own = view.isUav() ? 1 : 2;
    const std::atomic_ref<uint32_t> kinds(view.storage().viewKinds);
    const uint32_t seen = kinds.load(std::memory_order_relaxed);
    if (seen != kBoth && (seen == own || (kinds.fetch_or(own) | own) != kBoth))
        return true;
    if (wave.launch().isParallel())
        wave.launch().restartOnOneThread();
    else if (seen != kBoth && wave.isSanitized())
        wave.launch().addCaveat(text("{} is used through a UAV and through a read-only view, and races between the two "
                                     "were not looked for.",
                                     view.storage().name));
    return !wave.launch().isParallel();
}

float largestOf(ScalarType type) {
    return type == ScalarType::U8 ? 255 : type == ScalarType::U16 ? 65535 : 32767;
}

}  // namespace

void View::read(Wave& wave, uint32_t lane, size_t offset, void* target, uint32_t count) const {
    if (isUav()) {
        const std::optional<Word> word = wordOf(*this);
        const size_t start = descriptor.offset + offset;
        for (size_t cell = storage().cellAt(start); cell <= storage().cellAt(start + count - 1); ++cell)
            if (!storage().ledger.claim(wave, lane, cell, Use::Read, word && count >= 4 ? &*word : nullptr))
                return;
    }
    std::memcpy(target, bytes() + offset, count);
}

void View::write(Wave& wave, uint32_t lane, size_t offset, const void* source, uint32_t count, Use use) const {
    const size_t first = storage().cellAt(descriptor.offset + offset);
    const size_t last = storage().cellAt(descriptor.offset + offset + count - 1);
    for (size_t cell = first; cell <= last; ++cell)
        if (!storage().ledger.reserve(wave, cell, use))
            return;
    // The ledger cannot tell the parts of a word apart, nor the samples of a texel.
    if (wave.isSanitized() && count >= std::max(4U, storage().texelBytes) && count % 4 == 0) {
        const std::optional<Word> word = wordOf(*this);
        const bool changes = use == Use::Atomic || std::memcmp(bytes() + offset, source, count) != 0;
        for (size_t cell = first; cell <= last; ++cell)
            storage().ledger.note(wave, lane, cell, use, word ? &*word : nullptr, changes);
    }
    std::memcpy(bytes() + offset, source, count);
    if (Observer* observer = wave.launch().options().observer)
        observer->onWrite(wave, lane, storage().name, descriptor.offset + offset, count);
}

void View::update(Wave& wave, const Call& call, uint32_t lane, size_t offset) const {
    using ir::AtomicOp;
    // By DXIL's numbers.
    constexpr AtomicOp kOps[] = {AtomicOp::Add, AtomicOp::And,  AtomicOp::Or,   AtomicOp::Xor,     AtomicOp::Min,
                                 AtomicOp::Max, AtomicOp::UMin, AtomicOp::UMax, AtomicOp::Exchange};
    const uint32_t count = call.result.bits / 8;
    const size_t start = descriptor.offset + offset;
    for (size_t cell = storage().cellAt(start); cell <= storage().cellAt(start + count - 1); ++cell)
        if (!storage().ledger.reserve(wave, cell, Use::Atomic))
            return;
    uint64_t old = 0;
    std::memcpy(&old, bytes() + offset, count);
    uint64_t next = wave.bits(call[OpRole::Value], lane);
    if (!call.info->has(OpRole::Comparand))
        next =
            atomicResult(kOps[wave.word(call[OpRole::Operation], lane) % std::size(kOps)], old, next, call.result.bits);
    else if (old != wave.bits(call[OpRole::Comparand], lane))
        next = old;
    write(wave, lane, offset, &next, count, Use::Atomic);
    wave.setBits(call.result, lane, old);
    wave.hasAcquired = wave.hasAcquired || call.usedMembers != 0;
}

void forEachView(Wave& wave, const Operand& handle, LaneMask lanes, llvm::function_ref<void(const View&)> visit) {
    const HandleShape& shape = wave.code().shapes[handle.shape];
    const uint32_t* descriptors = wave.words(handle.row);
    while (lanes) {
        LaneMask alike = lanes;
        for (const uint32_t lane : handle.constant ? LaneMask() : lanes)
            if (descriptors[lane] != descriptors[lanes.first()])
                alike = alike.without(LaneMask::only(lane));
        const Descriptor& descriptor = wave.descriptor(handle, lanes.first());
        if (!fits(descriptor, shape.shape))
            for (const uint32_t lane : alike)
                wave.raise(run::FaultKind::Descriptor, lane, [&] { return misfitOf(descriptor, shape); });
        else if (const View view = {descriptor, shape, alike}; mayUse(wave, view))
            visit(view);
        lanes = lanes.without(alike);
    }
}

void makeHandle(Wave& wave, const Step& step) {
    const ResourceBinding& binding = wave.code().bindings[step.detail];
    const Operand index{.row = step.inputs[0], .rows = 1};
    wave.check(index, Sink::Address);
    const LaneMask live = wave.live();
    for (const uint32_t lane : wave.active()) {
        const uint32_t element = wave.word(index, lane);
        wave.words(step.result)[lane] = binding.isLocal ? wave.host().localDescriptor(wave, binding, element, lane)
                                        : element < binding.range.count ? binding.range.first + element
                                                                        : 0;
        if (!wave.isSanitized() || binding.isNonUniform || !live.has(lane) || element == wave.word(index, live.first()))
            continue;
        wave.raise(run::FaultKind::NonUniformIndex, lane, [&] {
            return text(
                "Lanes of one wave index {} with {} and with {}, and a GPU may use one of them for all; wrap the "
                "index in NonUniformResourceIndex().",
                binding.resource ? binding.resource->displayName() : "the heap", wave.word(index, live.first()),
                element);
        });
    }
}

void clearResult(Wave& wave, const Call& call) {
    std::fill_n(wave.words(call.result.row), size_t{call.result.rows} * wave.laneCount(), 0);
    if (call.info->result.starts_with("Ret"))
        wave.fill(call.result.row + call.result.rows - 1, 1);
}

void checkStored(Wave& wave, LaneMask lanes, llvm::ArrayRef<Operand> values, uint32_t mask) {
    for (const uint32_t lane : wave.isSanitized() ? lanes : LaneMask()) {
        Mark mark = 0;
        for (const auto [index, value] : llvm::enumerate(values))
            if ((mask >> index & 1) != 0)
                for (Row row = value.row; row < value.row + value.rows; row += value.rowsEach())
                    mark = either(mark, wave.marks(row)[lane]);
        wave.report(mark, Sink::Output, lane);
    }
}

TexelFormat::TexelFormat(const View& view, bool isFloat) : type_(view.storage().values.type), isFloat_(isFloat) {
    const dxil::ResourceShape& shape = view.shape();
    const bool holdsPairs = bytesOf(type_) == 8;
    if (const scenario::Texture* texture = view.storage().texture) {
        components_ = channelsOf(texture->format) * (holdsPairs ? 2 : 1);
    } else if (shape.kind != ResourceKind::TBuffer) {
        const bool isWide = view.handle.isWide || (view.handle.mayBeWide && holdsPairs);
        components_ = shape.componentCount == 0 ? 4 : std::min(shape.componentCount * (isWide ? 2 : 1), 4U);
    }
    const bool isInWords = holdsPairs || shape.kind == ResourceKind::TBuffer || view.handle.isWide;
    componentBytes_ = isInWords ? 4 : bytesOf(type_);
}

Texel TexelFormat::decode(const uint8_t* bytes) const {
    Texel texel = {0, 0, 0, isFloat_ ? bitsOf(1) : 1};
    for (size_t index = 0; index < components_; ++index) {
        if (componentBytes_ == 4) {
            std::memcpy(&texel[index], bytes + 4 * index, 4);
            continue;
        }
        const uint16_t stored = componentBytes_ == 1 ? bytes[index] : bytes[2 * index] | bytes[2 * index + 1] << 8;
        const int32_t integer = type_ == ScalarType::I16 ? static_cast<int16_t>(stored) : stored;
        texel[index] = type_ == ScalarType::F16 ? bitsOf(fromHalf(stored))
                       : isFloat_ ? bitsOf(std::max(static_cast<float>(integer) / largestOf(type_), -1.0F))
                                  : static_cast<uint32_t>(integer);
    }
    return texel;
}

void TexelFormat::encode(const Texel& texel, uint8_t* bytes) const {
    const bool isSigned = type_ == ScalarType::I16;
    for (size_t index = 0; index < components_; ++index) {
        uint32_t stored = texel[index];
        const float number = asFloat(stored);
        if (componentBytes_ == 4) {
            std::memcpy(bytes + 4 * index, &stored, 4);
            continue;
        }
        if (type_ == ScalarType::F16)
            stored = toHalfTowardsZero(number);
        else if (isFloat_)
            stored =
                std::isnan(number) ? 0 : std::lround(std::clamp(number, isSigned ? -1.0F : 0, 1.0F) * largestOf(type_));
        else if (isSigned)
            stored = std::clamp(static_cast<int32_t>(stored), -0x8000, 0x7FFF);
        else
            stored = std::min(stored, static_cast<uint32_t>(largestOf(type_)));
        std::memcpy(bytes + componentBytes_ * index, &stored, componentBytes_);
    }
}

void checkLevel(Wave& wave, const Call& call) {
    for (const OpRole role :
         {OpRole::Level, OpRole::Sample, OpRole::Bias, OpRole::Clamp, OpRole::GradientX, OpRole::GradientY}) {
        if (!wave.isSanitized() || !call.info->has(role))
            continue;
        for (const Operand& operand : call.range(role, role == OpRole::GradientX || role == OpRole::GradientY ? 3 : 1))
            for (const uint32_t lane : operand.isUndefined ? LaneMask() : wave.live())
                if (!operand.isFloat || !std::isinf(wave.number(operand, lane)))
                    wave.report(wave.mark(operand, lane), Sink::Address, lane);
    }
}

uint32_t widenedWord(const Wave& wave, const Operand& value, uint32_t lane, bool isSigned) {
    const uint32_t word = wave.word(value, lane);
    if (value.bits != 16)
        return word;
    return value.isFloat ? bitsOf(fromHalf(word)) : isSigned ? static_cast<uint32_t>(static_cast<int16_t>(word)) : word;
}

uint32_t narrowedWord(const Operand& type, uint32_t word) {
    return type.bits >= 32 ? word : type.isFloat ? toHalf(asFloat(word)) : word & ((1U << type.bits) - 1);
}

void giveTexel(Wave& wave, const Call& call, uint32_t lane, const Texel& texel) {
    for (uint32_t index = 0; index < texel.size(); ++index)
        wave.words(call.result.row + index)[lane] = narrowedWord(call.result, texel[index]);
}

Texel texelIn(const Wave& wave, const Call& call, uint32_t lane, const dxil::ResourceShape& shape) {
    const bool isSigned =
        shape.elementType == dxil::ComponentType::I16 || shape.elementType == dxil::ComponentType::I32;
    Texel texel;
    for (size_t index = 0; index < texel.size(); ++index)
        texel[index] = widenedWord(wave, call[call.info->positionOf(OpRole::Value) + index], lane, isSigned);
    return texel;
}

}  // namespace dxlens::cpu
