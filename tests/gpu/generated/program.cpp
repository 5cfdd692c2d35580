#include "tests/gpu/generated/program.h"

namespace dxlens::test::generated {
namespace {

using Kind = Statement::Kind;

struct Place {
    uint32_t depth = 0;
    bool isInLoop = false;
    bool hasWaves = false;  ///< D3D leaves open which lanes run a case of a switch together
};

Body randomBody(Dice& dice, Place place, uint32_t count) {
    Body body;
    while (body.size() < count) {
        Statement statement{static_cast<Kind>(dice.below(static_cast<uint32_t>(Kind::Exchange) + 1)), dice.word()};
        const Kind kind = statement.kind;
        const bool nests = kind == Kind::If || kind == Kind::Loop || kind == Kind::Switch;
        if ((nests && place.depth == 3) || ((kind == Kind::Break || kind == Kind::Continue) && !place.isInLoop) ||
            (kind >= Kind::Wave && !place.hasWaves) || (kind == Kind::Exchange && place.depth > 0))
            continue;
        const Place inner{place.depth + 1, place.isInLoop || kind == Kind::Loop,
                          place.hasWaves && kind != Kind::Switch};
        for (uint32_t arms = !nests ? 0 : kind == Kind::Loop ? 1 : kind == Kind::If ? 2 : 3; arms > 0; --arms)
            statement.bodies.push_back(randomBody(dice, inner, dice.below(3) + (kind == Kind::Loop ? 1 : 0)));
        body.push_back(std::move(statement));
    }
    return body;
}

/// Makes one step in `body`, which is a part of `program`.
bool shrinkOnce(Program& program, Body& body, const std::function<bool(const Program&)>& fails) {
    for (size_t index = 0; index < body.size(); ++index) {
        const Body before = body;
        std::vector<Body> replacements = before[index].bodies;
        replacements.insert(replacements.begin(), Body());
        for (const Body& replacement : replacements) {
            body.insert(body.erase(body.begin() + static_cast<ptrdiff_t>(index)), replacement.begin(),
                        replacement.end());
            if (fails(program))
                return true;
            body = before;
        }
        for (Body& inner : body[index].bodies)
            if (shrinkOnce(program, inner, fails))
                return true;
    }
    return false;
}

}  // namespace

uint32_t Dice::word() {
    uint64_t mixed = state_ += 0x9E3779B97F4A7C15;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
    return static_cast<uint32_t>((mixed ^ mixed >> 27) * 0x94D049BB133111EB >> 32);
}

Program generate(uint32_t seed) {
    constexpr Setting kRare[] = {Setting::Pixel, Setting::Domain, Setting::Ray};
    Dice dice(seed);
    const Setting setting = seed % 16 < std::size(kRare) ? kRare[seed % 16] : Setting::Compute;
    return {setting, seed, randomBody(dice, {.hasWaves = setting == Setting::Compute}, 2 + dice.below(4))};
}

Program shrink(Program program, const std::function<bool(const Program&)>& fails) {
    while (shrinkOnce(program, program.body, fails)) {
    }
    return program;
}

size_t sizeOf(const Body& body) {
    size_t count = body.size();
    for (const Statement& statement : body)
        for (const Body& inner : statement.bodies)
            count += sizeOf(inner);
    return count;
}

}  // namespace dxlens::test::generated
