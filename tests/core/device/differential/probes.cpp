// Turns the forms of the instruction table into probes.

#include "differential/probe.h"

#include "base/text.h"

#include <set>

namespace wd::differential {
namespace {

using ptx::Type;

/// Every combination of a form's modifiers. Where those are many, each modifier alone and a seeded choice of the rest.
std::set<std::string> modifiersOf(const sim::Form& form) {
    constexpr std::size_t kMostCombinations = 24;
    std::vector<sim::Form::Choice> choices = form.choices();
    std::size_t combinations = 1;
    for (sim::Form::Choice& choice : choices) {
        if (choice.isOptional) choice.modifiers.insert(choice.modifiers.begin(), "");
        combinations *= choice.modifiers.size();
    }
    const auto spell = [&](std::size_t number) {
        std::string text;
        for (const sim::Form::Choice& choice : choices) {
            text += choice.modifiers[number % choice.modifiers.size()];
            number /= choice.modifiers.size();
        }
        return text;
    };
    std::set<std::string> all;
    if (combinations <= kMostCombinations) {
        for (std::size_t number = 0; number < combinations; ++number) all.insert(spell(number));
        return all;
    }
    std::size_t place = 1;
    for (const sim::Form::Choice& choice : choices) {
        for (std::size_t i = 0; i < choice.modifiers.size(); ++i) all.insert(spell(i * place));
        place *= choice.modifiers.size();
    }
    for (std::size_t i = 0; i < 4; ++i) all.insert(spell(hashOf(fmt::format("{}{}", *all.rbegin(), i))));
    return all;
}

std::string operandList(std::size_t count) {
    return std::string(std::string_view(", a, b, c, e").substr(0, 3 * count));
}

Probe comparisonProbe(const sim::Form& form, const ptx::Instruction& spelling) {
    Probe probe{spelling.opcode, "", form.kernel.result, form.kernel.operands};
    if (spelling.has("and") || spelling.has("or") || spelling.has("xor")) probe.operands.push_back(Type::Pred);
    const std::string operands = operandList(probe.operands.size());
    const bool setsTwo = form.name() == "setp" && form.types[0] != Type::F16 && form.types[0] != Type::BF16;
    if (setsTwo) probe.result = Type::B32;
    probe.body = fmt::format(fmt::runtime(setsTwo ? "{} p|q{}; selp.b32 d, 1, 0, p; @q add.u32 d, d, 2;" : "{} d{};"),
                             spelling.opcode, operands);
    return probe;
}

/// The flag comes from e, and what becomes of it changes the result.
Probe carryProbe(const sim::Form& form, const ptx::Instruction& spelling) {
    Probe probe{spelling.opcode, "", form.types[0], std::vector(4, form.types[0])};
    probe.body = fmt::format("{0}.cc.{1} e, e, c; {2} d{3}; {0}c.{1} e, 0, 0; mad.lo.{1} d, e, 12345, d;",
                             form.name().starts_with("sub") ? "sub" : "add", nameOf(form.types[0]), spelling.opcode,
                             operandList(form.kernel.operands.size()));
    return probe;
}

Probe videoProbe(const sim::Form& form, const ptx::Instruction& spelling) {
    std::uint32_t seed = hashOf(spelling.opcode);
    const auto pick = [&](std::vector<std::string_view> choices) {
        const std::string_view chosen = choices[seed % choices.size()];
        seed /= static_cast<std::uint32_t>(choices.size());
        return chosen;
    };
    const std::vector<std::string_view> parts{"", "", "", ".b0", ".b1", ".b3", ".h0", ".h1"};
    const bool hasThird = spelling.has("add") || spelling.has("min") || spelling.has("max") || form.name() == "vmad";
    std::array<std::string_view, 4> pieces;
    if (form.name().ends_with('2'))
        pieces = {pick({"", ".h0", ".h1"}), pick({"", ".h01", ".h23"}), pick({"", ".h12"}), ", c"};
    else if (form.name().ends_with('4'))
        pieces = {pick({"", ".b20", ".b310"}), pick({"", ".b0527"}), pick({"", ".b6631"}), ", c"};
    else
        pieces = {"", pick(parts), pick(parts), hasThird ? ", c" : ""};
    const std::string text =
        fmt::format("{} d{}, a{}, b{}{};", spelling.opcode, pieces[0], pieces[1], pieces[2], pieces[3]);
    return {spelling.opcode, text, Type::B32, form.kernel.operands};
}

/// A scalar video instruction can merge its result into a third operand, and vmad can negate its operands.
std::vector<Probe> videoVariants(const sim::Form& form, const ptx::Instruction& spelling) {
    const std::string_view name = form.name();
    std::vector<Probe> probes;
    const auto add = [&](std::string_view suffix, std::string_view operands) {
        probes.push_back({fmt::format("{}:{}", spelling.opcode, suffix),
                          fmt::format("{} {};", spelling.opcode, operands), Type::B32, form.kernel.operands});
    };
    if (name == "vmad" && !spelling.has("po")) {
        add("-product", "d, -a, b.h0, c");
        add("-c", "d, a.b1, b, -c");
    } else if (name.starts_with('v') && name != "vote" && name != "vmad" && name.back() > '9' && !spelling.has("add") &&
               !spelling.has("min") && !spelling.has("max")) {
        add("b2", "d.b2, a.b0, b.b1, c");
        add("h1", "d.h1, a, b.h0, c");
    }
    return probes;
}

/// The vector is moved onto itself, with its parts in another order.
Probe vectorMoveProbe(const ptx::Instruction& spelling, Type type) {
    const bool isPair = spelling.has("v2");
    return {spelling.opcode,
            fmt::format("{0} {1}; not.{2} d, a; xor.{2} d, d, b; and.{2} d, d, c; or.{2} d, d, a; xor.{2} d, d, e;",
                        spelling.opcode, isPair ? "{a, b}, {c, a}" : "{a, b, c, e}, {e, a, b, c}", registerType(type)),
            type, std::vector(4, type)};
}

std::string_view addressIn(ptx::Space space) {
    return space == ptx::Space::Shared  ? "inShared"
           : space == ptx::Space::Local ? "inLocal"
           : space == ptx::Space::Const ? "inConst"
                                        : "inGlobal";
}

std::string modifierOf(ptx::Space space) {
    return space == ptx::Space::Generic ? "" : fmt::format(".{}", nameOf(space));
}

std::optional<Probe> memoryProbe(const sim::Form& form, const ptx::Instruction& spelling) {
    const ptx::Space space = spelling.space();
    if (space == ptx::Space::Param) return std::nullopt;
    const std::string_view address = addressIn(space);
    const Type type = form.types[0];
    const std::string plain = fmt::format("{}.b{}", modifierOf(space), 8 * sizeOf(type));
    const std::size_t count = spelling.has("v8") ? 8 : spelling.has("v4") ? 4 : spelling.has("v2") ? 2 : 1;
    const auto vector = [&](std::string_view others, std::string_view last) {
        return count == 1 ? std::string(last)
                          : fmt::format("{{{}, {}}}", join(std::vector(count - 1, others), ", "), last);
    };
    const std::string last = fmt::format("[{}+{}]", address, (count - 1) * sizeOf(type));
    const std::string hint = spelling.has("L2::cache_hint") ? ", y0" : "";
    if (count * sizeOf(type) > 16) return std::nullopt;

    std::string body = fmt::format(".reg .{} t; ", registerType(type));
    if (!hint.empty()) body += "createpolicy.fractional.L2::evict_last.b64 y0; ";
    if (form.name().starts_with("ld")) {
        // Nothing may write what these read.
        const bool isReadOnly = form.name() == "ldu" || spelling.has("nc");
        if (isReadOnly)
            body += "ld.param.u64 y1, [pIn]; ";
        else if (space != ptx::Space::Const)
            body += fmt::format("st{} {}, a; ", plain, last);
        body +=
            fmt::format("{} {}, [{}]{};", spelling.opcode, vector("t", "d"), isReadOnly ? "y1+5120" : address, hint);
    } else {
        const std::string result = form.name() == "atom" ? vector("t", "e") + ", " : "";
        body += fmt::format("st{0} {1}, a; {2} {3}[{4}], {5}{6}{7}; ld{0} d, {1};", plain, last, spelling.opcode,
                            result, address, vector("c", "b"), spelling.has("cas") ? ", c" : "", hint);
        if (!result.empty()) body += fmt::format(" setp.ne.{0} p, e, a; @p not.{0} d, d;", registerType(type));
    }
    return Probe{spelling.opcode, body, type, std::vector(4, type)};
}

/// Memory holds {a, b}. Half the threads compare with just that.
Probe quadwordProbe(const sim::Form& form, const ptx::Instruction& spelling) {
    const ptx::Space space = spelling.space();
    const std::string_view access = form.name() == "mov"   ? "{0} r, s;"
                                    : form.name() == "ld"  ? "{0} r, {1};"
                                    : form.name() == "st"  ? "{0} {1}, s;"
                                    : spelling.has("exch") ? "{0} r, {1}, s;"
                                                           : "{0} r, {1}, r, s;";
    const std::string text =
        fmt::format(".reg .b128 r, s; st{{2}}.v2.b64 {{1}}, {{{{a, b}}}}; and.b64 y0, e, 1; xor.b64 y0, y0, b; "
                    "mov.b128 r, {{{{a, y0}}}}; "
                    "mov.b128 s, {{{{c, e}}}}; {} mov.b128 {{{{d, y0}}}}, r; mad.lo.u64 d, d, 3, y0; "
                    "ld{{2}}.v2.b64 {{{{y0, y1}}}}, {{1}}; mad.lo.u64 d, d, 5, y0; mad.lo.u64 d, d, 7, y1;",
                    access);
    return {spelling.opcode,
            fmt::format(fmt::runtime(text), spelling.opcode, fmt::format("[{}]", addressIn(space)), modifierOf(space)),
            Type::B64, std::vector(4, Type::B64)};
}

/// Addresses differ between devices, so this loads through one.
std::optional<Probe> addressProbe(const ptx::Instruction& spelling) {
    const ptx::Space space = spelling.space();
    if (spelling.name() == "isspacep")
        return Probe{spelling.opcode,
                     fmt::format("cvta.shared.u64 y0, inShared; cvta.local.u64 y1, inLocal; selp.b64 y0, y0, y1, a; "
                                 "selp.b64 y0, y0, inGlobal, b; {} d, y0;",
                                 spelling.opcode),
                     Type::Pred,
                     {Type::Pred, Type::Pred}};
    if (space == ptx::Space::Param) return std::nullopt;
    const std::string_view own = spelling.modifiers().end()[-2];
    std::string body =
        space == ptx::Space::Const ? "" : fmt::format("st.{}.b64 [{}+8], a; ", nameOf(space), addressIn(space));
    body += fmt::format("cvta.{}.u64 y0, {}; ", own, addressIn(space));
    body +=
        spelling.has("to") ? fmt::format("{} y0, y0; ld.{}.b64 d, [y0+8];", spelling.opcode, own) : "ld.b64 d, [y0+8];";
    return Probe{spelling.opcode, body, Type::B64, {Type::B64}};
}

std::optional<Probe> probeOf(const sim::Form& form, const ptx::Instruction& spelling) {
    const std::string_view name = form.name();
    // Nothing may write what ldu and ld.global.nc read, as the probe of quadwords does.
    if (form.types == std::vector{Type::B128})
        return name == "ldu" || spelling.has("nc") ? std::nullopt : std::optional(quadwordProbe(form, spelling));
    if (spelling.has("async") && name != "cp") return std::nullopt;
    if (name == "mov" && (spelling.has("v2") || spelling.has("v4"))) return vectorMoveProbe(spelling, form.types[0]);
    if (name == "ld" || name == "ldu" || name == "st" || name == "atom" || name == "red")
        return memoryProbe(form, spelling);
    if (name == "istypep") return Probe{spelling.opcode, spelling.opcode + " d, a;", Type::Pred, {Type::B64}};
    if (name == "cvta" || name == "isspacep") return addressProbe(spelling);
    if (form.kernel.operands.empty()) return warpProbe(form, spelling);
    if (name == "setp" || name == "set") return comparisonProbe(form, spelling);
    if (name.starts_with('v')) return videoProbe(form, spelling);
    if (spelling.has("cc") || name == "addc" || name == "subc" || name == "madc") return carryProbe(form, spelling);
    Probe probe{spelling.opcode, fmt::format("{} d{};", spelling.opcode, operandList(form.kernel.operands.size())),
                form.kernel.result, form.kernel.operands};
    if (name == "lop3") probe.body = "lop3.b32 d, a, b, c, 0x1b; lop3.b32 d, d, e, a, 0xe4;";
    if (name == "lop3" && (spelling.has("and") || spelling.has("or")))
        probe.body = fmt::format("setp.lt.s32 q, e, 0; {} d|p, a, b, c, 0x80, q; @p not.b32 d, d;", spelling.opcode);
    if (spelling.has("oob"))
        probe.body.insert(
            0,
            fmt::format(
                "and.b32 x0, id, 7; setp.eq.u32 p, x0, 1; @p mov.{0} a, {1}; setp.eq.u32 p, x0, 2; @p mov.{0} b, {1}; "
                "setp.eq.u32 p, x0, 3; @p mov.{0} c, {1}; setp.eq.u32 p, x0, 4; @p mov.{0} a, 0xfff7; ",
                registerType(probe.result), "0x7ff7"));
    // PTX defines these only for a position or a length in range.
    if (name == "fns") probe.body.insert(0, "and.b32 b, b, 31; rem.s32 c, c, 40; ");
    if (name == "bfe") probe.body.insert(0, "and.b32 b, b, 255; and.b32 c, c, 255; ");
    if (name == "bfi") probe.body.insert(0, "and.b32 c, c, 255; and.b32 e, e, 255; ");
    return probe;
}

/// Which products the driver's compiler fuses into the sums that follow them.
void addContractions(std::vector<Probe>& probes) {
    const auto sequences = std::to_array<std::pair<const char*, const char*>>({
        {"product+c", "mul.{0} t, a, b; add.{0} d, t, c;"},
        {"c+product", "mul.{0} t, a, b; add.{0} d, c, t;"},
        {"product-c", "mul.{0} t, a, b; sub.{0} d, t, c;"},
        {"c-product", "mul.{0} t, a, b; sub.{0} d, c, t;"},
        {"first+second", "mul.{0} t, a, b; mul.{0} u, c, e; add.{0} d, t, u;"},
        {"second+first", "mul.{0} t, a, b; mul.{0} u, c, e; add.{0} d, u, t;"},
        {"first-second", "mul.{0} t, a, b; mul.{0} u, c, e; sub.{0} d, t, u;"},
        {"two-sums", "mul.{0} t, a, b; add.{0} u, t, c; add.{0} d, t, e; mul.rn.{0} d, d, u;"},
        {"other-reader", "mul.{0} t, a, b; add.{0} u, t, c; mul.rn.{0} d, t, u;"},
        {"rounded-product", "mul.rn.{0} t, a, b; add.{0} d, t, c;"},
        {"rounded-sum", "mul.{0} t, a, b; add.rn.{0} d, t, c;"},
    });
    for (const auto& [suffix, type] : {std::pair{"f32", Type::F32},
                                       {"ftz.f32", Type::F32},
                                       {"f64", Type::F64},
                                       {"f16", Type::F16},
                                       {"f16x2", Type::F16x2},
                                       {"bf16", Type::BF16},
                                       {"bf16x2", Type::BF16x2}})
        for (const auto& [name, text] : sequences) {
            // Operands of their own, so that the compiler shares no product between probes.
            std::string body = fmt::format(
                ".reg .{0} t, u; st.volatile.shared.{0} [inShared], a; ld.volatile.shared.{0} a, [inShared]; "
                "st.volatile.shared.{0} [inShared], c; ld.volatile.shared.{0} c, [inShared]; ",
                registerType(type));
            probes.push_back({fmt::format("contraction:{}.{}", name, suffix),
                              body + fmt::format(fmt::runtime(text), suffix), type, std::vector(4, type)});
        }
}

} // namespace

std::vector<Probe> allProbes() {
    const sim::InstructionTable& table = sim::InstructionTable::instance();
    std::vector<Probe> probes;
    for (const auto& [name, form] : table.formsByName())
        for (const std::string& modifiers : modifiersOf(form)) {
            ptx::Instruction spelling{.opcode = name + modifiers};
            for (const Type type : form.types) spelling.opcode += fmt::format(".{}", nameOf(type));
            if (table.find(spelling) != &form) continue;
            if (std::optional<Probe> probe = probeOf(form, spelling)) probes.push_back(std::move(*probe));
            for (const std::vector<Probe>& more : {videoVariants(form, spelling), warpgroupProbes(spelling),
                                                   textureProbes(spelling), copyProbes(spelling)})
                probes.insert(probes.end(), more.begin(), more.end());
        }
    addContractions(probes);
    for (const std::vector<Probe>& more : {samplerProbes(), tensorMapProbes()})
        probes.insert(probes.end(), more.begin(), more.end());
    return probes;
}

} // namespace wd::differential
