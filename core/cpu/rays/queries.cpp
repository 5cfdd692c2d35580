#include "core/cpu/rays/queries.h"

#include "core/cpu/rays/ray_values.h"

namespace dxlens::cpu {
namespace rays {
namespace {

using dxil::DxOp;
using dxil::OpRole;

struct Query {
    uint32_t handle = 0;
    uint32_t fixedFlags = 0;
    Search search;
};

/// The ray queries of one wave. Nothing frees a query, so each allocating instruction takes turns among a few rooms.
/// A handle is the number of the allocation above that of its room.
class QueryHost final : public Host {
public:
    explicit QueryHost(const Worlds& worlds) : worlds_(worlds) {}

    void reset() override {
        for (auto& [call, source] : sources_)
            source.turn = 0;
    }

    void call(Wave& wave, const Call& call) override {
        if (call.info->has(dxil::kAllocatesQuery))
            return allocate(wave, call);
        if (call.info->has(dxil::kTracesRay))
            checkRay(wave, call);
        if (call.info->has(OpRole::Distance))
            checkDistance(wave, call[OpRole::Distance]);
        const std::optional<RayReading> reading = readingOf(call.op());
        for (const uint32_t lane : wave.active()) {
            Query* query = find(wave, call, lane);
            if (!query)
                return;
            if (reading)
                read(wave, call, lane, *reading, query->search);
            else
                operate(wave, call, lane, *query);
        }
    }

    Query* find(Wave& wave, const Call& call, uint32_t lane) {
        const uint32_t handle = wave.word(call[OpRole::Query], lane);
        const uint32_t room = handle & kRoomMask;
        if (handle != 0 && room < rooms_.size() && rooms_[room][lane].handle == handle)
            return &rooms_[room][lane];
        wave.fail(text("the ray query was never declared, or is one of more than {} that one declaration keeps alive",
                       kRoomsOfSource));
        return nullptr;
    }

private:
    static constexpr size_t kRoomsOfSource = 16;
    static constexpr uint32_t kRoomMask = 0xFFFF;

    struct Source {
        llvm::SmallVector<uint32_t, 1> rooms;
        size_t turn = 0;
    };

    void allocate(Wave& wave, const Call& call) {
        Source& source = sources_[&call];
        const size_t turn = source.turn++ % kRoomsOfSource;
        if (turn == source.rooms.size()) {
            source.rooms.push_back(static_cast<uint32_t>(rooms_.size()));
            rooms_.emplace_back(wave.laneCount());
        }
        allocations_ = allocations_ % kRoomMask + 1;
        for (const uint32_t lane : wave.active()) {
            Query& query = rooms_[source.rooms[turn]][lane];
            query.handle = allocations_ * (kRoomMask + 1) + source.rooms[turn];
            query.fixedFlags = wave.word(call[OpRole::FixedRayFlags], lane);
            query.search.begin(nullptr, {}, 0);
            wave.setWord(call.result, lane, query.handle);
        }
    }

    static void read(Wave& wave, const Call& call, uint32_t lane, RayReading reading, const Search& search) {
        const Hit& hit = reading.isOfCandidate ? search.candidate() : search.committed();
        answer(wave, call, lane, reading.value, search.ray(), hit);
        if (!hit.body && (reading.needsHit() || reading.isOfCandidate))
            wave.setMark(call.result, lane, kNeverWritten);
    }

    static void commitBox(Wave& wave, const Call& call, uint32_t lane, Search& search) {
        Hit hit = search.candidate();
        hit.distance = wave.number(call[OpRole::Distance], lane);
        if (!hit.isBox)
            return;
        if (!search.reaches(hit.distance)) {
            wave.raise(run::FaultKind::OutOfBounds, lane, [&] {
                return text("A hit is committed at {}, and the ray now runs from {} to {}; compare it with RayTMin() "
                            "and CommittedRayT() first.",
                            hit.distance, search.ray().tMin, search.committed().distance);
            });
        }
        search.commit(hit);
    }

    void operate(Wave& wave, const Call& call, uint32_t lane, Query& query) const {
        Search& search = query.search;
        switch (call.op()) {
        case DxOp::RayQuery_TraceRayInline:
            return search.begin(worlds_.find(wave.descriptor(call[OpRole::Resource], lane).scene),
                                rayIn(wave, call, lane, wave.word(call[OpRole::RayFlags], lane) | query.fixedFlags),
                                wave.word(call[OpRole::InstanceMask], lane));
        case DxOp::RayQuery_Proceed: return wave.setWord(call.result, lane, search.proceed() ? 1 : 0);
        case DxOp::RayQuery_Abort: return search.end();
        case DxOp::RayQuery_CommitNonOpaqueTriangleHit:
            if (search.candidate().body && !search.candidate().isBox)
                search.commit(search.candidate());
            return;
        case DxOp::RayQuery_CommitProceduralPrimitiveHit: return commitBox(wave, call, lane, search);
        case DxOp::RayQuery_CommittedStatus:
            return wave.setWord(call.result, lane, !search.committed().body ? 0 : search.committed().isBox ? 2 : 1);
        default: return wave.fail(text("the reference device cannot run {}", call.info->name));
        }
    }

    const Worlds& worlds_;
    llvm::DenseMap<const Call*, Source> sources_;
    std::vector<std::vector<Query>> rooms_;  ///< each has one for every lane
    uint32_t allocations_ = 0;
};

}  // namespace

const Search* searchOfQuery(Wave& wave, const Call& call, uint32_t lane) {
    const Query* query = static_cast<QueryHost&>(wave.queryHost()).find(wave, call, lane);
    return query ? &query->search : nullptr;
}

}  // namespace rays

void enableRayQueries(Launch& launch, const rays::Worlds& worlds) {
    launch.makeQueryHost = [&worlds](Wave&) { return std::make_unique<rays::QueryHost>(worlds); };
}

}  // namespace dxlens::cpu
