#include "core/inspect/layouts.h"

#include "core/dxil/buffer_packing.h"
#include "core/dxil/calls.h"
#include "core/dxil/derived/part_builders.h"
#include "core/dxil/stages.h"
#include "core/inspect/banks.h"
#include "core/inspect/member_reader.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::inspect {
namespace {

using LayoutKind = MemoryLayout::Kind;

void complete(MemoryLayout& layout) {
    dxil::flattenVariables(layout);
    layout.paddingBytes = dxil::paddingBytes(layout);
}

MemoryLayout layoutOfStruct(MemberReader& reader, LayoutKind kind, ir::TypeId type) {
    MemoryLayout layout = {{.sizeBytes = static_cast<uint32_t>(reader.sizeOf(type))}, kind};
    if (std::optional<dxil::BufferMember> whole = reader.read(type, "value")) {
        layout.name = whole->structName;
        layout.hasNames = reader.foundNames();
        layout.variables =
            whole->isStruct() && whole->dimensions.empty() ? std::move(whole->members) : std::vector{std::move(*whole)};
    }
    return layout;
}

MemoryLayout layoutOfStructured(const dxil::Shader& shader, MemberReader& reader, size_t position) {
    const dxil::Resource& resource = shader.resources[position];
    const ir::Module& module = shader.module;
    MemoryLayout layout;
    if (resource.symbol) {
        // The resource's class has the element as its only member.
        ir::TypeId type = module[resource.symbol].type;
        while (module[type].isPointer() || module[type].isArray())
            type = module[type].element;
        layout = layoutOfStruct(reader, LayoutKind::Structured, type);
    }
    if (layout.variables.size() != 1 || layout.sizeBytes != resource.shape.strideBytes)
        layout.variables.clear();
    else if (dxil::BufferMember element = layout.variables.front(); element.isStruct() && element.dimensions.empty())
        layout.variables = std::move(element.members);
    else
        layout.variables.front().name = "value";
    layout.resource = position;
    layout.name = resource.displayName();
    layout.sizeBytes = resource.shape.strideBytes;
    return layout;
}

/// DXC splits an array of structs into an array for each member: "bodies.2" is that of the third.
std::string groupVariableName(llvm::StringRef symbol) {
    std::string name(dxil::unmangled(symbol));
    if (symbol.starts_with("\x01?"))
        for (const llvm::StringRef part : llvm::drop_begin(llvm::split(symbol, '.')))
            if (!part.empty() && llvm::all_of(part, llvm::isDigit))
                name += '.' + part.str();
    return name;
}

MemoryLayout layoutOfGroupMemory(const dxil::Shader& shader, MemberReader& reader) {
    MemoryLayout layout = {{.name = "groupshared"}, LayoutKind::GroupMemory};
    for (const auto& [global, bytes] : dxil::groupSharedVariables(shader.module)) {
        if (auto variable =
                reader.read(shader.module.typeOf(global).element, groupVariableName(shader.module.nameOf(global)))) {
            variable->offset = layout.sizeBytes;
            layout.variables.push_back(std::move(*variable));
            layout.bankConflicts.push_back(worstBankConflict(shader, global));
        }
        layout.sizeBytes += bytes;
    }
    return layout;
}

/// The structs that entry points take and that calls hand on, each under the first kind that it is met as.
llvm::MapVector<ir::TypeId, LayoutKind> passedStructs(const dxil::Shader& shader) {
    const ir::Module& module = shader.module;
    llvm::MapVector<ir::TypeId, LayoutKind> structs;
    const auto add = [&](ir::ValueId pointer, LayoutKind kind) {
        if (const ir::Type& type = module.typeOf(pointer); type.isPointer() && module[type.element].isStruct())
            structs.try_emplace(type.element, kind);
    };
    for (const dxil::EntryPoint& entry : shader.entries)
        if (entry.function && dxil::takesPayload(entry.stage))
            for (const auto [position, argument] : llvm::enumerate(module[entry.function].arguments))
                add(argument, position > 0                           ? LayoutKind::HitAttributes
                              : entry.stage == dxil::Stage::Callable ? LayoutKind::CallableData
                                                                     : LayoutKind::RayPayload);
    for (const ir::FunctionId function : module.functions()) {
        if (module[function].isDefined())
            continue;
        for (const ir::ValueId id : module.users(module[function].value)) {
            const dxil::OpCall call(module, id);
            if (!call)
                continue;
            if (const ir::ValueId payload = call[dxil::OpRole::Payload])
                add(payload, call.has(dxil::OpRole::CallableIndex) ? LayoutKind::CallableData : LayoutKind::RayPayload);
            else if (const ir::ValueId attributes = call[dxil::OpRole::Attributes])
                add(attributes, LayoutKind::HitAttributes);
            else if (const ir::ValueId sent = call[dxil::OpRole::MeshPayload])
                add(sent, LayoutKind::MeshPayload);
            else if (call.is(dxil::OpFamily::Mesh) || call.is(dxil::OpFamily::Node))
                add(id, call.is(dxil::OpFamily::Mesh) ? LayoutKind::MeshPayload : LayoutKind::NodeRecord);
        }
    }
    return structs;
}

}  // namespace

std::string_view nameOf(MemoryLayout::Kind kind) {
    constexpr std::array<std::string_view, 7> kNames = {"structured buffer", "group memory",   "ray payload",
                                                        "callable data",     "hit attributes", "mesh payload",
                                                        "node record"};
    return kNames[static_cast<size_t>(kind)];
}

std::vector<MemoryLayout> memoryLayouts(const dxil::Shader& shader) {
    MemberReader reader(shader);
    std::vector<MemoryLayout> layouts;
    for (const auto [position, resource] : llvm::enumerate(shader.resources))
        if (resource.shape.kind == dxil::ResourceKind::StructuredBuffer)
            layouts.push_back(layoutOfStructured(shader, reader, position));
    if (MemoryLayout group = layoutOfGroupMemory(shader, reader); group.sizeBytes > 0)
        layouts.push_back(std::move(group));
    for (const auto& [type, kind] : passedStructs(shader))
        if (MemoryLayout layout = layoutOfStruct(reader, kind, type);
            !layout.variables.empty() && layout.name != "BuiltInTriangleIntersectionAttributes")
            layouts.push_back(std::move(layout));
    llvm::for_each(layouts, complete);
    return layouts;
}

std::string titleOf(const MemoryLayout& layout) {
    std::string title(nameOf(layout.kind));
    title.front() = llvm::toUpper(title.front());
    return text("{}{}: {}{}{}", title, layout.kind == LayoutKind::GroupMemory ? "" : ' ' + layout.name,
                layout.kind == LayoutKind::Structured ? "a stride of " : "", counted(layout.sizeBytes, "byte"),
                layout.paddingBytes > 0 ? text(", {} of them padding", layout.paddingBytes) : "");
}

std::vector<std::string> remarksOn(const MemoryLayout& layout, size_t variable) {
    const dxil::BufferMember& member = layout.variables[variable];
    if (layout.kind == LayoutKind::GroupMemory) {
        const uint32_t conflict = layout.bankConflicts[variable];
        return {
            text("The driver chooses where {} starts; here it follows the variable before it.", member.name),
            conflict == 0
                ? "No index into it is a plain multiple of the thread's number, so its bank conflicts are not known."
            : conflict == 1 ? "Where its index is a multiple of the thread's number, 32 lanes meet no bank conflict."
                            : text("In one access, {} of 32 lanes want different words of one bank, and take turns. An "
                                   "odd stride in words avoids that.",
                                   conflict)};
    }
    const dxil::BufferMember* previous = variable > 0 ? &layout.variables[variable - 1] : nullptr;
    const uint32_t end = previous ? previous->offset + previous->sizeBytes() : 0;
    std::vector<std::string> remarks = {
        member.offset == end
            ? (previous ? "It follows the member before it; no row of 16 bytes matters here." : "It comes first.")
            : text("It is aligned to its widest scalar, which leaves {} before it.",
                   counted(member.offset - end, "byte"))};
    if (!member.access.empty())
        remarks.push_back(text("Its access qualifiers are {}.", member.access));
    return remarks;
}

}  // namespace dxlens::inspect
