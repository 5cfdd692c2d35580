#include "core/dxil/source_map.h"

#include "core/dxil/load.h"
#include "core/dxil/metadata_view.h"
#include "core/dxil/source_info.h"
#include "core/ir/debug_info.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Path.h>

namespace dxlens::dxil {
namespace {

constexpr size_t kMostInlinedCalls = 32;

/// DXC spells one file "./a.hlsli" in some places and ".\a.hlsli" in others.
std::string normalized(std::string_view name) {
    llvm::SmallString<128> path(llvm::sys::path::convert_to_slash(name, llvm::sys::path::Style::windows));
    llvm::sys::path::remove_dots(path, true, llvm::sys::path::Style::posix);
    return path.str().str();
}

std::vector<ir::ValueId> codeOf(const ir::Module& module, ir::FunctionId function) {
    std::vector<ir::ValueId> code = module.instructions(function);
    std::erase_if(code, [&](ir::ValueId id) { return isDebugCall(module, module[id]); });
    return code;
}

/// Each instruction with its twin in `debug`, in the functions whose code is the same in both.
void forEachTwin(const ir::Module& module, const ir::Module& debug,
                 llvm::function_ref<void(ir::ValueId own, ir::ValueId twin)> visit) {
    for (const ir::FunctionId function : module.functions())
        if (hasSameCode(module, function, debug))
            for (const auto [own, twin] :
                 llvm::zip(codeOf(module, function), codeOf(debug, debug.findFunction(module.nameOf(function)))))
                visit(own, twin);
}

class Mapper {
public:
    Mapper(const ir::Module& debug, const container::Container& container) : debug_(debug) {
        const std::vector<EmbeddedSource> sources = readSourceInfo(container.find("SRCI").value_or(Bytes{}));
        for (const EmbeddedSource& source : sources) {
            addFile(source.name, source.contents);
            ownNames_[confinedPath(source.name, sources)] = source.name;
        }
        for (const std::string_view list : {"dx.source.contents", "llvm.dbg.contents"})
            for (const ir::MetadataId id : debug.metadata.find(list))
                addFile(MetadataView(debug, id)[0].string().value_or(""),
                        MetadataView(debug, id)[1].string().value_or(""));
        const auto note = [&](llvm::StringRef option) {
            map_.wasRowMajor |= option.ltrim("-/") == "Zpr";
            map_.wasOptimized &= option.ltrim("-/") != "Od" && option.ltrim("-/") != "O0";
        };
        for (const CompilerArgument& argument : readCompilerArguments(container.find("SRCI").value_or(Bytes{})))
            note(argument.option);
        const MetadataView arguments = MetadataView::named(debug, "dx.source.args");
        for (size_t index = 0; index < arguments.size(); ++index)
            note(arguments[index].string().value_or(""));
    }

    SourceMap mapAll(const ir::Module& module) && {
        forEachTwin(module, debug_, [&](ir::ValueId own, ir::ValueId twin) {
            if (auto chain = chainOf(debug_[twin].location); !chain.empty())
                map_.locations[own] = std::move(chain);
            if (debug_[twin].is(ir::Op::Alloca))
                map_.localNames[own] = debug_.nameOf(twin);
        });
        return std::move(map_);
    }

private:
    void addFile(std::string_view name, llvm::StringRef contents) {
        if (contents.empty())  // a PDB's module keeps only blanks, as the text is in SRCI
            return;
        SourceFile& file = map_.files[fileNamed(name)];
        if (!file.lines.empty())
            return;
        contents.consume_front("\xEF\xBB\xBF");
        contents.consume_back("\n");
        for (const llvm::StringRef line : llvm::split(contents, '\n'))
            file.lines.push_back(line.rtrim('\r').str());
    }

    uint32_t fileNamed(std::string_view name) {
        std::string path = normalized(name);
        if (const llvm::StringRef copy = llvm::StringRef(path).split(std::string(kRecompiledFolder) + '/').second;
            ownNames_.contains(copy))
            path = normalized(ownNames_[copy]);
        const auto [entry, isNew] = fileNumbers_.try_emplace(path, map_.files.size());
        if (isNew)
            map_.files.push_back({entry->first().str()});
        return entry->second;
    }

    ir::MetadataId field(ir::MetadataId node, std::string_view name) const {
        return node ? ir::debugReference(debug_[node], name) : ir::MetadataId{};
    }

    llvm::SmallVector<SourceLocation, 2> chainOf(ir::MetadataId location) {
        llvm::SmallVector<SourceLocation, 2> chain;
        for (size_t depth = 0; location && depth < kMostInlinedCalls;
             ++depth, location = field(location, "inlinedAt")) {
            const ir::MetadataId name = field(field(field(location, "scope"), "file"), "filename");
            const auto line = static_cast<uint32_t>(ir::debugNumber(debug_[location], "line"));
            if (!name || line == 0)
                continue;
            const auto [known, isNew] = filesByNode_.try_emplace(name);
            if (isNew)
                known->second = fileNamed(debug_[name].string);
            chain.push_back({known->second, line, static_cast<uint32_t>(ir::debugNumber(debug_[location], "column"))});
        }
        return chain;
    }

    const ir::Module& debug_;
    SourceMap map_;
    llvm::StringMap<uint32_t> fileNumbers_;
    llvm::StringMap<std::string> ownNames_;  ///< of the sources, by where they are compiled again
    llvm::DenseMap<ir::MetadataId, uint32_t> filesByNode_;
};

}  // namespace

bool hasSameCode(const ir::Module& module, ir::FunctionId function, const ir::Module& debug) {
    const ir::FunctionId twin = debug.findFunction(module.nameOf(function));
    const auto isAlike = [&](ir::ValueId own, ir::ValueId other) { return module[own].op == debug[other].op; };
    return twin && std::ranges::equal(codeOf(module, function), codeOf(debug, twin), isAlike);
}

std::vector<DebugLocation> debugLocations(const ir::Module& module, const ir::Module& debug) {
    std::vector<DebugLocation> locations;
    forEachTwin(module, debug, [&](ir::ValueId own, ir::ValueId twin) {
        if (debug[twin].location)
            locations.push_back({own, debug[twin].location});
    });
    return locations;
}

const SourceFile* SourceMap::findFile(std::string_view path) const {
    const auto found =
        llvm::find_if(files, [&](const SourceFile& file) { return normalized(file.name) == normalized(path); });
    return found == files.end() ? nullptr : &*found;
}

std::optional<SourceLocation> SourceMap::find(ir::ValueId instruction) const {
    const auto found = locations.find(instruction);
    return found == locations.end() ? std::nullopt : std::optional(found->second.front());
}

std::string SourceMap::placeOf(ir::ValueId instruction) const {
    const std::optional<SourceLocation> location = find(instruction);
    return location ? text("{}:{}", files[location->file].name, location->line) : "";
}

std::string_view SourceMap::lineAt(SourceLocation location) const {
    const std::vector<std::string>& lines = files[location.file].lines;
    return location.line - 1 < lines.size() ? std::string_view(lines[location.line - 1]) : std::string_view();
}

SourceMap mapSources(const Shader& shader, const ir::Module& debug) {
    return Mapper(debug, shader.container).mapAll(shader.module);
}

SourceMap mapSources(const Shader& shader, const container::Container& pdb) {
    const std::optional<ir::Module> debug = llvm::expectedToOptional(readModulePart(pdb, "ILDB"));
    return Mapper(debug ? *debug : shader.module, pdb).mapAll(shader.module);
}

SourceMap mapSources(const Shader& shader) {
    return mapSources(shader, shader.container);
}

}  // namespace dxlens::dxil
