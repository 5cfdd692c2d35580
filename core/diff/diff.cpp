#include "core/diff/diff.h"

#include "core/diff/globals.h"
#include "core/diff/headers.h"
#include "core/diff/parts.h"

#include <algorithm>
#include <llvm/ADT/StringMap.h>

namespace dxlens::diff {
namespace {

/// For two things whose descriptions are alike.
Change changeOfStored(const std::string& name, const std::string& description, const Stored& before,
                      const Stored& after) {
    const auto spell = [&](const Stored& stored) {
        const std::string fields = before.spelling != after.spelling ? stored.spelling : checksum(stored.hash);
        return description.empty() ? text("{{{}}}", fields) : text("{}; stored as {{{}}}", description, fields);
    };
    return {Status::Changed, name, spell(before), spell(after)};
}

std::vector<Change> changesBetween(const Section& before, const Section& after) {
    // Only semantics ignore case.
    const bool ignoresCase = llvm::is_contained({Topic::Signatures, Topic::ViewId, Topic::Urb}, after.topic);
    const auto keyOf = [&](const Item& item) { return ignoresCase ? llvm::StringRef(item.name).upper() : item.name; };
    llvm::StringMap<const Item*> unmatched;
    for (const Item& item : before.items)
        unmatched[keyOf(item)] = &item;
    std::vector<Change> changes;
    for (const Item& item : after.items) {
        const Item* old = unmatched.lookup(keyOf(item));
        unmatched.erase(keyOf(item));
        if (!old)
            changes.push_back({Status::Added, item.name, {}, item.description});
        else if (old->description != item.description)
            changes.push_back({Status::Changed, item.name, old->description, item.description});
        else if (old->stored != item.stored)
            changes.push_back(changeOfStored(item.name, item.description, old->stored, item.stored));
    }
    for (const Item& item : before.items)
        if (unmatched.contains(keyOf(item)))
            changes.push_back({Status::Removed, item.name, item.description, {}});
    if (changes.empty() && before.stored != after.stored)
        changes.push_back(changeOfStored("stored fields", "", before.stored, after.stored));
    return changes;
}

Section withoutItems(const Section& section) {
    return {section.topic, section.title, section.columns, section.rowStep};
}

std::vector<SectionDiff> compareOutlines(const std::vector<Section>& before, const std::vector<Section>& after) {
    llvm::StringMap<const Section*> unmatched;
    for (const Section& section : before)
        unmatched[section.title] = &section;
    std::vector<SectionDiff> sections;
    const auto add = [&](const Section& old, const Section& current) {
        if (std::vector<Change> changes = changesBetween(old, current); !changes.empty())
            sections.push_back({old, current, std::move(changes)});
    };
    for (const Section& section : after) {
        const Section* old = unmatched.lookup(section.title);
        unmatched.erase(section.title);
        add(old ? *old : withoutItems(section), section);
    }
    for (const Section& section : before)
        if (unmatched.contains(section.title))
            add(section, withoutItems(section));
    std::ranges::stable_sort(sections, {}, &SectionDiff::topic);
    return sections;
}

std::string inWords(Topic topic) {
    static constexpr std::string_view kWords[] = {"properties",       "signatures",       "resources",
                                                  "constant buffers", "dependencies",     "records",
                                                  "URB entries",      "global variables", "container parts"};
    return std::string(kWords[static_cast<size_t>(topic)]);
}

/// A listing, a PDB and bare bitcode lack the parts that hold the root signature and the subobjects.
bool isWholeContainer(const dxil::Shader& shader) {
    return shader.container.find("DXIL") || shader.form == dxil::Form::Legacy;
}

}  // namespace

std::string ShaderDiff::summary() const {
    const std::string omission =
        lacksContainer ? " Root signatures and subobjects were not compared, as a side is no whole container." : "";
    if (isEmpty())
        return "No difference." + omission;
    std::vector<std::string> code;
    for (const auto& [count, status] : {std::pair(instructions.added, Status::Added),
                                        {instructions.removed, Status::Removed},
                                        {instructions.changed, Status::Changed}})
        if (count > 0)
            code.push_back(
                text("{} {}", code.empty() ? counted(count, "instruction") : std::to_string(count), nameOf(status)));
    std::vector<std::string> topics;
    for (const SectionDiff& section : sections)
        if (section.topic() != Topic::UndecodedCode && (topics.empty() || topics.back() != inWords(section.topic())))
            topics.push_back(inWords(section.topic()));
    const bool differsUndecoded = !sections.empty() && sections.back().topic() == Topic::UndecodedCode;
    const std::string codeClause = !code.empty()      ? listed(code)
                                   : differsUndecoded ? "The bytes of the code differ"
                                                      : "The code is the same";
    return (topics.empty() ? codeClause + '.' : text("{}; the {} differ.", codeClause, listed(topics))) + omission;
}

Expected<ShaderDiff> compare(const dxil::Shader& before, const dxil::Shader& after, Kinship kinship) {
    const OutlineScope scope = {hasReflection(before) && hasReflection(after),
                                isWholeContainer(before) == isWholeContainer(after)};
    DXLENS_ASSIGN(const std::vector<Section> beforeOutline, outlineOf(before, scope));
    DXLENS_ASSIGN(const std::vector<Section> afterOutline, outlineOf(after, scope));
    const std::vector<GlobalPair> globals = pairGlobals(before, after);
    ShaderDiff result{.functions = compareCode(before, after, globals, kinship),
                      .sections = compareOutlines(beforeOutline, afterOutline),
                      .lacksContainer = !isWholeContainer(before) || !isWholeContainer(after)};
    for (const FunctionDiff& function : result.functions)
        result.instructions += function.counts;
    const auto add = [&](Topic topic, const std::string& title, std::vector<Change> changes) {
        if (!changes.empty())
            result.sections.push_back({{topic, title}, {topic, title}, std::move(changes)});
    };
    add(Topic::Properties, "Functions", compareHeaders(before, after, result.functions));
    add(Topic::Globals, "Global variables", compareGlobals(before, after, globals));
    add(Topic::Parts, "Container parts", compareParts(before, after));
    add(Topic::UndecodedCode, "Shader model 4 or 5 code", compareUndecodedCode(before, after));
    if (result.isEmpty())
        result.sections = compareOutlines({derivedOutlineOf(before)}, {derivedOutlineOf(after)});
    std::ranges::stable_sort(result.sections, {}, &SectionDiff::topic);
    return result;
}

Expected<ShaderDiff> compareRootSignatures(Bytes before, Bytes after) {
    const auto outline = [](Bytes bytes) -> Expected<std::vector<Section>> {
        if (bytes.empty())
            return std::vector<Section>();
        DXLENS_ASSIGN(const rootsig::RootSignature signature, rootsig::readRootSignature(bytes));
        return std::vector{outlineOf(signature)};
    };
    DXLENS_ASSIGN(const std::vector<Section> beforeOutline, outline(before));
    DXLENS_ASSIGN(const std::vector<Section> afterOutline, outline(after));
    return ShaderDiff{.sections = compareOutlines(beforeOutline, afterOutline)};
}

}  // namespace dxlens::diff
