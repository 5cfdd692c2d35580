#pragma once

#include "core/project/survey.h"

// A build folder as a project: nothing in it says which shaders are used together.
namespace dxlens::project {

/// Whether a folder's files are those of one pipeline. Libraries that export one name are variants, and no parts.
bool holdsOnePipeline(std::span<const std::string> files, Store& store);

/// Each file in at least one pipeline, with those that there is reason to believe it is used with: files of one folder
/// and name, as long as they can follow each other. A stage that lacks inputs of its namesake is not linked to it if
/// another shader has them all. What is not linked for such a reason is among the pipelines' omissions.
std::vector<Description> likelyPipelines(const Survey& survey);

/// The same, ready to be checked: each shader of a cache is a pipeline of its own. One of `rootSignatures` applies to
/// all that have none of their name.
std::vector<Description> pipelinesToCheck(const Survey& survey, std::span<const std::string> rootSignatures = {});

/// The likely pipelines as a start for a manifest: one that lacks its first stages gets them where only one shader
/// fits, and a stage that then serves others is not listed by itself.
std::vector<Description> draftPipelines(const Survey& survey);

}  // namespace dxlens::project
