#include "ui/views/diff/patch_stack.h"

#include "core/container/small_parts.h"
#include "core/support/files.h"
#include "core/support/output_files.h"
#include "core/viewid/storage.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"

#include "core/patch/applicability.h"
#include "core/patch/driver.h"
#include <algorithm>
#include <llvm/Support/Path.h>

namespace dxlens::ui::comparison {
namespace {

constexpr size_t kMostListedEdits = 12;

bool applies(const Scene& scene, std::string_view pass) {
    return patch::whyNotApplicable(pass, scene.shaders()).empty();
}

void offer(const Frame& frame, std::string_view caption, const patch::Step& step) {
    if (button(caption, patch::whyNotApplicable(step.pass, frame.scene.shaders())))
        frame.request(ApplyPatch{step.spelling()});
    sameLineOrWrap();
}

std::string hashRemark(std::span<const dxil::ShaderPtr> shaders) {
    for (const dxil::ShaderPtr& shader : shaders)
        if (shader->container.hash != container::HashStatus::Valid)
            return text(". No validator has passed {}, so it has the {} hash", fileName(shader->path),
                        nameOf(shader->container.hash));
    return {};
}

std::string savedName(const Scene& scene, size_t index) {
    const std::string& path = scene.shaders()[index]->path;
    if (const project::StoredFilePtr file = scene.resolved->withFile(scene.originals[index]).file)
        return file->nameToSave(path);
    return fileName(path) + (path.ends_with(".dxil") ? "" : ".dxil");
}

ChooseFile saveOne(const Scene& scene) {
    const dxil::ShaderPtr shader = scene.shaders()[scene.active];
    const std::vector<patch::SideFile> files = scene.patches.back().log.files;
    const std::string name = savedName(scene, scene.active);
    return {.title = "Save the patched shader",
            .purpose = ChooseFile::Purpose::Save,
            .suggestedName =
                text("{}.patched{}", llvm::sys::path::stem(name).str(), llvm::sys::path::extension(name).str()),
            .use = [shader, files](const std::string& path) -> Expected<std::string> {
                std::vector<OutputFile> outputs = {{path, shader->container.bytes}};
                for (const patch::SideFile& file : files)
                    if (file.name == container::readDebugName(shader->container))
                        outputs.push_back({pathIn(llvm::sys::path::parent_path(path).str(), file.name), file.bytes});
                DXLENS_TRY(writeTogether(outputs));
                return text("Saved {}{}", path, hashRemark({&shader, 1}));
            }};
}

ChooseFile saveAll(const Scene& scene) {
    std::vector<std::string> names;
    for (size_t index = 0; index < scene.shaders().size(); ++index)
        names.push_back(savedName(scene, index));
    return {.title = "Save the patched pipeline in a folder",
            .purpose = ChooseFile::Purpose::Folder,
            .use = [names, shaders = scene.shaders(),
                    files = scene.patches.back().log.files](const std::string& folder) -> Expected<std::string> {
                std::vector<OutputFile> outputs;
                std::vector<std::string> inputs;
                for (const auto [name, shader] : llvm::zip(names, shaders)) {
                    outputs.push_back({pathIn(folder, name), shader->container.bytes});
                    inputs.push_back(shader->path);
                    if (std::ranges::count(outputs, outputs.back().path, &OutputFile::path) > 1)
                        return failure("{} would be written twice; save those shaders one by one", outputs.back().path);
                }
                for (const patch::SideFile& file : files) {
                    outputs.push_back({pathIn(folder, file.name), file.bytes});
                    inputs.push_back(file.source);
                }
                if (const OutputFile* clash = findOverwrittenInput(outputs, inputs))
                    return failure("{} is an original; choose another folder", clash->path);
                if (const OutputFile* clash = findChangedFile(outputs))
                    return failure("{} exists with other contents; choose another folder, or replace it with Save as",
                                   clash->path);
                DXLENS_TRY(writeTogether(outputs));
                return text("Saved {} in {}{}", counted(outputs.size(), files.empty() ? "shader" : "file"), folder,
                            hashRemark(shaders));
            }};
}

void drawLog(const patch::EditLog& log, size_t activeShader) {
    paragraph(log.summary);
    for (const patch::HostRequirement& requirement : log.requirements)
        paragraph(text("Needs {}{}: {}", requirement.name,
                       requirement.binding.empty() ? "" : " at " + requirement.binding, requirement.purpose),
                  Role::Warning, Font::Small);
    for (const std::string& note : log.notes)
        paragraph(note, Role::DimText, Font::Small);
    // The edits of instructions are explained beside the code.
    size_t listedCount = 0;
    for (const patch::Edit& edit : log.edits)
        if (edit.shader == activeShader && !edit.origin && !edit.result && listedCount++ < kMostListedEdits)
            paragraph("· " + edit.reason, Role::DimText, Font::Small);
    if (listedCount > kMostListedEdits)
        paragraph(text("… and {} more", listedCount - kMostListedEdits), Role::DimText, Font::Small);
}

}  // namespace

void drawPatchControls(const Frame& frame, uint32_t& view) {
    const Scene& scene = frame.scene;
    offer(frame, "Pin view", {"view", view});
    if (applies(scene, "view")) {
        stepper("View\t", view, 0, viewid::kMaxViews - 1);
        sameLineOrWrap();
    }
    offer(frame, "Repack", {"repack"});
    offer(frame, "Relink", {"relink"});
    if (applies(scene, "records"))
        offer(frame, "Lower records", {"records"});
    if (applies(scene, "urb"))
        offer(frame, "Lower to URB", {"urb"});

    const std::string_view whyNoPatch = scene.patches.empty() ? "No patch is applied." : "";
    if (button("Undo", whyNoPatch))
        frame.request(UndoPatch{});
    sameLineOrWrap();
    if (button("Redo", scene.undonePasses.empty() ? "No patch was undone." : ""))
        frame.request(RedoPatch{});
    sameLineOrWrap();
    if (button("Save as…", whyNoPatch))
        frame.request(saveOne(scene));
    if (scene.shaders().size() > 1) {
        sameLineOrWrap();
        if (button("Save all…", whyNoPatch))
            frame.request(saveAll(scene));
    }
}

void drawPatchStack(const Frame& frame, size_t& step) {
    const Scene& scene = frame.scene;
    if (scene.patches.empty() && scene.undonePasses.empty())
        return;
    heading("Patches");
    for (size_t number = 1; number <= scene.patches.size(); ++number) {
        const PatchStep& applied = scene.patches[number - 1];
        if (listItem(text("patch {}\t{}. {}", number, number, applied.pass), step == number))
            step = step == number ? 0 : number;
        if (step == 0 || step == number)
            drawLog(applied.log, scene.active);
    }
    for (size_t index = 0; index < scene.undonePasses.size(); ++index)
        if (listItem(text("undone {}\t{} (undone)", index + 1, scene.undonePasses[index]), false, /*isDimmed=*/true))
            frame.request(RedoPatch{});
}

}  // namespace dxlens::ui::comparison
