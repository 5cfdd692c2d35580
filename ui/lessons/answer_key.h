#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Judges what a student has typed. assets/lesson_page/page.js does so from the same pattern and keys.
namespace dxlens::ui {

/// Words, a number, perhaps "of" and another, and words: "row 1", "0x20", "32 bytes", "8 out of 32".
inline constexpr std::string_view kNumberPattern =
    "^([a-z' ]*[ #=:]+)?(0x[0-9a-f]+|[0-9]+)(( of | out of | ?/ ?)([0-9]+))?([a-z ]*)$";

/// All that counts as one answer.
struct AnswerKey {
    std::vector<std::string> spellings;  ///< in lower case: "16 (c1.x)" and "c1.x", or "register 1.w" and "1.w"
    std::optional<uint64_t> number;      ///< that the answer starts with
    std::optional<uint64_t> outOf;
    bool takesNumber = true;  ///< else only `spellings` are right
    /// Beside a number they make it another amount: a unit that the question is not about, or "less".
    std::vector<std::string> refusedWords;
};

/// Where one of `choices` spells the answer, no other is right, though it may have the same number.
AnswerKey answerKeyOf(std::string_view answer, std::string_view question, std::span<const std::string> choices = {});

/// The amount that a prediction means, in the question's unit.
std::optional<uint64_t> amountIn(std::string_view prediction, const AnswerKey& key);
/// Case, space and a full stop do not count.
bool isRightAnswer(std::string_view prediction, const AnswerKey& key);

}  // namespace dxlens::ui
