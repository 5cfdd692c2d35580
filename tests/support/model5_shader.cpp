#include "tests/support/model5_shader.h"

#include "core/container/container_writer.h"

namespace dxlens::test {
namespace {

ByteBuffer wordsAsBytes(const std::vector<uint32_t>& words, std::string_view tail = {}) {
    ByteWriter writer;
    for (const uint32_t word : words)
        writer.u32(word);
    writer.append(asBytes(tail));
    return writer.take();
}

}  // namespace

// clang-format off
ByteBuffer model5Reflection() {
    return wordsAsBytes({1, 28, 1, 52, 0xFFFF0501, 0, 0,
        168, 1, 92, 64, 0, 0,                                     // the buffer
        168, 0, 0, 0, 0, 2, 1, 0, 3, 0,                           // its binding
        173, 16, 44, 2, 132, 0, 0, 0, 0, 0,                       // its variable
        0x00030003, 0x00030003, 0, 0, 0, 0, 0, 0, 0},             // a column-major float3x3
        std::string_view("View\0turn\0\0\0", 12));
}

ByteBuffer model5Shader(ByteBuffer reflection) {
    const ByteBuffer code = wordsAsBytes({0x51, 23,
        0x07000059, 0x00308E46, 0, 2, 2, 1, 3,                    // cbuffer b2, space3, of one row
        0x07001858, 0x00307E46, 0, 4, ~0U, 0x5555, 1,             // Texture2D<float> t4 and up, space1
        0x0780009E, 0x0031EE46, 0, 1, 1, 12, 0});                 // a structured UAV u1 with a counter
    const std::vector<container::OwnedPart> parts = {{"RDEF", std::move(reflection)}, {"SHEX", code}};
    return container::assembleContainer(parts).bytes;
}
// clang-format on

}  // namespace dxlens::test
