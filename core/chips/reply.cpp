#include "core/chips/reply.h"

#include "core/run/wire.h"

namespace dxlens::chips {

using run::wire::Is;

static auto fieldsOf(Is<Statistic> auto& item) {
    return std::tie(item.name, item.description, item.value);
}
static auto fieldsOf(Is<Occupancy> auto& item) {
    return std::tie(item.waves, item.mostWaves, item.steps, item.next);
}
static auto fieldsOf(Is<Executable> auto& item) {
    return std::tie(item.name, item.description, item.stages, item.entry, item.waveSize, item.figures, item.occupancy,
                    item.statistics, item.assembly);
}
static auto fieldsOf(Is<Compiled> auto& item) {
    return std::tie(item.device, item.driver, item.chip, item.executables, item.notes);
}

ByteBuffer encodeReply(const Compiled& compiled) {
    return run::wire::encode(compiled);
}

Expected<Compiled> decodeReply(Bytes bytes) {
    return run::wire::decode<Compiled>(bytes);
}

}  // namespace dxlens::chips
