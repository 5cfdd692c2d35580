#pragma once

#include <string_view>

// How scenario files spell the enumerations of scenario.h, each in the order of its values.
namespace dxlens::scenario::spelling {

inline constexpr std::string_view kKinds[] = {"buffer", "texture", "sampler", "scene"};
inline constexpr std::string_view kTypes[] = {"f16", "f32", "f64", "i16", "u16",  "i32",
                                              "u32", "i64", "u64", "u8",  "mixed"};
inline constexpr std::string_view kDimensions[] = {"1d",        "1darray", "2d",   "2darray",  "2dms",
                                                   "2dmsarray", "3d",      "cube", "cubearray"};
inline constexpr std::string_view kFormats[] = {"r32f", "rg32f",   "rgba32f", "r32u",      "rgba32u",
                                                "r32i", "rgba32i", "r64u",    "rgba8unorm"};
inline constexpr std::string_view kDxgiFormats[] = {"R32_FLOAT",         "R32G32_FLOAT",      "R32G32B32A32_FLOAT",
                                                    "R32_UINT",          "R32G32B32A32_UINT", "R32_SINT",
                                                    "R32G32B32A32_SINT", "R32G32_UINT",       "R8G8B8A8_UNORM"};
inline constexpr std::string_view kCulls[] = {"none", "back", "front"};
inline constexpr std::string_view kBlends[] = {"none", "add", "alpha", "premultiplied", "max"};
inline constexpr std::string_view kPatterns[] = {"none",  "white",  "checker", "clouds",
                                                 "hills", "slopes", "bumps",   "sky"};
inline constexpr std::string_view kFilters[] = {"point", "linear"};
inline constexpr std::string_view kAddressModes[] = {"clamp", "wrap"};
inline constexpr std::string_view kCompares[] = {"never",   "less",      "equal",         "less_equal",
                                                 "greater", "not_equal", "greater_equal", "always"};
/// A patch list has its number of control points after the word.
inline constexpr std::string_view kTopologies[] = {"points",    "lines",         "triangles",
                                                   "lines_adj", "triangles_adj", "patch"};
inline constexpr std::string_view kInstanceFlags[] = {"cull_disable", "front_counterclockwise", "force_opaque",
                                                      "force_non_opaque"};
inline constexpr std::string_view kShapes[] = {"screen", "grid", "sphere", "torus"};

}  // namespace dxlens::scenario::spelling
