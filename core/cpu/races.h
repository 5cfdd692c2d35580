#pragma once

#include <cstdint>
#include <string_view>

// Finds two threads that use one word with nothing to order them.
namespace dxlens::cpu {

class Wave;

enum class Use : uint8_t { Read, Write, Atomic };

/// The last write and the last reads of a word. All zeros stand for none.
struct Access {
    struct Touch {
        uint32_t thread;
        uint32_t group;
        uint32_t site : 30;
        uint32_t isAtomic : 1;
        uint32_t isIdle : 1;  ///< a store that left the word as all that may run beside it had found it
        uint16_t phase;
        uint16_t barriers;
        uint16_t wave;  ///< in its group, from 1; 0 unless the shader relies on a wave's running in step
        uint16_t fences;
    };
    Touch write;
    Touch read;
};

struct Word {
    std::string_view name;  ///< of its resource or variable
    bool isGroupMemory = false;
    bool isCoherent = false;
};

/// Raises a race, if there is one, and keeps the use. A write that `changes` nothing is in no race.
void noteUse(Wave& wave, uint32_t lane, Access& access, const Word& word, Use use, bool changes);

}  // namespace dxlens::cpu
