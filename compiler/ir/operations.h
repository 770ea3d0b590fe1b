// The operations of typed code: one row for each, with all that passes ask of it.
//
// A place is a Local or Field under any number of Member, Element and Lookup. An operation that changes a place takes
// it as its first operand; it evaluates the place's indices, then its other operands, and only then finds the place.
// A component is an int that only Self, Child and ChildAt make.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace devsc {

// What code does besides giving a value. A function has its own and those of all that it calls.
enum Effect : std::uint32_t {
  WritesState = 1 << 0,
  Emits = 1 << 1,
  Draws = 1 << 2,  // chance or choice
  ReadsNow = 1 << 3,
  ReadsElapsed = 1 << 4,
  ReadsRemaining = 1 << 5,
  Keeps = 1 << 6,
  Stops = 1 << 7,
  WritesSelf = 1 << 8,  // a method that changes its struct
  OpensWindow = 1 << 9,
  MarksRestart = 1 << 10,
  ReadsFields = 1 << 11,  // of the running component, perhaps through a lambda
  Prints = 1 << 12,
  Warns = 1 << 13,
  Waits = 1 << 14,  // it has a `wait`, a `sleep` or a `try`
  Starts = 1 << 15,
  ChangesTasks = 1 << 16,
  ReadsTasks = 1 << 17,
  CallsC = 1 << 18,
  Impure = 1 << 19,  // such a call counts as a change of state too
};

// What Node::index stands for.
enum class IndexMeaning : std::uint8_t {
  None,
  Constant,
  Local,
  Field,        // of the function's model
  FieldOf,      // of Node::model
  ReportOf,     // likewise
  ChildOf,      // a `component` declaration of Node::model
  Declaration,  // one of the function's model
  Coupling,
  Refusal,  // of the program
  RootParameter,
  Member,  // a field of the first operand's struct
  Input,
  Output,
  Function,
  Extern,
  Primitive,
  Comparison,
  End,  // 0 the front, 1 the back
  SelectKind,
  TextOperation,
  Service,
  InlinedCall,  // of the program, counting from 1; 0 for none
  Fault,        // a devs::Fault, whose operands are the node's; 0 if the one operand is the cause, a string
  Flag,         // 0 or 1, as the row says
};

enum class Comparison : std::uint32_t { Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual };
enum class SelectKind : std::uint32_t { List, Any, Rule };  // a rule's first operand is the winner

// Positions count bytes.
enum class TextOperation : std::uint32_t {
  Byte,   // (string, position): an int
  Cut,    // (string, from, to), which fails out of range or inside a character
  Find,   // (string, part, from): the first position at or after `from`, or -1
  Parse,  // (string): the node's optional type, read as a cell
};

// What a lowered model in process form, or a property, asks of the engine. A stream is an int; number 0 is chance's,
// and 1 choice's.
enum class Service : std::uint32_t {
  Turn,          // a process, whose name is `value`, begins or goes on
  Waits,         // the process that runs begins to wait here
  Ends,          // it has ended
  Holding,       // (1 or -1): the component begins or ceases to hold outputs
  Window,        // the lifetime that `ta` is about to give is that of a window
  StreamFamily,  // (digest of a name, literal number)
  NewStream,     // (family, serial number)
  GetStream,     // (literal number)
  SetStream,     // (literal number, stream)
  RunIsOver,     // a bool: it has stopped, or has no end time and nothing left to do
};

namespace trait {
enum : std::uint8_t {
  None = 0,
  Path = 1 << 0,          // a step from a place to a part of it
  ChangesPlace = 1 << 1,  // its first operand
  MayFail = 1 << 2,       // apart from its operands, and from running out of memory. A Primitive's row says more.
  Loop = 1 << 3,          // its last operand is the body
  Jump = 1 << 4,
  Statement = 1 << 5,  // it never has a value
  Lowered = 1 << 6,    // compiler/lower leaves none
};
}  // namespace trait

inline constexpr std::uint8_t any_count = UINT8_MAX;

// X(name, meaning of the index, least and most operands, traits, effects), and in the comment the operands.
// clang-format off
#define DEVSC_VALUE_OPS(X) \
  X(Literal,      None,          0, 0,         None,           0)                    /* `value` */ \
  X(Zero,         None,          0, 0,         None,           0)                    /* with a struct's defaults */ \
  X(Constant,     Constant,      0, 0,         None,           0) \
  X(Load,         None,          0, any_count, MayFail,        0)                    /* `value` is the file's path */ \
  X(Local,        Local,         0, 0,         None,           0) \
  X(Field,        Field,         0, 0,         None,           ReadsFields) \
  X(RootArgument, RootParameter, 1, 1,         None,           0)                    /* (its value, unless a run sets it) */ \
  X(Member,       Member,        1, 1,         Path,           0)                    /* (struct) */ \
  X(Element,      None,          2, 2,         Path | MayFail, 0)                    /* (list, index) */ \
  X(Lookup,       None,          2, 2,         Path | MayFail, 0)                    /* (map, key); an Assign to it inserts */ \
  X(MakeStruct,   None,          0, any_count, None,           0)                    /* (fields...) */ \
  X(MakeList,     None,          0, any_count, None,           0)                    /* (elements...) */ \
  X(MakeMap,      None,          0, any_count, MayFail,        0)                    /* (key, value, key, value...) */ \
  X(Fill,         None,          2, 2,         MayFail,        0)                    /* (element, count) */ \
  X(Primitive,    Primitive,     0, 3,         MayFail,        0) \
  X(Compare,      Comparison,    2, 2,         None,           0) \
  X(Join,         None,          2, 2,         None,           0)                    /* (string, string) */ \
  X(Str,          None,          1, 1,         None,           0) \
  X(Text,         TextOperation, 1, 3,         MayFail,        0) \
  X(Length,       None,          1, 1,         None,           0)                    /* (list, map or string) */ \
  X(Contains,     None,          2, 2,         MayFail,        0)                    /* (list or map, element or key) */ \
  X(Get,          None,          3, 3,         MayFail,        0)                    /* (map, key, fallback) */ \
  X(EndKey,       End,           1, 1,         MayFail,        0)                    /* (map) */ \
  X(Keys,         None,          1, 1,         None,           0)                    /* (map) */ \
  X(Values,       None,          1, 1,         None,           0)                    /* (map) */ \
  X(Discrete,     None,          1, 1,         MayFail,        Draws)                /* (weights) */ \
  X(ChooseFrom,   None,          1, 1,         MayFail,        Draws)                /* (list) */ \
  X(Between,      Flag,          2, 2,         MayFail,        Draws | OpensWindow)  /* (lo, hi); flagged if not for `ta` */ \
  X(Now,          None,          0, 0,         None,           ReadsNow) \
  X(Elapsed,      None,          0, 0,         None,           ReadsElapsed) \
  X(Remaining,    None,          0, 0,         None,           ReadsRemaining) \
  X(Bag,          Input,         0, 1,         MayFail,        0)                    /* ([lane]): the list of what arrived */ \
  X(BagLength,    Input,         0, 1,         MayFail,        0)                    /* ([lane]) */ \
  X(Coupled,      Output,        0, 0,         None,           ReadsFields)          /* whether anything is coupled to it */ \
  X(Sum,          Primitive,     1, 1,         MayFail,        0)                    /* (list), by the primitive that adds */ \
  X(Extreme,      Primitive,     1, 1,         MayFail,        0)                    /* (list), by one that picks of two */ \
  X(Call,         Function,      0, any_count, MayFail,        0)                    /* a method's first is its struct */ \
  X(Extern,       Extern,        0, any_count, None,           CallsC)               /* an enum comes back as an int */ \
  X(Service,      Service,       0, 2,         MayFail,        0) \
  X(Self,         None,          0, 0,         None,           0)                    /* the running component */ \
  X(Child,        ChildOf,       1, any_count, MayFail,        0)                    /* (component, indices...) */ \
  X(ChildAt,      ChildOf,       2, 2,         MayFail,        0)                    /* (component, position as declared) */ \
  X(ChildCount,   ChildOf,       1, 1,         None,           0)                    /* (component) */ \
  X(HasChild,     ChildOf,       2, 2,         None,           0)                    /* (component, index in a dynamic array) */ \
  X(MadeAs,       None,          1, 1,         None,           0)                    /* (component): whether it is a Node::model */ \
  X(LoopIndex,    Coupling,      0, 0,         None,           0)                    /* of the element that this Loop has reached */ \
  X(SenderIndex,  Declaration,   0, 0,         None,           0)                    /* of the element that the message has left */ \
  X(FieldOf,      FieldOf,       1, 1,         None,           0)                    /* (component) */ \
  X(ReportOf,     ReportOf,      1, 1,         MayFail,        0)                    /* (component) */

#define DEVSC_CHANGE_OPS(X) \
  X(Assign, None,      2, 2, ChangesPlace,           0)  /* (place, value) */ \
  X(Update, Primitive, 2, 2, ChangesPlace | MayFail, 0)  /* (place, right operand); a string is joined */ \
  X(Push,   End,       2, 2, ChangesPlace,           0)  /* (place, element) */ \
  X(Pop,    End,       1, 1, ChangesPlace | MayFail, 0)  /* (place) */ \
  X(Insert, None,      3, 3, ChangesPlace | MayFail, 0)  /* (place, index, element) */ \
  X(Remove, None,      2, 2, ChangesPlace | MayFail, 0)  /* (place, index or key) */ \
  X(Clear,  None,      1, 1, ChangesPlace,           0)  /* (place) */ \
  X(Sort,   None,      1, 1, ChangesPlace | MayFail, 0)  /* (place) */

// Each is an expression if it has a type, and then holds no jump.
#define DEVSC_COMPOUND_OPS(X) \
  X(Block, InlinedCall, 0, any_count, None, 0)  /* (statements...); the last is its value */ \
  X(If,    None,        3, 3,         None, 0)  /* (condition, then, else); also `&&`, `||` and `?:` */ \
  X(Match, None,        1, any_count, None, 0)  /* (condition, result)... (otherwise): by the first that holds */

#define DEVSC_STATEMENT_OPS(X) \
  X(Declare,  Local,  1, 1,         Statement,           0)             /* (value); alive to the end of its Block */ \
  X(While,    None,   2, 2,         Statement | Loop,    0)             /* (condition, body) */ \
  X(ForRange, Local,  3, 3,         Statement | Loop,    0)             /* (lo, hi, body) */ \
  X(ForEach,  Local,  2, 2,         Statement | Loop,    0)             /* (list, body) */ \
  X(Break,    None,   0, 0,         Statement | Jump,    0) \
  X(Continue, None,   0, 0,         Statement | Jump,    0) \
  X(Return,   None,   0, 1,         Statement | Jump,    0) \
  X(Assert,   None,   1, 2,         Statement | MayFail, 0)             /* (condition, [message, only on failure]) */ \
  X(Fail,     Fault,  0, 2,         Statement | MayFail, 0) \
  X(Print,    None,   0, any_count, Statement,           Prints)        /* (strings...) */ \
  X(Warn,     None,   1, 1,         Statement,           Warns)         /* (string) */ \
  X(Emit,     Output, 0, 2,         Statement | MayFail, Emits)         /* ([lane], [value]) */ \
  X(Keep,     None,   0, 0,         Statement,           Keeps) \
  X(Restart,  None,   0, 0,         Statement,           MarksRestart)  /* does nothing */ \
  X(Stop,     None,   0, 0,         Statement,           Stops)

#define DEVSC_STRUCTURE_OPS(X) \
  X(Shape,    Declaration, 0, any_count, Statement | MayFail, 0)  /* (lo, hi for each dimension...) before its Makes */ \
  X(Make,     Declaration, 0, any_count, Statement | MayFail, 0)  /* (arguments..., [dynamic index]): makes a Node::model */ \
  X(Couple,   Coupling,    4, any_count, Statement | MayFail, 0)  /* (source, its lane, target, its lane, captures...) */ \
  X(Refuse,   Refusal,     1, 1,         Statement | MayFail, 0)  /* (component) if it is a Node::model; none is left to run */ \
  X(Select,   SelectKind,  0, any_count, Statement | MayFail, 0)  /* (Selected...) */ \
  X(Selected, Declaration, 0, any_count, None,                0)  /* (its indices; none for all of an array...) */

#define DEVSC_PROCESS_OPS(X) \
  X(Start,     Function, 0, any_count, Lowered,                       Starts)        /* (arguments...): its task */ \
  X(Wait,      None,     1, 1,         Lowered | Statement | MayFail, Waits)         /* (time) */ \
  X(WaitUntil, None,     1, 1,         Lowered | Statement,           Waits)         /* (condition) */ \
  X(Sleep,     Flag,     1, 1,         Lowered | MayFail,             Waits)         /* (time); flagged if for a Pool */ \
  X(Try,       None,     2, any_count, Lowered | Statement,           Waits)         /* (body, After or When...) */ \
  X(After,     None,     2, 2,         Lowered | Statement | MayFail, 0)             /* (time, body) */ \
  X(When,      None,     2, 2,         Lowered | Statement,           0)             /* (condition, body) */ \
  X(Defer,     None,     1, 1,         Lowered | Statement,           0)             /* (body), directly in a Block */ \
  X(ThisTask,  None,     0, 0,         Lowered,                       ReadsTasks) \
  X(Done,      None,     1, 1,         Lowered,                       ReadsTasks)    /* (task) */ \
  X(Wake,      None,     1, 1,         Lowered | Statement,           ChangesTasks)  /* (task) */ \
  X(Cancel,    None,     1, 1,         Lowered | Statement,           ChangesTasks)  /* (task) */ \
  X(Hold,      None,     1, 1,         Lowered | Statement,           ChangesTasks)  /* (more units, or fewer) */

#define DEVSC_OPS(X) \
  DEVSC_VALUE_OPS(X) DEVSC_CHANGE_OPS(X) DEVSC_COMPOUND_OPS(X) DEVSC_STATEMENT_OPS(X) DEVSC_STRUCTURE_OPS(X) \
  DEVSC_PROCESS_OPS(X)
// clang-format on

enum class Op : std::uint8_t {
#define DEVSC_OP_NAME(name, ...) name,
  DEVSC_OPS(DEVSC_OP_NAME)
#undef DEVSC_OP_NAME
};

// `DEVSC_CASES(DEVSC_PROCESS_OPS)` gives the labels of a group, for a switch to which they are all alike.
#define DEVSC_CASE(name, ...) case Op::name:
#define DEVSC_CASES(group) group(DEVSC_CASE)

struct OpInfo {
  std::string_view name;
  IndexMeaning index;
  std::uint8_t least_operands;
  std::uint8_t most_operands;
  std::uint8_t traits;
  std::uint32_t effects;  // without those of a callee, a primitive or the place that it changes
};

namespace trait {
inline constexpr OpInfo rows[] = {
#define DEVSC_OP_ROW(name, index, least, most, traits, effects) \
  {#name, IndexMeaning::index, least, most, traits, effects},
    DEVSC_OPS(DEVSC_OP_ROW)
#undef DEVSC_OP_ROW
};
}  // namespace trait

constexpr const OpInfo& info(Op op) { return trait::rows[static_cast<std::size_t>(op)]; }
constexpr bool has_trait(Op op, std::uint8_t traits) { return (info(op).traits & traits) != 0; }

}  // namespace devsc
