#include "core/run/messages.h"

#include <algorithm>
#include <llvm/ADT/StringRef.h>
#include <tuple>

namespace dxlens::run {
namespace {

template <class Item, class Plain>
concept Is = std::same_as<std::remove_const_t<Item>, Plain>;

auto fieldsOf(Is<RunRequest> auto& item) {
    return std::tie(item.scenarioPath, item.passes, item.device, item.pngPath, item.timeLimitSeconds, item.validates,
                    item.loggedRay);
}
auto fieldsOf(Is<RunResult> auto& item) {
    return std::tie(item.device, item.milliseconds, item.outputs, item.urbEntries, item.visits, item.stackSizes,
                    item.notes, item.caveats);
}
auto fieldsOf(Is<Output> auto& item) {
    return std::tie(item.name, item.values.type, item.values.bytes, item.image, item.counter, item.hasChanged,
                    item.isWritten);
}
auto fieldsOf(Is<StackSize> auto& item) {
    return std::tie(item.name, item.bytes);
}
auto fieldsOf(Is<DeviceSummary> auto& item) {
    return std::tie(item.name, item.kind, item.driver, item.vulkanVersion, item.waveSize, item.abilities, item.gaps);
}

template <class Item>
constexpr bool kIsPlain = std::is_trivially_copyable_v<Item>;

template <class Item>
void put(ByteWriter& writer, const Item& item) {
    if constexpr (kIsPlain<Item>) {
        writer.append({reinterpret_cast<const uint8_t*>(&item), sizeof item});
    } else if constexpr (requires { item.size(); }) {
        writer.u64(item.size());
        if constexpr (kIsPlain<typename Item::value_type>)
            writer.append({reinterpret_cast<const uint8_t*>(item.data()), item.size() * sizeof item[0]});
        else
            for (const auto& part : item)
                put(writer, part);
    } else {
        std::apply([&](const auto&... fields) { (put(writer, fields), ...); }, fieldsOf(item));
    }
}

void copyOut(ByteReader& reader, void* target, size_t size) {
    if (const Bytes bytes = reader.take(size); !bytes.empty())
        std::memcpy(target, bytes.data(), bytes.size());
}

template <class Item>
void take(ByteReader& reader, Item& item) {
    if constexpr (kIsPlain<Item>) {
        copyOut(reader, &item, sizeof item);
    } else if constexpr (requires { item.size(); }) {
        item.resize(std::min(reader.u64(), reader.remaining() + 1));
        if constexpr (kIsPlain<typename Item::value_type>)
            copyOut(reader, item.data(), item.size() * sizeof item[0]);
        else
            for (auto& part : item)
                take(reader, part);
    } else {
        std::apply([&](auto&... fields) { (take(reader, fields), ...); }, fieldsOf(item));
    }
}

template <class Message>
ByteBuffer encodeMessage(const Message& message) {
    ByteWriter writer;
    put(writer, message);
    return writer.take();
}

/// As many whole lines as fit, and the last one however long it is.
llvm::StringRef lastLinesOf(llvm::StringRef output) {
    constexpr size_t kQuotedBytes = 1000;
    if (output.size() <= kQuotedBytes)
        return output;
    const size_t lineEnd = std::min(output.find('\n', output.size() - kQuotedBytes - 1), output.rfind('\n'));
    return lineEnd == llvm::StringRef::npos ? output : output.substr(lineEnd + 1);
}

}  // namespace

Error crashFailure(std::string_view cause, std::string_view output) {
    const std::string lastLines = lastLinesOf(llvm::StringRef(output).trim()).str();
    return failure("the process that ran the shaders crashed ({}); check the recursion depth and the indices into "
                   "shader tables and heaps, or try another device{}{}",
                   cause, lastLines.empty() ? "" : "\n", lastLines);
}

ByteBuffer encode(const RunRequest& request) {
    return encodeMessage(request);
}

ByteBuffer encode(const RunResult& result) {
    return encodeMessage(result);
}

ByteBuffer encode(const std::vector<DeviceSummary>& devices) {
    return encodeMessage(devices);
}

template <class Message>
Expected<Message> decode(Bytes bytes) {
    ByteReader reader(bytes);
    Message message;
    take(reader, message);
    if (reader.overran() || reader.remaining() != 0)
        return failure("dxlens and dxlens-runner are of different builds; build or install them together");
    return message;
}

template Expected<RunRequest> decode(Bytes);
template Expected<RunResult> decode(Bytes);
template Expected<std::vector<DeviceSummary>> decode(Bytes);

}  // namespace dxlens::run
