#include "core/scenario/file/document.h"

#include "core/scenario/limits.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringMap.h>
#include <nlohmann/json.hpp>

namespace dxlens::scenario {
namespace {

/// An object or a list whose closing bracket is still to come.
struct OpenValue {
    bool isObject = false;
    Json::array_t items;
    std::vector<std::pair<std::string, Json>> members;
    llvm::StringMap<size_t> positions;  ///< of the keys among the members
    size_t current = 0;                 ///< the member whose value comes next
};

/// Takes the library's parsing events. Its own builder searches an ordered object for each new key, and copies the
/// values as the object grows, which takes minutes for a few megabytes.
class DocumentBuilder final : public Json::json_sax_t {
public:
    bool null() override { return add(nullptr); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(int64_t value) override { return add(value); }
    bool number_unsigned(uint64_t value) override { return add(value); }
    bool number_float(double value, const std::string& /*spelling*/) override { return add(value); }
    bool string(std::string& value) override { return add(std::move(value)); }
    bool binary(Json::binary_t& /*value*/) override { return add(nullptr); }
    bool start_object(size_t /*size*/) override { return open({.isObject = true}); }
    bool start_array(size_t /*size*/) override { return open({}); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    /// Of two equal keys, the later one counts, unless that would drop an expectation.
    bool key(std::string& name) override {
        OpenValue& object = open_.back();
        if (name.size() > kMaxKeyBytes) {
            return refuse(open_.size() - 1,
                          text("has a key of {} bytes, and the limit is {}; shorten it", name.size(), kMaxKeyBytes));
        }
        const auto [position, isNew] = object.positions.try_emplace(name, object.members.size());
        if (isNew)
            object.members.emplace_back(std::move(name), nullptr);
        else if (const OpenValue& top = open_.front();
                 top.isObject && (&top == &object ? name : top.members[top.current].first) == "expect")
            return refuse(open_.size() - 1, text("has the key '{}' twice, and one would be ignored; merge them", name));
        object.current = position->second;
        return object.members.size() <= kMaxKeys ||
               refuse(open_.size() - 1, text("has more than {} keys; list fewer", kMaxKeys));
    }

    bool parse_error(size_t /*offset*/, const std::string& /*token*/, const Json::exception& error) override {
        // The message starts with the library's code for it, and quotes a token that may be as long as the file.
        constexpr size_t kQuotedBytes = 400;
        problem_ =
            "this is not JSON: " + llvm::StringRef(error.what()).split("] ").second.take_front(kQuotedBytes).str();
        return false;
    }

    Expected<Json> take() {
        if (!problem_.empty())
            return failureFromText(problem_);
        return std::move(document_);
    }

private:
    bool add(Json value) {
        if (open_.empty())
            document_ = std::move(value);
        else if (OpenValue& parent = open_.back(); parent.isObject)
            parent.members[parent.current].second = std::move(value);
        else
            parent.items.push_back(std::move(value));
        return true;
    }

    bool open(OpenValue value) {
        if (open_.size() == kMaxNesting)
            return refuse(open_.size(), text("is nested more than {} levels deep; check the brackets", kMaxNesting));
        open_.push_back(std::move(value));
        return true;
    }

    bool close() {
        OpenValue value = std::move(open_.back());
        open_.pop_back();
        if (!value.isObject)
            return add(std::move(value.items));
        return add(Json::object_t(std::make_move_iterator(value.members.begin()),
                                  std::make_move_iterator(value.members.end())));
    }

    /// Blames what is being read inside the first `depth` open values.
    bool refuse(size_t depth, std::string_view problem) {
        std::string place;
        for (const OpenValue& value : std::span(open_).first(depth)) {
            place += value.isObject ? text("{}{}", place.empty() ? "" : ".", value.members[value.current].first)
                                    : text("[{}]", value.items.size());
        }
        problem_ = text("{} {}", place.empty() ? "the file" : place, problem);
        return false;
    }

    llvm::SmallVector<OpenValue, kMaxNesting> open_;
    Json document_ = Json::object();
    std::string problem_;
};

}  // namespace

Expected<Json> parseDocument(std::string_view json) {
    DocumentBuilder builder;
    Json::sax_parse(json, &builder, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
    return builder.take();
}

}  // namespace dxlens::scenario
