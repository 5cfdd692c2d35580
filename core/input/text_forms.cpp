#include "core/input/text_forms.h"

#include "core/dxil/load.h"
#include "core/ir/parser.h"
#include "core/signature/llvm_form.h"
#include "core/urb/genisa.h"

#include <llvm/ADT/StringExtras.h>

namespace dxlens::input {
namespace {

bool isStatement(llvm::StringRef line) {
    line = line.ltrim();
    return line.starts_with("target datalayout") || line.starts_with("target triple") ||
           (line.starts_with("define ") && line.contains('@'));
}

/// Drops what precedes the module of a listing, such as a shell's prompt or warnings. Line numbers stay as they are.
std::string moduleIn(llvm::StringRef source) {
    const size_t start = source.find("target datalayout");
    if (start == llvm::StringRef::npos)
        return source.str();
    return std::string(source.take_front(start).count('\n'), '\n') + source.drop_front(start).str();
}

}  // namespace

bool isAssembly(std::string_view source) {
    return llvm::any_of(llvm::split(source, '\n'), isStatement);
}

bool isListingInHeader(std::string_view source) {
    const auto lines = llvm::split(source, '\n');
    const auto statement = llvm::find_if(lines, isStatement);
    return statement != lines.end() &&
           std::any_of(lines.begin(), statement, [](llvm::StringRef line) { return line.trim() == "#if 0"; });
}

Expected<dxil::Shader> shaderFromAssembly(const std::string& path, std::string_view source) {
    DXLENS_ASSIGN(ir::Module module, ir::parseAssembly(moduleIn(source)));
    if (module.metadata.find("dx.entryPoints").empty()) {
        if (signature::isLlvmForm(module))
            return signature::shaderFromLlvmForm(path, std::move(module));
        if (urb::isGenIsa(module))
            return urb::shaderFromGenIsa(path, std::move(module));
        return failure("it has no dx.entryPoints, so it is truncated, or its metadata was filtered out");
    }
    DXLENS_ASSIGN(dxil::Shader shader, dxil::shaderFromModule(path, std::move(module)));
    shader.form = dxil::Form::Listing;
    return shader;
}

}  // namespace dxlens::input
