#pragma once

#include "core/support/bytes.h"
#include "core/support/error.h"

#include <algorithm>
#include <cstring>
#include <tuple>

// Turns a message into bytes and back. A struct that cannot be copied as it is needs a `fieldsOf` in its own namespace,
// which ties its members.
namespace dxlens::run::wire {

template <class Item, class Plain>
concept Is = std::same_as<std::remove_const_t<Item>, Plain>;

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

inline void copyOut(ByteReader& reader, void* target, size_t size) {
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
ByteBuffer encode(const Message& message) {
    ByteWriter writer;
    put(writer, message);
    return writer.take();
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

}  // namespace dxlens::run::wire
