"""A program's types, constants and functions: all that stands before its models."""

from dataclasses import replace

from .datatypes import INT, REAL, SCALARS, TIME, Type, list_of, literal, map_of, optional_of, pair_of
from .expressions import expected, expression
from .scope import LIFETIME, PURE, Function, Scope, Variable, World
from .statements import Lines, block, braces
from .values import VALUES_PRELUDE, pattern

PRELUDE = """\
struct Pair<A, B> { first: A; second: B; }
fn mix(h: int, x: int) -> int { return (h * 31 + x % 1000003 + 1) % 1000003; }
fn zero<T>() -> T { var x: T; return x; }
fn either<T>(which: bool, yes: T, no: T) -> T { if which { return yes; } return no; }
fn swap<A, B>(p: Pair<A, B>) -> Pair<B, A> { return Pair(p.second, p.first); }
fn twice<T>(x: T, f: fn(T) -> T) -> T { return f(once(x, f)); }
fn once<T>(x: T, f: fn(T) -> T) -> T { return f(x); }
fn descend<T>(n: int, a: T, b: T) -> T { return n <= 0 ? a : descend(n - 1, b, a); }
fn element<T>(xs: list<T>, i: int, fallback: T) -> T { return xs.empty() ? fallback : xs[i % xs.len()]; }
fn with<T>(xs: list<T>, x: T) -> list<T> { var ys = xs; if ys.len() > 6 { ys.pop_front(); } ys.push(x); return ys; }
fn triple(x: int) -> int { return 3 * x % 1009; }""".split("\n")


def define(scope: Scope, name: str, effects: frozenset[str], owner: Type | None = None) -> tuple[Function, Lines]:
    """A function that has at most these effects."""
    world, dice = scope.world, scope.world.dice
    parameters = tuple(Variable(dice.name("p"), world.any_type()) for _ in range(dice.randint(0, 3)))
    required = dice.randint(0, len(parameters))
    result = None if effects & {"write", "emit"} and dice.chance(0.3) else dice.choice([INT, world.any_type()])
    heads = [f"{each.name}: {each.type}" for each in parameters]
    for at in range(required, len(parameters)):
        heads[at] += f" = {expected(Scope(world, parameters[:at], may_fail=False), parameters[at].type, 1)}"
    inside = replace(scope.seeing(*parameters).allowing(effects), result=result)
    inside = replace(inside, digest=scope.digest if "write" in effects else "")
    local = Variable(dice.name("v"), result or INT, writable=True)
    body = [f"var {local.name} = {expression(inside, local.type, 1)};", *block(inside.seeing(local), 1)]
    if world.profile.values and dice.chance(0.4):
        # It must not change a result that has been found.
        body.insert(1, f"defer {{ {local.name} = {literal(dice, local.type)}; }}")
    if result:
        body.append(f"return {local.name if dice.chance(0.6) else expected(inside.seeing(local), result)};")
    lines = braces(f"fn {name}({', '.join(heads)}){f' -> {result}' if result else ''}", body)
    return Function(name, parameters, result, inside.effects, required, owner=owner), lines


def _mixing_arm(world: World, member: Type) -> str:
    text, fields = pattern(world.dice, member, bound=1)
    mixed = "mix(h, int(x))"
    for each in fields:
        mixed = world.mix(mixed, each.name, each.type)
    return f"{text} => {mixed}"


def _mixer(world: World, of: Type) -> str:
    match of.kind:
        case "struct":
            steps = "".join(f"g = {world.mix('g', f'x.{label}', part)}; " for label, part in zip(of.labels, of.parts))
            body = f"var g = h; {steps}return g;"
        case "list" | "map":
            step = world.mix("g", "y", of.parts[0])
            step = world.mix(step, "x[y]", of.parts[1]) if of.kind == "map" else step
            body = f"var g = mix(h, x.len()); for y in x {{ g = {step}; }} return g;"
        case "optional":
            body = f"if let y = x {{ return {world.mix('h + 1', 'y', of.parts[0])}; }} return mix(h, 0);"
        case "variant":
            body = f"return match x {{ {', '.join(_mixing_arm(world, member) for member in of.parts)} }};"
        case kind:
            body = "return mix(h, " + {
                "bool": "x ? 1 : 0", "int": "x", "enum": "int(x)", "time": "x == inf ? -1 : ticks(x)",
                "real": "abs(x) < 1e15 ? floor(x) + floor(x % 1 * 4503599627370496.0) : -1",
                "string": 'count([x < y for y in ["0", "2", "5", "<", "=", "a", "ab", "b", "t", "zz"]])',
            }[kind] + ");"
    return f"fn mix{world.types.index(of)}(h: int, x: {of}) -> int {{ {body} }}"


def _struct(world: World) -> Lines:
    dice = world.dice
    fields = tuple(Variable(dice.name("f"), world.any_type(), True, True) for _ in range(dice.randint(1, 3)))
    struct = Type("struct", dice.name("S"), tuple(each.type for each in fields), tuple(each.name for each in fields))
    body = [f"{each.name}: {each.type}{f' = {literal(dice, each.type)}' * dice.chance(0.4)};" for each in fields]
    inside = Scope(world, fields, may_fail=False)
    world.types.append(struct)
    for _ in range(dice.randint(0, 2)):
        method, lines = define(inside, dice.name("m"), dice.choice([PURE, frozenset({"write"})]), struct)
        world.methods.append(method)
        inside = replace(inside, functions=(replace(method, owner=None),))
        body += lines
    return braces(f"struct {struct}", body)


def _variant(world: World) -> Lines:
    dice = world.dice
    name, labels = dice.name("E"), ("ask", "none", "tell", "ping")[:dice.randint(1, 4)]
    members, heads = [], []
    for label, count in zip(labels, dice.sample([2, 1, 0, 0][:len(labels)], len(labels))):
        fields = {dice.name("f"): world.any_type() for _ in range(count)}
        members.append(Type("struct", f"{name}.{label}", tuple(fields.values()), tuple(fields)))
        data = ", ".join(f"{each}: {of}{f' = {literal(dice, of)}' * dice.chance(0.3)}" for each, of in fields.items())
        heads.append(f"{label}({data})" if data else label)
    world.types.append(Type("variant", name, tuple(members), labels))
    return [f"enum {name} {{ {', '.join(heads)} }}"]


def _types(world: World) -> Lines:
    dice = world.dice
    enum = Type("enum", "Phase", labels=("idle", "busy", "blocked", "down")[:dice.randint(2, 4)])
    world.types += [*SCALARS, enum, list_of(INT), list_of(REAL), list_of(TIME)]
    lines = [f"enum {enum} {{ {', '.join(enum.labels)} }}"]
    if world.profile.has_stories:
        world.types.append(pair_of(INT, TIME))
    if world.profile.values:
        world.types.append(optional_of(INT))
    for _ in range(world.profile.compound_types):
        if world.profile.values and dice.chance(0.25):
            lines += _variant(world)
            continue
        if dice.chance(0.3):
            lines += _struct(world)
            continue
        part = dice.choice([world.any_type(), dice.choice(world.types[-2:])])
        key = dice.choice([of for of in world.types if of.ordered])
        made = dice.choice([list_of(part), list_of(part), map_of(key, part), map_of(key, part), pair_of(key, part)])
        if world.profile.values and part.kind != "optional" and dice.chance(0.4):
            made = optional_of(part)
        if made not in world.types and _depth(made) <= 3:
            world.types.append(made)
    return lines + [_mixer(world, of) for of in world.types]


def _depth(of: Type) -> int:
    return 1 + max(map(_depth, of.parts)) if of.parts else 0


def declare_library(world: World) -> tuple[Scope, Lines]:
    """The declarations, and the scope of the file that holds them."""
    dice = world.dice
    lines = PRELUDE + VALUES_PRELUDE * world.profile.values + _types(world)
    scope = Scope(world)
    for _ in range(dice.randint(0, 3)):
        constant = Variable(dice.name("k"), world.any_type())
        lines.append(f"const {constant.name}: {constant.type} = {literal(dice, constant.type)};")
        scope = scope.seeing(constant)
    for _ in range(dice.randint(0, world.profile.statements)):
        # Each calls only the one before it, which bounds the cost of a call.
        function, text = define(replace(scope, functions=scope.functions[-1:]), dice.name("g"),
                                dice.choice([PURE, PURE, LIFETIME]))
        scope = replace(scope, functions=(*scope.functions, function))
        lines += text
    return scope, lines
