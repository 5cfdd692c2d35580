#pragma once

#include "core/cpu/draw/shape.h"
#include "core/cpu/draw/stage.h"

// What a pixel shader reads (D3D11.3 16.3 to 16.5). A pixel has one sample, so that and its centroid are its centre.
namespace dxlens::cpu::graphics {

/// The pixels in one wave, which may come from many shapes.
struct Fragments {
    /// Consecutive lanes from one shape.
    struct Run {
        const Shape* shape = nullptr;
        uint32_t first = 0;
        uint32_t end = 0;
        std::array<uint32_t, 3> vertices{};  ///< a point or a line repeats its first
    };
    const Batch* batch = nullptr;
    std::vector<Run> runs;
    PerLane<ScreenPoint> centres{};
    /// The members of `Weights`, by lane.
    std::array<PerLane<float>, 2> perspective{};
    std::array<PerLane<float>, 2> linear{};
    PerLane<float> w{};

    void computeWeights();
};

class PixelInputs {
public:
    /// A mesh shader is linked by semantic, and any other `producer` by register.
    PixelInputs(const dxil::EntryPoint& producer, const dxil::EntryPoint& pixel);

    /// Runs LoadInput, an Eval op or AttributeAtVertex.
    void load(Wave& wave, const Call& call, const Fragments& fragments) const;

    /// Where one scalar comes from.
    struct Link {
        enum class Kind : uint8_t {
            Missing,
            Zero,
            Interpolated,
            LeadingVertex,
            Primitive,
            Position,
            Barycentric,
            PrimitiveId,
            IsFrontFace,
        };
        Kind kind = Kind::Missing;
        uint32_t word = 0;  ///< of a record, or the component of a system value
        bool hasPerspective = true;
    };

private:
    const dxil::Signature& elements_;
    std::vector<std::vector<Link>> links_;  ///< by element, and then by row and column
};

}  // namespace dxlens::cpu::graphics
