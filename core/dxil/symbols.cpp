#include "core/dxil/symbols.h"

#include "core/container/pdb.h"
#include "core/support/files.h"
#include "core/support/folders.h"

#include <algorithm>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <map>
#include <memory>
#include <mutex>

namespace dxlens::dxil {
namespace {

template <class Key>
using PathsBy = std::map<Key, std::vector<std::string>>;

/// Each index is built when it is first asked, since most runs have no finding that needs a line.
class SymbolIndex {
public:
    explicit SymbolIndex(SymbolSearch search) : search_(std::move(search)) {}

    const std::vector<std::string>& folders() const { return search_.folders; }

    const PathsBy<std::string>& byName() {
        std::call_once(listed_, [&] {
            for (const std::string& folder : search_.folders)
                list(folder);
        });
        return byName_;
    }

    const PathsBy<container::Digest>& byHash() {
        std::call_once(read_, [&] {
            for (const auto& [name, paths] : byName())
                for (const std::string& path : paths)
                    if (const auto bytes = llvm::expectedToOptional(readFile(path)); bytes && container::isPdb(*bytes))
                        if (const auto pdb = llvm::expectedToOptional(container::readPdb(*bytes)))
                            byHash_[pdb->shaderHash].push_back(path);
        });
        return byHash_;
    }

    std::optional<ByteBuffer> recompiled(const container::Digest& hash, const container::Container& slim) {
        if (!search_.recompile)
            return std::nullopt;
        std::unique_lock lock(mutex_);
        Recompiled& known = recompiled_[hash];
        lock.unlock();
        std::call_once(known.tried, [&] { known.part = search_.recompile(slim); });
        return known.part;
    }

private:
    struct Recompiled {
        std::once_flag tried;
        std::optional<ByteBuffer> part;
    };

    void list(const std::string& folder) {
        for (const std::string& path : filesWithExtension(folder, {".pdb"}))
            byName_[llvm::sys::path::filename(path).lower()].push_back(path);
    }

    SymbolSearch search_;
    std::once_flag listed_;
    std::once_flag read_;
    PathsBy<std::string> byName_;
    PathsBy<container::Digest> byHash_;
    std::mutex mutex_;
    std::map<container::Digest, Recompiled> recompiled_;
};

/// The one in use, after `replacement` has taken its place.
std::shared_ptr<SymbolIndex> currentIndex(std::shared_ptr<SymbolIndex> replacement = {}) {
    static std::mutex mutex;
    static std::shared_ptr<SymbolIndex> index = std::make_shared<SymbolIndex>(SymbolSearch());
    const std::scoped_lock lock(mutex);
    if (replacement)
        index = std::move(replacement);
    return index;
}

template <class Key>
std::vector<std::string> pathsAt(const PathsBy<Key>& paths, const Key& key) {
    const auto found = paths.find(key);
    return found == paths.end() ? std::vector<std::string>() : found->second;
}

}  // namespace

void setSymbolSearch(SymbolSearch search) {
    currentIndex(std::make_shared<SymbolIndex>(std::move(search)));
}

std::vector<std::string> symbolFolders() {
    return currentIndex()->folders();
}

std::vector<std::string> symbolFilesNamed(std::string_view name) {
    return pathsAt(currentIndex()->byName(), llvm::StringRef(name).lower());
}

std::vector<std::string> symbolFilesFor(const container::Digest& shaderHash) {
    return pathsAt(currentIndex()->byHash(), shaderHash);
}

std::optional<ByteBuffer> recompiledDebugPart(const container::Digest& shaderHash, const container::Container& slim) {
    return currentIndex()->recompiled(shaderHash, slim);
}

}  // namespace dxlens::dxil
