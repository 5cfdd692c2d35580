#include "core/dxil/shader.h"

using namespace dxlens;

std::string useShader(const dxil::Shader& shader) {
    const dxil::EntryPoint& entry = shader.entries.at(0);
    const dxil::SignatureElement& output = entry.outputs().at(0);
    return std::string(shader.module.nameOf(entry.function)) + " declares " + shader.resources.at(0).name + ", and " +
           output.displayName() + " starts in register " + std::to_string(output.startRow);
}
