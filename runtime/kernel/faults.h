// Everything that can go wrong while a model's code runs, and the words for it.
#pragma once

#include "runtime/kernel/text.h"

namespace devs {

// In a message, %i is the next operand as an int, %r as a real, %t as a time, and %s as a C string.
#define DEVS_FAULTS(X)                                                                                               \
  X(IntOverflow, "integer overflow: the result does not fit in 64 bits")                                             \
  X(TimeOverflow, "the result is outside the range of time; a coarser `resolution` reaches further")                 \
  X(DivisionByZero, "division by zero")                                                                              \
  X(InfiniteTime, "this arithmetic has no meaning on `inf`")                                                         \
  X(TimeIsNan, "the resulting time is not a number")                                                                 \
  X(ShiftCount, "cannot shift by %i: the count must be from 0 to 63")                                                \
  X(NotAnInt, "%r does not fit in an int")                                                                           \
  X(NoSuchMember, "the enum has no member number %i: it has %i")                                                     \
  X(ListIndex, "index %i is out of range for a list of length %i")                                                   \
  X(PortIndex, "index %i is out of range for a port array of length %i")                                             \
  X(ComponentIndex, "index %i is out of range for the component array `%s`")                                         \
  X(NoSuchComponent, "the component `%s` does not exist for these parameters")                                       \
  X(NoSuchElement, "the dynamic array `%s` has no element %i")                                                       \
  X(IndexInUse, "cannot make `%s[%i]`: that index is in use")                                                        \
  X(Misaddressed, "cannot deliver a message from `%s`: %s")                                                          \
  X(SelfAddressed, "in classic DEVS a component cannot address itself; filter it out, or use `semantics parallel;`") \
  X(EmptyList, "the list is empty")                                                                                  \
  X(EmptyMap, "the map is empty")                                                                                    \
  X(MissingKey, "the map has no key %s")                                                                             \
  X(NanKey, "NaN cannot be a map's key")                                                                             \
  X(NanOrder, "NaN cannot be ordered")                                                                               \
  X(NegativeLength, "a length cannot be negative, but this one is %i")                                               \
  X(TooLong, "a list, map or string may hold at most 2147483647 elements")                                           \
  X(OutOfMemory, "out of memory")                                                                                    \
  X(CallDepth, "calls are nested too deeply: the limit is 10,000, or what the stack holds")                          \
  X(BadDraw, "impossible argument: %s")                                                                              \
  X(BadWindow, "between(%t, %t) needs 0 <= lo <= hi")                                                                \
  X(EndlessWindow, "a run cannot draw a lifetime from between(%t, inf); give it a finite upper bound")               \
  X(Assertion, "assertion failed")                                                                                   \
  X(AssertionBecause, "assertion failed: %s")                                                                        \
  X(Invariant, "the invariant does not hold")                                                                        \
  X(NegativeLifetime, "`ta` is negative: %t")                                                                        \
  X(PastEndOfTime, "the next event is past the range of time; a coarser `resolution` reaches further")               \
  X(Stated, "%s")                                                                                                    \
  X(TextIndex, "position %i is out of range for a string of %i bytes")                                               \
  X(CutInCharacter, "cannot cut a string at byte %i, which is inside a character")                                   \
  X(BackwardCut, "the slice %i..%i ends before it begins")                                                           \
  X(CannotParse, "a library has no reader of cells, so it can `parse` only in a `const`")                            \
  X(NegativeWait, "cannot wait for a negative time: %t")                                                             \
  X(EndsHolding, "the process ends while it holds units of a Pool: %i; `release` them first, perhaps in a `defer`")  \
  X(TurnLoop,                                                                                                        \
    "time does not advance: processes went on more than %i times at one instant, in a loop through %s; "             \
    "give one of them a delay, or raise --max-instant")                                                              \
  X(InstantLoop,                                                                                                     \
    "time does not advance: more than %i transitions at one instant, in a loop through %s; give one "                \
    "of them a delay, or raise --max-instant")

enum class Fault : std::uint32_t {
#define DEVS_FAULT_NAME(name, message) name,
  DEVS_FAULTS(DEVS_FAULT_NAME)
#undef DEVS_FAULT_NAME
};

inline constexpr Word max_call_depth = 10'000;
inline constexpr std::size_t max_named_in_loop = 8;

inline Word text_operand(const char* text) { return reinterpret_cast<Word>(text); }

inline constexpr const char* deadlock_warning =
    "deadlock: the run ends with nothing scheduled, while a process waits here for a Pool";

void format_fault(TextSink sink, Fault fault, Word first, Word second, Int decimals);

// A user's text as it is safe to show: control characters but tabs and line breaks are written as in JSON.
void format_plain(TextSink sink, const char* text, std::size_t length);

// What print() writes before its arguments.
void format_print_prefix(TextSink sink, const char* path, Time time, Int decimals);

}  // namespace devs
