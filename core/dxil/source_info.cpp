#include "core/dxil/source_info.h"

#include <algorithm>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Compression.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/Path.h>
#include <optional>

namespace dxlens::dxil {
namespace {

enum SectionType : uint8_t { kContentsSection = 0, kNamesSection = 1, kArgumentsSection = 2 };

constexpr uint32_t kMostSourceBytes = 64 << 20;

/// Sections and entries start with their own size. Gives what follows that, and moves behind the record.
Bytes takeRecord(ByteReader& reader) {
    return reader.take(std::max(reader.u32(), 4U) - 4);
}

/// Each entry has flags, further words up to `headerBytes`, and a terminated text.
std::vector<std::string> readTexts(Bytes entries, uint32_t count, uint32_t headerBytes) {
    std::vector<std::string> texts;
    for (ByteReader reader(entries); texts.size() < count;) {
        ByteReader entry(takeRecord(reader), headerBytes);
        texts.emplace_back(entry.terminatedText());
        if (reader.overran() || entry.overran())
            return {};
    }
    return texts;
}

std::vector<std::string> readNames(ByteReader& section) {
    section.u32();  // flags
    const uint32_t count = section.u32();
    section.u16();  // the entries' size, which overflows with many files
    return readTexts(section.take(section.remaining()), count, 12);
}

std::vector<std::string> readContents(ByteReader& section) {
    section.take(6);  // its size and flags
    const bool isCompressed = section.u16() != 0;
    const uint32_t storedBytes = section.u32();
    const uint32_t rawBytes = section.u32();
    const uint32_t count = section.u32();
    const Bytes stored = section.take(storedBytes);
    if (!isCompressed)
        return readTexts(stored, count, 8);
    llvm::SmallVector<uint8_t> raw;
    if (rawBytes > kMostSourceBytes || !llvm::compression::zlib::isAvailable() ||
        llvm::errorToBool(llvm::compression::zlib::decompress({stored.data(), stored.size()}, raw, rawBytes)))
        return {};
    return readTexts(raw, count, 8);
}

/// Without "." and without any ".." but those in front.
std::string tidiedPath(std::string_view recorded) {
    namespace path = llvm::sys::path;
    llvm::SmallString<256> tidy(path::convert_to_slash(recorded, path::Style::windows));
    path::remove_dots(tidy, /*remove_dot_dot=*/true, path::Style::posix);
    return tidy.str().str();
}

size_t climbsOf(llvm::StringRef tidy) {
    return llvm::count(llvm::split(tidy, '/'), "..");
}

}  // namespace

std::vector<EmbeddedSource> readSourceInfo(Bytes part) {
    std::vector<std::string> names;
    std::optional<std::vector<std::string>> contents;
    ByteReader reader(part, 6);  // behind its size and flags
    for (uint32_t sections = reader.u16(); sections > 0 && !reader.overran(); --sections) {
        ByteReader section(takeRecord(reader), 2);  // behind its flags
        const uint16_t type = section.u16();
        if (type == kNamesSection)
            names = readNames(section);
        else if (type == kContentsSection && !contents)
            contents = readContents(section);
    }
    std::vector<EmbeddedSource> sources;
    for (size_t index = 0; contents && contents->size() == names.size() && index < names.size(); ++index)
        sources.push_back({std::move(names[index]), std::move((*contents)[index])});
    return sources;
}

std::vector<CompilerArgument> readCompilerArguments(Bytes part) {
    ByteReader reader(part, 6);  // behind its size and flags
    for (uint32_t sections = reader.u16(); sections > 0 && !reader.overran(); --sections) {
        ByteReader section(takeRecord(reader), 2);  // behind its flags
        if (section.u16() != kArgumentsSection)
            continue;
        section.take(8);  // its own flags and size
        std::vector<CompilerArgument> arguments;
        for (uint32_t count = section.u32(); count > 0 && !section.overran(); --count)
            arguments.push_back({std::string(section.terminatedText()), std::string(section.terminatedText())});
        return section.overran() ? std::vector<CompilerArgument>() : arguments;
    }
    return {};
}

std::string confinedPath(std::string_view recorded, std::span<const EmbeddedSource> sources) {
    const std::string tidy = tidiedPath(recorded);
    // The compiler's working folder lies deep enough for the path that climbs highest.
    size_t depth = 0;
    for (const EmbeddedSource& source : sources)
        depth = std::max(depth, climbsOf(tidiedPath(source.name)));
    const bool isAbsolute = tidy.starts_with('/') || tidy.find(':') == 1;
    std::vector<std::string> parts(isAbsolute ? 0 : depth - std::min(depth, climbsOf(tidy)), "_");
    for (const llvm::StringRef part : llvm::split(tidy, '/')) {
        std::string name = part.str();
        std::erase(name, ':');
        if (name.find_first_not_of(". ") != std::string::npos)
            parts.push_back(std::move(name));
    }
    return llvm::join(parts, "/");
}

}  // namespace dxlens::dxil
