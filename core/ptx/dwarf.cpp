#include "ptx/dwarf.h"

#include "ptx/grammar.h"

namespace wd::ptx::dwarf {
namespace {

constexpr std::size_t kDeepestEntry = 256;

[[noreturn]] void broken(std::string_view how) {
    raise(Code::PtxSyntax, fmt::format("The PTX's debug information {}.", how), "Compile it again with -G.");
}

/// Assembles a section such as `.section .debug_info { .b8 1, 2  .b64 $L__tmp3  label: .b32 .debug_loc+8 }`.
Data assemble(std::string_view text, const std::string& fileName) {
    Lexer lexer(text, fileName);
    while (!lexer.at(Token::Kind::End) && !lexer.accept("{")) lexer.take();
    Data data;
    while (!lexer.accept("}")) {
        if (lexer.at(Token::Kind::Name)) {
            data.labels.emplace(lexer.take().text, data.bytes.size());
            lexer.expect(":");
            continue;
        }
        const std::optional<Type> type = typeNamed(lexer.expect(Token::Kind::Directive, "data").text.substr(1));
        if (!type || sizeOf(*type) > sizeof(std::uint64_t)) broken("has data of an unknown size");
        do {
            const bool isName = lexer.at(Token::Kind::Name) || lexer.at(Token::Kind::Directive);
            if (isName) data.names.emplace(data.bytes.size(), lexer.take().text);
            // The difference of two labels is the length of a table that nothing here reads.
            if (isName && lexer.accept("-")) lexer.take();
            const std::uint64_t bits = !isName || lexer.accept("+") ? parseConstant(lexer).bits : 0;
            data.bytes.resize(data.bytes.size() + sizeOf(*type));
            storeBits(&*(data.bytes.end() - sizeOf(*type)), bits, sizeOf(*type));
        } while (lexer.accept(","));
    }
    return data;
}

} // namespace

Cursor Cursor::take(std::uint64_t sizeBytes) {
    if (m_at > m_end || sizeBytes > m_end - m_at) broken("is cut off");
    Cursor part = *this;
    part.m_end = m_at += sizeBytes;
    return part;
}

Datum Cursor::fixed(std::size_t sizeBytes) {
    const std::size_t at = take(sizeBytes).m_at;
    const auto name = m_data->names.find(at);
    return {loadBits(&m_data->bytes[at], sizeBytes), name == m_data->names.end() ? "" : name->second};
}

std::uint64_t Cursor::leb128(bool isSigned) {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        const std::uint64_t byte = fixed(1).number;
        value |= (byte & 0x7f) << shift;
        if (!(byte & 0x80)) return isSigned && (byte & 0x40) ? value | UINT64_MAX << 7 << shift : value;
    }
    broken("has a number that is too long");
}

std::string Cursor::string() {
    std::string text;
    while (const auto letter = static_cast<char>(fixed(1).number)) text += letter;
    return text;
}

const Attribute* Entry::find(std::uint64_t name) const {
    const auto found = attributes.find(name);
    return found == attributes.end() ? nullptr : &found->second;
}

struct Sections::Abbreviation {
    std::uint64_t tag;
    bool hasChildren;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> namesAndForms;
};

Sections::Sections(const Module& module, std::string_view text) {
    for (const auto& [name, range] : module.sections)
        if (name == ".debug_info" || name == ".debug_abbrev" || name == ".debug_loc" || name == ".debug_str" ||
            name == ".debug_ranges")
            m_sections.emplace(name, assemble(text.substr(range.begin, range.end - range.begin), module.name));
    if (!m_sections.contains(".debug_info")) return;
    for (Cursor info = listAt(".debug_info", {}); !info.atEnd();) readUnit(info);
}

const Entry* Sections::entryAt(std::uint64_t offset) const {
    const auto found = m_entries.find(offset);
    return found == m_entries.end() ? nullptr : &found->second;
}

Cursor Sections::listAt(const std::string& section, const Datum& place) const {
    const auto found = m_sections.find(section);
    if (found == m_sections.end()) broken("lacks " + section);
    const auto label = found->second.labels.find(place.text);
    return {found->second, place.number + (label == found->second.labels.end() ? 0 : label->second)};
}

Sections::Abbreviations Sections::readAbbreviations(const Datum& place) const {
    Abbreviations all;
    Cursor table = listAt(".debug_abbrev", place);
    while (const std::uint64_t code = table.leb128()) {
        Abbreviation& abbreviation = all[code] = {table.leb128(), table.fixed(1).number != 0};
        while (const std::uint64_t name = table.leb128()) abbreviation.namesAndForms.emplace_back(name, table.leb128());
        table.leb128();
    }
    return all;
}

void Sections::readUnit(Cursor& info) {
    const std::size_t unitOffset = info.offset();
    Cursor unit = info.take(info.fixed(4).number);
    if (unit.fixed(2).number > 4) broken("is newer than DWARF 4");
    const Abbreviations abbreviations = readAbbreviations(unit.fixed(4));
    const std::size_t addressBytes = unit.fixed(1).number == 4 ? 4 : 8;
    std::vector<Entry*> open;
    while (!unit.atEnd()) {
        const std::size_t offset = unit.offset();
        const std::uint64_t code = unit.leb128();
        if (code == 0) {
            if (!open.empty()) open.pop_back();
            continue;
        }
        const auto abbreviation = abbreviations.find(code);
        if (abbreviation == abbreviations.end() || open.size() > kDeepestEntry)
            broken("has an entry that cannot be read");
        Entry& entry = m_entries[offset] = {abbreviation->second.tag};
        for (const auto& [name, form] : abbreviation->second.namesAndForms)
            entry.attributes[name] = readAttribute(unit, form, unitOffset, addressBytes);
        (open.empty() ? m_units : open.back()->children).push_back(&entry);
        if (abbreviation->second.hasChildren) open.push_back(&entry);
    }
}

/// The forms come from DWARF 4, "Attribute Encodings".
Attribute Sections::readAttribute(Cursor& unit, std::uint64_t form, std::size_t unitOffset,
                                  std::size_t addressBytes) const {
    const auto block = [&](std::uint64_t sizeBytes) { return Attribute{{}, unit.take(sizeBytes)}; };
    const auto reference = [&](std::uint64_t inUnit) { return Attribute{{unitOffset + inUnit}}; };
    switch (form) {
    case 0x01: return {unit.fixed(addressBytes)};
    case 0x03: return block(unit.fixed(2).number);
    case 0x04: return block(unit.fixed(4).number);
    case 0x05: return {unit.fixed(2)};
    case 0x06:
    case 0x17: return {unit.fixed(4)};
    case 0x07: return {unit.fixed(8)};
    case 0x08: return {{0, unit.string()}};
    case 0x09:
    case 0x18: return block(unit.leb128());
    case 0x0a: return block(unit.fixed(1).number);
    case 0x0b:
    case 0x0c: return {unit.fixed(1)};
    case 0x0d: return {{unit.leb128(true)}};
    case 0x0e: return {{0, listAt(".debug_str", unit.fixed(4)).string()}};
    case 0x0f: return {{unit.leb128()}};
    case 0x10: return {unit.fixed(addressBytes)};
    case 0x11:
    case 0x12:
    case 0x13:
    case 0x14: return reference(unit.fixed(std::size_t{1} << (form - 0x11)).number);
    case 0x15: return reference(unit.leb128());
    case 0x19: return {{1}};
    default: broken(fmt::format("uses the form {:#x}", form));
    }
}

} // namespace wd::ptx::dwarf
