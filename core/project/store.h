#pragma once

#include "core/input/input.h"
#include "core/pipeline/shader_facts.h"
#include "core/project/description.h"
#include "core/project/stamp.h"

#include <deque>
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
    ByteBuffer contents;  ///< kept only if it has a root signature of its own, and at most one shader

    bool isRootSignature() const { return isRead && shaders.empty(); }
    /// For a file that must hold exactly one.
    Expected<dxil::ShaderPtr> onlyShader() const;
};

using StoredFilePtr = std::shared_ptr<const StoredFile>;

struct ShaderInFile {
    dxil::ShaderPtr shader;
    StoredFilePtr file;  ///< null for a shader that was compiled from source
};

/// Reads a file once for all who hold it or are expected to ask for it, and keeps it no longer: a large manifest is
/// never all in memory. It does not notice changes on disk. Any number of threads may ask.
class Store {
public:
    /// Announces one call of `file`.
    void expect(const std::string& path);
    /// Announces one call of `resolve`.
    void expect(const Description& description);

    StoredFilePtr file(const std::string& path);

private:
    struct Slot {
        std::mutex mutex;
        size_t usersToCome = 0;
        StoredFilePtr kept;
        std::weak_ptr<const StoredFile> held;
    };

    Slot& slotOf(const std::string& path);

    std::mutex mutex_;
    std::map<std::string, Slot> slots_;
};

}  // namespace dxlens::project
