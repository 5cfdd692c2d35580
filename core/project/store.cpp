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
    file.sizeBytes = bytes.size();
    for (const dxil::ShaderPtr& shader : file.shaders)
        file.facts.emplace_back(shader);
    file.isWrapped = !file.shaders.empty() && wraps(bytes, file.shaders.front()->container);
    if (file.isRootSignature())
        file.contents = std::move(bytes);
    return file.problems.empty() ? Error::success() : failureFromText(llvm::join(file.problems, "\n"));
}

StoredFilePtr readStoredFile(const FileStamp& stamp) {
    auto file = std::make_shared<StoredFile>();
    file->path = stamp.path;
    file->stamp = stamp;
    file->error = messageOf(readInto(*file, stamp.path));
    return file;
}

}  // namespace

Expected<dxil::ShaderPtr> StoredFile::onlyShader() const {
    if (!isRead)
        return failureFromText(error);
    return input::onlyShaderOf(*this);
}

Expected<patch::RootSignatureFile> StoredFile::rootSignatureToPatch() const {
    DXLENS_ASSIGN(rootsig::RootSignature signature, within(path, rootsig::readRootSignature(rootSignature)));
    return patch::RootSignatureFile{path, std::move(signature), rootSignatureHash};
}

std::string StoredFile::nameToSave(const std::string& shaderPath) const {
    return fileName(shaderPath) + (isWrapped ? ".dxil" : "");
}

std::span<const ByteBuffer> ShaderInFile::looseRootSignatures() const {
    if (!file || file->shaders.size() > 1)
        return {};
    return file->rootSignatures;
}

Store::Reservation Store::reserve(std::span<const std::string> paths) {
    Reservation reservation;
    for (const std::string& path : paths) {
        Slot& slot = slotOf(path);
        const std::scoped_lock lock(slot.mutex);
        std::shared_ptr<StoredFilePtr>& keeper = reservation.emplace_back(slot.reserved.lock());
        if (!keeper)
            slot.reserved = keeper = std::make_shared<StoredFilePtr>(slot.held.lock());
    }
    return reservation;
}

StoredFilePtr Store::file(const std::string& path) {
    Slot& slot = slotOf(path);
    const std::scoped_lock lock(slot.mutex);
    const FileStamp stamp = stampOf(path);
    const uint64_t generation = generation_;
    StoredFilePtr file = slot.held.lock();
    if (std::exchange(slot.generation, generation) != generation || !file || file->stamp != stamp)
        slot.held = file = readStoredFile(stamp);
    if (const std::shared_ptr<StoredFilePtr> keeper = slot.reserved.lock())
        *keeper = file;
    if (recentBudget_ > 0 && file->isRead)
        keepAsRecent(file);
    return file;
}

void Store::keepAsRecent(const StoredFilePtr& file) {
    Recent dropped;  // freed after the lock is, since that takes long
    const std::scoped_lock lock(mutex_);
    const auto drop = [&](Recent::iterator old) {
        recentBytes_ -= (*old)->sizeBytes;
        recentByPath_.erase((*old)->path);
        dropped.splice(dropped.end(), recent_, old);
    };
    if (const auto known = recentByPath_.find(file->path); known != recentByPath_.end())
        drop(known->second);
    while (!recent_.empty() && recentBytes_ + file->sizeBytes > recentBudget_)
        drop(recent_.begin());
    recentByPath_[file->path] = recent_.insert(recent_.end(), file);
    recentBytes_ += file->sizeBytes;
}

Store::Slot& Store::slotOf(const std::string& path) {
    const std::scoped_lock lock(mutex_);
    return slots_[path];
}

}  // namespace dxlens::project
