#include "ui/views/debug/panes.h"
#include "ui/views/debug/wave_picture.h"
#include "ui/views/view.h"
#include "ui/views/views.h"
#include "ui/widgets/canvas.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/text.h"
#include <llvm/ADT/StringExtras.h>

namespace dxlens::ui {
namespace {

using debug::Cursor;
using debug::Move;
using debug::Session;

class DebugView final : public ModelView<DebugModel, DebugOptions> {
public:
    DebugView() : ModelView(buildDebugModel) {}

    bool appliesTo(const Scene& scene) const override { return scene.original().form == dxil::Form::Bitcode; }

    void enter(const Scene& scene) override {
        if (std::exchange(pipeline_, scene.name) == pipeline_)
            return;
        options = {};
        breaks_.clear();
        trail_.clear();
        link_.reset();
        resumeAt_ = {};
    }

private:
    enum class Code : uint8_t { Hlsl, Ir, Wave };
    /// A line, and how often it had been entered before.
    struct Place {
        uint32_t line = 0;
        size_t turn = 0;
    };
    struct Question {
        std::string name;
        uint32_t event = debug::kNone;
        std::vector<debug::Cause> causes;
    };

    void draw(const DebugModel& model, const Frame& frame) override {
        if (const std::optional<DebugStart> start = startIn(frame.selected)) {
            begin(*start);
            frame.request(Select{});
        }
        if (std::exchange(version_, frame.modelVersion) != frame.modelVersion)
            adopt(model);
        const Session* session = model.session.get();
        summary(session ? sentenceOn(*session) : text("Nothing to follow at {}.", model.target.label()));
        drawTargetControls(model);
        if (!session)
            return emptyState(model.problem,
                              "Choose another invocation above, or click a pixel or a value in the Run view.");
        drawStepControls(model, *session);
        for (const std::string& note : session->trace.notes)
            banner(note, Role::Warning);
        if (code_ == Code::Wave)
            return drawWave(*session, frame);
        const uint32_t shown = question_ && question_->event != debug::kNone ? question_->event : halt_->lastValue;
        label(text("The wave{}; lanes with this one's value share its colour",
                   question_ ? " at " + question_->name : " at the last value"),
              Role::DimText, Font::Small);
        drawLanes(*session, *halt_, shown);
        drawPanes(*session, frame);
    }

    std::string sentenceOn(const Session& session) const {
        const debug::CallLevel& level = halt_->stack.front();
        const std::string who = session.trace.target.label();
        if (halt_->cursor == session.end())
            return text("The invocation {} has ended, after {}.", who, counted(session.end(), "step"));
        return level.line ? text("The invocation {} is about to run line {} of {}, in {}.", who, level.line.line,
                                 level.line.file, level.function)
                          : text("The invocation {} is in {}, which has no HLSL lines; compile with -Zi for them.", who,
                                 level.function);
    }

    void drawTargetControls(const DebugModel& model) {
        std::vector<std::string> words;
        for (const dxil::Stage stage : model.stages)
            words.emplace_back(debug::stageWordOf(stage));
        size_t chosen =
            std::min<size_t>(llvm::find(model.stages, model.target.stage) - model.stages.begin(), words.size() - 1);
        if (dropdown("Stage", chosen, words))
            begin({debug::Target{model.stages[chosen]}});
        sameLineOrWrap();
        if (textField("At", at_, 130)) {
            Expected<debug::Target> target = debug::parseTarget(words[chosen], at_);
            atProblem_ = target ? "" : messageOf(target.takeError());
            if (atProblem_.empty())
                begin({*target});
        }
        if (model.session && model.session->hasSources()) {
            sameLineOrWrap();
            drawLineField(*model.session);
        }
        for (size_t index = 0; index < trail_.size(); ++index) {
            sameLineOrWrap();
            if (link(text("trail {}\tBack to {}", index, trail_[index].first.label()))) {
                options.start = {trail_[index].first};
                resumeAt_ = trail_[index].second;
                trail_.resize(index);
            }
        }
        if (!atProblem_.empty())
            banner(atProblem_, Role::Error);
    }

    void drawStepControls(const DebugModel& model, const Session& session) {
        const Cursor from = halt_->cursor;
        const auto isBreak = [&](const dxil::SourceLine& line) { return breaks_.contains({line.file, line.line}); };
        const auto step = [&](Move move, bool isBackwards) {
            return code_ == Code::Ir && move == Move::Into ? session.stepInstruction(from, isBackwards)
                                                           : session.step(from, move, isBackwards);
        };
        const auto offer = [&](std::string_view name, ImGuiKeyChord keys, std::string_view help, auto destination) {
            const bool isPressed = button(name) || ImGui::IsKeyChordPressed(keys);
            tooltip(help);
            sameLineOrWrap();
            if (isPressed)
                moveTo(session, destination());
        };
        offer("Run back", ImGuiMod_Shift | ImGuiKey_F8, "Back to the last break, or to the start (Shift+F8)",
              [&] { return session.resume(from, true, isBreak); });
        offer("Back", ImGuiMod_Shift | ImGuiKey_F10, "One step back (Shift+F10)",
              [&] { return step(Move::Into, true); });
        offer("Into", ImGuiKey_F11, "One step, into calls and the shaders of a ray (F11)",
              [&] { return step(Move::Into, false); });
        offer("Over", ImGuiKey_F10, "To the next line of this function (F10)", [&] { return step(Move::Over, false); });
        offer("Out", ImGuiMod_Shift | ImGuiKey_F11, "To the caller (Shift+F11)",
              [&] { return step(Move::Out, false); });
        offer("Continue", ImGuiKey_F8, "To the next break, or to the end (F8). A click on a line sets a break.",
              [&] { return session.resume(from, false, isBreak); });
        isFresh_ = segmented("Code\t", code_, {"HLSL", "IR", "Wave"}) || isFresh_;
        if (const std::optional<debug::Divergence>& first = model.divergence) {
            sameLineOrWrap();
            if (link(text("difference\tFirst difference: {} was {}, and is {}", first->name, first->oldValue,
                          first->newValue))) {
                moveTo(session, session.stopAt(first->event).cursor);
                ask(session, first->name, first->event);
            }
        }
        if (!model.whyNotCompared.empty())
            paragraph(text("Not compared with the earlier build: {}", model.whyNotCompared), Role::Warning);
    }

    void drawWave(const Session& session, const Frame& frame) {
        constexpr size_t kRowsOnPage = 48;
        const debug::Stop& stop = session.stopAt(halt_->cursor);
        const size_t page = static_cast<size_t>(&stop - session.stops().data()) / kRowsOnPage;
        if (std::exchange(wavePage_, page) != page)
            waveRows_ = waveRows(session, page * kRowsOnPage, kRowsOnPage);
        if (session.stops().size() > kRowsOnPage)
            label(text("Steps {} to {} of {}; the picture follows as you step.", page * kRowsOnPage + 1,
                       page * kRowsOnPage + waveRows_.size(), session.stops().size()),
                  Role::DimText, Font::Small);
        legend(waveLegend());
        const debug::WaveRow& row = *std::ranges::find(waveRows_, stop.cursor, &debug::WaveRow::cursor);
        const CanvasEvents events =
            canvas(frame, "wave", [&](Size room) { return layOutWave(session, waveRows_, stop.cursor, room.width); },
                   {.revision = stop.cursor,
                    .reveal = std::exchange(isFresh_, false) ? text("wave/{}:{}", row.line.line, row.visit) : ""});
        if (events.clicked && events.clicked->tag)
            moveTo(session, *events.clicked->tag);
    }

    /// Typing a line's number goes to the first time that it runs.
    void drawLineField(const Session& session) {
        if (uint32_t line = 0; textField("Line", line_, 56) && llvm::to_integer(line_, line, 10)) {
            const auto isOnLine = [&](const debug::Stop& stop) {
                return session.lineOf(session.eventAt(stop.cursor)).line == line;
            };
            if (const auto stop = std::ranges::find_if(session.stops(), isOnLine); stop != session.stops().end())
                moveTo(session, stop->cursor);
        }
        tooltip("Goes to the first time that this line runs.");
    }

    void drawPanes(const Session& session, const Frame& frame) {
        const float width = ImGui::GetContentRegionAvail().x * 0.66F;
        const debug::Event& located = session.eventAt(session.stopAt(halt_->cursor).cursor);
        const std::optional<dxil::SourceLocation> place = session.sourcesOf(located).find(located.instruction);
        const bool reveals = std::exchange(isFresh_, false);
        if (code_ == Code::Hlsl && place && !session.sourcesOf(located).files[place->file].lines.empty())
            drawSource(session, *halt_, breaks_, width, reveals);
        else if (const std::optional<uint32_t> event = drawInstructions(session, *halt_, width, reveals))
            ask(session, describe(session, *event).label, *event);
        ImGui::SameLine();
        ImGui::BeginGroup();
        if (!session.trace.shared.empty())
            segmented("Show\t", memory_, {"Variables", "Group memory"});
        if (memory_ == 1 && !session.trace.shared.empty())
            drawGroupMemory(frame, session, *halt_);
        else if (const auto clicked = drawVariables(frame, *halt_))
            ask(session, clicked->first, clicked->second);
        ImGui::EndGroup();
    }

    void drawDetails(const DebugModel& model, const Frame& frame) override {
        if (!model.session || version_ != frame.modelVersion)
            return;
        const Session& session = *model.session;
        drawCauses(session);
        heading("Call stack");
        for (const debug::CallLevel& level : halt_->stack)
            paragraph(text("{}{}{}", level.function, level.line ? text(", line {}", level.line.line) : "",
                           level.record.empty() ? "" : ", from " + level.record));
        if (session.trace.activations.front().record.empty())
            return;
        heading("The ray's shaders");
        constexpr size_t kMostShaders = 64;
        for (const auto [index, activation] :
             llvm::enumerate(llvm::ArrayRef(session.trace.activations).take_front(kMostShaders)))
            if (link(text("shader {}\t{}: {}", index, activation.record, activation.entry->name)))
                moveTo(session, activation.caller == debug::kNone ? session.stops().front().cursor
                                                                  : session.step(activation.caller, Move::Into, false));
    }

    void drawCauses(const Session& session) {
        heading(question_ ? text("Where {} came from", question_->name) : "Where a value came from");
        if (!question_ || question_->event == debug::kNone)
            return paragraph("Click one number among the variables, or an instruction.", Role::DimText);
        if (question_->causes.empty())
            paragraph("It is made of constants alone.", Role::DimText);
        std::optional<debug::Cause> chosen;
        for (const auto [index, cause] : llvm::enumerate(question_->causes)) {
            const std::string words =
                cause.link ? text("{} {}", cause.place, cause.value) : text("{} = {}", cause.label, cause.value);
            if (cause.event == debug::kNone && !cause.link)
                paragraph(words);
            else if (link(text("cause {}\t{}", index, words)))
                chosen = cause;
            if (const std::string& place = cause.link ? cause.label : cause.place; !place.empty())
                paragraph(place, Role::DimText, Font::Small);
        }
        if (chosen && chosen->link) {
            trail_.emplace_back(session.trace.target, resumeAt_);
            options.start = {chosen->link->target};
            link_ = chosen->link;
        } else if (chosen) {
            goToEvent(session, chosen->event);
        }
    }

    void begin(const DebugStart& start) {
        if (std::exchange(options.start, start) == start)
            version_ = 0;
        trail_.clear();
        resumeAt_ = {start.line};
    }

    /// After an edit it is the same invocation in new code, so the cursor goes to the line that it was on.
    void adopt(const DebugModel& model) {
        at_ = llvm::StringRef(model.target.label()).split(' ').second.str();
        question_.reset();
        halt_.reset();
        wavePage_.reset();
        if (!model.session)
            return;
        const Session& session = *model.session;
        const Place wanted = resumeAt_;
        Cursor cursor = session.stops().front().cursor;
        for (size_t turn = 0; const debug::Stop& stop : session.stops())
            if (wanted.line != 0 && session.lineOf(session.eventAt(stop.cursor)).line == wanted.line &&
                turn++ <= wanted.turn)
                cursor = stop.cursor;
        moveTo(session, cursor);
        if (model.start != options.start) {
            resumeAt_ = wanted;  // a newer model is on its way, and this is for it
        } else if (const std::optional<debug::Link> followed = std::exchange(link_, std::nullopt)) {
            if (const uint32_t store = follow(session, *followed); store != debug::kNone)
                goToEvent(session, store);
        }
    }

    void goToEvent(const Session& session, uint32_t event) {
        moveTo(session, code_ == Code::Ir ? event : session.stopAt(event).cursor);
        ask(session, describe(session, event).label, event);
    }

    void moveTo(const Session& session, Cursor cursor) {
        halt_.emplace(session, cursor);
        question_.reset();
        isFresh_ = true;
        const auto lineOf = [&](const debug::Stop& stop) {
            const debug::Event& event = session.eventAt(stop.cursor);
            return session.sourcesOf(event).find(event.instruction).value_or(dxil::SourceLocation()).line;
        };
        const debug::Stop& own = session.stopAt(cursor);
        line_ = std::to_string(lineOf(own));
        resumeAt_ = {lineOf(own),
                     static_cast<size_t>(std::ranges::count(session.stops().data(), &own, lineOf(own), lineOf))};
    }

    void ask(const Session& session, std::string name, uint32_t event) {
        question_ = {std::move(name), event,
                     event == debug::kNone ? std::vector<debug::Cause>() : causesOf(session, event)};
    }

    std::string pipeline_;
    uint64_t version_ = 0;
    std::optional<Halt> halt_;  ///< of the model of `version_`, if that has a session
    std::optional<Question> question_;
    Place resumeAt_;
    Breaks breaks_;
    std::vector<std::pair<debug::Target, Place>> trail_;
    std::optional<debug::Link> link_;  ///< that the next model is opened for
    std::string at_;
    std::string atProblem_;
    Code code_ = Code::Hlsl;
    std::vector<debug::WaveRow> waveRows_;
    std::optional<size_t> wavePage_;  ///< that those are of
    std::string line_;
    size_t memory_ = 0;
    bool isFresh_ = false;
};

}  // namespace

std::unique_ptr<View> makeDebugView() {
    return std::make_unique<DebugView>();
}

}  // namespace dxlens::ui
