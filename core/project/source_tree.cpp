#include "core/project/source_tree.h"

#include "core/hlsl/command_line.h"
#include "core/project/names.h"
#include "core/support/files.h"
#include "core/support/folders.h"
#include "core/support/identifiers.h"
#include "core/support/output_files.h"
#include "core/support/paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <map>
#include <set>

namespace dxlens::project {
namespace {

constexpr size_t kMostVariants = 4096;

/// Takes the two words off the line's start, each with the blanks before it.
bool consumeWords(llvm::StringRef& line, llvm::StringRef first, llvm::StringRef second) {
    line = line.ltrim();
    if (!line.consume_front(first))
        return false;
    line = line.ltrim();
    return line.consume_front(second);
}

class SourceTree {
public:
    SourceTree(const std::string& folder, const SourceOptions& options)
        : top_(absolutePath(folder)), options_(options), includeFolders_(options.includeFolders) {
        includeFolders_.push_back(folder);
        for (const std::string& header :
             filesWithExtension(withSystemSlashes(folder), {".hlsli", ".h", ".fxh", ".inc"}))
            if (!llvm::is_contained(includeFolders_, folderOf(header)))
                includeFolders_.push_back(folderOf(header));
    }

    Error addVariants(const std::string& source, std::vector<SourceVariant>& variants) {
        DXLENS_ASSIGN(const std::string own, readTextFile(source));
        std::set<std::string> seen;
        std::set<std::string> searched;
        const std::string whole = withIncludes(absolutePath(source), own, seen, searched);
        std::string includes;
        for (const std::string& folder : includeFolders_)
            if (searched.contains(folder) ||
                llvm::is_contained(std::span(includeFolders_).first(options_.includeFolders.size()), folder))
                includes += ' ' + hlsl::asOneWord("-I" + folder);
        DXLENS_ASSIGN(const std::vector<Permutation> permutations, within(source, permutationsIn(whole)));

        std::vector<SourceVariant> found = variantsOf(source, targetsOf(source, own, whole));
        for (const Permutation& permutation : permutations) {
            if (found.size() * permutation.values.size() > kMostVariants)
                return failure("{}: has more than {} permutations; give some macros one value with -D", source,
                               kMostVariants);
            found = permuted(found, permutation);
        }
        for (SourceVariant& variant : found) {
            for (hlsl::Target& target : variant.targets)
                target.flags = llvm::StringRef(target.flags + includes).trim().str();
            variants.push_back(std::move(variant));
        }
        return Error::success();
    }

private:
    /// The text, and behind it that of each file that it includes. `searched` gets the folders that were needed.
    std::string withIncludes(const std::string& path, const std::string& source, std::set<std::string>& seen,
                             std::set<std::string>& searched) const {
        std::string whole = source;
        for (llvm::StringRef line : llvm::split(source, '\n')) {
            if (!consumeWords(line, "#", "include"))
                continue;
            const std::string name =
                line.ltrim().substr(1).take_until([](char c) { return c == '"' || c == '>'; }).str();
            // The system would end the path there, so one file could have names without end.
            if (name.find('\0') != std::string::npos)
                continue;
            std::string found = pathFrom(folderOf(path), name);
            for (const std::string& folder : includeFolders_) {
                if (llvm::sys::fs::is_regular_file(found))
                    break;
                if (found = pathFrom(folder, name); llvm::sys::fs::is_regular_file(found))
                    searched.insert(folder);
            }
            // So it could through a link to its own folder.
            found = absolutePath(found);
            if (llvm::sys::fs::is_regular_file(found) &&
                seen.insert(pathIn(resolvedPath(folderOf(found)), fileName(found))).second)
                whole += '\n' + withIncludes(found, llvm::expectedToOptional(readTextFile(found)).value_or(""), seen,
                                             searched);
        }
        return whole;
    }

    Expected<std::vector<Permutation>> permutationsIn(llvm::StringRef whole) const {
        std::vector<Permutation> permutations;
        for (const Permutation& given : options_.permutations)
            if (mentionsWord(whole, given.macro))
                permutations.push_back(given);
        for (llvm::StringRef line : llvm::split(whole, '\n')) {
            if (!consumeWords(line, "//", "permute ") || !line.contains('='))
                continue;
            DXLENS_ASSIGN(Permutation permutation, Permutation::parse(line.trim()));
            if (std::ranges::count(permutations, permutation.macro, &Permutation::macro) == 0)
                permutations.push_back(std::move(permutation));
        }
        return permutations;
    }

    static std::vector<hlsl::Target> targetsOf(const std::string& path, const std::string& own,
                                               const std::string& whole) {
        if (std::vector<hlsl::Target> commented = hlsl::targetsInComments(own); !commented.empty())
            return commented;
        const std::string stage = stageWordOf(path);
        if (stage.empty() || stage == "rs")
            return hlsl::targetsInCode(own);
        const std::string profile = stage + std::string(hlsl::kGuessedModel);
        if (stage == "lib")
            return {{profile}};
        // What a shared header defines is built only for a source that has no entry point of its own.
        for (const std::string* code : {&own, &whole}) {
            std::vector<hlsl::Target> targets;
            for (const hlsl::Target& target : hlsl::targetsInCode(*code))
                if ((target.profile == profile || target.entry == "main") &&
                    std::ranges::count(targets, target.entry, &hlsl::Target::entry) == 0)
                    targets.push_back({profile, target.entry});
            if (!targets.empty())
                return code == &whole && targets.front().entry == "main" ? std::vector{targets.front()} : targets;
        }
        return {{profile, "main"}};
    }

    /// The first target of each stage makes the plain variant. A later one is named by its entry point, or by its
    /// number.
    std::vector<SourceVariant> variantsOf(const std::string& source, const std::vector<hlsl::Target>& targets) const {
        const std::string name = pipelineNameOf(source);
        const std::string folder = folderOf(pathToStore(top_, absolutePath(source)));
        std::vector<SourceVariant> variants;
        std::map<std::string, size_t> counts;
        for (const hlsl::Target& target : targets) {
            const size_t earlier = counts[target.profile.substr(0, target.profile.find('_'))]++;
            // It becomes part of a path, and a guessed one may hold anything.
            const bool hasOwnEntry = !target.entry.empty() && llvm::all_of(target.entry, isNameCharacter) &&
                                     std::ranges::count(targets, target.entry, &hlsl::Target::entry) == 1;
            if (variants.empty() || earlier > 0)
                variants.push_back({source,
                                    earlier == 0
                                        ? name
                                        : text("{}.{}", name, hasOwnEntry ? target.entry : std::to_string(earlier + 1)),
                                    folder});
            (earlier == 0 ? variants.front() : variants.back()).targets.push_back(target);
        }
        return variants;
    }

    static std::vector<SourceVariant> permuted(const std::vector<SourceVariant>& variants,
                                               const Permutation& permutation) {
        std::vector<SourceVariant> all;
        for (const SourceVariant& variant : variants) {
            for (const std::string& value : permutation.values) {
                SourceVariant& choice = all.emplace_back(variant);
                std::string tag = value;
                std::ranges::replace_if(tag, [](char c) { return !isNameCharacter(c) && c != '.' && c != '-'; }, '_');
                choice.name += permutation.values.size() > 1 ? text(".{}={}", permutation.macro, tag) : "";
                for (hlsl::Target& target : choice.targets)
                    target.flags += ' ' + hlsl::asOneWord(text("-D{}={}", permutation.macro, value));
            }
        }
        return all;
    }

    std::string top_;
    const SourceOptions& options_;
    std::vector<std::string> includeFolders_;
};

}  // namespace

Expected<Permutation> Permutation::parse(std::string_view spelling) {
    const auto [macro, values] = llvm::StringRef(spelling).split('=');
    Permutation permutation = {macro.trim().str()};
    if (permutation.macro.empty() || !llvm::all_of(permutation.macro, isNameCharacter))
        return failure("'{}' names no macro; write NAME, NAME=VALUE or NAME=VALUE,VALUE", spelling);
    for (const llvm::StringRef value : llvm::split(values.empty() ? "1" : values, ','))
        if (!llvm::is_contained(permutation.values, value.trim()))
            permutation.values.push_back(value.trim().str());
    return permutation;
}

std::string SourceVariant::outputOf(const hlsl::Target& target) const {
    const std::string kind = target.profile.substr(0, target.profile.find('_'));
    return pathIn(folder, kind == "rootsig" ? name + ".rts" : text("{}.{}.dxil", name, kind));
}

std::vector<std::string> sourcesBelow(const std::string& folder) {
    return filesWithExtension(withSystemSlashes(folder), {".hlsl", ".fx"});
}

Expected<std::vector<SourceVariant>> variantsBelow(const std::string& folder, const SourceOptions& options) {
    SourceTree tree(folder, options);
    std::vector<SourceVariant> variants;
    for (const std::string& source : sourcesBelow(folder))
        DXLENS_TRY(tree.addVariants(source, variants));
    return variants;
}

}  // namespace dxlens::project
