#pragma once

#include "core/diff/folders.h"
#include "core/support/json.h"

#include <span>

namespace dxlens::report {

Json diffJson(const diff::ShaderDiff& diff, const dxil::Shader& before, const dxil::Shader& after);
/// The changed sections, then the code like a unified diff.
std::string diffText(const diff::ShaderDiff& diff, const dxil::Shader& before, const dxil::Shader& after,
                     size_t contextRows);

Json foldersJson(std::span<const diff::FileDiff> files);
/// Files that cannot be read are counted, but their errors are the caller's to print.
std::string foldersText(std::span<const diff::FileDiff> files);

}  // namespace dxlens::report
