#include "core/scenario/checks.h"
#include "core/scenario/generate.h"
#include "core/scenario/generate/generator.h"

namespace dxlens::scenario {
namespace {

/// The camera's variables are those that differ between the contents for two cameras.
bool writeCamera(ResourceNeed need, const Camera& camera, Buffer& buffer, uint32_t offset) {
    const auto bytesFor = [&](const Camera& seeing) {
        need.camera = seeing;
        return std::get<Buffer>(contentsFor(need, 0, 1)).data.bytes;
    };
    const ByteBuffer usual = bytesFor(Camera());
    const ByteBuffer other = bytesFor(Camera().orbited(1, 0.4F, 2));
    const ByteBuffer wanted = bytesFor(camera);
    bool hasCamera = false;
    for (const dxil::BufferMember& variable : need.variables) {
        const size_t end =
            std::min({size_t{variable.offset} + variable.sizeBytes(), usual.size(), buffer.data.bytes.size() - offset});
        // A struct may hold much else. A matrix is replaced whole, or a projection of the user's would stay in part.
        const size_t step = variable.isStruct() ? sizeof(float) : variable.sizeBytes();
        for (size_t start = variable.offset; start < end; start += step) {
            const size_t size = std::min(step, end - start);
            if (std::equal(&usual[start], &usual[start] + size, &other[start]))
                continue;
            std::copy_n(&wanted[start], size, &buffer.data.bytes[offset + start]);
            hasCamera = true;
        }
    }
    return hasCamera;
}

}  // namespace

bool moveCamera(Scenario& scenario, std::span<const dxil::ShaderPtr> shaders, const Camera& camera) {
    Generator generator(scenario, 1);
    bool hasMoved = false;
    for (const dxil::ShaderPtr& shader : shaders) {
        for (const auto [index, resource] : llvm::enumerate(shader->resources)) {
            if (resource.resourceClass() != dxil::ResourceClass::Cbv)
                continue;
            for (const auto& [place, view] : bindingsOf(scenario, resource)) {
                auto* buffer = std::get_if<Buffer>(&scenario.resources.at(view.resource));
                if (!buffer || !writeCamera(generator.needOf(*shader, index), camera, *buffer, view.offset))
                    continue;
                hasMoved = true;
                buffer->file.clear();
                if (buffer->data.type != ScalarType::F32 && buffer->data.bytes.size() % 4 == 0)
                    buffer->data.type = ScalarType::Mixed;
            }
        }
    }
    if (hasMoved)
        scenario.outdateExpectations();
    return hasMoved;
}

}  // namespace dxlens::scenario
