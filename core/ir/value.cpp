#include "core/ir/value.h"

#include <array>

namespace dxlens::ir {

std::string_view nameOf(Op op) {
    // clang-format off
    static constexpr auto kNames = std::to_array<std::string_view>({
        "", "ret", "br", "switch", "unreachable",
        "add", "fadd", "sub", "fsub", "mul", "fmul", "udiv", "sdiv", "fdiv", "urem", "srem", "frem",
        "shl", "lshr", "ashr", "and", "or", "xor",
        "trunc", "zext", "sext", "fptoui", "fptosi", "uitofp", "sitofp", "fptrunc", "fpext",
        "ptrtoint", "inttoptr", "bitcast", "addrspacecast",
        "icmp", "fcmp", "select", "phi", "call", "alloca", "load", "store", "getelementptr",
        "atomicrmw", "cmpxchg", "fence", "extractvalue", "insertvalue",
        "extractelement", "insertelement", "shufflevector"});
    // clang-format on
    static_assert(kNames.size() == static_cast<size_t>(Op::ShuffleVector) + 1);
    return kNames[static_cast<size_t>(op)];
}

std::string_view nameOf(Predicate predicate) {
    static constexpr std::string_view kFloat[] = {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                                  "uno",   "ueq", "ugt", "uge", "ult", "ule", "une", "true"};
    static constexpr std::string_view kInteger[] = {"eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"};
    const auto number = static_cast<size_t>(predicate);
    return predicate < Predicate::Eq ? kFloat[number] : kInteger[number - static_cast<size_t>(Predicate::Eq)];
}

std::string_view nameOf(AtomicOp op) {
    static constexpr std::string_view kNames[] = {"xchg", "add", "sub", "and",  "nand", "or",
                                                  "xor",  "max", "min", "umax", "umin"};
    return kNames[static_cast<size_t>(op)];
}

std::string_view nameOf(Ordering ordering) {
    static constexpr std::string_view kNames[] = {"",        "unordered", "monotonic", "acquire",
                                                  "release", "acq_rel",   "seq_cst"};
    return kNames[static_cast<size_t>(ordering)];
}

}  // namespace dxlens::ir
