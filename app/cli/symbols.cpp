#include "app/cli/commands.h"
#include "core/container/pdb.h"
#include "core/dxil/debug_module.h"
#include "core/hlsl/compiler.h"
#include "core/hlsl/slim_pdb.h"
#include "core/input/input.h"
#include "core/report/plain_text.h"
#include "core/support/files.h"
#include "core/support/json.h"
#include "core/support/output_files.h"

#include "core/dxil/load.h"
#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace dxlens::cli {
namespace {

class SymbolsCommand final : public Command {
public:
    void declare(Options& options) override {
        options.add("FILE", path_, "A shader or a PDB", Options::kRequired);
        options.add("-o,--output", folder_, "Save the sources in this folder");
        options.flag("--json", asJson_, "Print one JSON object");
    }

    Expected<ExitStatus> run() override {
        DXLENS_ASSIGN(const dxil::DebugContainer pdb, findSymbols());
        hlsl::RecordedBuild build = hlsl::recordedBuildOf(pdb.container);
        if (build.sources.empty() && shader_)
            for (const dxil::SourceFile& file : dxil::mapSources(*shader_, pdb.container).files)
                if (!file.lines.empty())
                    build.sources.push_back({file.name, llvm::join(file.lines, "\n") + '\n'});
        const std::string_view kind = pdb.container.find("ILDB") ? "full"
                                      : build.sources.empty()    ? "reflection"
                                                                 : "slim";
        const std::string problem = kind == "slim"   ? whyNoLines(build)
                                    : kind == "full" ? whyUnreadable(pdb.container)
                                                     : "it holds only reflection data";
        if (!folder_.empty())
            DXLENS_TRY(save(build));
        std::vector<std::string> names;
        for (const dxil::EmbeddedSource& source : build.sources)
            names.push_back(source.name);
        if (asJson_)
            print(toLine({{"file", path_},
                          {"pdb", pdb.path},
                          {"kind", kind},
                          {"flags", build.commandLine()},
                          {"sources", names},
                          {"has_lines", problem.empty()}}));
        else
            print(report::table(
                std::vector<report::Row>{{"symbols:", text("{} ({})", pdb.path, kind)},
                                         {"flags:", build.arguments.empty() ? "not recorded" : build.commandLine()},
                                         {"sources:", names.empty() ? "none" : listed(names)},
                                         {"lines:", !problem.empty() ? "no: " + problem
                                                    : kind == "slim" ? "yes, by compiling the sources again"
                                                                     : "yes"}},
                0));
        return ExitStatus::Fine;
    }

private:
    Expected<dxil::DebugContainer> findSymbols() {
        DXLENS_ASSIGN(const ByteBuffer bytes, readFile(path_));
        if (container::isPdb(bytes)) {
            DXLENS_ASSIGN(container::Pdb pdb, within(path_, container::readPdb(bytes)));
            shader_ = llvm::expectedToOptional(input::loadShader(path_)).value_or(nullptr);
            return dxil::DebugContainer{path_, std::move(pdb.container)};
        }
        DXLENS_ASSIGN(shader_, input::loadShader(path_));
        if (shader_->container.find("ILDB"))
            return dxil::DebugContainer{path_, shader_->container};
        if (std::optional<dxil::DebugContainer> pdb = dxil::findAnyPdb(*shader_))
            return std::move(*pdb);
        return failure(
            "{}: has no debug information, and no PDB of its build was found; name the PDBs' folder with --symbols",
            path_);
    }

    /// Empty if its debug information gives the shader lines.
    std::string whyUnreadable(const container::Container& pdb) const {
        if (Expected<ir::Module> module = dxil::readModulePart(pdb, "ILDB"); !module)
            return messageOf(module.takeError());
        return shader_ && dxil::mapSources(*shader_, pdb).empty() ? "its debug information places none of this code"
                                                                  : "";
    }

    /// Empty if the sources compile to the shader's code.
    std::string whyNoLines(const hlsl::RecordedBuild& build) const {
        if (shader_ && !dxil::findSources(*shader_).empty())
            return {};
        Expected<std::string> compiler = hlsl::findCompiler();
        if (!compiler)
            return messageOf(compiler.takeError());
        Expected<ByteBuffer> code = hlsl::recompile(*compiler, build);
        if (!code)
            return messageOf(code.takeError());
        return shader_ ? text("{} makes other code of the sources; use the dxc that built the shader", *compiler) : "";
    }

    Error save(const hlsl::RecordedBuild& build) const {
        std::vector<OutputFile> outputs;
        for (const dxil::EmbeddedSource& source : build.sources)
            outputs.push_back(
                {pathIn(folder_, dxil::confinedPath(source.name, build.sources)), asBytes(source.contents)});
        if (outputs.empty())
            return failure("{}: its symbols hold no source; compile it with -Zi or -Zs", path_);
        if (const OutputFile* clash = findChangedFile(outputs))
            return failure("{} exists with other contents, so nothing was written; choose another folder", clash->path);
        return writeTogether(outputs);
    }

    std::string path_;
    std::string folder_;
    bool asJson_ = false;
    dxil::ShaderPtr shader_;
};

}  // namespace

std::unique_ptr<Command> makeSymbolsCommand() {
    return std::make_unique<SymbolsCommand>();
}

}  // namespace dxlens::cli
