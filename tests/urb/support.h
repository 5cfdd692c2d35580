#pragma once

#include "core/urb/chain.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>

namespace dxlens::test {

/// The stages of one pipeline, such as "urb/example_a" with "vs" and "hs".
inline std::vector<dxil::ShaderPtr> loadStages(const std::string& stem,
                                               const std::vector<std::string>& stages = {"vs", "hs", "ds"}) {
    std::vector<dxil::ShaderPtr> shaders;
    for (const std::string& stage : stages)
        shaders.push_back(loadShader(stem + "." + stage + ".dxil"));
    return shaders;
}

/// The messages of one kind in order, a pushed one with its first input: "(2, 3) as 36". Padding counts as a write.
inline std::vector<std::string> spelled(const std::vector<urb::Message>& messages, urb::MessageKind kind) {
    std::vector<std::string> texts;
    for (const urb::Message& message : messages)
        if ((message.isWrite() ? urb::MessageKind::Write : message.kind) == kind)
            texts.push_back(message.toText() + (message.firstInput ? text(" as {}", *message.firstInput) : ""));
    return texts;
}

inline std::vector<std::string> writesOf(const std::vector<urb::Message>& messages) {
    return spelled(messages, urb::MessageKind::Write);
}

template <class Item>
std::vector<std::string> rulesOf(const std::vector<Item>& items) {
    std::vector<std::string> rules;
    for (const Item& item : items)
        rules.push_back(item.rule);
    return rules;
}

}  // namespace dxlens::test
