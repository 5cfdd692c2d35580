// Instructions, globals and function headers.
#include "core/ir/assembly/writer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::ir::assembly {
namespace {

std::string_view prefixOf(Linkage linkage) {
    switch (linkage) {
    case Linkage::External: return "";
    case Linkage::Appending: return "appending ";
    case Linkage::Internal: return "internal ";
    case Linkage::ExternalWeak: return "extern_weak ";
    case Linkage::Common: return "common ";
    case Linkage::Private: return "private ";
    case Linkage::AvailableExternally: return "available_externally ";
    case Linkage::Weak: return "weak ";
    case Linkage::WeakOdr: return "weak_odr ";
    case Linkage::LinkOnce: return "linkonce ";
    case Linkage::LinkOnceOdr: return "linkonce_odr ";
    }
    return "";
}

void writeCallingConvention(llvm::raw_ostream& out, uint32_t convention) {
    constexpr uint32_t kFast = 8;
    if (convention == kFast)
        out << "fastcc ";
    else if (convention != 0)
        out << "cc" << convention << ' ';
}

}  // namespace

void Writer::opWithFlags(const Value& value) {
    const auto word = [&](bool applies, std::string_view spelling) {
        if (applies)
            out_ << ' ' << spelling;
    };
    out_ << (value.has(kTailCall) ? "tail " : "") << nameOf(value.op);
    word((value.op == Op::Load || value.op == Op::Store) && value.ordering != Ordering::NotAtomic, "atomic");
    word(value.has(kWeak), "weak");
    word(value.has(kVolatile), "volatile");
    word(value.has(kFast), "fast");
    if (!value.has(kFast)) {
        word(value.has(kNoNaNs), "nnan");
        word(value.has(kNoInfs), "ninf");
        word(value.has(kNoSignedZeros), "nsz");
        word(value.has(kAllowReciprocal), "arcp");
    }
    word(value.has(kNoUnsignedWrap), "nuw");
    word(value.has(kNoSignedWrap), "nsw");
    word(value.has(kExact), "exact");
    word(value.has(kInBounds), "inbounds");
    if (value.op == Op::ICmp || value.op == Op::FCmp)
        word(true, nameOf(value.predicate));
    word(value.op == Op::AtomicRmw, nameOf(value.atomicOp));
}

void Writer::instruction(ValueId id) {
    const Value& value = module_[id];
    if (!module_[value.type].isVoid()) {
        operand(id);
        out_ << " = ";
    }
    opWithFlags(value);
    if (isTerminator(value.op))
        terminatorOperands(value);
    else if (value.op >= Op::Alloca && value.op <= Op::Fence)
        memoryOperands(value);
    else
        instructionOperands(value);
    attachments(id, ", ");
}

void Writer::instructionOperands(const Value& value) {
    out_ << ' ';
    if (value.op == Op::Call)
        return call(value);
    if (value.op == Op::Phi) {
        type(value.type);
        for (size_t index = 0; index < value.operands.size(); ++index) {
            out_ << (index == 0 ? " [ " : ", [ ");
            operand(value.operands[index]);
            out_ << ", ";
            label(value.targets[index]);
            out_ << " ]";
        }
    } else if (isBinary(value.op) || value.op == Op::ICmp || value.op == Op::FCmp) {
        typedOperand(value.operands[0]);
        out_ << ", ";
        operand(value.operands[1]);
    } else {
        typedOperands(value.operands);
    }
    for (const uint32_t index : value.indices)
        out_ << ", " << index;
    if (isCast(value.op)) {
        out_ << " to ";
        type(value.type);
    }
}

void Writer::terminatorOperands(const Value& value) {
    if (!value.operands.empty()) {
        out_ << ' ';
        typedOperand(value.operands.front());
    } else if (value.op == Op::Ret) {
        out_ << " void";
    }
    for (size_t index = 0; index < value.targets.size(); ++index) {
        if (value.op == Op::Switch && index > 0) {
            out_ << "\n    ";
            typedOperand(value.operands[index]);
        }
        out_ << (value.operands.empty() ? " label " : ", label ");
        label(value.targets[index]);
        if (value.op == Op::Switch && index == 0)
            out_ << " [";
    }
    if (value.op == Op::Switch)
        out_ << "\n  ]";
}

void Writer::memoryOperands(const Value& value) {
    llvm::ArrayRef<ValueId> operands = value.operands;
    if (value.op == Op::Alloca || value.op == Op::Load || value.op == Op::GetElementPtr) {
        out_ << ' ';
        type(value.op == Op::Alloca ? module_[value.type].element : module_.typeOf(operands.front()).element);
        if (value.op == Op::Alloca && module_.integerOf(operands.front()) == 1 &&
            module_.typeOf(operands.front()).isInteger(32))
            operands = {};
        out_ << (operands.empty() ? "" : ",");
    }
    out_ << (operands.empty() ? "" : " ");
    typedOperands(operands);
    if (value.ordering != Ordering::NotAtomic)
        out_ << (value.has(kSingleThread) ? " singlethread " : " ") << nameOf(value.ordering);
    if (value.op == Op::CmpXchg)
        out_ << ' ' << nameOf(value.failureOrdering);
    if (value.alignment != 0)
        out_ << ", align " << value.alignment;
}

void Writer::call(const Value& value) {
    const Function& callee = module_[value.callee];
    writeCallingConvention(out_, callee.callingConvention);
    slotAttributes(value.attributes, 0);
    type(module_[callee.type].isVariadic ? callee.type : value.type);
    out_ << ' ';
    operand(callee.value);
    out_ << '(';
    for (uint32_t index = 0; index < value.operands.size(); ++index) {
        out_ << (index == 0 ? "" : ", ");
        type(module_[value.operands[index]].type);
        out_ << ' ';
        slotAttributes(value.attributes, index + 1);
        operand(value.operands[index]);
    }
    out_ << ')';
    if (const AttributeGroup* group = module_[value.attributes].group(AttributeGroup::kFunctionSlot))
        out_ << " #" << numbering_.attributeNumber(*group);
}

void Writer::attributes(const AttributeGroup& group, bool withText) {
    const bool isFunction = group.slot == AttributeGroup::kFunctionSlot;
    llvm::ListSeparator separator(" ");
    for (const Attribute& attribute : group.attributes) {
        if (attribute.kind == AttributeKind::Text) {
            if (!withText)
                continue;
            writeEscaped(out_ << separator << '"', attribute.key);
            if (!attribute.value.empty())
                writeEscaped(out_ << "\"=\"", attribute.value);
            out_ << '"';
            continue;
        }
        out_ << separator << nameOf(attribute.kind);
        if (attribute.number == 0)
            continue;
        if (isFunction || attribute.kind == AttributeKind::Alignment)
            out_ << (isFunction ? '=' : ' ') << attribute.number;
        else
            out_ << '(' << attribute.number << ')';
    }
}

/// With a blank behind them, if there are any.
void Writer::slotAttributes(AttributesId list, uint32_t slot) {
    if (const AttributeGroup* group = list ? module_[list].group(slot) : nullptr) {
        attributes(*group);
        out_ << ' ';
    }
}

void Writer::attachments(ValueId id, std::string_view separator) {
    if (const MetadataId location = module_[id].location) {
        out_ << separator << "!dbg ";
        metadataOperand(location);
    }
    for (const Attachment& attachment : module_.attachments(id)) {
        writeEscaped(out_ << separator << '!', module_.metadata.kindNames[attachment.kind]);
        out_ << ' ';
        metadataOperand(attachment.node);
    }
}

void Writer::global(ValueId id) {
    const Global& global = module_.global(id);
    const Type& pointer = module_.typeOf(id);
    const bool isDeclaration = module_[id].operands.empty();
    operand(id);
    out_ << " = " << (isDeclaration && global.linkage == Linkage::External ? "external " : prefixOf(global.linkage));
    out_ << (global.hasUnnamedAddress ? "unnamed_addr " : "");
    if (pointer.addressSpace != 0)
        out_ << "addrspace(" << pointer.addressSpace << ") ";
    out_ << (global.isExternallyInitialized ? "externally_initialized " : "");
    out_ << (global.isConstant ? "constant " : "global ");
    if (isDeclaration)
        type(pointer.element);
    else
        typedOperand(module_[id].operands.front());
    if (global.alignment != 0)
        out_ << ", align " << global.alignment;
}

void Writer::functionHeader(FunctionId id) {
    const Function& function = module_[id];
    out_ << (function.isDefined() ? "define " : "declare ") << prefixOf(function.linkage);
    writeCallingConvention(out_, function.callingConvention);
    slotAttributes(function.attributes, 0);
    type(module_[function.type].element);
    out_ << ' ';
    operand(function.value);
    out_ << '(';
    for (uint32_t index = 0; index < function.arguments.size(); ++index) {
        const ValueId argument = function.arguments[index];
        out_ << (index == 0 ? "" : ", ");
        type(module_[argument].type);
        if (const AttributeGroup* group = module_[function.attributes].group(index + 1)) {
            out_ << ' ';
            attributes(*group);
        }
        if (function.isDefined() && !module_.nameOf(argument).empty()) {
            out_ << ' ';
            operand(argument);
        }
    }
    if (module_[function.type].isVariadic)
        out_ << (function.arguments.empty() ? "..." : ", ...");
    out_ << (function.hasUnnamedAddress ? ") unnamed_addr" : ")");
    if (const AttributeGroup* group = module_[function.attributes].group(AttributeGroup::kFunctionSlot))
        out_ << " #" << numbering_.attributeNumber(*group);
    if (function.alignment != 0)
        out_ << " align " << function.alignment;
    attachments(function.value, " ");
}

}  // namespace dxlens::ir::assembly
