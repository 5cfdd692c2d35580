#pragma once

#include "core/input/input.h"
#include "core/patch/root_signature_file.h"
#include "core/pipeline/shader_facts.h"
#include "core/project/description.h"
#include "core/project/stamp.h"

#include <atomic>
#include <deque>
#include <list>
#include <map>
#include <mutex>

namespace dxlens::project {

/// A file of shaders or root signatures as it was read.
struct StoredFile : input::InputFile {
    FileStamp stamp;
    std::string error;                        ///< why it, or some of its shaders, cannot be read
    bool isRead = false;                      ///< at least in part
    std::deque<pipeline::ShaderFacts> facts;  ///< of each shader
    bool isWrapped = false;                   ///< its first shader's container is in a C header, a cache or the like
    uint64_t sizeBytes = 0;
    ByteBuffer contents;  ///< kept only if it is a root signature

    bool isRootSignature() const { return isRead && shaders.empty(); }
    /// For a file that must hold exactly one.
    Expected<dxil::ShaderPtr> onlyShader() const;
    Expected<patch::RootSignatureFile> rootSignatureToPatch() const;
    /// The file name for a plain container made from one of its shaders, which must not pass for a C header or a cache.
    std::string nameToSave(const std::string& shaderPath) const;
};

using StoredFilePtr = std::shared_ptr<const StoredFile>;

struct ShaderInFile {
    dxil::ShaderPtr shader;
    StoredFilePtr file;  ///< null for a shader that was compiled from source

    /// Those beside it in its file. Among several shaders, they are nobody's.
    std::span<const ByteBuffer> looseRootSignatures() const;
};

/// Reads a file once for all who hold it or have reserved it, and again only if it has changed on disk. It lets other
/// files go, so a large manifest is never all in memory. Any number of threads may ask.
class Store {
public:
    /// Once they are read, its files stay for as long as it lives.
    using Reservation = std::vector<std::shared_ptr<StoredFilePtr>>;

    /// With a budget it also keeps the files that were asked for last: up to that many bytes of them, and at least one.
    explicit Store(uint64_t recentBytes = 0) : recentBudget_(recentBytes) {}

    Reservation reserve(std::span<const std::string> paths);
    StoredFilePtr file(const std::string& path);
    /// Every file is read again when it is next asked for, whether or not it seems changed.
    void distrustAll() { ++generation_; }

private:
    struct Slot {
        std::mutex mutex;
        uint64_t generation = 0;
        std::weak_ptr<const StoredFile> held;
        std::weak_ptr<StoredFilePtr> reserved;
    };
    using Recent = std::list<StoredFilePtr>;

    Slot& slotOf(const std::string& path);
    void keepAsRecent(const StoredFilePtr& file);

    const uint64_t recentBudget_;
    std::atomic<uint64_t> generation_ = 0;
    std::mutex mutex_;  ///< guards all below
    std::map<std::string, Slot> slots_;
    Recent recent_;  ///< the oldest first
    std::map<std::string, Recent::iterator> recentByPath_;
    uint64_t recentBytes_ = 0;
};

}  // namespace dxlens::project
