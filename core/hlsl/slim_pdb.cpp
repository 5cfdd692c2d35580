#include "core/hlsl/slim_pdb.h"

#include "core/container/pdb.h"
#include "core/dxil/symbols.h"
#include "core/hlsl/command_line.h"
#include "core/hlsl/tool.h"
#include "core/support/files.h"
#include "core/support/folders.h"
#include "core/support/output_files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

namespace dxlens::hlsl {
namespace {

/// Someone else may have written the PDB, so it chooses neither outputs nor folders outside its own sources.
std::vector<std::string> safeArguments(const RecordedBuild& build, const std::string& folder) {
    std::vector<std::string> words;
    for (const auto& [option, value] : build.arguments) {
        if (option == "I")
            words.push_back("-I" + pathIn(folder, confinedPath(value, build.sources)));
        else if (option == "T" || option == "E")
            words.push_back('-' + option + value);
        else if (!option.empty())
            llvm::append_range(words,
                               wordsOf(harmlessFlags(RecordedBuild{.arguments = {{option, value}}}.commandLine())));
    }
    return words;
}

}  // namespace

std::string RecordedBuild::commandLine() const {
    std::vector<std::string> words;
    for (const auto& [option, value] : arguments) {
        if (!option.empty())
            words.push_back(asOneWord('-' + option));
        if (!value.empty())
            words.push_back(asOneWord(value));
    }
    return llvm::join(words, " ");
}

RecordedBuild recordedBuildOf(const container::Container& pdb) {
    const Bytes part = pdb.find("SRCI").value_or(Bytes());
    return {dxil::readSourceInfo(part), dxil::readCompilerArguments(part)};
}

Expected<ByteBuffer> recompile(const std::string& compiler, const RecordedBuild& build) {
    if (build.sources.empty())
        return failure("it holds no source that can be read");
    TemporaryFolder root;
    DXLENS_TRY(root.create("dxlens"));
    const std::string folder = root.path(dxil::kRecompiledFolder);
    for (const dxil::EmbeddedSource& source : build.sources)
        DXLENS_TRY(writeEditedFile(pathIn(folder, confinedPath(source.name, build.sources)), asBytes(source.contents)));

    const std::string output = root.path("full.pdb");
    std::vector<std::string> words = safeArguments(build, folder);
    words.insert(words.begin(), compiler);
    words.insert(words.end(), {"-Zi", "-Fd", output, "-Fo", root.path("full.dxil"),
                               pathIn(folder, confinedPath(build.sources.front().name, build.sources))});
    DXLENS_ASSIGN(const ToolResult result,
                  runTool(std::vector<llvm::StringRef>(words.begin(), words.end()), "compiling a slim PDB's sources"));
    if (result.status != 0)
        return failure("its sources do not compile: {}",
                       llvm::StringRef(result.printed).trim().split('\n').first.str());
    DXLENS_ASSIGN(const ByteBuffer bytes, readFile(output));
    DXLENS_ASSIGN(const container::Pdb pdb, container::readPdb(bytes));
    const std::optional<Bytes> part = pdb.container.find("ILDB");
    if (!part)
        return failure("{} wrote a PDB without code", compiler);
    return ByteBuffer(part->begin(), part->end());
}

Error useSymbols(std::vector<std::string> folders) {
    for (const std::string& folder : folders)
        if (!llvm::sys::fs::is_directory(folder))
            return failure("--symbols {}: this is no folder; name one that holds PDBs", folder);
    const auto withUsersCompiler = [](const container::Container& slim) -> std::optional<ByteBuffer> {
        const std::optional<std::string> compiler = llvm::expectedToOptional(findCompiler());
        return compiler ? llvm::expectedToOptional(recompile(*compiler, recordedBuildOf(slim))) : std::nullopt;
    };
    dxil::setSymbolSearch({std::move(folders), withUsersCompiler});
    return Error::success();
}

}  // namespace dxlens::hlsl
