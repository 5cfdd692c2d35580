#include "core/cpu/numbers.h"
#include "core/debug/session.h"
#include "core/dxil/metadata_view.h"
#include "core/ir/debug_info.h"
#include "core/support/half.h"

#include "core/dxil/calls.h"
#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <set>

namespace dxlens::debug {
namespace {

using scenario::Number;
using scenario::ScalarType;

constexpr size_t kMaxScopeDepth = 256;

/// An `llvm.dbg.value` or `llvm.dbg.declare`.
struct Annotation {
    Annotation(const ir::Module& module, ir::ValueId call) {
        const auto& operands = module[call].operands;
        const auto nodeAt = [&](size_t position) {
            const bool isNode =
                position < operands.size() && module[operands[position]].kind == ir::ValueKind::Metadata;
            return isNode ? ir::MetadataId{static_cast<uint32_t>(module[operands[position]].bits)} : ir::MetadataId();
        };
        value = dxil::MetadataView(module, nodeAt(0)).value();
        variable = nodeAt(operands.size() - 2);
        const ir::MetadataId expression = nodeAt(operands.size() - 1);
        const llvm::ArrayRef<uint64_t> numbers =
            expression ? llvm::ArrayRef(module[expression].numbers) : llvm::ArrayRef<uint64_t>();
        if (numbers.size() >= 3 && numbers[numbers.size() - 3] == llvm::dwarf::DW_OP_bit_piece)
            std::tie(offsetBits, sizeBits) = std::pair(numbers[numbers.size() - 2], numbers.back());
    }
    bool covers(const Component& component) const {
        return component.offsetBits >= offsetBits && component.offsetBits - offsetBits < sizeBits;
    }

    ir::ValueId value;
    ir::MetadataId variable;
    uint64_t offsetBits = 0;
    uint64_t sizeBits = ~uint64_t{0};
};

/// `bits` of a value, which has fewer than its variable if that is a bool or has minimum precision.
Number numberOf(uint64_t word, uint32_t bits, ScalarType type) {
    if (isFloat(type))
        return bits == 64 ? std::bit_cast<double>(word) : bits == 16 ? fromHalf(word) : cpu::asFloat(word);
    const bool isSigned = type == ScalarType::I16 || type == ScalarType::I32 || type == ScalarType::I64;
    word &= llvm::maxUIntN(bits);
    return isSigned && bits > 1 ? Number(llvm::SignExtend64(word, bits)) : Number(word);
}

std::string listText(llvm::ArrayRef<std::string> parts) {
    constexpr size_t kMostParts = 16;
    if (parts.size() == 1)
        return parts[0];
    return text("({}{})", llvm::join(parts.take_front(kMostParts), ", "), parts.size() > kMostParts ? ", ..." : "");
}

/// Only the part that the line assigns. Empty if most of that is unknown, or if it is too long to stand there.
std::string besideLine(const Variable& variable, llvm::StringRef line) {
    constexpr size_t kMostBeside = 6;
    const std::vector<Assigned> all = assignedIn(line);
    const auto own = llvm::find_if(all, [&](const Assigned& assigned) { return assigned.name == variable.name; });
    std::vector<std::string> parts;
    for (const auto [value, component] : llvm::zip(variable.values, variable.type->components))
        if (own == all.end() || own->reaches(component.path))
            parts.push_back(value ? toText(*value, component.type) : "?");
    if (parts.size() > kMostBeside || 2 * static_cast<size_t>(llvm::count(parts, "?")) >= parts.size())
        return "";
    const bool isExact =
        own != all.end() && llvm::none_of(own->parts, [](llvm::StringRef part) { return part.starts_with("["); });
    // With an index or a swizzle, the parts that may be meant are not those of the left side, nor in its order.
    const bool isMember =
        isExact && llvm::all_of(variable.type->components, [&](const Component& component) {
            return !own->reaches(component.path) || component.path.starts_with(llvm::join(own->parts, ""));
        });
    if (isMember)
        return text("{}{} = {}", variable.name, llvm::join(own->parts, ""), listText(parts));
    return variable.values.size() > kMostBeside ? "" : text("{} = {}", variable.name, variable.valueText());
}

/// DXC splits an array of structs or vectors into arrays of scalars, and then says where their elements belong: the
/// first one's offset, and then a stride and a count for each dimension. Nothing if the component is not among them.
std::optional<uint64_t> elementFor(const Component& component, dxil::MetadataView layout) {
    uint64_t rest = uint64_t{component.offsetBits} - layout[0].u32();
    uint64_t element = 0;
    for (size_t index = 1; index + 1 < layout.size(); index += 2) {
        const uint32_t stride = std::max(layout[index].u32(), 1U);
        if (rest / stride >= layout[index + 1].u32())
            return std::nullopt;
        element = element * layout[index + 1].u32() + rest / stride;
        rest %= stride;
    }
    return rest == 0 ? std::optional(element) : std::nullopt;
}

bool isInScope(const ir::Module& module, ir::MetadataId variable, ir::MetadataId location) {
    const ir::MetadataId own = referenceIn(module, variable, "scope");
    ir::MetadataId scope = referenceIn(module, location, "scope");
    for (size_t depth = 0; scope && scope != own && depth < kMaxScopeDepth; ++depth)
        scope = referenceIn(module, scope, "scope");
    // Until its declaration has run, a variable in a loop would show what it held in the round before. That of a `for`
    // is declared on the line where its scope begins.
    const uint64_t line = numberIn(module, variable, "line");
    const bool isDeclared = numberIn(module, variable, "arg") != 0 || line < numberIn(module, location, "line") ||
                            line == numberIn(module, own, "line");
    return scope && scope == own && isDeclared;
}

}  // namespace

std::string Variable::valueText() const {
    if (std::ranges::none_of(values, &std::optional<Number>::has_value))
        return isAssigned ? "optimized away" : "not set, or optimized away";
    std::vector<std::string> parts;
    for (const auto [value, component] : llvm::zip(values, type->components))
        parts.push_back(value ? toText(*value, component.type) : "?");
    return listText(parts);
}

void Session::findVariables() {
    for (const auto [shader, printer] : llvm::enumerate(printers_)) {
        const ir::Module& module = trace.shaders[shader]->module;
        for (ir::MetadataId node{0}; printer && node.index < module.metadata.size(); ++node.index)
            if (module[node].kind == ir::MetadataKind::Debug && module[node].debugCode == ir::kDebugLocalVariable)
                types_[{shader, node}] = describeVariable(module, node, sources_[shader]);
    }
    std::map<std::tuple<uint32_t, uint16_t, ir::MetadataId, ir::MetadataId>, uint32_t> known;
    for (uint32_t index = 0; index < end(); ++index) {
        const Event& event = trace.events[index];
        const ir::Module& module = trace.moduleOf(event);
        if (event.isPending)
            shaderCalls_.push_back(index);
        if (!isAnnotation(event) || !module[event.instruction].isInstruction())
            continue;
        const Annotation annotation(module, event.instruction);
        const auto type = types_.find({event.shader, annotation.variable});
        if (type == types_.end())
            continue;
        const ir::MetadataId inlinedAt = referenceIn(module, module[event.instruction].location, "inlinedAt");
        const auto [place, isNew] =
            known.try_emplace({event.activation, event.shader, annotation.variable, inlinedAt}, declared_.size());
        if (isNew)
            declared_.push_back({event.activation, event.shader, annotation.variable, inlinedAt, &type->second});
        declared_[place->second].events.push_back(index);
        if (event.bits == 0)
            continue;
        const uint32_t definition = definitionOf(index, annotation.value);
        if (definition != kNone)
            namings_.try_emplace(definition, assignments_.size());
        assignments_.push_back({index, place->second});
    }
}

std::string Session::nameOf(const Assignment& assignment) const {
    const Event& event = trace.events[assignment.event];
    const Annotation annotation(trace.moduleOf(event), event.instruction);
    const std::vector<Component>& components = declared_[assignment.variable].type->components;
    const auto first =
        std::ranges::find_if(components, [&](const Component& component) { return annotation.covers(component); });
    const bool isScalar = first != components.end() && event.rows == (event.bits == 64 ? 2 : 1);
    return nameIn(trace.moduleOf(event), annotation.variable) + (isScalar ? first->path : "");
}

std::string Session::nameOfValue(uint32_t event) const {
    const auto found = namings_.find(event);
    return found == namings_.end() ? "" : nameOf(assignments_[found->second]);
}

void Session::readValue(Variable& variable, uint32_t index) const {
    const Event& event = trace.events[index];
    const Annotation annotation(trace.moduleOf(event), event.instruction);
    const llvm::ArrayRef<uint32_t> words = trace.wordsOf(event);
    const size_t each = event.bits == 64 ? 2 : 1;
    for (const auto [position, component] : llvm::enumerate(variable.type->components)) {
        if (!annotation.covers(component))
            continue;
        const size_t row = (component.offsetBits - annotation.offsetBits) / (8 * bytesOf(component.type)) * each;
        // An annotation without a value ends the old one too.
        if (variable.sources[position] == kNone) {
            variable.sources[position] = index;
            if (event.bits != 0 && row + each <= words.size())
                variable.values[position] =
                    numberOf(llvm::Make_64(each == 2 ? words[row + 1] : 0, words[row]), event.bits, component.type);
        }
    }
}

void Session::readMemory(Variable& variable, uint32_t index, Cursor cursor) const {
    const Event& event = trace.events[index];
    const ir::Module& module = trace.moduleOf(event);
    const Annotation annotation(module, event.instruction);
    const Address base = llvm::Make_64(trace.wordsOf(event)[1], trace.wordsOf(event)[0]);
    const dxil::MetadataView layout(module, module.attachment(event.instruction, "dx.dbg.varlayout"));
    for (const auto [position, component] : llvm::enumerate(variable.type->components)) {
        const uint32_t bytes = bytesOf(component.type);
        std::optional<uint64_t> offset;
        if (const std::optional<uint64_t> element = layout.isTuple() ? elementFor(component, layout) : std::nullopt)
            offset = *element * bytes;
        else if (!layout.isTuple() && annotation.covers(component))
            offset = (component.offsetBits - annotation.offsetBits) / 8;
        const MemoryFact* low =
            offset && variable.sources[position] == kNone ? memoryAt(base + *offset, cursor) : nullptr;
        const MemoryFact* high = low && bytes == 8 ? memoryAt(base + *offset + 4, cursor) : low;
        if (!high)
            continue;
        const MemoryFact* store = memoryAt(base + *offset, cursor, true);
        variable.values[position] = numberOf(llvm::Make_64(high->word, low->word), 8 * bytes, component.type);
        variable.sources[position] = store ? store->event : low->event;
    }
}

uint32_t Session::lastPassing(const Declared& declared, Cursor cursor) const {
    for (auto call = std::ranges::lower_bound(shaderCalls_, cursor); call != shaderCalls_.begin();) {
        const Event& event = trace.events[*--call];
        const ir::Module& module = trace.moduleOf(event);
        const ir::ValueId payload = dxil::OpCall(module, event.instruction)[dxil::OpRole::Payload];
        if (event.activation == declared.activation && payload && module.typeOf(payload).isPointer() &&
            module[module.typeOf(payload).element].name.ends_with("." + declared.type->name))
            return *call;
    }
    return 0;
}

bool Session::isFirstValue(const Declared& declared, uint32_t annotation) const {
    const ir::Module& module = trace.shaders[declared.shader]->module;
    const Annotation own(module, trace.events[annotation].instruction);
    return std::none_of(
        declared.events.begin(), std::ranges::lower_bound(declared.events, annotation), [&](uint32_t index) {
            const Annotation earlier(module, trace.events[index].instruction);
            return earlier.value != own.value && earlier.covers({"", static_cast<uint32_t>(own.offsetBits)});
        });
}

Variable Session::read(const Declared& declared, Cursor cursor) const {
    const size_t count = declared.type->components.size();
    Variable variable{nameIn(trace.shaders[declared.shader]->module, declared.node), declared.type};
    variable.values.resize(count);
    variable.sources.assign(count, kNone);
    // Each annotation need be read only once, at its latest.
    llvm::SmallDenseSet<ir::ValueId, 16> seen;
    const uint32_t passed = lastPassing(declared, cursor);
    for (const uint32_t index :
         llvm::reverse(llvm::make_range(declared.events.begin(), std::ranges::lower_bound(declared.events, cursor)))) {
        const Event& event = trace.events[index];
        if (!seen.insert(event.instruction).second)
            continue;
        const bool isAddress =
            event.bits == 0 && event.rows == 2 &&
            trace.moduleOf(event).typeOf(Annotation(trace.moduleOf(event), event.instruction).value).isPointer();
        variable.isAssigned = variable.isAssigned || !isAddress;
        if (isAddress)
            readMemory(variable, index, cursor);
        else if (index >= passed)
            readValue(variable, index);
        if (!llvm::is_contained(variable.sources, kNone))
            break;
    }
    dropStale(variable, declared, cursor);
    return variable;
}

std::vector<Variable> Session::variablesAt(Cursor cursor) const {
    const Event& located = eventAt(stopAt(cursor).cursor);
    const ir::Module& module = trace.moduleOf(located);
    const ir::MetadataId location = module[located.instruction].location;
    const ir::MetadataId inlinedAt = referenceIn(module, location, "inlinedAt");
    std::vector<std::pair<uint64_t, Variable>> found;
    for (const auto& [key, type] : types_) {
        if (key.first != located.shader || type.components.empty() || !isInScope(module, key.second, location))
            continue;
        Declared wanted{located.activation, located.shader, key.second, inlinedAt, &type};
        const auto declared = std::ranges::find_if(declared_, [&](const Declared& other) {
            return other.node == wanted.node && other.inlinedAt == inlinedAt && other.activation == wanted.activation &&
                   other.shader == wanted.shader;
        });
        const uint64_t argument = numberIn(module, key.second, "arg");
        found.emplace_back(argument != 0 ? argument : llvm::Make_64(numberIn(module, key.second, "line"), 0),
                           read(declared == declared_.end() ? wanted : *declared, cursor));
    }
    std::ranges::stable_sort(found, {}, [](const auto& item) { return item.first; });
    // An inner declaration hides an outer one of its name.
    std::vector<Variable> variables;
    for (auto& [order, variable] : found) {
        std::erase_if(variables, [&](const Variable& outer) { return outer.name == variable.name; });
        variables.push_back(std::move(variable));
    }
    return variables;
}

std::map<uint32_t, std::string> Session::lineValuesAt(Cursor cursor) const {
    constexpr ptrdiff_t kMostAssignments = 20'000;
    const Event& located = eventAt(stopAt(cursor).cursor);
    const std::string file = lineOf(located).file;
    std::map<uint32_t, std::string> lines;
    std::set<std::pair<uint32_t, ir::MetadataId>> seen;
    const auto after = std::ranges::lower_bound(assignments_, cursor, {}, &Assignment::event);
    for (const Assignment& assignment :
         llvm::reverse(llvm::make_range(after - std::min(after - assignments_.begin(), kMostAssignments), after))) {
        const Declared& declared = declared_[assignment.variable];
        // An annotation has the line of its variable's declaration, so the line that assigned is the one it lies in.
        const Event& assigning = eventAt(stopAt(assignment.event).cursor);
        const std::optional<dxil::SourceLocation> place = sourcesOf(assigning).find(assigning.instruction);
        const ir::Module& module = trace.moduleOf(assigning);
        const bool isOwnCall =
            referenceIn(module, module[assigning.instruction].location, "inlinedAt") == declared.inlinedAt;
        if (!place || declared.activation != located.activation || !isOwnCall ||
            sourcesOf(assigning).files[place->file].name != file)
            continue;
        const auto line = std::max(place->line, static_cast<uint32_t>(numberIn(module, declared.node, "line")));
        const uint32_t shown = assignment.event < stops_.front().cursor
                                   ? static_cast<uint32_t>(numberIn(module, declared.node, "line"))
                                   : line;
        if (!seen.emplace(shown, declared.node).second)
            continue;
        const std::string value =
            besideLine(read(declared, assignment.event + 1), sourcesOf(assigning).lineAt({place->file, shown}));
        if (value.empty())
            continue;
        std::string& words = lines[shown];
        words.insert(0, words.empty() ? value : value + "   ");
    }
    return lines;
}

std::string Session::valueText(const Event& event, std::optional<uint32_t> lane) const {
    if (event.bits == 0 || (lane && event.firstLaneWord == kNone))
        return "";
    const uint32_t laneCount = trace.activations[event.activation].laneCount;
    const auto wordAt = [&](uint32_t row) {
        return lane ? trace.laneWords[event.firstLaneWord + row * laneCount + *lane] : trace.wordsOf(event)[row];
    };
    const ScalarType type = !event.isFloat     ? event.bits == 64 ? ScalarType::I64 : ScalarType::I32
                            : event.bits == 16 ? ScalarType::F16
                            : event.bits == 64 ? ScalarType::F64
                                               : ScalarType::F32;
    const ir::Type& whole = trace.moduleOf(event).typeOf(event.instruction);
    const uint32_t rows = event.rows - (whole.name.starts_with("dx.types.ResRet") ? 1 : 0);
    const uint32_t each = event.bits == 64 ? 2 : 1;
    std::vector<std::string> parts;
    for (uint32_t row = 0; row + each <= rows; row += each)
        parts.push_back(
            toText(numberOf(llvm::Make_64(each == 2 ? wordAt(row + 1) : 0, wordAt(row)), event.bits, type), type));
    return listText(parts);
}

}  // namespace dxlens::debug
