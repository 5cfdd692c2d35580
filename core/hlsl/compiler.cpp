#include "core/hlsl/compiler.h"

#include "core/dxil/load.h"
#include "core/dxil/source_map.h"
#include "core/hlsl/search.h"
#include "core/hlsl/tool.h"
#include "core/support/files.h"
#include "core/support/paths.h"
#include "core/support/platform/platform.h"

#include "core/hlsl/command_line.h"
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace dxlens::hlsl {
namespace {

namespace fs = llvm::sys::fs;

/// "a.hlsl:12:5". The file's own name may hold colons.
void readPlace(llvm::StringRef place, Message& message) {
    const auto [fileAndLine, column] = place.rsplit(':');
    const auto [file, line] = fileAndLine.rsplit(':');
    if (llvm::to_integer(line, message.line, 10) && llvm::to_integer(column, message.column, 10))
        message.file = file;
}

std::string unexplainedFailure(const std::string& compiler, int status, llvm::StringRef printed) {
    if (!printed.trim().empty())
        return printed.trim().str();
    return text("{} ended with status {} and no message; try the same file in a terminal", compiler, status);
}

Expected<dxil::ShaderPtr> loadOutput(Bytes bytes, const std::string& path, const Target& target) {
    DXLENS_ASSIGN(container::Container container, within(path, container::readContainer(bytes)));
    llvm::SmallString<128> name(path);
    llvm::sys::path::replace_extension(name, text(".{}.dxil", target.profile.substr(0, target.profile.find('_'))));
    DXLENS_ASSIGN(dxil::Shader shader, within(path, dxil::shaderFromContainer(name.str().str(), std::move(container))));
    return std::make_shared<const dxil::Shader>(std::move(shader));
}

}  // namespace

bool isSourcePath(std::string_view path) {
    const llvm::StringRef extension = llvm::sys::path::extension(path);
    return extension.equals_insensitive(".hlsl") || extension.equals_insensitive(".hlsli") ||
           extension.equals_insensitive(".fx");
}

Expected<std::string> findCompiler(const std::string& preferred) {
    if (!preferred.empty()) {
        if (fs::can_execute(preferred))
            return preferred;
        return failure("{}: is not a program; choose dxc again with File > Choose HLSL compiler", preferred);
    }
    if (std::string found = findTool("dxc", toolFolders()); !found.empty())
        return found;
    return failure("HLSL needs the compiler dxc, which is neither on PATH nor in the {}. Get it from "
                   "https://github.com/microsoft/DirectXShaderCompiler/releases, then put it on PATH or pick it with "
                   "File > Choose HLSL compiler",
                   platform::kIsWindows ? "Vulkan SDK or the Windows SDK" : "Vulkan SDK");
}

std::vector<Message> parseMessages(std::string_view output) {
    std::vector<Message> messages;
    for (const llvm::StringRef line : llvm::split(output, '\n'))
        for (const llvm::StringRef kind : {"fatal error: ", "error: ", "warning: "}) {
            const size_t start = line.find(kind);
            if (start == llvm::StringRef::npos || (start > 0 && !line.take_front(start).ends_with(": ")))
                continue;
            Message message = {.isError = kind != "warning: ", .text = line.substr(start + kind.size()).rtrim().str()};
            readPlace(line.take_front(start).rtrim(": "), message);
            messages.push_back(std::move(message));
            break;
        }
    return messages;
}

Expected<Compilation> compile(const std::string& compiler, const std::string& path, const Target& target,
                              const std::string& scratchFile) {
    llvm::FileRemover outputRemover;
    std::string output = scratchFile;
    if (output.empty()) {
        DXLENS_ASSIGN(output, temporaryFile(outputRemover));
    } else {
        DXLENS_TRY(writeFile(output, {}));  // which creates its folder, and spares a file that holds anything
        outputRemover.setFile(output);
    }
    // A relative path stays one, so that the debug information is the same on every machine.
    llvm::SmallString<256> source(path);
    if (path.starts_with('-') || path.starts_with('@'))  // it would be an option
        source = absolutePath(path);

    std::vector<llvm::StringRef> command = {compiler, "-T", target.profile};
    const bool isRootSignature = target.profile.starts_with("rootsig");
    if (!isRootSignature)
        command.insert(command.end(), {"-Zi", "-Qembed_debug"});
    if (!target.entry.empty())
        command.insert(command.end(), {"-E", target.entry});
    const std::vector<std::string> flags = wordsOf(target.flags);
    command.insert(command.end(), flags.begin(), flags.end());
    command.insert(command.end(), {"-Fo", output, source});

    DXLENS_ASSIGN(const ToolResult result, runTool(command, "compiling " + path));
    Compilation compilation = {.messages = parseMessages(result.printed), .files = {source.str().str()}};
    if (result.status != 0) {
        if (llvm::none_of(compilation.messages, [](const Message& message) { return message.isError; }))
            compilation.messages.push_back({.text = unexplainedFailure(compiler, result.status, result.printed)});
        return compilation;
    }
    DXLENS_ASSIGN(compilation.bytes, readFile(output));
    if (isRootSignature)
        return compilation;
    DXLENS_ASSIGN(compilation.shader, loadOutput(compilation.bytes, path, target));
    for (const dxil::SourceFile& file : dxil::mapSources(*compilation.shader).files)
        if (!llvm::is_contained(compilation.files, file.name))
            compilation.files.push_back(file.name);
    return compilation;
}

}  // namespace dxlens::hlsl
