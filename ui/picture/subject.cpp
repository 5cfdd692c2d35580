#include "ui/picture/subject.h"

#include "core/dxil/signature.h"

#include <llvm/ADT/StringRef.h>

namespace dxlens::ui {

Subject Subject::semantic(std::string_view nameWithIndex) {
    constexpr llvm::StringRef kDigits = "0123456789";
    llvm::StringRef first = nameWithIndex;
    if (const llvm::StringRef stem = first.rtrim(kDigits); stem.ends_with("-"))
        first = stem.drop_back();
    const llvm::StringRef letters = first.rtrim(kDigits);
    uint64_t number = 0;
    if (first.drop_front(letters.size()).getAsInteger(10, number))
        number = 0;
    return {Kind::Semantic, letters.upper(), number};
}

Subject Subject::semantic(const dxil::SignatureElement& element) {
    return {Kind::Semantic, llvm::StringRef(element.semantic).upper(),
            element.indices.empty() ? 0 : element.indices.front()};
}

std::string withoutSvPrefix(std::string_view semantic) {
    llvm::StringRef stem = semantic;
    stem.consume_front_insensitive("SV_");
    return stem.str();
}

}  // namespace dxlens::ui
