#include "core/viewid/storage.h"

#include "core/dxil/stages.h"
#include "core/viewid/names.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace dxlens::viewid {
namespace {

using dxil::Interpolation;
using dxil::SemanticKind;
using dxil::SignatureElement;
using dxil::SignatureKind;
using dxil::Stage;

constexpr uint32_t kMaxGeometryScalars = 1024;
constexpr uint32_t kMaxMeshBytes = 32768;

/// The allocated elements of one signature in ID order, and which of their scalars differ between views.
struct Varyings {
    dxil::Signature elements;
    ScalarSet perView;
};

/// One column of an element that has to stay in consecutive rows.
struct Piece {
    Interpolation mode = Interpolation::Undefined;
    uint32_t rows = 1;
    bool isPerView = false;
};

bool isTessFactor(const SignatureElement& element) {
    return element.kind == SemanticKind::TessFactor || element.kind == SemanticKind::InsideTessFactor;
}

dxil::Signature allocatedElements(const dxil::Signature& signature, uint32_t stream = 0) {
    dxil::Signature elements;
    for (const SignatureElement& element : signature)
        if (element.isAllocated() && element.stream == stream)
            elements.push_back(element);
    return elements;
}

std::vector<Piece> piecesOf(const Varyings& varyings) {
    std::vector<Piece> pieces;
    for (const SignatureElement& element : varyings.elements) {
        for (uint32_t col = 0; col < element.cols; ++col) {
            const bool isIndexed = isTessFactor(element) || (element.dynamicMask >> col & 1) != 0;
            for (uint32_t row = 0; row < element.rows; ++row) {
                if (row == 0 || !isIndexed)
                    pieces.push_back({element.interpolation, isIndexed ? element.rows : 1});
                pieces.back().isPerView |= varyings.perView[element.scalar(row, col)];
            }
        }
    }
    return pieces;
}

/// A signature without a last row, so that an overflow can be measured.
class OpenGrid {
public:
    uint32_t rowCount() const { return static_cast<uint32_t>(rows_.size()); }

    void placeFirstFit(const Piece& piece) {
        while (firstOpenRow_ < rows_.size() && rows_[firstOpenRow_].taken == kAllColumns)
            ++firstOpenRow_;
        size_t top = firstOpenRow_;
        while (blockedColumns(piece, top) == kAllColumns)
            ++top;
        const unsigned column = 1U << llvm::countr_one(blockedColumns(piece, top));
        rows_.resize(std::max(rows_.size(), top + piece.rows));
        for (size_t row = top; row < top + piece.rows; ++row)
            rows_[row] = {piece.mode, rows_[row].taken | column};
    }

private:
    static constexpr unsigned kAllColumns = 0xF;

    struct Row {
        Interpolation mode = Interpolation::Undefined;
        unsigned taken = 0;
    };

    unsigned blockedColumns(const Piece& piece, size_t top) const {
        unsigned blocked = 0;
        for (size_t row = top; row < std::min(rows_.size(), top + piece.rows) && blocked != kAllColumns; ++row) {
            const bool acceptsMode = rows_[row].mode == Interpolation::Undefined || rows_[row].mode == piece.mode;
            blocked |= acceptsMode ? rows_[row].taken : kAllColumns;
        }
        return blocked;
    }

    std::vector<Row> rows_;
    size_t firstOpenRow_ = 0;
};

uint32_t rowsNeeded(std::vector<Piece> pieces, uint32_t views) {
    for (Piece& piece : pieces)
        piece.rows *= piece.isPerView ? views : 1;
    llvm::sort(pieces, [](const Piece& left, const Piece& right) {
        return std::pair(left.mode, right.rows) < std::pair(right.mode, left.rows);
    });
    OpenGrid grid;
    for (const Piece& piece : pieces)
        grid.placeFirstFit(piece);
    return grid.rowCount();
}

uint64_t scalarsNeeded(const Storage& storage, uint32_t views) {
    return storage.sharedScalars + uint64_t{views} * storage.perViewScalars;
}

Storage rowStorage(const Varyings& varyings, size_t stage, SignatureKind signature, uint32_t stream = 0) {
    Storage storage{.stage = stage, .signature = signature, .stream = stream, .capacity = dxil::kSignatureRows};
    const std::vector<Piece> pieces = piecesOf(varyings);
    for (const Piece& piece : pieces)
        (piece.isPerView ? storage.perViewScalars : storage.sharedScalars) += piece.rows;
    for (uint32_t views = 1; views <= kMaxViews; ++views)
        storage.needed[views - 1] = rowsNeeded(pieces, views);
    for (const SignatureElement& element : varyings.elements)
        if ((scalarsOf(element) & varyings.perView).any())
            storage.perViewSemantics.push_back(element.displayName());
    return storage;
}

bool occupySamePlace(const SignatureElement& left, const SignatureElement& right) {
    return left.rows == right.rows && left.cols == right.cols && left.startRow == right.startRow &&
           left.startCol == right.startCol && left.kind == right.kind;
}

class Propagator {
public:
    Propagator(std::span<const StageState> stages, uint32_t rasterizedStream)
        : stages_(stages), rasterizedStream_(rasterizedStream) {}

    Instancing run() && {
        for (stage_ = 0; stage_ < stages_.size(); ++stage_) {
            if (stage_ > 0 && feedsNext(stage_ - 1))
                consume();
            else
                carried_ = carriedPatchConstants_ = {};
            produce();
        }
        return std::move(result_);
    }

private:
    const dxil::EntryPoint& entry() const { return *stages_[stage_].entry; }

    /// A mesh shader's outputs have a limit of their own, and are not measured again where they arrive.
    bool feedsNext(size_t stage) const {
        const Stage producer = stages_[stage].entry->stage;
        return stage + 1 < stages_.size() && isVertexPath(producer) &&
               canFeed(producer, stages_[stage + 1].entry->stage);
    }

    void consume() {
        merge(carried_, SignatureKind::Input);
        if (entry().stage == Stage::Domain)
            merge(carriedPatchConstants_, SignatureKind::PatchConstant);
    }

    /// The consumer's modes count, and the longer list's surplus. After a mismatch the producer's list stands alone.
    void merge(Varyings& produced, SignatureKind kind) {
        const dxil::Signature consumed = allocatedElements(entry().signature(kind));
        for (size_t index = 0; index < consumed.size(); ++index) {
            if (index == produced.elements.size())
                produced.elements.push_back(consumed[index]);
            SignatureElement& element = produced.elements[index];
            if (!occupySamePlace(element, consumed[index])) {
                result_.mismatches.push_back({stage_, element, consumed[index]});
                break;
            }
            element.interpolation = consumed[index].interpolation;
            element.dynamicMask |= consumed[index].dynamicMask;
        }
        result_.storage.push_back(rowStorage(produced, stage_, kind));
        result_.storage.back().isInput = true;
    }

    Varyings varyingsOf(const OutputSet& set) const {
        Varyings varyings{allocatedElements(entry().signature(set.signature), set.stream)};
        for (size_t scalar = 0; scalar < set.scalars.size(); ++scalar) {
            const Sources& sources = set.scalars[scalar];
            varyings.perView[scalar] = sources.viewId || (sources.inputs & carried_.perView).any() ||
                                       (sources.patchConstants & carriedPatchConstants_.perView).any();
        }
        return varyings;
    }

    void produce() {
        const State& state = *stages_[stage_].state;
        std::vector<Varyings> sets;
        result_.effectiveMasks.emplace_back();
        for (const OutputSet& set : state.outputs) {
            sets.push_back(varyingsOf(set));
            result_.effectiveMasks.back().push_back(sets.back().perView);
        }

        if (state.stage == Stage::Mesh)
            measureMesh(sets[0], sets[1]);
        else if (state.stage == Stage::Geometry)
            measureStreams(sets);
        else if (state.stage != Stage::Pixel && !feedsNext(stage_))
            for (const auto [set, varyings] : llvm::zip(state.outputs, sets))
                result_.storage.push_back(rowStorage(varyings, stage_, set.signature));

        const size_t passedOn = state.stage == Stage::Geometry ? rasterizedStream_ : 0;
        carried_ = passedOn < sets.size() ? sets[passedOn] : Varyings{};
        carriedPatchConstants_ = state.stage == Stage::Hull ? sets[1] : Varyings{};
        for (const SignatureElement& element : carriedPatchConstants_.elements)
            if (isTessFactor(element) && (scalarsOf(element) & carriedPatchConstants_.perView).any())
                result_.perViewTessFactors.push_back(element.semantic);
    }

    void measureStreams(const std::vector<Varyings>& streams) {
        for (uint32_t stream = 0; stream < streams.size(); ++stream) {
            if (streams[stream].elements.empty())
                continue;
            Storage storage = rowStorage(streams[stream], stage_, SignatureKind::Output, stream);
            result_.storage.push_back(storage);
            storage.limit = Storage::Limit::GeometryScalars;
            storage.capacity = kMaxGeometryScalars;
            for (uint32_t views = 1; views <= kMaxViews; ++views)
                storage.needed[views - 1] = scalarsNeeded(storage, views) * entry().geometry.maxVertices;
            result_.storage.push_back(std::move(storage));
        }
    }

    void measureMesh(const Varyings& vertexOutputs, const Varyings& primitiveOutputs) {
        Storage storage = rowStorage(vertexOutputs, stage_, SignatureKind::Output);
        Storage primitives = rowStorage(primitiveOutputs, stage_, SignatureKind::PatchConstant);
        // The viewport index is charged whether or not the shader writes it.
        if (llvm::none_of(primitiveOutputs.elements, [](const SignatureElement& element) {
                return element.kind == SemanticKind::ViewportArrayIndex;
            }))
            ++primitives.sharedScalars;

        const auto bytesOf = [](const Storage& part, uint32_t views, uint64_t count) {
            return sizeof(uint32_t) * scalarsNeeded(part, views) * llvm::alignTo<32>(count);
        };
        for (uint32_t views = 1; views <= kMaxViews; ++views)
            storage.needed[views - 1] = bytesOf(storage, views, entry().mesh.maxVertices) +
                                        bytesOf(primitives, views, entry().mesh.maxPrimitives);
        storage.limit = Storage::Limit::MeshBytes;
        storage.capacity = kMaxMeshBytes;
        storage.sharedScalars += primitives.sharedScalars;
        storage.perViewScalars += primitives.perViewScalars;
        llvm::append_range(storage.perViewSemantics, primitives.perViewSemantics);
        result_.storage.push_back(std::move(storage));
    }

    std::span<const StageState> stages_;
    uint32_t rasterizedStream_;
    size_t stage_ = 0;
    Varyings carried_;
    Varyings carriedPatchConstants_;
    Instancing result_;
};

}  // namespace

std::string_view Storage::unit() const {
    constexpr std::array<std::string_view, 3> kUnits = {"rows", "scalars", "bytes"};
    return kUnits[static_cast<size_t>(limit)];
}

Instancing propagateViews(std::span<const StageState> stages, uint32_t rasterizedStream) {
    return Propagator(stages, rasterizedStream).run();
}

std::string titleOf(const Storage& storage, Stage stage) {
    const std::string_view owner = dxil::abbreviationOf(stage);
    if (storage.signature != SignatureKind::Output)
        return text("{} {}", owner, storage.signature == SignatureKind::Input ? "inputs" : "patch constants");
    if (stage != Stage::Geometry)
        return text("{} outputs", owner);
    return text("{} stream {}{}", owner, storage.stream, storage.limit == Storage::Limit::Rows ? "" : " total");
}

}  // namespace dxlens::viewid
