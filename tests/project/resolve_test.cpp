#include "core/project/resolve.h"

#include "core/support/files.h"
#include "core/support/json_field.h"
#include "core/support/paths.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>

namespace dxlens::project {
namespace {

using testing::HasSubstr;

TEST(Store, ReadsAFileOnceAndDropsItAfterItsLastPipeline) {
    const std::string path = test::dataPath("forms/form.vs.dxil");
    const Description description{.files = {path, path}};
    Store store;
    store.expect(description);
    store.expect(description);
    const std::weak_ptr<const dxil::Shader> first = resolve(description, store).shaders.at(0);
    ASSERT_FALSE(first.expired());
    EXPECT_THAT(resolve(description, store).shaders, testing::ElementsAre(first.lock()));
    EXPECT_TRUE(first.expired());
}

TEST(Resolve, SaysThatACacheHasShrunk) {
    const Resolved resolved = resolve({.files = {test::dataPath("forms/form.vs.dxil")}, .embedded = 3});
    EXPECT_THAT(resolved.errors(), HasSubstr("now holds only 1 shader"));
    EXPECT_TRUE(resolved.shaders.empty());
}

TEST(StoredPaths, TakeEitherSlashUnlessAFileHasThatName) {
    EXPECT_EQ(pathFrom("lab", R"(.\out\a.dxil)"), "lab/out/a.dxil");
    EXPECT_EQ(pathFrom("lab", "/out/a.dxil"), "/out/a.dxil");
    EXPECT_EQ(pathFrom("", "../a.dxil"), "../a.dxil");
    EXPECT_EQ(pathFrom("lab", ""), "");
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

TEST(JsonField, NamesUnknownKeysAndStopsAsTheFormatSays) {
    const auto outcome = [](std::string_view key, UnknownKeys rule) -> std::string {
        auto ignored = JsonField::readDocument(text(R"({{"version": 1, "{}": 2}})", key), {"a test", rule},
                                               [](const JsonField& file) { file["views"].integerOr(1); });
        if (!ignored)
            return "refused: " + messageOf(ignored.takeError());
        return ignored->empty() ? "" : ignored->front().sentence;
    };
    using enum UnknownKeys;
    EXPECT_EQ(outcome("other", Refused), "refused: other is no key of a test; the keys here are version and views");
    EXPECT_EQ(outcome("other", RefusedIfMisspelt), "other is no key of a test, and is ignored");
    EXPECT_THAT(outcome("veiws", RefusedIfMisspelt), HasSubstr("refused: veiws is no key of a test; write `views`"));
    EXPECT_EQ(outcome("veiws", Tolerated), "veiws is no key of a test, and is ignored; write `views`");
    EXPECT_EQ(outcome("_views", Refused), "_views is no key of a test, and is ignored");
    EXPECT_EQ(outcome("comment", Refused), "");
}

}  // namespace
}  // namespace dxlens::project
