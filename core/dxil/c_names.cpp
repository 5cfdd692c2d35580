#include "core/dxil/c_names.h"

#include "core/support/text.h"

#include <llvm/ADT/StringExtras.h>

namespace dxlens::dxil {
namespace {

// The keywords of C and C++, and the names that compilers or the headers of generated code define.
constexpr std::string_view kReserved =
    " NULL alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char char16_t char32_t char8_t"
    " class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype"
    " default delete do double dynamic_cast else enum explicit export extern false far float for friend goto if inline"
    " int int16_t int32_t int64_t long mutable namespace near new noexcept not not_eq nullptr offsetof operator or"
    " or_eq linux unix"
    " private protected public register reinterpret_cast requires restrict return short signed sizeof static"
    " static_assert static_cast struct switch template this thread_local throw true try typedef typeid typename typeof"
    " uint16_t uint32_t uint64_t uint8_t union unsigned using virtual void volatile wchar_t while xor xor_eq ";

}  // namespace

std::string CNames::claim(std::string_view wanted) {
    std::string stem;
    for (const char character : wanted)
        if (llvm::isAlnum(character) || character == '_' || !stem.empty())
            stem += llvm::isAlnum(character) ? character : '_';
    if (stem.empty() || llvm::isDigit(stem.front()))
        stem.insert(0, "item");
    if (kReserved.find(text(" {} ", stem)) != std::string_view::npos)
        stem += '_';
    std::string name = stem;
    for (size_t number = taken_.size() + 1; !taken_.insert(name).second; ++number)
        name = text("{}_{}", stem, number);
    return name;
}

}  // namespace dxlens::dxil
