// The other tests let each job end before they go on. These do not, so that the threads preset sees jobs overlap.
#include "tests/ui/window.h"

#include <gmock/gmock.h>
#include <latch>
#include <random>

namespace dxlens::test {
namespace {

TEST(Jobs, RunSideBySideAndFinishOnTheMainThread) {
    constexpr int kCount = 3;
    std::atomic<int> wakes = 0;
    ui::Jobs jobs([&] { ++wakes; });
    std::latch allStarted(kCount);
    std::vector<std::thread::id> finishers;
    for (int number = 0; number < kCount; ++number)
        jobs.start("job", [&](Progress&) -> ui::Jobs::Finish {
            allStarted.arrive_and_wait();
            return [&] { finishers.push_back(std::this_thread::get_id()); };
        });
    jobs.waitForAll();
    EXPECT_THAT(finishers, testing::IsEmpty());
    EXPECT_TRUE(jobs.finishDone());
    EXPECT_EQ(finishers, std::vector(kCount, std::this_thread::get_id()));
    EXPECT_EQ(wakes, kCount);
}

TEST(Jobs, AreCancelledWhenTheWindowCloses) {
    bool sawCancellation = false;
    {
        ui::Jobs jobs({});
        jobs.start("endless", [&](Progress& progress) -> ui::Jobs::Finish {
            while (!progress.isCancelled)
                std::this_thread::yield();
            sawCancellation = true;
            return {};
        });
    }
    EXPECT_TRUE(sawCancellation);
}

TEST(Jobs, LeaveWhatAnImpatientUserAskedForLast) {
    constexpr int kActions = 150;
    Window window({"examples"});
    ui::Workspace& workspace = window.workspace();
    const std::vector<std::string> views = workspace.viewIds();
    std::mt19937 random(3);
    const auto anyPipeline = [&] { return workspace.pipelines()[random() % workspace.pipelines().size()].id; };
    for (int action = 0; action < kActions; ++action) {
        switch (random() % 12) {
        case 0: workspace.reload(); break;
        case 1: workspace.apply(ui::ApplyPatch{"none"}); break;
        case 2: workspace.apply(ui::UndoPatch{}); break;
        case 3: workspace.goBack(); break;
        case 4: workspace.open({dataPath("examples/terrain_quads.run.json")}); break;
        case 5:
        case 6: workspace.goTo({anyPipeline(), random() % 3, 0, workspace.place().view}); break;
        default: workspace.apply(ui::ShowView{views[random() % views.size()]}); break;
        }
        window.driver().frame();
    }
    window.open({"features/doubles.cs.dxil"});
    window.showView("code");
    EXPECT_EQ(window.scene().shader().path, dataPath("features/doubles.cs.dxil"));
    EXPECT_TRUE(workspace.currentTab()->isCurrent(workspace.scene()));
    EXPECT_THAT(window.errors(), testing::IsEmpty());
}

}  // namespace
}  // namespace dxlens::test
