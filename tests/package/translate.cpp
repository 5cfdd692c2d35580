#include "core/spirv/translate.h"

using namespace dxlens;

std::string useTranslate(const dxil::Shader& shader) {
    Expected<spirv::Translation> translation = spirv::translate(shader);
    if (!translation)
        return messageOf(translation.takeError());
    return translation->words.at(0) == 0x07230203 ? "SPIR-V" : "something else";
}
