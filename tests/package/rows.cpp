// Prints the register of each output of a shader.
#include "core/input/input.h"

#include <cstdio>

int main(int argc, char** argv) {
    using namespace dxlens;
    Expected<dxil::ShaderPtr> shader = input::loadShader(argc > 1 ? argv[1] : "");
    if (!shader) {
        std::puts(messageOf(shader.takeError()).c_str());
        return 2;
    }
    for (const dxil::EntryPoint& entry : (*shader)->entries)
        for (const dxil::SignatureElement& element : entry.outputs())
            std::puts(text("{} starts in register {}", element.displayName(), element.startRow).c_str());
}
