#pragma once

#include "ui/views/code/model.h"

namespace dxlens::ui::code {

/// What a selected or hovered subject lights up in the two listings. Lines count from 0.
struct Focus {
    std::map<size_t, Color> irMarks;
    std::optional<size_t> irLine;  ///< the one to scroll to
    std::optional<SourceKey> source;
};

Focus focusOn(const Model& model, const Subject& subject);

Subject subjectOf(SourceKey place);

/// What a word of a line stands for: an instruction, a block, a function's first block, a semantic or a resource.
Subject referentOf(const Model& model, const CodeLine& line, std::string_view word);

inline constexpr Color kSelectedMark = Color(Role::Accent).faded(0.3F);
inline constexpr Color kRelatedMark = Color(Role::Accent).faded(0.16F);
inline constexpr Color kDefinitionMark = Color(Role::Success).faded(0.16F);
inline constexpr Color kUseMark = Color(Role::Keyword).faded(0.2F);

}  // namespace dxlens::ui::code
