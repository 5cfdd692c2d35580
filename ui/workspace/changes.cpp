#include "ui/workspace/changes.h"

#include "core/project/compare.h"

#include <algorithm>

namespace dxlens::ui {
namespace {

/// None for what no picture marks, which the summary covers.
Subject markedBy(const diff::Section& section, const std::string& item) {
    if (section.topic == diff::Topic::Signatures)
        return Subject::semantic(item);
    if (section.topic == diff::Topic::Resources)
        return Subject::resource(item);
    llvm::StringRef entry = section.title;
    return entry.consume_back(": Entry point") ? Subject::exported(entry) : Subject();
}

std::string sentenceOn(const diff::Section& section, const diff::Change& change) {
    const std::string name = text("{}, {}", section.title, change.name);
    if (change.status == diff::Status::Added)
        return text("{} is new: {}", name, change.after);
    return change.status == diff::Status::Removed ? name + " is gone"
                                                  : text("{}: {} → {}", name, change.before, change.after);
}

bool areIdentical(const project::ShaderInFile& before, const project::ShaderInFile& after) {
    const ByteBuffer& bytes = before.shader->container.bytes;
    return !bytes.empty() && bytes == after.shader->container.bytes &&
           std::ranges::equal(before.looseRootSignatures(), after.looseRootSignatures());
}

}  // namespace

std::vector<Change> changesBetween(const project::ShaderInFile& before, const project::ShaderInFile& after) {
    if (areIdentical(before, after))
        return {};
    Expected<diff::ShaderDiff> difference = project::compare(before, after);
    if (!difference)
        return {{{}, text("The two could not be compared: {}", messageOf(difference.takeError()))}};
    std::vector<Change> changes;
    for (const diff::SectionDiff& section : difference->sections)
        for (const diff::Change& change : section.changes)
            if (Subject subject = markedBy(section.after, change.name))
                changes.push_back({std::move(subject), sentenceOn(section.after, change)});
    if (!difference->isEmpty())
        changes.push_back({{}, difference->summary()});
    return changes;
}

}  // namespace dxlens::ui
