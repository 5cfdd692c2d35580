#include "core/debug/writer.h"

#include "core/cpu/observer.h"

namespace dxlens::debug {
namespace {

class WriteWatcher final : public cpu::Observer {
public:
    WriteWatcher(std::string_view resource, size_t byte) : resource_(resource), byte_(byte) {}

    void onWrite(cpu::Wave& wave, uint32_t lane, std::string_view resource, size_t first, size_t count) override {
        const dxil::Stage stage = wave.code().stage.entry->stage;
        if (byte_ - first < count && resource == resource_)
            found = {targetStageOf(stage), numbersOf(stage, wave.invocations[lane]), wave.invocations[lane].serial};
    }

    std::optional<Target> found;

private:
    std::string_view resource_;
    size_t byte_;
};

}  // namespace

Expected<Target> findWriter(const run::Program& program, const std::string& resource, size_t byte,
                            cpu::Options options) {
    WriteWatcher watcher(resource, byte);
    options.observer = &watcher;
    options.threads = 1;
    DXLENS_TRY(cpu::runProgram(program, options).takeError());
    if (!watcher.found)
        return failure("no invocation writes byte {} of {}", byte, resource);
    return *watcher.found;
}

}  // namespace dxlens::debug
