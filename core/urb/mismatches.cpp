#include "core/support/text.h"
#include "core/urb/chain.h"

namespace dxlens::urb {
namespace {

using dxil::SignatureKind;
using dxil::Stage;

/// Where one row of an element starts.
struct RowPlace {
    uint32_t row;
    int32_t column;
    uint32_t width;
};

std::optional<RowPlace> findRow(const dxil::Signature& signature, const std::string& semantic, uint32_t index) {
    for (const dxil::SignatureElement& element : signature)
        if (element.isAllocated() && equalsIgnoringCase(element.semantic, semantic))
            for (uint32_t row = 0; row < element.rows; ++row)
                if (element.indices[row] == index)
                    return RowPlace{element.startRow + row, element.startCol, element.cols};
    return std::nullopt;
}

/// Compares a stage with the one that writes the entry which it reads.
class Link {
public:
    Link(const ChainStage& writer, const ChainStage& reader, std::vector<Finding>& findings)
        : writer_(writer.source), reader_(reader.source), findings_(findings) {}

    void compareVertices() {
        compareElements(SignatureKind::Output, SignatureKind::Input);
        if (hasNames())
            compare(Severity::Warning, "urb-header-size", "a vertex header of {} slots",
                    vertexLayoutOf(writer_.entry->outputs()).headerSlots,
                    vertexLayoutOf(reader_.entry->inputs()).headerSlots);
    }

    void comparePatches() {
        const dxil::EntryPoint& hull = *writer_.entry;
        const dxil::EntryPoint& domain = *reader_.entry;
        if (hull.tessellation.domain != domain.tessellation.domain)
            add(Severity::Error, "urb-domain",
                text("the HS writes the factors of the {} domain, but the DS has the {} domain",
                     nameOf(hull.tessellation.domain), nameOf(domain.tessellation.domain)),
                "give both stages the same [domain]");
        // A DS without an OutputPatch declares no points.
        if (domain.tessellation.inputControlPoints != 0) {
            compare(Severity::Error, "urb-point-count", "{} control points", hull.tessellation.outputControlPoints,
                    domain.tessellation.inputControlPoints);
            compare(Severity::Warning, "urb-point-stride", "a control-point stride of {}",
                    attributeCount(hull.outputs()), attributeCount(domain.inputs()));
        }
        compare(Severity::Warning, "urb-patch-constant-size", "{} slots of patch constants",
                attributeCount(hull.patchConstants()), attributeCount(domain.patchConstants()));
        compareElements(SignatureKind::Output, SignatureKind::Input);
        compareElements(SignatureKind::PatchConstant, SignatureKind::PatchConstant);
    }

private:
    bool hasNames() const {
        return writer_.shader->form != dxil::Form::GenIsa && reader_.shader->form != dxil::Form::GenIsa;
    }
    std::string_view writerName() const { return abbreviationOf(writer_.entry->stage); }
    std::string_view readerName() const { return abbreviationOf(reader_.entry->stage); }

    void compare(Severity severity, std::string rule, std::format_string<const uint32_t&> what, uint32_t written,
                 uint32_t expected) {
        if (written != expected)
            add(severity, std::move(rule),
                text("the {} writes {}, but the {} alone would expect {}", writerName(), text(what, written),
                     readerName(), expected),
                "declare the same structure and patch size in both stages");
    }

    void compareElements(SignatureKind written, SignatureKind read) {
        if (!hasNames())
            return;
        for (const dxil::SignatureElement& element : reader_.entry->signature(read)) {
            if (!element.isAllocated() || factorKindOf(element) || element.kind == dxil::SemanticKind::PrimitiveID)
                continue;
            if (const std::string fault = faultOf(element, writer_.entry->signature(written)); !fault.empty()) {
                add(Severity::Error, "urb-link", text("the {} reads {}", readerName(), fault),
                    "declare the same members in the same order in both stages, or run `dxlens patch relink`");
                findings_.back().subject = text("{}{}", element.semantic, element.indices.front());
                findings_.back().patch = "relink";
            }
        }
    }

    std::string faultOf(const dxil::SignatureElement& element, const dxil::Signature& written) const {
        const std::string name = element.displayName();
        for (uint32_t row = 0; row < element.rows; ++row) {
            const auto place = findRow(written, element.semantic, element.indices[row]);
            if (!place)
                return text("{}, which the {} does not write", name, writerName());
            if (place->row != element.startRow + row || place->column != element.startCol)
                return text("{} from attribute {}.{}, but the {} writes it to {}.{}", name, element.startRow + row,
                            "xyzw"[element.startCol], writerName(), place->row, "xyzw"[place->column]);
            if (place->width < element.cols)
                return text("{} components of {}, but the {} writes {}", element.cols, name, writerName(),
                            place->width);
        }
        return {};
    }

    void add(Severity severity, std::string rule, std::string message, std::string fix) {
        findings_.push_back({.severity = severity,
                             .rule = std::move(rule),
                             .file = reader_.shader->path,
                             .message = std::move(message),
                             .fix = std::move(fix),
                             .otherFile = writer_.shader->path});
    }

    StageSource writer_;
    StageSource reader_;
    std::vector<Finding>& findings_;
};

}  // namespace

std::vector<Finding> findMismatches(const Chain& chain) {
    std::vector<Finding> findings;
    const ChainStage* vertex = chain.find(Stage::Vertex);
    const ChainStage* hull = chain.find(Stage::Hull);
    const ChainStage* domain = chain.find(Stage::Domain);
    const ChainStage* geometry = chain.find(Stage::Geometry);
    if (hull && chain.layout.hull.domain == dxil::TessDomain::Undefined)
        findings.push_back({.severity = Severity::Warning,
                            .rule = "urb-missing-domain",
                            .file = hull->source.shader->path,
                            .message = "the hull shader names no domain, so its factors are laid out as for isolines",
                            .fix = "add !TessellationShaderDomain: 0 for quads, 1 for triangles or 2 for isolines"});
    if (vertex && hull)
        Link(*vertex, *hull, findings).compareVertices();
    if (hull && domain)
        Link(*hull, *domain, findings).comparePatches();
    if (const ChainStage* last = chain.layout.isTessellated ? domain : vertex; last && geometry)
        Link(*last, *geometry, findings).compareVertices();
    return findings;
}

}  // namespace dxlens::urb
