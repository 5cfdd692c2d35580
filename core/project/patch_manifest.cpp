#include "core/project/patch_manifest.h"

#include "core/hlsl/validator.h"
#include "core/project/manifest.h"
#include "core/project/resolve.h"
#include "core/support/files.h"
#include "core/support/json_document.h"
#include "core/support/paths.h"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>
#include <nlohmann/json.hpp>

namespace dxlens::project {
namespace {

std::vector<std::string> allFilesOf(const Description& description) {
    std::vector<std::string> files = description.files;
    for (const std::string& file :
         {description.applicationFiles.stateObjectFile, description.applicationFiles.localRootSignatureFile})
        if (!file.empty())
            files.push_back(file);
    return files;
}

/// The deepest folder that holds the manifest and all that it names.
std::string commonFolder(const std::string& manifest, std::span<const Description> pipelines) {
    std::string folder = folderOf(absolutePath(manifest));
    for (const Description& description : pipelines)
        for (const std::string& file : allFilesOf(description))
            while (!folder.empty() && pathToStore(folder, absolutePath(file)).starts_with("../"))
                folder = folderOf(folder);
    return folder;
}

/// Those that share a shader, directly or through others. A root signature ties nothing together.
std::vector<std::vector<size_t>> groupsSharingShaders(std::span<const Description> pipelines, Store& store) {
    llvm::IntEqClasses classes(static_cast<unsigned>(pipelines.size()));
    std::map<std::string, std::vector<unsigned>> users;
    for (const auto [index, description] : llvm::enumerate(pipelines))
        for (const std::string& file : description.files)
            users[absolutePath(file)].push_back(static_cast<unsigned>(index));
    for (const auto& [file, indices] : users)
        if (indices.size() > 1 && !store.file(file)->isRootSignature())
            for (const unsigned index : indices)
                classes.join(indices.front(), index);
    classes.compress();
    std::vector<std::vector<size_t>> groups(classes.getNumClasses());
    for (unsigned index = 0; index < pipelines.size(); ++index)
        groups[classes[index]].push_back(index);
    return groups;
}

bool needsOwnPipeline(const patch::Step& step) {
    return step.pass == "records" || step.pass == "urb";
}

class ProjectPatcher {
public:
    ProjectPatcher(const std::string& manifest, std::span<const Description> pipelines,
                   std::span<const patch::Step> steps, patch::Options options)
        : manifest_(manifest), pipelines_(pipelines), steps_(steps), options_(std::move(options)),
          root_(commonFolder(manifest, pipelines)) {
        if (!options_.validator)
            options_.validator = hlsl::findValidator();
    }

    Expected<PatchedProject> run(llvm::function_ref<void(const PatchedGroup&)> report, Progress& progress) && {
        std::vector<std::vector<size_t>> groups;
        if (llvm::none_of(steps_, needsOwnPipeline))
            groups = groupsSharingShaders(pipelines_, store_);
        else
            for (size_t index = 0; index < pipelines_.size(); ++index)
                groups.push_back({index});
        progress.total = pipelines_.size();
        for (const std::vector<size_t>& group : groups) {
            DXLENS_ASSIGN(const PatchedGroup patched, patchGroup(group));
            report(patched);
            progress.done += group.size();
        }
        for (const Description& description : pipelines_)
            DXLENS_TRY(addApplicationFiles(description.applicationFiles));
        DXLENS_TRY(addManifest());
        project_.pipelineCount = pipelines_.size();
        return std::move(project_);
    }

private:
    /// The files of a group, each once.
    struct Job {
        PatchedGroup group;
        patch::Options options;
        std::vector<StoredFilePtr> shaderFiles;
        std::vector<StoredFilePtr> rootFiles;
        std::map<std::string, size_t> positions;
    };

    Error addPipeline(const Description& description, Job& job) {
        const Resolved resolved = resolve(description, store_);
        if (!resolved.badFiles.empty())
            return failureFromText(resolved.errors());
        project_.remarks.insert(resolved.remarks.begin(), resolved.remarks.end());
        job.group.pipelines.push_back(description.name);
        job.options.records.application = resolved.settings.application;
        std::vector<size_t>& members = job.options.pipelines.emplace_back();
        for (const StoredFilePtr& file : resolved.files) {
            if (file->shaders.size() + file->rootSignatures.size() > 1)
                return failure("{}: holds several shaders or root signatures; save them with `dxlens extract` first",
                               file->path);
            const auto [position, isNew] = job.positions.try_emplace(absolutePath(file->path), job.shaderFiles.size());
            if (!file->isRootSignature())
                members.push_back(position->second);
            if (isNew && file->isRootSignature()) {
                DXLENS_ASSIGN(job.options.rootSignatures.emplace_back(), file->rootSignatureToPatch());
                job.rootFiles.push_back(file);
            } else if (isNew) {
                job.shaderFiles.push_back(file);
                job.group.before.push_back(file->shaders.front());
            }
        }
        return Error::success();
    }

    Error addApplicationFiles(const ApplicationFiles& files) {
        if (const std::string& path = files.localRootSignatureFile; !path.empty()) {
            DXLENS_ASSIGN(const ByteBuffer bytes, readFile(path));
            DXLENS_TRY(place(path, "", bytes));
        }
        if (files.stateObjectFile.empty())
            return Error::success();
        // Written anew, it holds its root signatures as text, and so needs no other file.
        DXLENS_ASSIGN(raytracing::ApplicationState state, raytracing::loadApplicationState(files.stateObjectFile, ""));
        for (raytracing::LibraryExports& library : state.libraries)
            if (const auto placed = places_.find(absolutePath(library.path)); placed != places_.end())
                library.file = pathToStore(folderOf(pathFrom(root_, placeOf(files.stateObjectFile))),
                                           pathFrom(root_, placed->second));
        const std::string json = raytracing::writeApplicationState(state);
        return place(files.stateObjectFile, "", ByteBuffer(json.begin(), json.end()));
    }

    /// A pass that needs a library, or tessellation, passes over the other pipelines.
    std::vector<patch::Step> stepsFor(std::span<const dxil::ShaderPtr> shaders) const {
        std::vector<patch::Step> steps;
        for (const patch::Step& step : steps_)
            if (!needsOwnPipeline(step) ||
                std::ranges::count(shaders, step.pass == "urb" ? dxil::Stage::Hull : dxil::Stage::Library,
                                   &dxil::Shader::stage) > 0)
                steps.push_back(step);
        return steps;
    }

    Expected<PatchedGroup> patchGroup(std::span<const size_t> indices) {
        Job job = {.options = options_};
        job.options.pdbNames = pdbNames_;
        std::vector<Store::Reservation> reservations;
        for (const size_t index : indices) {
            reservations.push_back(store_.reserve(pipelines_[index].files));
            DXLENS_TRY(addPipeline(pipelines_[index], job));
        }
        DXLENS_ASSIGN(patch::Result result,
                      within(pipeline::listedBriefly(job.group.pipelines, 4),
                             patch::applyPatches(job.group.before, stepsFor(job.group.before), job.options)));
        for (const auto [file, before, after] : llvm::zip(job.shaderFiles, job.group.before, result.shaders)) {
            if (!places_.contains(absolutePath(file->path)))
                count(before->container.bytes, after->container.bytes);
            DXLENS_TRY(place(file->path, file->isWrapped ? ".dxil" : "", after->container.bytes));
        }
        const std::vector<patch::SideFile> sideFiles =
            result.logs.empty() ? std::vector<patch::SideFile>() : result.logs.back().files;
        for (const StoredFilePtr& file : job.rootFiles) {
            const auto extended = std::ranges::find(sideFiles, file->path, &patch::SideFile::source);
            const bool isKept = extended == sideFiles.end();
            DXLENS_TRY(place(file->path, isKept || container::isContainer(file->contents) ? "" : ".rts",
                             isKept ? file->contents : extended->bytes));
        }
        for (const patch::SideFile& file : sideFiles)
            if (file.name.ends_with(".pdb"))
                project_.outputs.try_emplace(text("{}/{}", kSymbolFolder, file.name), file.bytes);
        for (const patch::EditLog& log : result.logs)
            for (const patch::Figure& figure : log.figures)
                if (figure.key == "rows_before" || figure.key == "rows_after")
                    (figure.key == "rows_before" ? project_.rowsBefore : project_.rowsAfter) += figure.value;
        project_.spoiledCount += result.spoiledCount;
        job.group.logs = std::move(result.logs);
        return std::move(job.group);
    }

    void count(const ByteBuffer& before, const ByteBuffer& after) {
        ++project_.shaderCount;
        project_.changedCount += before != after ? 1 : 0;
        project_.bytesBefore += std::ssize(before);
        project_.bytesAfter += std::ssize(after);
    }

    std::string placeOf(const std::string& input) const {
        const std::string relative = pathToStore(root_, absolutePath(input));
        return llvm::sys::path::relative_path(relative).str();  // another drive has no way from the root
    }

    Error place(const std::string& input, std::string_view suffix, const ByteBuffer& bytes) {
        const std::string path = placeOf(input) + std::string(suffix);
        if (places_.try_emplace(absolutePath(input), path).second)
            project_.inputs.push_back(input);
        if (project_.outputs.try_emplace(path, bytes).first->second != bytes)
            return failure("{}: the pipelines that share it need it patched in different ways; give each a copy, or "
                           "patch them one at a time",
                           input);
        return Error::success();
    }

    /// The user's own file with other paths, so that the keys which we do not know stay.
    Error addManifest() {
        DXLENS_ASSIGN(const std::string source, readTextFile(manifest_));
        DXLENS_ASSIGN(Json json, within(manifest_, parseJson(source)));
        const auto redirect = [&](Json& path) {
            if (path.is_string())
                if (const auto placed =
                        places_.find(absolutePath(pathFrom(folderOf(manifest_), path.get<std::string>())));
                    placed != places_.end())
                    path = placed->second;
        };
        for (Json& item : json["pipelines"]) {
            llvm::for_each(item["shaders"], redirect);
            for (const char* key : {"root_signature", "state_object", "local_root_signature"})
                if (item.contains(key))
                    redirect(item[key]);
        }
        const std::string written = toIndented(json);
        project_.inputs.push_back(manifest_);
        if (!project_.outputs.try_emplace(fileName(manifest_), written.begin(), written.end()).second)
            return failure("{}: a file that it lists would get its name; rename one of them", manifest_);
        return Error::success();
    }

    const std::string& manifest_;
    std::span<const Description> pipelines_;
    std::span<const patch::Step> steps_;
    patch::Options options_;
    std::string root_;
    Store store_;
    std::map<std::string, std::string> places_;  ///< of the inputs, by their absolute paths
    PatchedProject project_;
    std::shared_ptr<patch::PdbNames> pdbNames_ = std::make_shared<patch::PdbNames>();
};

}  // namespace

Expected<PatchedProject> patchManifest(const std::string& manifest, std::span<const patch::Step> steps,
                                       patch::Options options, llvm::function_ref<void(const PatchedGroup&)> report,
                                       Progress& progress) {
    DXLENS_ASSIGN(const std::vector<Description> pipelines, readManifest(manifest));
    return ProjectPatcher(manifest, pipelines, steps, std::move(options)).run(report, progress);
}

}  // namespace dxlens::project
