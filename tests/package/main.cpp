// Takes a vertex shader, its pixel shader and one that does not fit it, and prints a line for each documented header.
#include "core/dxil/shader.h"

#include <iostream>

using namespace dxlens;

Expected<dxil::ShaderPtr> useInput(const std::string& path);
std::string useShader(const dxil::Shader& shader);
std::string useInspection(const dxil::Shader& shader);
std::string useCheck(const std::vector<dxil::ShaderPtr>& shaders);
Expected<dxil::ShaderPtr> useDriver(const std::vector<dxil::ShaderPtr>& shaders);
std::string useDiff(const dxil::Shader& before, const dxil::Shader& after);
std::string useTranslate(const dxil::Shader& shader);

int main(int argc, char** argv) {
    if (argc != 4)
        return 2;
    const llvm::ExitOnError orExit;
    const dxil::ShaderPtr vertex = orExit(useInput(argv[1]));
    const dxil::ShaderPtr pixel = orExit(useInput(argv[2]));
    const dxil::ShaderPtr stranger = orExit(useInput(argv[3]));
    const dxil::ShaderPtr patched = orExit(useDriver({vertex, pixel}));
    std::cout << "input: " << vertex->path << '\n'
              << "shader: " << useShader(*vertex) << '\n'
              << "inspection: " << useInspection(*vertex) << '\n'
              << "check: " << useCheck({vertex, stranger}) << '\n'
              << "driver: " << (patched->container.bytes == vertex->container.bytes ? "old" : "new") << " container\n"
              << "diff: " << useDiff(*vertex, *vertex) << ", " << useDiff(*vertex, *patched) << '\n'
              << "translate: " << useTranslate(*patched) << '\n';
}
