#include "core/project/store.h"

#include "core/support/files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::project {
namespace {

bool wraps(Bytes bytes, const container::Container& container) {
    const bool isAlone = container::isContainer(bytes) && container.bytes.size() <= bytes.size() &&
                         llvm::all_of(bytes.subspan(container.bytes.size()), std::logical_not());
    return !container.parts.empty() && !isAlone;
}

Error readInto(StoredFile& file, const std::string& path) {
    DXLENS_ASSIGN(ByteBuffer bytes, readFile(path));
    DXLENS_ASSIGN(static_cast<input::InputFile&>(file), input::loadBytes(path, bytes));
    file.isRead = true;
    for (const dxil::ShaderPtr& shader : file.shaders)
        file.facts.emplace_back(shader);
    file.isWrapped = !file.shaders.empty() && wraps(bytes, file.shaders.front()->container);
    if (file.rootSignatureCount > 0 && file.shaders.size() <= 1)
        file.contents = std::move(bytes);
    return file.problems.empty() ? Error::success() : failureFromText(llvm::join(file.problems, "\n"));
}

StoredFilePtr readStoredFile(const std::string& path) {
    auto file = std::make_shared<StoredFile>();
    file->path = path;
    file->stamp = stampOf(path);
    file->error = messageOf(readInto(*file, path));
    return file;
}

}  // namespace

Expected<dxil::ShaderPtr> StoredFile::onlyShader() const {
    if (!error.empty())
        return failureFromText(error);
    if (shaders.size() == 1)
        return shaders.front();
    return shaders.empty()
               ? failure("{}: holds a root signature and no shader; name a shader", path)
               : failure("{}: holds {} shaders; save them with `dxlens extract` and name one", path, shaders.size());
}

void Store::expect(const std::string& path) {
    Slot& slot = slotOf(path);
    const std::scoped_lock lock(slot.mutex);
    ++slot.usersToCome;
}

void Store::expect(const Description& description) {
    for (const std::string& path : std::set(description.files.begin(), description.files.end()))
        expect(path);
}

StoredFilePtr Store::file(const std::string& path) {
    Slot& slot = slotOf(path);
    const std::scoped_lock lock(slot.mutex);
    StoredFilePtr file = slot.held.lock();
    if (!file)
        slot.held = file = readStoredFile(path);
    slot.usersToCome -= slot.usersToCome > 0;
    slot.kept = slot.usersToCome > 0 ? file : nullptr;
    return file;
}

Store::Slot& Store::slotOf(const std::string& path) {
    const std::scoped_lock lock(mutex_);
    return slots_[path];
}

}  // namespace dxlens::project
