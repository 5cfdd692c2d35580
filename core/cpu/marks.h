#pragma once

#include <cstdint>

namespace dxlens::cpu {

/// What the sanitizer knows about one word: 0, or why it is suspect and at which instruction that began. A mark holds
/// for the whole run, so whoever moves a value between stages or lanes copies its mark along.
using Mark = uint32_t;

enum class MarkKind : uint8_t {
    NonFinite,      ///< the value is NaN or infinite
    FromNonFinite,  ///< it is a number or a truth that was made from such a value
    InactiveLane,
    Uninitialized,
};

inline constexpr uint32_t kMarkKindShift = 30;
/// Memory has one mark for this many bytes.
inline constexpr uint32_t kBytesOfMark = 2;

/// `site` counts the steps of all the code of a run, from 1.
constexpr Mark makeMark(MarkKind kind, uint32_t site) {
    return static_cast<uint32_t>(kind) << kMarkKindShift | site;
}
constexpr MarkKind kindOf(Mark mark) {
    return static_cast<MarkKind>(mark >> kMarkKindShift);
}
constexpr uint32_t siteOf(Mark mark) {
    return mark & ((1U << kMarkKindShift) - 1);
}

/// For memory and outputs that nothing has written. The first instruction that reads it becomes its place.
inline constexpr Mark kNeverWritten = makeMark(MarkKind::Uninitialized, 0);

/// The mark of a value that is made from two, as by interpolation.
constexpr Mark either(Mark left, Mark right) {
    return left > right ? left : right;
}

/// Where a marked value does harm.
enum class Sink : uint8_t { Output, Address, Branch };

}  // namespace dxlens::cpu
