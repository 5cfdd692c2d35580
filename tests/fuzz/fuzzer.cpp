// libFuzzer's entry points: `dxlens-fuzz TARGET FOLDER [libFuzzer's flags]`. The target's seeds are put into FOLDER.
#include "core/media/media.h"
#include "core/support/files.h"
#include "tests/fuzz/readers.h"
#include "tests/fuzz/targets.h"

#include <algorithm>
#include <cstdlib>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/raw_ostream.h>

namespace {

const dxlens::fuzz::Target* chosenTarget = nullptr;

[[noreturn]] void quit(const std::string& message) {
    llvm::errs() << message << '\n';
    std::exit(2);
}

}  // namespace

dxlens::Expected<dxlens::run::FileContents> dxlens::fuzz::serveFile(const run::FileRequest& request) {
    return media::serve(request);
}

extern "C" int LLVMFuzzerInitialize(int* argumentCount, char*** arguments) {
    using namespace dxlens;
    std::vector<std::string> names;
    for (const fuzz::Target& target : llvm::concat<const fuzz::Target>(fuzz::coreTargets(), fuzz::windowTargets())) {
        names.emplace_back(target.name);
        if (*argumentCount > 2 && target.name == (*arguments)[1])
            chosenTarget = &target;
    }
    if (!chosenTarget)
        quit("usage: dxlens-fuzz TARGET FOLDER [-max_total_time=600 ...], where TARGET is " + listed(names, "or"));
    size_t number = 0;
    for (const ByteBuffer& seed : chosenTarget->seeds())
        if (Error error = writeFile(text("{}/seed-{}", std::string((*arguments)[2]), number++), seed))
            quit(messageOf(std::move(error)));
    std::copy(*arguments + 2, *arguments + *argumentCount, *arguments + 1);
    --*argumentCount;
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    chosenTarget->run({data, size});
    return 0;
}

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
    std::mt19937 random(seed);
    if (random() % 4 == 0)
        return LLVMFuzzerMutate(data, size, capacity);
    const dxlens::ByteBuffer mutated = chosenTarget->mutate({data, size}, random);
    return std::copy_n(mutated.begin(), std::min(mutated.size(), capacity), data) - data;
}
