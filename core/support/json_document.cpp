#include "core/support/json_document.h"

#include <deque>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>
#include <nlohmann/json.hpp>

namespace dxlens {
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
    explicit DocumentBuilder(const JsonLimits& limits) : limits_(limits) {}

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

    bool key(std::string& name) override {
        OpenValue& object = open_.back();
        if (name.size() > limits_.keyBytes) {
            return refuse(open_.size() - 1, text("has a key of {} bytes, and the limit is {}; shorten it", name.size(),
                                                 limits_.keyBytes));
        }
        const auto [position, isNew] = object.positions.try_emplace(name, object.members.size());
        object.current = position->second;
        if (!isNew)
            return repeat(name);
        object.members.emplace_back(std::move(name), nullptr);
        return object.members.size() <= limits_.keys ||
               refuse(open_.size() - 1, text("has more than {} keys; list fewer", limits_.keys));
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

    std::set<std::string> takeRepeatedKeys() { return std::move(repeatedKeys_); }

private:
    bool repeat(const std::string& name) {
        constexpr size_t kMostPlaceBytes = 16 << 20;  // a long key would else be copied for each repeat below it
        if (const OpenValue& top = open_.front(); top.isObject && !limits_.unrepeatedKey.empty() && name != "comment" &&
                                                  top.members[top.current].first == limits_.unrepeatedKey)
            return refuse(open_.size() - 1, text("has the key '{}' twice, and one would be ignored; merge them", name));
        if (placeBytes_ < kMostPlaceBytes)
            placeBytes_ += repeatedKeys_.insert(placeInside(open_.size())).first->size() + open_.size();
        return true;
    }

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
        constexpr size_t kMostLevelsNamed = 32;
        if (open_.size() == limits_.nesting)
            return refuse(std::min(open_.size(), kMostLevelsNamed),
                          text("is nested more than {} levels deep; check the brackets", limits_.nesting));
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

    /// Of what is being read inside the first `depth` open values.
    std::string placeInside(size_t depth) const {
        std::string place;
        for (const OpenValue& value : llvm::drop_end(open_, open_.size() - depth)) {
            place += value.isObject ? text("{}{}", place.empty() ? "" : ".", value.members[value.current].first)
                                    : text("[{}]", value.items.size());
        }
        return place;
    }

    bool refuse(size_t depth, std::string_view problem) {
        const std::string place = placeInside(depth);
        problem_ = text("{} {}", place.empty() ? "the file" : place, problem);
        return false;
    }

    JsonLimits limits_;
    std::deque<OpenValue> open_;
    Json document_ = Json::object();
    std::string problem_;
    std::set<std::string> repeatedKeys_;
    size_t placeBytes_ = 0;
};

}  // namespace

Expected<Json> parseJson(std::string_view json, const JsonLimits& limits, std::set<std::string>* repeatedKeys) {
    DocumentBuilder builder(limits);
    Json::sax_parse(json, &builder, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
    if (repeatedKeys)
        *repeatedKeys = builder.takeRepeatedKeys();
    return builder.take();
}

}  // namespace dxlens
