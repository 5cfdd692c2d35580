#include "core/diff/folders.h"

#include "core/input/input.h"
#include "core/support/files.h"
#include "core/support/parallel.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <set>

namespace dxlens::diff {
namespace {

/// Leaving out a damaged shader would pair the others wrongly, or hide the damage.
Expected<input::InputFile> loadWhole(const std::string& path, Bytes bytes) {
    DXLENS_ASSIGN(input::InputFile file, input::loadBytes(path, bytes));
    if (!file.problems.empty())
        return failureFromText(llvm::join(file.problems, "\n"));
    return file;
}

Error compareFiles(const std::string& beforePath, const std::string& afterPath, FileDiff& result) {
    DXLENS_ASSIGN(const ByteBuffer beforeBytes, readFile(beforePath));
    DXLENS_ASSIGN(const ByteBuffer afterBytes, readFile(afterPath));
    DXLENS_ASSIGN(const input::InputFile before, loadWhole(beforePath, beforeBytes));
    if (beforeBytes == afterBytes)
        return Error::success();
    DXLENS_ASSIGN(const input::InputFile after, loadWhole(afterPath, afterBytes));
    const std::string place = text("{} or {}", beforePath, afterPath);
    DXLENS_TRY(within(place, addLooseRootSignatures(before.rootSignatures, after.rootSignatures, result.shader)));
    if (before.shaders.size() != after.shaders.size())
        result.shader.sections.push_back({.after{Topic::Properties, "File"},
                                          .changes{{Status::Changed, "shaders", std::to_string(before.shaders.size()),
                                                    std::to_string(after.shaders.size())}}});
    for (const auto [old, current] : llvm::zip(before.shaders, after.shaders)) {
        DXLENS_ASSIGN(const ShaderDiff shader, compare(*old, *current));
        result.shader.instructions += shader.instructions;
        llvm::append_range(result.shader.sections, shader.sections);
    }
    std::ranges::stable_sort(result.shader.sections, {}, &SectionDiff::topic);
    result.status = result.shader.isEmpty() ? Status::Same : Status::Changed;
    return Error::success();
}

}  // namespace

Error addLooseRootSignatures(std::span<const ByteBuffer> before, std::span<const ByteBuffer> after, ShaderDiff& diff) {
    for (const auto [was, now] : llvm::zip_longest(before, after)) {
        DXLENS_ASSIGN(const ShaderDiff one,
                      compareRootSignatures(was.value_or(ByteBuffer()), now.value_or(ByteBuffer())));
        llvm::append_range(diff.sections, one.sections);
    }
    std::ranges::stable_sort(diff.sections, {}, &SectionDiff::topic);
    return Error::success();
}

std::vector<FileDiff> compareFolders(const std::string& before, const std::string& after) {
    std::set<std::string> names;
    for (const std::string& folder : {before, after})
        for (const std::string& path : input::everyShaderBelow(folder))
            names.insert(
                llvm::sys::path::convert_to_slash(llvm::StringRef(path).drop_front(folder.size()).ltrim("/\\")));
    std::vector<FileDiff> files;
    for (const std::string& name : names)
        files.push_back({.name = name});

    forEachInParallel(files.size(), [&](size_t index) {
        FileDiff& file = files[index];
        const std::string beforePath = text("{}/{}", before, file.name);
        const std::string afterPath = text("{}/{}", after, file.name);
        if (const bool isNew = !llvm::sys::fs::exists(beforePath); isNew == llvm::sys::fs::exists(afterPath))
            file.status = isNew ? Status::Added : Status::Removed;
        else if (Error error = compareFiles(beforePath, afterPath, file))
            file.error = messageOf(std::move(error));
    });
    return files;
}

}  // namespace dxlens::diff
