#include "core/cpu/draw/raster_stage.h"

#include "core/cpu/numbers.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace dxlens::cpu::graphics {
namespace {

constexpr int32_t kTileSide = 32;
constexpr uint32_t kPrimitivesInItem = 512;
/// These bound the lists' memory, and the time for which one tile keeps a worker from the clock.
constexpr size_t kMaxEntriesInTiles = 1 << 20;
constexpr size_t kMaxEntriesInOneTile = 4096;

uint32_t tilesFor(uint32_t pixels) {
    return (pixels + kTileSide - 1) / kTileSide;
}

}  // namespace

RasterStage::RasterStage(const Pass& pass, const dxil::EntryPoint& producer, const Code& pixel, Targets& targets)
    : pass_(pass), program_(pixel, producer, pass.work.testsDepth), targets_(targets),
      tilesInRow_(tilesFor(pass.work.target[0])), tiles_(size_t{tilesInRow_} * tilesFor(pass.work.target[1])),
      shaders_(pass.launch) {
    using Kind = dxil::SemanticKind;
    const Layout vertices(producer.outputs());
    positionWords_ = vertices.wordsOf(Kind::Position);
    distanceWords_ = vertices.wordsOf(Kind::ClipDistance);
    const auto clipping = static_cast<uint32_t>(std::min<size_t>(distanceWords_.size(), kMaxDistances));
    llvm::append_range(distanceWords_, vertices.wordsOf(Kind::CullDistance));
    distanceWords_.resize(std::min<size_t>(distanceWords_.size(), kMaxDistances));
    volume_ = {pass.work.target, clipping, static_cast<uint32_t>(distanceWords_.size()) - clipping};
    layerOfVertex_ = vertices.find(Kind::RenderTargetArrayIndex);
    if (producer.stage == dxil::Stage::Mesh)
        layerOfPrimitive_ = Layout(producer.patchConstants()).find(Kind::RenderTargetArrayIndex);
}

Error RasterStage::take(const Batch& batch) {
    if (positionWords_.size() < 4)
        return Error::success();
    const size_t items = llvm::divideCeil(batch.size(), kPrimitivesInItem);
    shapes_.resize(std::max(shapes_.size(), items));
    DXLENS_TRY(pass_.launch.forEach(items, [&](Worker&, uint64_t item) {
        // Out of the list while it grows, since its neighbours there belong to other workers.
        std::vector<Shape> shapes = std::move(shapes_[item]);
        shapes.clear();
        const uint32_t first = static_cast<uint32_t>(item) * kPrimitivesInItem;
        for (uint32_t primitive = first; primitive < std::min(batch.size(), first + kPrimitivesInItem); ++primitive)
            setUp(batch, primitive, shapes);
        shapes_[item] = std::move(shapes);
    }));
    uint32_t shaded = 0;
    for (const std::vector<Shape>& shapes : std::span(shapes_).first(items)) {
        for (const Shape& shape : shapes) {
            if (!addToTiles(shape)) {
                DXLENS_TRY(shadeTiles(batch, batch.progress.part(shaded, shape.primitive, batch.size())));
                shaded = shape.primitive;
            }
        }
    }
    if (!usedTiles_.empty())
        DXLENS_TRY(shadeTiles(batch, batch.progress.part(shaded, batch.size(), batch.size())));
    earlierPrimitives_ += batch.size();
    return Error::success();
}

void RasterStage::setUp(const Batch& batch, uint32_t primitive, std::vector<Shape>& shapes) const {
    std::array<Corner, 3> corners;
    for (uint32_t index = 0; index < batch.cornersEach; ++index) {
        const uint32_t* vertex = batch.vertices[batch.corner(primitive, index)];
        for (size_t axis = 0; axis < 4; ++axis)
            corners[index].position[axis] = asFloat(vertex[positionWords_[axis]]);
        if (Observer* observer = pass_.launch.options().observer)
            observer->onCorner(corners[index].position, pass_.work.target);
        for (size_t plane = 0; plane < distanceWords_.size(); ++plane)
            corners[index].distances[plane] = asFloat(vertex[distanceWords_[plane]]);
    }
    const size_t first = shapes.size();
    addShapes(std::span(corners).first(batch.cornersEach), volume_, shapes);
    if (batch.cornersEach == 3 && shapes.size() > first &&
        pass_.work.cull == (shapes[first].isFront ? scenario::Cull::Front : scenario::Cull::Back))
        shapes.resize(first);
    for (Shape& shape : std::span(shapes).subspan(first)) {
        shape.primitive = primitive;
        shape.layer = layerOf(batch, primitive);
    }
}

/// A layer that the view does not have selects its first.
uint32_t RasterStage::layerOf(const Batch& batch, uint32_t primitive) const {
    uint32_t layer = 0;
    if (layerOfPrimitive_)
        layer = batch.attributes[batch.origins[primitive].id][*layerOfPrimitive_];
    else if (layerOfVertex_)
        layer = batch.vertices[batch.corner(primitive, 0)][*layerOfVertex_];
    return pass_.view * pass_.work.layers + (layer < pass_.work.layers ? layer : 0);
}

bool RasterStage::addToTiles(const Shape& shape) {
    bool hasRoom = true;
    Area bounds = shape.bounds;
    if (const std::optional<scenario::Extent>& focus = pass_.launch.options().focus) {
        const auto x = static_cast<int32_t>((*focus)[0]);
        const auto y = static_cast<int32_t>((*focus)[1]);
        bounds = bounds & Area{x / kTileSide * kTileSide, y / kTileSide * kTileSide, (x | (kTileSide - 1)) + 1,
                               (y | (kTileSide - 1)) + 1};
        if (bounds.isEmpty())
            return true;
    }
    for (int32_t row = bounds.top / kTileSide; row * kTileSide < bounds.bottom; ++row) {
        for (int32_t column = bounds.left / kTileSide; column * kTileSide < bounds.right; ++column) {
            const uint32_t tile = row * tilesInRow_ + column;
            if (tiles_[tile].empty())
                usedTiles_.push_back(tile);
            tiles_[tile].push_back(&shape);
            ++entriesInTiles_;
            hasRoom = hasRoom && tiles_[tile].size() < kMaxEntriesInOneTile;
        }
    }
    return hasRoom && entriesInTiles_ < kMaxEntriesInTiles;
}

Error RasterStage::shadeTiles(const Batch& batch, Progress progress) {
    std::ranges::sort(usedTiles_);
    pass_.launch.setProgressSpan(progress.from, progress.to);
    DXLENS_TRY(pass_.launch.forEach(usedTiles_.size(), [&](Worker& worker, uint64_t item) {
        const uint32_t tile = usedTiles_[item];
        const int32_t left = static_cast<int32_t>(tile % tilesInRow_) * kTileSide;
        const int32_t top = static_cast<int32_t>(tile / tilesInRow_) * kTileSide;
        shaders_.get(worker, pass_, program_, targets_, worker)
            .shade(batch, earlierPrimitives_, {left, top, left + kTileSide, top + kTileSide}, tiles_[tile]);
    }));
    for (const uint32_t tile : usedTiles_)
        tiles_[tile].clear();
    usedTiles_.clear();
    entriesInTiles_ = 0;
    return Error::success();
}

}  // namespace dxlens::cpu::graphics
