#include "core/project/resolve.h"

#include "core/patch/driver.h"
#include "core/project/manifest.h"
#include "core/support/files.h"
#include "core/support/json_field.h"
#include "core/support/paths.h"
#include "tests/support/data.h"

#include "core/support/platform/platform.h"
#include <gmock/gmock.h>
#include <llvm/Support/Path.h>

namespace dxlens::project {
namespace {

using testing::HasSubstr;

TEST(Store, ReadsAFileOnceAndDropsItAfterItsLastPipeline) {
    const std::string path = test::dataPath("forms/form.vs.dxil");
    const Description description{.files = {path, path}};
    Store store;
    std::array reservations = {store.reserve(description.files), store.reserve(description.files)};
    const std::weak_ptr<const dxil::Shader> first = resolve(description, store).shaders.at(0);
    reservations[0].clear();
    ASSERT_FALSE(first.expired());
    EXPECT_THAT(resolve(description, store).shaders, testing::ElementsAre(first.lock()));
    reservations[1].clear();
    EXPECT_TRUE(first.expired());
}

std::string copyOf(std::string_view name, const test::ScratchFolder& folder, std::string_view as) {
    return folder.write(as, asText(test::valueOf(readFile(test::dataPath(name)))));
}

TEST(Store, ReadsAgainWhatHasChangedOrIsDistrusted) {
    const test::ScratchFolder folder;
    const std::string path = copyOf("forms/form.vs.dxil", folder, "a.dxil");
    Store store;
    const StoredFilePtr first = store.file(path);
    EXPECT_EQ(store.file(path), first);
    copyOf("forms/form.lib.dxil", folder, "a.dxil");
    const StoredFilePtr second = store.file(path);
    EXPECT_TRUE(second->shaders.at(0)->isLibrary());
    store.distrustAll();
    const StoredFilePtr third = store.file(path);
    EXPECT_NE(third, second);
    EXPECT_EQ(store.file(path), third);
}

TEST(Store, KeepsTheFilesAskedForLastWithinItsBudget) {
    const test::ScratchFolder folder;
    const auto copy = [&](std::string_view as) { return copyOf("forms/form.vs.dxil", folder, as); };
    const std::array paths = {copy("a"), copy("b"), copy("c")};
    Store store(2 * stampOf(paths[0]).size);
    const std::weak_ptr<const StoredFile> first = store.file(paths[0]);
    const std::weak_ptr<const StoredFile> second = store.file(paths[1]);
    store.file(paths[0]);
    store.file(paths[2]);
    EXPECT_FALSE(first.expired());
    EXPECT_TRUE(second.expired());
}

TEST(Resolve, FilesFitTogetherUnlessCheckTakesThemForSeveralPipelines) {
    const std::pair<std::vector<std::string>, std::string_view> cases[] = {
        {{"forms/form.vs.dxil", "examples/link_mismatch.ps.dxil"}, ""},
        {{"forms/form.lib.dxil", "forms/form.vs.dxil", "examples/path_tracer.lib.dxil"}, ""},
        {{"forms/form.vs.dxil", "examples/link_mismatch.vs.dxil"}, "stage-duplicate"},
        {{"examples/tiled_blur.cs.dxil", "forms/form.vs.dxil"}, "stage-compute"},
        {{"forms/form.vs.dxil", "patch/flat.rts", "check/root_wrong_space.rts"}, "root-duplicate"}};
    for (const auto& [names, rule] : cases) {
        Description description;
        for (const std::string& name : names)
            description.files.push_back(test::dataPath(name));
        const Resolved resolved = resolve(description);
        EXPECT_EQ(fitTogether(resolved.files), rule.empty()) << names.back();
        EXPECT_EQ(resolved.links(resolved.shaders), !rule.starts_with("stage")) << names.back();
        if (!rule.empty())
            EXPECT_THAT(resolved.judge().findings,
                        testing::Contains(testing::Field(&Finding::rule, std::string(rule))));
    }
}

TEST(Resolve, SaysThatTheRecordsPatchAddedItsUndefinedFunction) {
    const Resolved resolved = resolve({.files = {test::dataPath("examples/path_tracer.lib.dxil")}});
    const patch::Result patched = test::valueOf(patch::applyPatches(resolved.shaders, "records", {.validator = ""}));
    EXPECT_THAT(resolved.judge(patched.shaders, {}).findings,
                testing::Contains(testing::Field(
                    &Finding::message, HasSubstr("Fallback_ShaderRecordOffset, which the records patch added"))));
}

TEST(Resolve, SaysThatACacheHasShrunk) {
    const Resolved resolved = resolve({.files = {test::dataPath("forms/form.vs.dxil")}, .embedded = 3});
    EXPECT_THAT(resolved.errors(), HasSubstr("now holds only 1 shader"));
    EXPECT_TRUE(resolved.shaders.empty());
}

TEST(StoredPaths, TakeEitherSlashUnlessAFileHasThatName) {
    using llvm::sys::path::convert_to_slash;
    EXPECT_EQ(convert_to_slash(pathFrom("lab", R"(.\out\a.dxil)")), "lab/out/a.dxil");
    EXPECT_EQ(convert_to_slash(pathFrom("lab", "/out/a.dxil")), "/out/a.dxil");
    EXPECT_EQ(convert_to_slash(pathFrom("", "../a.dxil")), "../a.dxil");
    EXPECT_EQ(pathFrom("lab", ""), "");
    if (platform::kIsWindows)  // where no name has a backslash
        return;
    const test::ScratchFolder folder;
    const std::string odd = folder.write(R"(a\b)", "");
    EXPECT_EQ(pathFrom(folderOf(odd), R"(a\b)"), odd);
}

TEST(StoredPaths, AreReadAlikeInAStateObject) {
    const test::ScratchFolder folder;
    folder.write("roots/local.txt", "CBV(b1)");
    const std::string path = folder.write(
        "a.json", R"({"version": 1, "local_root_signatures": [{"name": "A", "file": "roots\\local.txt"}]})");
    EXPECT_EQ(test::valueOf(ApplicationFiles{.stateObjectFile = path}.load()).subobjects.size(), 1U);
}

TEST(JsonField, RefusesAMisspeltKeyAndListsAnyOther) {
    const auto outcome = [](std::string_view key, const JsonFormat& format = {"a test"}) -> std::string {
        auto ignored = JsonField::readDocument(text(R"({{"version": 1, "{}": 2}})", key), format,
                                               [](const JsonField& file) { file["views"].integerOr(1); });
        if (!ignored)
            return "refused: " + messageOf(ignored.takeError());
        return ignored->empty() ? "" : ignored->front().sentence;
    };
    EXPECT_EQ(outcome("other"), "other is no key of a test, and is ignored");
    EXPECT_THAT(outcome("veiws"), HasSubstr("refused: veiws is no key of a test; write `views`"));
    EXPECT_EQ(outcome("_views"), "_views is no key of a test, and is ignored");
    EXPECT_EQ(outcome("comment"), "");
    EXPECT_EQ(outcome("veiws", {.name = "a test", .decidesVerdict = false}),
              "veiws is no key of a test, and is ignored; write `views`");
}

TEST(Resolve, ListsTheIgnoredKeysOfEachFileAsUnchecked) {
    const test::ScratchFolder folder;
    copyOf("forms/form.lib.dxil", folder, "a.dxil");
    folder.write("state.json", R"({"version": 1, "ticket": 7})");
    const std::vector<Description> pipelines = test::valueOf(readManifest(folder.write("all.json", R"({"version": 1,
        "team": "sky", "pipelines": [{"shaders": ["a.dxil"]},
                                     {"shaders": ["a.dxil"], "state_object": "state.json", "owner": "me"}]})")));
    const auto ignoredIn = [](const Description& description) {
        std::vector<std::string> sentences;
        for (const pipeline::Unchecked& item : resolve(description).judge().unchecked)
            if (item.reason.ends_with("is ignored."))
                sentences.push_back(item.sentence().substr(0, item.sentence().find(" is no key")));
        return sentences;
    };
    EXPECT_THAT(ignoredIn(pipelines.at(0)), testing::ElementsAre("all.json: team"));
    EXPECT_THAT(ignoredIn(pipelines.at(1)),
                testing::ElementsAre("all.json: team", "all.json: pipelines[1].owner", "state.json: ticket"));
}

}  // namespace
}  // namespace dxlens::project
