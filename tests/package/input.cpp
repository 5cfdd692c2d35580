#include "core/input/input.h"

using namespace dxlens;

Expected<dxil::ShaderPtr> useInput(const std::string& path) {
    Expected<dxil::ShaderPtr> shader = input::loadShader(path);
    if (!shader)
        return shader;
    Expected<input::InputFile> file = input::loadBytes("in memory", (*shader)->container.bytes);
    if (!file)
        return file.takeError();
    return file->shaders.at(0);
}
