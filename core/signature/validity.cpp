#include "core/signature/validity.h"

#include "core/signature/llvm_form.h"
#include "core/signature/packer.h"
#include "core/signature/wording.h"
#include "core/support/text.h"

#include <algorithm>
#include <bit>
#include <llvm/ADT/StringRef.h>
#include <set>

namespace dxlens::signature {
namespace {

using dxil::ComponentType;
using dxil::Interpolation;
using dxil::SemanticKind;
using dxil::SignatureElement;

constexpr size_t kMaxNameLength = 64;
constexpr uint32_t kMaxClipColumns = 8;

/// The type that a system value must have, if the element's is another.
std::optional<std::string_view> requiredType(const SignatureElement& element) {
    const bool isFloat = dxil::isFloat(element.type) && dxil::bitWidth(element.type) <= 32;
    const bool isScalar = element.cols == 1;
    const auto unless = [](bool fits, std::string_view type) { return fits ? std::nullopt : std::optional(type); };
    switch (element.kind) {
    case SemanticKind::Arbitrary: return std::nullopt;
    case SemanticKind::Position: return unless(isFloat && element.cols == 4, "float4");
    case SemanticKind::Barycentrics: return unless(isFloat && element.cols == 3, "float3");
    case SemanticKind::Target: return unless(dxil::bitWidth(element.type) <= 32, "float, int or uint");
    case SemanticKind::ClipDistance:
    case SemanticKind::CullDistance:
    case SemanticKind::TessFactor:
    case SemanticKind::InsideTessFactor: return unless(isFloat, "float");
    case SemanticKind::Depth:
    case SemanticKind::DepthLessEqual:
    case SemanticKind::DepthGreaterEqual: return unless(isFloat && isScalar, "float");
    case SemanticKind::CullPrimitive: return unless(element.type == ComponentType::I1 && isScalar, "bool");
    case SemanticKind::IsFrontFace: return unless(!isFloat && dxil::bitWidth(element.type) <= 32 && isScalar, "bool");
    default:
        return unless((element.type == ComponentType::U32 || element.type == ComponentType::U16) && isScalar, "uint");
    }
}

bool mayBeArray(Interpretation interpretation) {
    return interpretation == Interpretation::Arbitrary || interpretation == Interpretation::ClipCull ||
           interpretation == Interpretation::TessFactor;
}

uint32_t largestFirstIndex(SemanticKind kind) {
    switch (kind) {
    case SemanticKind::Arbitrary:
    case SemanticKind::ClipDistance:
    case SemanticKind::CullDistance: return ~0U;
    case SemanticKind::Target: return 7;
    case SemanticKind::Barycentrics: return 1;
    default: return 0;
    }
}

/// Replays the elements of one stream in ID order, as the validator does.
class StreamChecker {
public:
    StreamChecker(const dxil::Signature& elements, Site site, std::vector<Finding>& findings)
        : elements_(elements), site_(site), findings_(findings) {}

    void check(uint32_t id) {
        const SignatureElement& element = elements_[id];
        const Shape shape = shapeOf(element, id, site_);
        if (shape.interpretation == Interpretation::Illegal || shape.interpretation == Interpretation::NotInSignature) {
            report(element, "signature-semantic", text("may not be listed at {}", nameOf(site_.point)),
                   "Remove it, or pass the value under a name without SV_.");
            return;
        }
        checkName(element);
        checkType(element);
        checkIndices(element, shape.interpretation);
        checkLocation(element, shape);
        if (shape.interpretation == Interpretation::ClipCull && element.isAllocated())
            checkClipLimits(element);
    }

private:
    void report(const SignatureElement& element, std::string rule, std::string_view fault, std::string fix) {
        findings_.push_back({.rule = std::move(rule),
                             .message = text("{}, among the {}, {}.", element.displayName(),
                                             llvm::StringRef(titleOf(site_.point)).lower(), fault),
                             .fix = std::move(fix),
                             .subject = rowName(element, 0)});
    }

    void checkName(const SignatureElement& element) {
        if (element.semantic.empty() || element.semantic.size() > kMaxNameLength)
            report(element, "signature-semantic", text("has a name of {} characters", element.semantic.size()),
                   text("Give it a name of 1 to {} characters.", kMaxNameLength));
        const std::string name = llvm::StringRef(element.semantic).upper();
        for (const uint32_t index : element.indices) {
            if (!semantics_.emplace(name, index).second) {
                report(element, "signature-duplicate", text("is a duplicate: index {} is already in use", index),
                       "Give it another name or index; case is ignored.");
                return;
            }
        }
    }

    void checkType(const SignatureElement& element) {
        if (const std::optional<std::string_view> required = requiredType(element))
            report(element, "signature-type", text("is {}", typeName(element, site_.isNative16Bit)),
                   text("Declare it as {}.", *required));
        if (element.interpolation == Interpolation::Invalid)
            report(element, "signature-interpolation", "has an invalid interpolation mode",
                   "Remove the modifiers that contradict each other.");
        else if (!dxil::isFloat(element.type) && element.interpolation > Interpolation::Constant)
            report(element, "signature-interpolation",
                   text("is an integer with {} interpolation", dxil::nameOf(element.interpolation)),
                   "Declare it as nointerpolation.");
    }

    void checkIndices(const SignatureElement& element, Interpretation interpretation) {
        const uint32_t largest = largestFirstIndex(element.kind);
        if (element.indices.front() > largest)
            report(element, "signature-index", text("has index {}", element.indices.front()),
                   text("Use an index of at most {}.", largest));
        if (element.rows > 1 && !mayBeArray(interpretation))
            report(element, "signature-index", "is an array", "Declare this system value as a single row.");
    }

    void checkLocation(const SignatureElement& element, const Shape& shape) {
        const auto misplaced = [&](std::string_view why) {
            report(element, "signature-placement", text("has {}, but {}", registerName(element), why),
                   "Reorder or shrink the members, or compile with -pack-optimized.");
        };
        if (takesCells(shape.interpretation) != element.isAllocated()) {
            misplaced(element.isAllocated() ? "it takes none" : "it needs one");
        } else if (shape.interpretation == Interpretation::Target) {
            if (static_cast<uint32_t>(element.startRow) != element.indices.front() || element.startCol != 0)
                misplaced("a render target starts the row of its index");
        } else if (element.isAllocated()) {
            if (const std::optional<Refusal> refusal = grid_.check(shape, locationOf(element)))
                misplaced(text("{} ({})", describe(*refusal, elements_), validatorNameOf(refusal->rule)));
            else
                grid_.place(shape, locationOf(element));
        }
    }

    void checkClipLimits(const SignatureElement& element) {
        for (uint32_t row = 0; row < element.rows; ++row)
            clipRows_ |= uint64_t{1} << (element.startRow + row);
        clipColumns_ += element.cols;
        const auto rows = static_cast<uint32_t>(std::popcount(clipRows_));
        if (rows > kClipRows || clipColumns_ > kMaxClipColumns)
            report(element, "signature-clip-cull",
                   text("brings the clip and cull distances to {} in {}", counted(clipColumns_, "column"),
                        counted(rows, "row")),
                   text("Keep them within {} columns in {} rows.", kMaxClipColumns, kClipRows));
    }

    const dxil::Signature& elements_;
    Site site_;
    std::vector<Finding>& findings_;
    Grid grid_;
    std::set<std::pair<std::string, uint32_t>> semantics_;
    uint64_t clipRows_ = 0;
    uint32_t clipColumns_ = 0;
};

void checkEntry(const dxil::Shader& shader, const dxil::EntryPoint& entry, std::vector<Finding>& findings) {
    for (const dxil::SignatureKind kind : dxil::kSignatureKinds)
        std::ranges::move(checkSignature(entry.signature(kind), siteOf(shader, entry, kind)),
                          std::back_inserter(findings));
    const uint32_t vertexRows = usedRows(entry.outputs());
    const uint32_t primitiveRows = usedRows(entry.patchConstants());
    if (entry.stage == dxil::Stage::Mesh && vertexRows + primitiveRows > dxil::kSignatureRows)
        findings.push_back({.rule = "signature-mesh-rows",
                            .message = text("{} has {} rows of vertex outputs and {} of primitive outputs.", entry.name,
                                            vertexRows, primitiveRows),
                            .fix = "Keep the two within 32 rows together."});
}

}  // namespace

std::vector<Finding> checkSignature(const dxil::Signature& elements, Site site) {
    std::vector<Finding> findings;
    for (uint32_t stream = 0; stream < dxil::kMaxStreams; ++stream) {
        std::optional<StreamChecker> checker;
        for (uint32_t id = 0; id < elements.size(); ++id) {
            if (elements[id].stream != stream)
                continue;
            if (!checker)
                checker.emplace(elements, site, findings);
            checker->check(id);
        }
    }
    return findings;
}

std::vector<Finding> checkSignatures(const dxil::Shader& shader) {
    std::vector<Finding> findings;
    if (shader.form == dxil::Form::LlvmSignatures) {
        if (std::optional<Finding> broken = checkLlvmForm(shader))
            findings.push_back(std::move(*broken));
    } else if (shader.form == dxil::Form::Bitcode || shader.form == dxil::Form::Listing) {
        for (const dxil::EntryPoint& entry : shader.entries)
            checkEntry(shader, entry, findings);
    }
    for (Finding& finding : findings)
        finding.file = shader.path;
    return findings;
}

}  // namespace dxlens::signature
