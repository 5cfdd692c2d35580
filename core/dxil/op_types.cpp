// The type notation of opcodes.def, both ways: building a declaration, and matching one.
#include "core/dxil/op_types.h"

#include "core/ir/builder.h"
#include "core/support/text.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::dxil {
namespace {

struct FixedStruct {
    std::string_view name;
    std::string_view members;
};

constexpr FixedStruct kFixedStructs[] = {
    {"Handle", "i8*"},
    {"HitObject", "i8*"},
    {"NodeHandle", "i8*"},
    {"NodeRecordHandle", "i8*"},
    {"NodeInfo", "i32 i32"},
    {"NodeRecordInfo", "i32 i32"},
    {"ResourceProperties", "i32 i32"},
    {"ResBind", "i32 i32 i32 i8"},
    {"Dimensions", "i32 i32 i32 i32"},
    {"SamplePos", "float float"},
    {"i32c", "i32 i1"},
    {"twoi32", "i32 i32"},
    {"splitdouble", "i32 i32"},
    {"fouri32", "i32 i32 i32 i32"},
};

const FixedStruct* findFixedStruct(std::string_view name) {
    const auto* found = std::ranges::find(kFixedStructs, name, &FixedStruct::name);
    return found == std::end(kFixedStructs) ? nullptr : found;
}

/// "void", "half", "float", "double" or "i32".
ir::Type scalarNamed(llvm::StringRef name) {
    uint32_t bits = 0;
    if (name.consume_front("i") && !name.getAsInteger(10, bits))
        return {.kind = ir::TypeKind::Integer, .bits = bits};
    if (name == "void")
        return {};
    return {.kind = ir::TypeKind::Float, .bits = name == "half" ? 16U : name == "float" ? 32U : 64U};
}

/// A constant-buffer row is 16 bytes, and a minimum-precision value takes 4 of them.
uint32_t rowMembers(const ir::Module& module, const ir::Type& component) {
    const bool isNative16 = component.bits == 16 && llvm::StringRef(module.dataLayout).contains("i16:16");
    return isNative16 ? 8 : component.bits == 64 ? 2 : 4;
}

std::string overloadName(const ir::Module& module, ir::TypeId id) {
    const ir::Type& type = module[id];
    if (type.isVector())
        return text("v{}{}", type.count, overloadName(module, type.element));
    if (type.isScalar())
        return text("{}{}", type.isFloat() ? 'f' : 'i', type.bits);
    return type.isPointer() ? overloadName(module, type.element) : type.name;
}

ir::TypeId repeatedStruct(ir::Module& module, const std::string& name, ir::TypeId member, size_t count,
                          bool hasStatus = false) {
    llvm::SmallVector<ir::TypeId, 8> members(count, member);
    if (hasStatus)
        members.push_back(module.types.integer(32));
    return module.types.structure("dx.types." + name, members);
}

ir::TypeId buildType(ir::Module& module, llvm::StringRef spelling, ir::TypeId overload) {
    if (spelling == "T")
        return overload;
    if (spelling.consume_front("T.")) {
        const ir::Type& type = module[overload];
        if (spelling == "element")
            return type.element;
        const ir::TypeId scalar = buildType(module, spelling, {});
        return type.isVector() ? module.types.vector(scalar, type.count) : scalar;
    }
    if (spelling.ends_with("<T>")) {
        const std::string suffix = overloadName(module, overload);
        if (spelling == "Ret<T>")
            return repeatedStruct(module, "ResRet." + suffix, overload, module[overload].isVector() ? 1 : 4, true);
        if (spelling == "Four<T>")
            return repeatedStruct(module, "four" + suffix, overload, 4);
        const uint32_t count = rowMembers(module, module[overload]);
        return repeatedStruct(module, "CBufRet." + suffix + (count == 8 ? ".8" : ""), overload, count);
    }
    if (spelling.consume_back("*"))
        return module.types.pointer(buildType(module, spelling, {}));
    const FixedStruct* fixed = findFixedStruct(spelling);
    if (!fixed)
        return module.types.intern(scalarNamed(spelling));
    llvm::SmallVector<ir::TypeId, 4> members;
    for (const llvm::StringRef member : llvm::split(fixed->members, ' '))
        members.push_back(buildType(module, member, {}));
    return module.types.structure("dx.types." + spelling.str(), members);
}

ir::AttributesId attributesFor(ir::Module& module, OpEffect effect) {
    using enum ir::AttributeKind;
    ir::AttributeGroup group;
    // In the order that LLVM 3.7 sorts them.
    const auto add = [&](bool applies, ir::AttributeKind kind) {
        if (applies)
            group.attributes.push_back({.kind = kind});
    };
    add(effect == OpEffect::NoDuplicate, NoDuplicate);
    add(effect == OpEffect::NoReturn, NoReturn);
    add(true, NoUnwind);
    add(effect == OpEffect::ReadNone, ReadNone);
    add(effect == OpEffect::ReadOnly, ReadOnly);
    add(effect == OpEffect::ArgumentMemoryOnly, ArgumentMemoryOnly);
    return module.internAttributes({{group}});
}

class Matcher {
public:
    Matcher(const ir::Module& module, const OpInfo& info) : module_(module), info_(info) {}

    /// Match the parameters before the result: "T.i1" and "T.element" need to know T.
    bool matches(llvm::StringRef spelling, ir::TypeId id) {
        const ir::Type& type = module_[id];
        if (spelling == "T")
            return bind(id);
        if (spelling == "T.element")
            return overload_ && module_[overload_].element == id;
        if (spelling.consume_front("T."))
            return overload_
                       ? type.count == module_[overload_].count && module_.types.scalarOf(id) == scalarNamed(spelling)
                       : type == scalarNamed(spelling);
        if (spelling.ends_with("<T>"))
            return type.isStruct() && !type.members.empty() && bind(type.members.front()) && repeats(spelling, type);
        if (spelling.consume_back("*"))
            return type.isPointer() && matches(spelling, type.element);
        const FixedStruct* fixed = findFixedStruct(spelling);
        if (!fixed)
            return type == scalarNamed(spelling);
        llvm::SmallVector<llvm::StringRef, 4> members;
        llvm::StringRef(fixed->members).split(members, ' ');
        return type.isStruct() &&
               std::ranges::equal(members, type.members,
                                  [&](llvm::StringRef member, ir::TypeId part) { return matches(member, part); });
    }

private:
    bool repeats(llvm::StringRef spelling, const ir::Type& type) const {
        llvm::ArrayRef<ir::TypeId> members = type.members;
        if (spelling == "Ret<T>" && !module_[members.consume_back()].isInteger(32))
            return false;
        const ir::Type& component = module_[overload_];
        const size_t count = spelling == "Row<T>" ? rowMembers(module_, component) : component.isVector() ? 1 : 4;
        return members.size() == count && llvm::all_equal(members);
    }

    bool bind(ir::TypeId id) {
        if (!overload_ && isAllowed(id))
            overload_ = id;
        return overload_ == id;
    }

    bool isAllowed(ir::TypeId id) const {
        const ir::Type& type = module_[id];
        if (info_.overloads == "u" || info_.overloads == "o")
            return info_.overloads == "u" ? type.isPointer() : type.isData();
        const auto [scalars, elements] = llvm::StringRef(info_.overloads).split('<');
        const ir::Type& scalar = module_.types.scalarOf(id);
        // Only floats against integers: unvalidated shaders use widths that the validator would refuse.
        return scalar.isScalar() &&
               (type.isVector() ? elements : scalars).find_first_of(scalar.isFloat() ? "hfd" : "18wil") !=
                   llvm::StringRef::npos;
    }

    const ir::Module& module_;
    const OpInfo& info_;
    ir::TypeId overload_;
};

}  // namespace

bool fitsOp(const ir::Module& module, ir::TypeId functionType, const OpInfo& info) {
    const ir::Type& type = module[functionType];
    const auto parameters = parametersOf(info);
    Matcher matcher(module, info);
    if (type.members.size() != parameters.size() + 1 || !matcher.matches("i32", type.members.front()))
        return false;
    for (size_t index = 0; index < parameters.size(); ++index) {
        const ir::TypeId given = type.members[index + 1];
        // The validator takes a declaration as it finds it, and Mesa's has an i32 for domainLocation's component.
        const bool isWiderSelector = parameters[index].type == "i8" && module[given].isInteger(32);
        if (!isWiderSelector && !matcher.matches(parameters[index].type, given))
            return false;
    }
    return matcher.matches(info.result, type.element);
}

ir::TypeId handleType(ir::Module& module) {
    return buildType(module, "Handle", {});
}

ir::FunctionId declareOp(ir::Module& module, DxOp op, ir::TypeId overload) {
    const OpInfo& info = infoOf(op);
    std::string name = text("dx.op.{}", info.className);
    if (!info.overloads.empty())
        name += '.' + overloadName(module, overload);
    if (const ir::FunctionId known = module.findFunction(name))
        return known;
    llvm::SmallVector<ir::TypeId, 16> parameters{module.types.integer(32)};
    for (const OpParameter& parameter : parametersOf(info))
        parameters.push_back(buildType(module, parameter.type, overload));
    const ir::TypeId type = module.types.function(buildType(module, info.result, overload), parameters);
    return module.addFunction(name, type, attributesFor(module, info.effect));
}

ir::ValueId callOp(ir::Builder& builder, DxOp op, ir::TypeId overload, llvm::ArrayRef<ir::ValueId> arguments) {
    llvm::SmallVector<ir::ValueId, 16> operands{builder.u32(static_cast<uint32_t>(op))};
    operands.append(arguments.begin(), arguments.end());
    return builder.call(declareOp(builder.module(), op, overload), operands);
}

}  // namespace dxlens::dxil
