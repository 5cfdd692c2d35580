// `./dev bench`: runs dxlens and its peers in turn on the test data, and prints their ratios.
#include "core/input/input.h"
#include "core/patch/finish.h"
#include "core/support/files.h"
#include "core/support/output_files.h"
#include "core/support/parallel.h"
#include "core/viewid/analysis.h"
#include "tests/support/data.h"
#include "ui/shell/driver.h"

#include "tests/bench/timing.h"
#include <algorithm>
#include <chrono>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

namespace dxlens::bench {
namespace {

using test::dataPath;

Command dumpBinary(const std::string& path) {
    return {"dxc", "-dumpbin", path};
}

void compareWithPeers(const test::ScratchFolder& scratch) {
    llvm::outs() << "Ours, and as a share of dxc -dumpbin or dxil-spirv\n";
    const std::string small = dataPath("forms/form.vs.dxil");
    compare("inspect --json, one small shader", {"dxlens", "inspect", "--json", small}, {dumpBinary(small)});
    std::vector<Command> eachFile;
    for (const std::string& name : test::dataFiles("generated"))
        eachFile.push_back(dumpBinary(dataPath(name)));
    compare(text("inspect --json, {} shaders", eachFile.size()), {"dxlens", "inspect", "--json", dataPath("generated")},
            eachFile);
    for (const std::string name : {"uber_x10.ps", "materials_x10.lib"}) {
        const std::string path = dataPath(text("large/{}.dxil", name));
        compare("inspect --json " + name, {"dxlens", "inspect", "--json", path}, {dumpBinary(path)});
        compare("disasm " + name, {"dxlens", "disasm", path}, {dumpBinary(path)});
    }
    const std::string uber = dataPath("large/uber_x1.ps.dxil");
    compare("spirv uber_x1.ps", {"dxlens", "spirv", uber, "-o", scratch.path("ours.spv")},
            {{"dxil-spirv", uber, "--output", scratch.path("theirs.spv")}});
}

void compareSizes(const test::ScratchFolder& scratch) {
    llvm::outs() << "\nx10, and as a multiple of x1\n";
    for (const auto& [stem, stage, pass] : {std::tuple("uber", "ps", "view=1"), {"materials", "lib", "records"}}) {
        const auto commandsFor = [&](int scale) -> std::vector<Command> {
            const std::string name = text("{}_x{}.{}.dxil", stem, scale, stage);
            const std::string path = dataPath("large/" + name);
            return {{"dxlens", "inspect", "--json", path},
                    {"dxlens", "disasm", path},
                    {"dxlens", "check", path},
                    {"dxlens", "spirv", path, "-o", scratch.path("out.spv")},
                    {"dxlens", "patch", pass, path, "-o", scratch.path()},
                    {"dxlens", "diff", path, scratch.path(name)}};
        };
        for (const auto [large, base] : llvm::zip(commandsFor(10), commandsFor(1)))
            compare(text("{} {}", large[1], stem), large, {base});
    }
}

/// A project grows by families: the example's shaders again, under semantics that no other family has.
void writeFamily(const std::vector<dxil::ShaderPtr>& models, size_t family, const std::string& folder) {
    for (const dxil::ShaderPtr& model : models) {
        dxil::Shader shader = *model;
        for (dxil::Signature& elements : shader.entries.front().signatures)
            for (dxil::SignatureElement& element : elements)
                if (element.kind == dxil::SemanticKind::Arbitrary)
                    element.semantic += text("_{}_", family);
        test::valueOf(patch::finish(shader));
        llvm::cantFail(writeFile(pathIn(folder, text("{}/{}", family, fileName(model->path))), shader.container.bytes));
    }
}

/// The goal is at most 12 times the CPU, in under 1 GiB.
void measureProject(const test::ScratchFolder& scratch) {
    constexpr size_t kSmallProject = 2000;
    std::vector<dxil::ShaderPtr> models;
    for (const std::string& path : input::expandFolders(std::vector{dataPath("../../assets/project/shaders")}))
        for (const dxil::ShaderPtr& shader : test::valueOf(input::loadFile(path)).shaders)
            if (!shader->isLibrary() && models.size() < 25)
                models.push_back(shader);
    const size_t families = kSmallProject / models.size();
    forEachInParallel(10 * families, [&](size_t family) {
        writeFamily(models, family, scratch.path(family < families ? "project/small" : "project/rest"));
    });
    llvm::outs() << text("\n{} shaders, and as a multiple of {}\n", 10 * families * models.size(),
                         families * models.size());
    for (const std::string command : {"survey", "check"})
        compare(command + " --json", {"dxlens", command, "--json", scratch.path("project")},
                {{"dxlens", command, "--json", scratch.path("project/small")}}, 3);
}

void measureViewId(const test::ScratchFolder& scratch) {
    const dxil::ShaderPtr shader = test::loadShader("large/uber_x10.ps.dxil");
    const double ours = fastestMilliseconds([&] { viewid::computeState(*shader, shader->entry()); });
    llvm::outs() << text("\nThe ViewID analysis of uber_x10: {:.1f} ms", ours);
    const std::string output = "-o=" + scratch.path("out.bc");
    const Bytes bitcode = test::valueOf(container::readProgram(shader->container.find("DXIL").value())).bitcode;
    const std::string input = scratch.write("in.bc", asText(bitcode));
    const std::optional<Cost> with = runOnce({"dxopt", output, input, "-hlsl-dxilload", "-viewid-state"});
    const std::optional<Cost> without = runOnce({"dxopt", output, input, "-hlsl-dxilload"});
    if (with && without)
        llvm::outs() << text(", {:.4f} of dxopt's pass", ours / (with->cpuMs - without->cpuMs));
    llvm::outs() << '\n';
}

/// The goal is a ratio of at most 2.
void measureWorkspace(const test::ScratchFolder& scratch) {
    constexpr size_t kShaders = 500;
    const std::vector<std::string> names = test::dataFiles("generated");
    std::string cache;
    std::vector<std::string> entries;
    for (size_t index = 0; index < kShaders; ++index) {
        cache += asText(test::valueOf(readFile(dataPath(names[index % names.size()]))));
        entries.push_back(text(R"({{"name": "{0}", "files": ["cache.bin"], "embedded": {0}}})", index));
    }
    const auto millisecondsToOpen = [](const std::string& path) {
        return fastestMilliseconds([&] {
            ui::Workspace workspace;
            workspace.open({path});
            do
                workspace.jobs().waitForAll();
            while (workspace.update() || !workspace.jobs().running().empty());
            if (workspace.pipelines().size() != kShaders || !workspace.scene())
                throw std::runtime_error(path + " did not open");
        });
    };
    const double alone = millisecondsToOpen(scratch.write("cache.bin", cache));
    const double listed = millisecondsToOpen(
        scratch.write("cache.dxlens", text(R"({{"version": 1, "pipelines": [{}]}})", llvm::join(entries, ","))));
    llvm::outs() << text("\nA workspace of {} shaders in one cache: {:.1f} ms, {:.2f} times the cache's {:.1f} ms\n",
                         kShaders, listed, listed / alone, alone);
}

void measureFrames() {
    llvm::outs() << "\nBuilding one frame, in ms\n";
    for (const std::string name : {"uber_x10.ps", "materials_x10.lib"}) {
        const std::unique_ptr<ui::Driver> driver = test::valueOf(ui::Driver::create({1600, 900}));
        driver->workspace().apply(ui::OpenFiles{{dataPath(text("large/{}.dxil", name))}});
        driver->settle();
        llvm::outs() << text("{:<18}", name);
        for (const std::string& view : driver->workspace().viewIds())
            if (test::errorOf(driver->showView(view)).empty())
                llvm::outs() << text(" {} {:.2f}", view, fastestMilliseconds([&] { driver->frame(); }));
        llvm::outs() << '\n';
    }
}

}  // namespace
}  // namespace dxlens::bench

/// With the argument "workspace", "project", "frames" or "cpu", it measures only that.
int main(int argc, char** argv) {
    using namespace dxlens;
    const test::ScratchFolder scratch;
    if (argc > 1 && std::string_view(argv[1]) == "workspace") {
        bench::measureWorkspace(scratch);
        return 0;
    }
    if (argc > 1 && std::string_view(argv[1]) == "project") {
        bench::measureProject(scratch);
        return 0;
    }
    if (argc > 1 && std::string_view(argv[1]) == "cpu") {
        bench::measureReferenceDevice(scratch);
        return 0;
    }
    if (argc > 1 && std::string_view(argv[1]) == "frames") {
        bench::measureFrames();
        return 0;
    }
    bench::compareWithPeers(scratch);
    bench::compareSizes(scratch);
    bench::measureProject(scratch);
    bench::measureViewId(scratch);
    bench::measureReferenceDevice(scratch);
    bench::measureFrames();
    bench::measureWorkspace(scratch);  // last, since a child process inherits our peak memory as its own
}
