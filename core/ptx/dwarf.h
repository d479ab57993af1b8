#pragma once

// This file reads the DWARF in a debug build's .section directives. No library can read it, because it is assembly text
// and not an object file. Every function throws a Failure if the DWARF is malformed.

#include "ptx/module.h"

namespace wd::ptx::dwarf {

/// Data holds a section's bytes. Where a symbol stands for an address, the bytes hold the addend.
struct Data {
    Bytes bytes;
    std::map<std::size_t, std::string> names; ///< The keys are offsets into `bytes`.
    std::map<std::string, std::size_t, std::less<>> labels;
};

/// A Datum is a number, a symbol plus a number, or a string.
struct Datum {
    std::uint64_t number = 0;
    std::string text;
};

class Cursor {
public:
    Cursor() = default;
    Cursor(const Data& data, std::size_t begin) : m_data(&data), m_at(begin), m_end(data.bytes.size()) {}

    bool atEnd() const { return m_at >= m_end; }
    std::size_t offset() const { return m_at; }

    Datum fixed(std::size_t sizeBytes);
    std::uint64_t leb128(bool isSigned = false);
    std::string string();
    /// Returns a cursor over the next bytes, and skips them.
    Cursor take(std::uint64_t sizeBytes);

private:
    const Data* m_data = nullptr;
    std::size_t m_at = 0;
    std::size_t m_end = 0;
};

struct Attribute : Datum {
    std::optional<Cursor> block;
};

/// An Entry is a DWARF debugging information entry (DIE). Its references are offsets into .debug_info.
struct Entry {
    std::uint64_t tag = 0;
    std::map<std::uint64_t, Attribute> attributes;
    std::vector<const Entry*> children;

    const Attribute* find(std::uint64_t name) const;
};

class Sections {
public:
    Sections(const Module& module, std::string_view text);
    Sections(const Sections&) = delete;
    Sections& operator=(const Sections&) = delete;

    std::span<const Entry* const> units() const { return m_units; }
    const Entry* entryAt(std::uint64_t offset) const;
    /// Returns a cursor at the list in .debug_loc or .debug_ranges that an attribute points to.
    Cursor listAt(const std::string& section, const Datum& place) const;

private:
    struct Abbreviation;
    using Abbreviations = std::map<std::uint64_t, Abbreviation>;

    Abbreviations readAbbreviations(const Datum& place) const;
    void readUnit(Cursor& info);
    Attribute readAttribute(Cursor& unit, std::uint64_t form, std::size_t unitOffset, std::size_t addressBytes) const;

    std::map<std::string, Data> m_sections;
    std::map<std::uint64_t, Entry> m_entries;
    std::vector<const Entry*> m_units;
};

} // namespace wd::ptx::dwarf
