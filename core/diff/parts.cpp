#include "core/diff/parts.h"

#include "core/dxil/derived/parts.h"

#include <algorithm>
#include <map>
#include <set>

namespace dxlens::diff {
namespace {

using PartContents = std::map<std::string, ByteBuffer>;

bool isLegacyCode(std::string_view name) {
    return name.starts_with("SHEX") || name.starts_with("SHDR");
}

/// Hashes, debug information, the compiler's version, and statistics or reflection.
bool isIrrelevantPart(std::string_view name) {
    return llvm::is_contained<std::string_view>(
        {"HASH", "ILDB", "ILDN", "SRCI", "PDBI", "SDBG", "SPDB", "VERS", "STAT"}, name);
}

/// Model 5's reflection without the compiler's flags and its name, which comes last.
void forgetCompiler(ByteBuffer& reflection) {
    constexpr size_t kFlagsOffset = 20;
    constexpr size_t kHeaderBytes = 28;
    if (reflection.size() < kHeaderBytes)
        return;
    const uint32_t nameOffset = ByteReader(reflection, kFlagsOffset + 4).u32();
    std::fill_n(reflection.begin() + kFlagsOffset, 4, 0);
    ByteReader name(reflection, nameOffset);
    name.terminatedText();
    if (nameOffset >= kHeaderBytes && !name.overran() && name.remaining() < 4)
        reflection.resize(nameOffset);
}

/// By name. Only the first part of a name is ever decoded, so a repeat is "DXIL (2)".
PartContents partsOf(const dxil::Shader& shader) {
    constexpr size_t kProgramVersionBytes = 4;
    PartContents parts;
    std::map<std::string, size_t> counts;
    for (const container::Part& part : shader.container.parts) {
        const size_t count = ++counts[part.name];
        if (isIrrelevantPart(part.name) || (count == 1 && part.name == "RTS0"))
            continue;
        Bytes data = shader.container.data(part);
        if (count == 1 && part.name == "DXIL")
            data = data.first(std::min(data.size(), kProgramVersionBytes));
        parts[count == 1 ? part.name : text("{} ({})", part.name, count)].assign(data.begin(), data.end());
    }
    if (const auto reflection = parts.find("RDEF"); reflection != parts.end())
        forgetCompiler(reflection->second);
    return parts;
}

std::string describeBytes(const ByteBuffer& bytes, size_t offset) {
    std::string description = counted(bytes.size(), "byte");
    if (offset >= bytes.size())
        return description;
    ByteBuffer word(bytes.begin() + offset, bytes.begin() + std::min(offset + 4, bytes.size()));
    word.resize(4);
    return text("{}, with {:#010x} at byte {}", description, ByteReader(word).u32(), offset);
}

/// Shows the first word that differs.
Change changeOfBytes(const std::string& name, const ByteBuffer& before, const ByteBuffer& after) {
    // The second word of code is its length, which tells nothing new.
    const size_t skipped = isLegacyCode(name) && before.size() != after.size() ? 8 : 0;
    size_t offset = std::min({skipped, before.size(), after.size()});
    while (offset < std::min(before.size(), after.size()) && before[offset] == after[offset])
        ++offset;
    return {Status::Changed, name, describeBytes(before, offset / 4 * 4), describeBytes(after, offset / 4 * 4)};
}

std::vector<Change> changesOfParts(const dxil::Shader& before, const dxil::Shader& after) {
    const PartContents old = partsOf(before);
    const PartContents current = partsOf(after);
    std::vector<Change> changes;
    for (const auto& [name, bytes] : current) {
        const auto found = old.find(name);
        if (found == old.end())
            changes.push_back({Status::Added, name, {}, counted(bytes.size(), "byte")});
        else if (found->second != bytes)
            changes.push_back(changeOfBytes(name, found->second, bytes));
    }
    for (const auto& [name, bytes] : old)
        if (!current.contains(name))
            changes.push_back({Status::Removed, name, counted(bytes.size(), "byte"), {}});
    return changes;
}

/// The parts that should repeat the module, and say something else.
std::set<std::string> partsAtOdds(const dxil::Shader& shader) {
    std::set<std::string> names;
    for (std::string& name : dxil::staleParts(shader))
        names.insert(std::move(name));
    for (const container::Part& part : shader.container.parts) {
        const bool isExpected =
            part.name == "SFI0" ||
            (shader.isLibrary()    ? part.name == "RDAT"
             : part.name == "PSG1" ? !shader.entry().patchConstants().empty()
                                   : part.name == "ISG1" || part.name == "OSG1" || part.name == "PSV0");
        if (dxil::isDerivedPart(part.name) && !isExpected)
            names.insert(part.name);
    }
    if (ByteReader(shader.container.find("DXIL").value_or(Bytes())).u32() !=
        dxil::encodeTarget(shader.stage, shader.shaderModel))
        names.insert("DXIL");
    return names;
}

}  // namespace

std::vector<Change> compareUndecodedCode(const dxil::Shader& before, const dxil::Shader& after) {
    std::vector<Change> changes = changesOfParts(before, after);
    std::erase_if(changes, [](const Change& change) { return !isLegacyCode(change.name); });
    return changes;
}

std::vector<Change> compareParts(const dxil::Shader& before, const dxil::Shader& after) {
    std::vector<Change> changes = changesOfParts(before, after);
    std::erase_if(changes, [](const Change& change) {
        // Like all reflection, model 5's may have been stripped.
        return isLegacyCode(change.name) || (change.name == "RDEF" && change.status != Status::Changed);
    });
    const auto repeatsModule = [](const Change& change) {
        return change.name == "DXIL" || dxil::isDerivedPart(change.name);
    };
    if ((before.form == dxil::Form::Legacy && after.form == dxil::Form::Legacy) ||
        std::ranges::none_of(changes, repeatsModule))
        return changes;
    // A listing, a PDB and bare bitcode have nothing to compare such a part with.
    std::set<std::string> atOdds;
    if (before.container.find("DXIL") && after.container.find("DXIL")) {
        atOdds = partsAtOdds(before);
        atOdds.merge(partsAtOdds(after));
    }
    std::erase_if(changes,
                  [&](const Change& change) { return repeatsModule(change) && !atOdds.contains(change.name); });
    return changes;
}

}  // namespace dxlens::diff
