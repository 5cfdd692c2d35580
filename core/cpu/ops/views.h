#pragma once

#include "core/cpu/launch.h"
#include "core/cpu/ops/ops.h"

// What the operations on buffers and textures have in common.
namespace dxlens::cpu {

/// A descriptor that fits the way in which it is read, and the lanes that use it.
struct View {
    const Descriptor& descriptor;
    const HandleShape& handle;
    LaneMask lanes;

    const dxil::ResourceShape& shape() const { return handle.shape; }
    Storage& storage() const { return *descriptor.storage; }
    uint8_t* bytes() const { return storage().values.bytes.data() + descriptor.offset; }
    bool isUav() const { return shape().resourceClass == dxil::ResourceClass::Uav; }

    /// Each takes `count` bytes at `offset`, which must lie inside, and keeps the ledger of a UAV.
    void read(Wave& wave, uint32_t lane, size_t offset, void* target, uint32_t count) const;
    void write(Wave& wave, uint32_t lane, size_t offset, const void* source, uint32_t count,
               Use use = Use::Write) const;
    /// Runs an atomic call on what lies at `offset`, and gives the lane its result.
    void update(Wave& wave, const Call& call, uint32_t lane, size_t offset) const;
};

/// Visits each descriptor that the handle has in `lanes`. One that is null or does not fit is a fault instead.
void forEachView(Wave& wave, const Operand& handle, LaneMask lanes, llvm::function_ref<void(const View&)> visit);

/// Zeros, and for the status of a load, that all is mapped.
void clearResult(Wave& wave, const Call& call);
/// Raises the fault of the values that a store's lanes have marked. `mask` has a bit for each that is stored.
void checkStored(Wave& wave, LaneMask lanes, llvm::ArrayRef<Operand> values, uint32_t mask);

/// The same for what chooses a texture's level or sample. An infinite one only means the first or the last.
void checkLevel(Wave& wave, const Call& call);

/// Four components of 32 bits, each a float or an integer.
using Texel = std::array<uint32_t, 4>;

/// How the elements of a texture or a typed buffer are stored (D3D11.3 3.2).
class TexelFormat {
public:
    /// `isFloat` says how the shader takes them, and so whether narrow integers are normalized.
    TexelFormat(const View& view, bool isFloat);

    uint32_t bytes() const { return components_ * componentBytes_; }
    uint32_t components() const { return components_; }
    bool isNormalized() const { return isFloat_ && componentBytes_ < 4 && type_ != scenario::ScalarType::F16; }
    /// A component that the format lacks is 0, or 1 for alpha.
    Texel decode(const uint8_t* bytes) const;
    void encode(const Texel& texel, uint8_t* bytes) const;

private:
    scenario::ScalarType type_;
    uint32_t components_ = 4;
    uint32_t componentBytes_ = 4;
    bool isFloat_;
};

void giveTexel(Wave& wave, const Call& call, uint32_t lane, const Texel& texel);
/// The four values of a store.
Texel texelIn(const Wave& wave, const Call& call, uint32_t lane, const dxil::ResourceShape& shape);
/// An operand of 16 bits as one of 32.
uint32_t widenedWord(const Wave& wave, const Operand& value, uint32_t lane, bool isSigned);
/// The reverse.
uint32_t narrowedWord(const Operand& type, uint32_t word);

}  // namespace dxlens::cpu
