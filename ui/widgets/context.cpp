#include "ui/widgets/context.h"

#include "core/support/files.h"
#include "ui/picture/font_files.h"
#include "ui/widgets/style.h"

#include <algorithm>
#include <cstring>
#include <imgui.h>
#include <imgui_internal.h>
#include <llvm/ADT/STLExtras.h>

namespace dxlens::ui {
namespace {

Expected<ImFont*> addFont(const std::string& file, bool mergesIntoLast) {
    DXLENS_ASSIGN(const ByteBuffer bytes, readFile(file));
    void* owned = ImGui::MemAlloc(bytes.size());  // the atlas frees it
    std::memcpy(owned, bytes.data(), bytes.size());
    ImFontConfig config;
    config.MergeMode = mergesIntoLast;
    config.RasterizerMultiply = 1.15F;  // unhinted strokes are faint at small sizes
    if (ImFont* font = ImGui::GetIO().Fonts->AddFontFromMemoryTTF(owned, static_cast<int>(bytes.size()), 0, &config))
        return font;
    return failure("{}: is not a font; build or install dxlens again", file);
}

/// Takes out the events from the first release that follows a press. Otherwise a slow frame could see a key go down and
/// Ctrl go up at once, and miss the shortcut.
std::vector<ImGuiInputEvent> holdBackReleases(ImVector<ImGuiInputEvent>& queue) {
    const auto isKey = [](bool isDown) {
        return [isDown](const ImGuiInputEvent& event) {
            return event.Type == ImGuiInputEventType_Key && event.Key.Down == isDown;
        };
    };
    ImGuiInputEvent* release =
        std::find_if(std::find_if(queue.begin(), queue.end(), isKey(true)), queue.end(), isKey(false));
    std::vector<ImGuiInputEvent> heldBack(release, queue.end());
    queue.shrink(static_cast<int>(release - queue.begin()));
    return heldBack;
}

}  // namespace

const Region* regionOf(const CanvasState& canvas, const Subject& subject) {
    if (const Region* clicked = canvas.picture.findRegion(canvas.clickedRegion); clicked && clicked->subject == subject)
        return clicked;
    const auto match = std::ranges::find(canvas.picture.regions(), subject, &Region::subject);
    return match == canvas.picture.regions().end() ? nullptr : &*match;
}

Rect onScreen(const CanvasState& canvas, Rect rect) {
    const float scale = canvas.zoom * Context::current().scale();
    return Rect{rect.x * scale, rect.y * scale, rect.width * scale, rect.height * scale}.moved(canvas.origin);
}

Expected<std::unique_ptr<Context>> Context::create() {
    auto context = std::make_unique<Context>();
    DXLENS_TRY(context->loadFonts());
    return context;
}

Context& Context::current() {
    return *static_cast<Context*>(ImGui::GetIO().UserData);
}

Context::Context() : outer_(ImGui::GetCurrentContext()), imgui_(ImGui::CreateContext()) {
    ImGui::SetCurrentContext(imgui_);
    ImGuiIO& io = ImGui::GetIO();
    io.UserData = this;
    io.IniFilename = nullptr;
    io.LogFilename = nullptr;
    io.ConfigInputTextCursorBlink = false;  // a blinking caret would keep the window awake
    io.ConfigDebugHighlightIdConflicts = false;
    imgui_->ConfigNavWindowingKeyNext = imgui_->ConfigNavWindowingKeyPrev = 0;  // Ctrl+Tab is ours
}

Context::~Context() {
    ImGui::DestroyContext(imgui_);
    ImGui::SetCurrentContext(outer_);
}

Error Context::loadFonts() {
    for (const auto [face, font] : llvm::zip_equal(faces_, std::array{Font::Body, Font::Bold, Font::Mono})) {
        if (const std::string& problem = metricsOf(font).problem; !problem.empty())
            return failureFromText(problem);
        for (const std::string& file : fontFiles(font)) {
            DXLENS_ASSIGN(face, addFont(file, face != nullptr));
        }
    }
    return Error::success();
}

void Context::beginFrame(Theme theme, float scale) {
    if (theme != theme_ || scale != scale_) {
        theme_ = theme;
        scale_ = scale;
        ImGui::GetStyle() = makeStyle(theme, scale);
    }
    landmarks.clear();
    drawnText.clear();
    nextRedraw_.reset();
    retireTextures();
    const std::vector<ImGuiInputEvent> heldBack = holdBackReleases(imgui_->InputEventsQueue);
    ImGui::NewFrame();
    for (const ImGuiInputEvent& event : heldBack)
        imgui_->InputEventsQueue.push_back(event);
    hasEscape_ = ImGui::IsKeyPressed(ImGuiKey_Escape, false) && !ImGui::GetInputTextState(imgui_->ActiveId);
    if (const ImVector<ImGuiPopupData>& popups = imgui_->OpenPopupStack;
        !popups.empty() && popups.back().Window && (popups.back().Window->Flags & ImGuiWindowFlags_Modal) == 0 &&
        takeEscape())
        ImGui::ClosePopupToLevel(popups.Size - 1, true);
}

void Context::redrawIn(double seconds) {
    nextRedraw_ = std::min(nextRedraw_.value_or(seconds), seconds);
}

std::vector<const CanvasState*> Context::drawnCanvases() const {
    std::vector<const CanvasState*> drawn;
    for (const auto& [id, state] : canvases_)
        if (state.lastFrame == imgui_->FrameCount)
            drawn.push_back(&state);
    std::ranges::sort(drawn, {}, [](const CanvasState* state) { return std::pair(state->origin.y, state->origin.x); });
    return drawn;
}

ImTextureData& Context::texture(const std::shared_ptr<const void>& owner, const uint8_t* rgba, uint32_t width,
                                uint32_t height) {
    for (const Texture& texture : textures_)
        if (texture.pixels == rgba && !texture.owner.expired())
            return *texture.data;
    auto data = std::make_unique<ImTextureData>();
    data->Create(ImTextureFormat_RGBA32, static_cast<int>(width), static_cast<int>(height));
    std::memcpy(data->GetPixels(), rgba, data->GetSizeInBytes());
    ImGui::RegisterUserTexture(data.get());
    return *textures_.emplace_back(owner, rgba, std::move(data)).data;
}

void Context::retireTextures() {
    // The renderer frees a texture once it has been unused for as many frames as it has in flight.
    std::erase_if(textures_, [](Texture& texture) {
        ImTextureData& data = *texture.data;
        if (!texture.owner.expired())
            return false;
        if (data.TexID == ImTextureID_Invalid) {
            ImGui::UnregisterUserTexture(&data);
            return true;
        }
        data.WantDestroyNextFrame = true;
        data.SetStatus(ImTextureStatus_WantDestroy);
        ++data.UnusedFrames;
        return false;
    });
}

}  // namespace dxlens::ui
