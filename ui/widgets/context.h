#pragma once

#include "core/support/error.h"
#include "ui/picture/hue_table.h"
#include "ui/picture/legend.h"
#include "ui/picture/theme.h"

#include "ui/picture/marks.h"
#include <array>
#include <map>
#include <memory>
#include <optional>
#include <utility>

struct ImFont;
struct ImGuiContext;
struct ImGuiWindow;
struct ImTextureData;

namespace dxlens::ui {

/// Something on screen that can be found by name.
struct Landmark {
    std::string name;
    Rect rect;
    ImGuiWindow* window = nullptr;
    size_t rowCount = 0;  ///< if set, `rect` is the first of that many rows, which are found as "name/0" and so on
};

/// What a canvas keeps between frames.
struct CanvasState {
    Picture picture;
    std::string name;
    std::string summary;  ///< this and the legend are those that were drawn above it
    std::vector<LegendItem> legend;
    Size room;
    uint64_t modelVersion = 0;
    uint64_t revision = 0;
    float zoom = 1;
    std::string clickedRegion;
    Marks marks;                ///< that the picture has
    std::optional<Rect> focus;  ///< of those
    std::vector<std::string> foundMarks;
    std::string hoveredRegion;
    Explanation hoveredExplanation;

    int lastFrame = -1;
    bool wasNew = false;  ///< in that frame
    Point origin;         ///< on screen
    ImGuiWindow* window = nullptr;
};

/// The values of a view's switches, lists and fields, by their names.
using ControlValues = std::map<std::string, std::string>;

/// Lets a lesson note how a view's controls stand, and put them so again.
struct ControlLog {
    bool isOpen = false;  ///< only while a view is drawn
    ControlValues seen;
    ControlValues presets;
    bool hasPreset = false;  ///< whether a control took its preset in this frame
};

/// The region that shows a subject, preferably the one that it was clicked in; null if there is none.
const Region* regionOf(const CanvasState& canvas, const Subject& subject);

/// Where a part of the canvas's picture was last drawn.
Rect onScreen(const CanvasState& canvas, Rect rect);

/// An ImGui context with our fonts and style, and the state that widgets share. Widgets find it through `current`.
class Context {
public:
    /// It becomes the current one until it is destroyed.
    static Expected<std::unique_ptr<Context>> create();
    static Context& current();

    Context();
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context();

    /// Starts ImGui's frame. `scale` is the monitor's times the user's zoom.
    void beginFrame(Theme theme, float scale);

    Theme theme() const { return theme_; }
    float scale() const { return scale_; }
    ImFont* face(Font font) const { return faces_[isMono(font) ? 2 : isBold(font) ? 1 : 0]; }

    /// Whether Escape was pressed in this frame, and nothing has closed for it yet. One press closes one thing, so what
    /// lies on top must ask first. A text field, a menu and a list have had their turn when the frame begins.
    bool takeEscape() { return std::exchange(hasEscape_, false); }

    /// Asks for another frame within this time, for something that changes without input.
    void redrawIn(double seconds);
    std::optional<double> nextRedraw() const { return nextRedraw_; }

    /// What the last frame drew.
    std::vector<Landmark> landmarks;
    std::vector<std::string> drawnText;
    std::vector<const CanvasState*> drawnCanvases() const;

    /// Of the pipeline in sight.
    HueTable hues;
    /// The heading of the view that is being drawn, for the exports of its canvases.
    std::string summary;
    std::vector<LegendItem> legend;
    /// A file that has just been dropped on the window, until a control takes it.
    std::string droppedFile;
    /// Set by sameLineOrWrap for the next control, which alone knows how wide it is.
    bool wrapsNextControl = false;
    /// Set by Ctrl+F, until a search field takes the keyboard.
    bool wantsSearch = false;
    /// Tells a view that draws images, and no picture, to leave all else out.
    bool isSlide = false;
    /// A lesson's, for the view in sight.
    Marks marks;
    bool awaitsPrediction = false;  ///< so that nothing may give the answer away
    ControlLog controls;

    /// By ImGui's ID.
    CanvasState& canvasState(uint32_t id) { return canvases_[id]; }
    ImTextureData& texture(const std::shared_ptr<const void>& owner, const uint8_t* rgba, uint32_t width,
                           uint32_t height);

private:
    struct Texture {
        std::weak_ptr<const void> owner;
        const uint8_t* pixels = nullptr;
        std::unique_ptr<ImTextureData> data;
    };

    Error loadFonts();
    void retireTextures();

    ImGuiContext* outer_;
    ImGuiContext* imgui_;
    std::array<ImFont*, 3> faces_ = {};
    Theme theme_ = Theme::Dark;
    float scale_ = 0;
    bool hasEscape_ = false;
    std::optional<double> nextRedraw_;
    std::map<uint32_t, CanvasState> canvases_;
    std::vector<Texture> textures_;
};

}  // namespace dxlens::ui
