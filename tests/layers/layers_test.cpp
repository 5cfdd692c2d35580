// Each folder of core and ui says in its layer.txt which others it may use, and those come earlier in one order.
#include "core/support/files.h"
#include "tests/support/data.h"

#include <filesystem>
#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <set>

namespace dxlens::test {
namespace {

constexpr llvm::StringRef kOrder[] = {
    "core/support",   "core/image",   "core/ir",         "core/container", "core/dxil",      "core/rootsig",
    "core/signature", "core/viewid",  "core/raytracing", "core/urb",       "core/workgraph", "core/cost",
    "core/spirv",     "core/hlsl",    "core/patch",      "core/input",     "core/pipeline",  "core/diff",
    "core/scenario",  "core/project", "core/inspect",    "core/run",       "core/chips",     "core/measure",
    "core/cpu",       "core/devices", "core/debug",      "core/media",     "core/gpu",       "core/report",
    "ui/picture",     "ui/frame",     "ui/widgets",      "ui/views",       "ui/workspace",   "ui/lessons",
    "ui/help",        "ui/shell"};

std::filesystem::path sourcePath(std::string_view name) {
    return std::filesystem::path(dataPath("../..")) / name;
}

std::set<std::string> statedUses(llvm::StringRef layer) {
    const std::string statement = valueOf(readTextFile((sourcePath(layer) / "layer.txt").string()));
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(llvm::StringRef(statement).split("May use:").second, words);
    return {words.begin(), words.end()};
}

/// Each other folder that the layer includes, with one file that does.
std::map<std::string, std::string> includedLayers(llvm::StringRef layer) {
    std::map<std::string, std::string> included;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(sourcePath(layer))) {
        const std::string source = entry.is_regular_file() ? valueOf(readTextFile(entry.path().string())) : "";
        for (llvm::StringRef line : llvm::split(source, '\n'))
            if (line.consume_front("#include \""))
                included.try_emplace(line.take_front(line.find('/', line.find('/') + 1)).str(), entry.path().string());
    }
    included.erase(layer.str());
    return included;
}

TEST(Layers, AreAllInTheOrder) {
    for (const std::string top : {"core", "ui"}) {
        for (const auto& entry : std::filesystem::directory_iterator(sourcePath(top))) {
            const std::string name = entry.path().filename().string();
            EXPECT_TRUE(name == "CMakeLists.txt" || llvm::is_contained(kOrder, top + '/' + name)) << top << '/' << name;
        }
    }
}

TEST(Layers, MayUseOnlyEarlierOnes) {
    for (const llvm::StringRef& layer : kOrder)
        for (const std::string& used : statedUses(layer))
            EXPECT_LT(llvm::find(kOrder, used), &layer) << layer.str() << " must not use " << used;
}

TEST(Layers, IncludeExactlyWhatTheyState) {
    for (const llvm::StringRef layer : kOrder) {
        std::set<std::string> stated = statedUses(layer);
        for (const auto& [used, file] : includedLayers(layer))
            EXPECT_EQ(stated.erase(used), 1U) << file << " includes " << used << ", which its layer.txt does not list";
        EXPECT_THAT(stated, testing::IsEmpty()) << layer.str() << " no longer uses these";
    }
}

}  // namespace
}  // namespace dxlens::test
